// One core, two compilers: the npm package must answer as the native program does.
import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { corpus } from "../support/corpora.ts";
import { shippedModel } from "../support/paths.ts";
import { type Sentence, trellis } from "./package.ts";

const treebank = "ud-english-ewt/en_ewt-ud-test.conllu";

function parseLines(output: string): Sentence[] {
  return output
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as Sentence);
}

const labelsOf = (sentence: Sentence) => sentence.tokens.map(({ label }) => label).join(" ");

test.for(["en-upos", "en-ner"])(
  "%s labels all of EWT's test set alike",
  async (name, { sandbox, skip }) => {
    const file = corpus(skip, treebank);
    const native = parseLines(
      sandbox.succeed(["tag", shippedModel(name), file, "--output", "json"]),
    );
    const tagger = await trellis.loadTagger(shippedModel(name));
    expect(native).toHaveLength(2077);

    const differing = native.filter((sentence) => {
      const words = sentence.tokens.map(({ text }) => text);
      const found = tagger.tagTokens(words);
      // A network in int8 would magnify any difference in rounding far past this.
      expect(found.score).toBeCloseTo(sentence.score, 2);
      if (labelsOf(found) === labelsOf(sentence)) return false;
      // Weights are whole numbers of one unit, so two paths can tie, and rounding then decides.
      const pins = sentence.tokens.map(({ label }) => label);
      return Math.abs(tagger.tagTokens(words, { pins }).score - found.score) > 1e-4;
    });
    expect(differing.map(labelsOf)).toEqual([]);
  },
);

test("raw text is cut and written alike", async ({ sandbox }) => {
  const text =
    "Dr. Lee didn’t pay $3.50 in the U.S. on Jan. 5. 😀 Zoë went to Oslo.\n\nWell-known, isn't it?\n";
  const tagger = await trellis.loadTagger(shippedModel("en-ner"));
  const native = sandbox.succeed(["tag", shippedModel("en-ner"), "--output", "conllu"], text);
  expect(await tagger.write(text, { output: "conllu" })).toBe(native);
  const cut = (sentences: Sentence[]) =>
    sentences.map(({ tokens }) => tokens.map(({ text, label }) => [text, label]));
  expect(cut(tagger.tag(text))).toEqual(
    cut(parseLines(await tagger.write(text, { output: "json" }))),
  );
});
