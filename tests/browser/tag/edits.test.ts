// After any edit, tagging only what changed gives what tagging the whole text would.
import { expect, test } from "vitest";

import { loadTagger } from "../../../web/api/engine.ts";
import { decodedOf } from "../../../web/widget/tag/result.ts";
import { type TaggedText, tagText } from "../../../web/widget/tag/tagged-text.ts";
import { shippedModel } from "../../support/paths.ts";

/** Much of this decides where a sentence ends, and some of it from afar. */
const pieces = [
  ...["Maria Lopez moved to Oslo. ", "The bank in New York said no! ", "Did Dr. Smith call? "],
  ...["a wrapped line that runs on for about as long as a line in a mail does\n", "A heading\n"],
  ...[
    "\n",
    "\n\n",
    "\r\n",
    " ",
    ".",
    "...",
    '"',
    "(",
    ") ",
    "U.S. ",
    "- ",
    "1. ",
    "e",
    "😀",
    "The ",
  ],
];

function contentOf(tagged: TaggedText) {
  const { greedy, beam, viterbi } = decodedOf({ ...tagged, gold: { labels: [] }, refusals: [] });
  return { greedy, beam, viterbi, firstTokens: tagged.firstTokens };
}

test.for([1, 2, 3])("random edits of a long text, with seed %i", async (seed) => {
  const tagger = await loadTagger(shippedModel("en-ner"));
  let state = 7919 * seed;
  const upTo = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
  const some = (amount: number) =>
    Array.from({ length: amount }, () => pieces[upTo(pieces.length)]!).join("");
  const request = (text: string) => ({ text, beam: 2, constraints: true });

  let tagged = await tagText(tagger, request(some(600)));
  for (let edit = 0; edit < 40; ++edit) {
    // By code points, as no keyboard cuts a character in two.
    const characters = Array.from(tagged.text);
    const start = edit % 10 === 0 ? characters.length : upTo(characters.length);
    characters.splice(start, [0, 1, 3, 200][upTo(4)]!, some([0, 1, 1, 8][upTo(4)]!));
    const text = characters.join("");
    tagged = await tagText(tagger, request(text), tagged);
    expect(contentOf(tagged)).toEqual(contentOf(await tagText(tagger, request(text))));
  }
});
