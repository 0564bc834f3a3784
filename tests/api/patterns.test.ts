import { expect, test } from "vitest";

import { projectPath } from "../support/paths.ts";
import { trellis } from "./package.ts";

const plain = await trellis.loadTagger(projectPath("models/gmb-ner-crf.trellis"));
const tagger = await plain.withPatterns(["en-values", "Zorblax,PRODUCT"]);
const text = "😀 Iraq paid $5 for a Zorblax.";
const words = ["Iraq", "paid", "$", "5"];

test("a match is marked as a pattern's, and the first tagger stays as it was", () => {
  const [{ spans, tokens }] = tagger.tag(text, { confidence: true }) as [
    ReturnType<typeof tagger.tagTokens>,
  ];
  expect(spans[0]).toHaveProperty("confidence");
  expect(spans.slice(1)).toEqual([
    { text: "$5", start: 13, end: 15, type: "MONEY", pattern: true },
    { text: "Zorblax", start: 22, end: 29, type: "PRODUCT", pattern: true },
  ]);
  expect(tokens[3]).toEqual({ text: "$", start: 13, end: 14, label: "B-MONEY" });
  expect(plain.info.types).not.toContain("MONEY");
  expect(() => plain.tag(text, { patterns: "en-values" } as never)).toThrow("withPatterns()");
});

test("patterns work with no model, and may be objects", async () => {
  const patterns = [{ label: "CODE", pattern: [{ TEXT: { REGEX: "^Z\\w+x$" } }] }, "en-values"];
  const alone = await trellis.loadTagger(null, { patterns });
  expect(alone.tag(text)[0]!.spans.map(({ type }) => type)).toEqual(["MONEY", "CODE"]);
  const wrong = [patterns[0]!, { label: "A", pattern: [{ LEMMA: "be" }] }];
  await expect(trellis.loadTagger(null, { patterns: wrong })).rejects.toThrow(
    /^patterns:2: .*"LEMMA"/,
  );
});

test("the lattice has rows for the sentence's own matches, and explains them", async () => {
  const { labels, viterbi } = await tagger.analyse(words);
  expect(labels).toEqual([...plain.info.labels, "B-MONEY", "I-MONEY"]);
  expect(viterbi.labels.slice(2).map((label) => labels[label])).toEqual(["B-MONEY", "I-MONEY"]);
  expect((await tagger.explain(words, 3)).pattern).toMatch(/^en-values:\d+$/);
});

test("write() redacts, with the tagger's patterns or its own", async () => {
  const spaced = "\ufeff a  $5\r\n\r\n";
  expect(await tagger.write(spaced, { output: "redacted" })).toBe("\ufeff a  [MONEY]\r\n\r\n");
  expect(await plain.write("a $5", { output: "redacted", patterns: "en-values" })).toBe(
    "a [MONEY]",
  );
});

test("a model that was trained or compressed with patterns has them when it is loaded", async () => {
  const content = "Ana B-PER\nran O\n\n".repeat(5);
  const { model } = await trellis.train({ content }, { model: "crf", patterns: "Zorblax,PRODUCT" });
  const small = await trellis.compressModel(model, { patterns: ["en-values"] });
  const { spans } = (await trellis.loadTagger(small)).tagTokens(["Zorblax", "5", "%"]);
  expect(spans.map(({ type }) => type)).toEqual(["PRODUCT", "PERCENT"]);
});
