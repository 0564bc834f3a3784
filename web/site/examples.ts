// The texts that a newcomer can try with one click. The last is what the page opens with.
import type { Changes } from "../widget/base/state.ts";
import { opening } from "../widget/models/opening.ts";

interface Example {
  name: string;
  text: string;
  /** What else must hold for it to show its point. */
  needs?: Changes;
}

export const examples: Example[] = [
  {
    name: "News",
    text: "The United Nations said on Monday that Daniel Okafor will visit Kenya and Brazil.",
  },
  {
    name: "Mail",
    text: "Hi Priya,\n\nTom Becker is in Berlin next week. Could we meet him at the Hotel Adlon?\n\nBest, Anna",
  },
  {
    name: "Invoice",
    text: "Please pay Maria Lopez $1,250 by 5 May, or write to maria@example.org.",
  },
  { name: "Chat", text: "omg anna and jake are moving to berlin lol" },
  {
    name: "A sentence that fools greedy",
    text: opening.text,
    needs: { model: undefined, beam: undefined, constraints: undefined },
  },
];
