import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { shippedModel } from "../support/paths.ts";
import { trellis } from "./package.ts";

async function failure(call: Promise<unknown>): Promise<Error & { options?: string[] }> {
  return call.then(
    () => expect.unreachable(),
    (error: unknown) => error as Error,
  );
}

const content = "Ana B-PER\nran O\n";

test("an unknown key, or a value of the wrong type, is an error that names it", async () => {
  const read = (options: object) => failure(trellis.readCorpus({ content, ...options }));
  expect((await read({ labelcolumn: 1 })).message).toMatch(/^unknown option "labelcolumn".*labelC/);
  expect(await read({ repairSpans: "yes" })).toMatchObject({
    message: "`repairSpans` must be true or false",
    options: ["repairSpans"],
  });
  expect((await read({ labelNames: "O" })).message).toBe("`labelNames` must be an array");
  expect((await read({ format: "xls" })).message).toMatch(/^`format`: unknown input format/);
});

test("a message names options as JavaScript does, and leaves the user's text alone", async () => {
  for (const type of ["a --input b", 'a" --input `b` "', "a --input \\"]) {
    const record = { text: `${type}x`, label: [[0, type.length, "PER"]] };
    const tokenizer = "whitespace";
    const error = await failure(trellis.readCorpus({ content: JSON.stringify(record), tokenizer }));
    expect(error.message).toContain(JSON.stringify(type));
    expect(error.options).toEqual(["tokenizer", "repairSpans"]);
    const labelled = trellis.renameOptions(error.message, (key) => key.toUpperCase());
    expect(labelled).toContain(JSON.stringify(type));
    expect(labelled).toContain("use REPAIRSPANS to");
  }
});

test("every call refuses an option that it does not know", async () => {
  const model = readFileSync(shippedModel("en-upos"));
  const tagger = await trellis.loadTagger(model);
  const [words, corpus] = [["Ana"], { content }];
  const tables = { labels: ["A"], words, transitions: [[0]], emissions: [[0]] };
  const odd = { psychic: true } as object;
  const calls: (() => unknown)[] = [
    () => tagger.tag("Ana", odd),
    () => tagger.tagPacked("Ana", odd),
    () => tagger.tagTokens(words, odd),
    () => tagger.nbest(words, 2, odd),
    () => tagger.compareDecoders("Ana", odd),
    () => tagger.tagWithRules("Ana", odd),
    () => tagger.analyse(words, odd),
    () => tagger.explain(words, 0, odd),
    () => tagger.inspect(odd),
    () => tagger.write("Ana", odd),
    () => tagger.evaluate(corpus, odd),
    () => tagger.evaluate(corpus, { errors: odd }),
    () => trellis.score(corpus, corpus, odd),
    () => trellis.analyseTables(tables, words, odd),
    () => trellis.analyseTables({ ...tables, ...odd }, words),
    () => trellis.convertCorpus(corpus, odd),
    () => trellis.compressModel(model, odd),
    () => trellis.train(corpus, odd),
    () => trellis.train(corpus, new Map(Object.entries(odd)) as object),
    () => trellis.train(corpus, {}, odd),
    () => trellis.loadTagger(model, odd),
    () => trellis.setWasmSources(odd),
  ];
  for (const call of calls) {
    await expect(Promise.resolve().then(call), String(call)).rejects.toThrow(/unknown.*"psychic"/);
  }
  expect(() => tagger.nbest(words, 2, { beam: 2 })).toThrow("no rule or other decoder");
  expect(() => tagger.compareDecoders("Ana", { decoder: "beam" } as object)).toThrow("`decoder`");
});
