// Prints models/en-values.jsonl:
//
//   node models/recipes/en-values/write.js > models/en-values.jsonl
//
// Of two patterns that match the same tokens the first wins, so the order matters.
import { percentages, sums } from "./amounts.js";
import { emails, phones, urls } from "./contacts.js";
import { dates } from "./dates.js";
import { times } from "./times.js";

for (const pattern of [emails, urls, sums, percentages, times, dates, phones].flat()) {
  console.log(JSON.stringify(pattern));
}
