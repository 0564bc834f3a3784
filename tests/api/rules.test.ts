import { expect, test } from "vitest";

import { type Ruled, trellis } from "./package.ts";

// "Jordan" is surely a person after "Mr", and narrowly a place elsewhere.
const content =
  "Mr O\nJordan B-PER\nran O\n\n".repeat(20) +
  "see O\nJordan B-LOC\n\n".repeat(12) +
  "see O\nJordan B-PER\n\n".repeat(8);
const { model } = await trellis.train({ content }, { optimizer: "lbfgs" });
const tagger = await trellis.loadTagger(model);
const text = "Mr Jordan ran\nsee Jordan";
const sameType = { rules: ["same-type"], sentences: "lines" } as const;

function typesOf({ sentences }: Ruled): string[] {
  return sentences.flatMap(({ spans }) => spans.map(({ type }) => type));
}

test("dual honours a rule, and closes its gap", async () => {
  const ruled = await tagger.tagWithRules(text, sameType);
  expect(ruled.sentences[1]!.spans).toEqual([{ text: "Jordan", start: 18, end: 24, type: "PER" }]);
  expect(ruled.viterbi[1]).toEqual(["O", "B-LOC"]);
  const [first, last] = [0, 1].map((sentence) => ({ sentence, token: 1 }));
  expect(ruled.factors).toEqual([{ rule: 0, first, last, wasMet: false, isMet: true }]);
  expect(ruled.certified).toBe(true);
  expect(ruled.score).toBeCloseTo(ruled.sentences[0]!.score + ruled.sentences[1]!.score, 3);
  expect(ruled.trace[0]!.bound).toBeGreaterThan(ruled.score + 0.1);
  expect(ruled.bound).toBeCloseTo(ruled.score, 3);
});

test.for(["bp", "bp-sum"] as const)("%s converges, and proves nothing", async (decoder) => {
  const ruled = await tagger.tagWithRules(text, { ...sameType, decoder });
  expect(typesOf(ruled)).toEqual(["PER", "PER"]);
  expect(ruled).toMatchObject({ converged: true, certified: false, bound: null });
});

test("a document may come in tokens, and pins run on through it", async () => {
  const document = text.split("\n").map((line) => line.split(" "));
  const ruled = await tagger.tagWithRules(document, { ...sameType, pins: { 4: "B-LOC" } });
  expect(typesOf(ruled)).toEqual(["LOC", "LOC"]);
  expect(ruled.sentences[1]!.tokens.map((token) => token.text)).toEqual(document[1]);
  expect((await tagger.tagWithRules("", sameType)).sentences).toEqual([]);
});

test("evaluate takes rules", async () => {
  const gold = { content: "Mr O\nJordan B-PER\nran O\n\nsee O\nJordan B-PER\n" };
  expect((await tagger.evaluate(gold)).f1).toBe(0.5);
  expect(await tagger.evaluate(gold, { rules: ["same-type"] })).toMatchObject({
    f1: 1,
    solver: { decoder: "dual", changed_labels: 1, certified: 1 },
  });
});

test("a rule is never ignored", async () => {
  const failure = (options: object) => expect(tagger.tagWithRules(text, options)).rejects;
  await failure({ rules: ["at-least:9:PER"] }).toThrow(/at-least:9:PER.*cannot be met/);
  await failure({ ...sameType, decoder: "viterbi" }).toThrow("cannot honour");
  await failure({ ...sameType, decoder: "ilp" }).toThrow("needs HiGHS");
  expect(() => tagger.tag(text, sameType)).toThrow("tagWithRules");
  expect(() => tagger.tagTokens(["Jordan"], sameType)).toThrow("tagWithRules");
  expect(await tagger.write(text, sameType)).toContain("see\tO\nJordan\tB-PER");
});
