import { count } from "../base/numbers.ts";
import { readList } from "../base/state.ts";
import type { Focus } from "./result.ts";

export interface Gold {
  /** One for each token of the sentence. */
  labels?: string[];
  /** What looks wrong with them. */
  problem?: string;
}

/**
 * A sentence's share of the gold labels that were typed for the whole text: alone or as
 * word/LABEL, parted by spaces or commas, in any letter case.
 */
export function goldOf({ result, firstToken, words }: Focus, typed: string): Gold {
  if (typed.trim() === "") return {};
  const known = result.info.labels;
  const tokens = result.comparison.viterbi.labels.length;
  // A comma may also be a label or a word, so it parts labels only where that makes them fit.
  const byCommas = readList(typed);
  const entries = byCommas.length === tokens ? byCommas : typed.trim().split(/\s+/);
  if (entries.length !== tokens) {
    const given = count(Math.max(entries.length, byCommas.length), "gold label");
    return { problem: `${given} for ${count(tokens, "token")}: give one for each token.` };
  }
  const labels = words.map((word, token) => {
    const entry = entries[firstToken + token]!;
    const label = entry.startsWith(`${word}/`) ? entry.slice(word.length + 1) : entry;
    if (known.includes(label)) return label;
    return known.find((name) => name.toLowerCase() === label.toLowerCase()) ?? label;
  });
  const unknown = labels.find((label) => !known.includes(label));
  const problem = unknown && `The model has no label ${unknown}, so it can never get that right.`;
  return { labels, problem };
}
