import { expect } from "vitest";

import { type Sandbox, test } from "./sandbox.ts";

const training = "Ana B-PER\nLee I-PER\nsaw O\nOslo B-LOC\n\nBo B-PER\nran O\n\n".repeat(20);

function train(sandbox: Sandbox, rows = training, ...options: string[]): void {
  sandbox.write("train.txt", rows);
  sandbox.succeed(["train", "train.txt", "-o", "model.trellis", ...options]);
}

function evaluate(sandbox: Sandbox, rows: string, ...options: string[]): unknown {
  sandbox.write("test.txt", rows);
  return JSON.parse(sandbox.succeed(["eval", "model.trellis", "test.txt", "--json", ...options]));
}

test("eval scores spans, and counts a label never seen as an error", ({ sandbox }) => {
  train(sandbox);
  expect(evaluate(sandbox, "Ana B-PER\nLee I-PER\nsaw O\nOslo B-CITY\n")).toMatchObject({
    sentences: 1,
    tokens: 4,
    accuracy: 0.75,
    precision: 0.5,
    recall: 0.5,
    f1: 0.5,
    mode: "lenient",
    unknown_words: { tokens: 0 },
  });
  expect(evaluate(sandbox, "Bo B-PER\nswam O\n")).toMatchObject({ unknown_words: { tokens: 1 } });
});

test("eval scores a model against gold in another scheme", ({ sandbox }) => {
  train(sandbox);
  const rows = "Ana B-PER\nLee E-PER\nsaw O\nOslo S-LOC\n";
  expect(evaluate(sandbox, rows, "--strict")).toMatchObject({
    scheme: "iobes",
    f1: 1,
    accuracy: 1,
  });
});

test("eval reads the columns and the scheme that the model learnt", ({ sandbox }) => {
  const rows = "two QTY x\ncups UNIT y\nrye NAME x\nflour NAME y\n\n";
  train(sandbox, rows.repeat(20), "--label-column", "1", "--scheme", "io");
  expect(evaluate(sandbox, rows)).toMatchObject({ f1: 1, lenient: { gold: 3 } });
});

test("eval and score agree on a model's output", ({ sandbox }) => {
  train(sandbox);
  const rows = "Ana B-PER\nsaw O\nBo B-LOC\n\nOslo B-LOC\nran O\nLee B-PER\n";
  const { accuracy, types } = evaluate(sandbox, rows) as Record<string, unknown>;
  const tagged = sandbox.succeed(["tag", "model.trellis", "test.txt", "--input", "columns"]);
  expect(JSON.parse(sandbox.succeed(["score", "--json"], tagged))).toMatchObject({
    accuracy,
    types,
  });
});

test("compare has a row for each model and decoder", ({ sandbox }) => {
  train(sandbox);
  const models = ["model.trellis", "model.trellis"];
  const printed = sandbox.succeed(["compare", ...models, "train.txt", "--beam", "2,8", "--json"]);
  const rows = [
    { decoder: "greedy" },
    { decoder: "beam", beam: 2 },
    { decoder: "beam", beam: 8 },
    { decoder: "viterbi", f1: 1, search_errors: 0, model_errors: 0, illegal: { steps: 0 } },
  ];
  expect(JSON.parse(printed)).toMatchObject({ sentences: 40, results: [...rows, ...rows] });
  expect(sandbox.succeed(["compare", "model.trellis", "train.txt"])).toMatch(/viterbi +100.00/);
  expect(sandbox.fail(["compare", "model.trellis"])).toContain("and then a labelled file");
  expect(sandbox.fail(["compare", ...models, "--decoder", "best"])).toContain("viterbi");
});

test("compare says when a model is scored on a column that it did not learn", ({ sandbox }) => {
  sandbox.write("a.conllu", "1\tAna\t_\tPROPN\tNNP\t_\t0\troot\t_\t_\n\n");
  for (const column of ["upos", "xpos"]) {
    sandbox.succeed(["train", "a.conllu", "--label-column", column, "-o", column]);
  }
  const { stderr } = sandbox.run(["compare", "upos", "xpos", "a.conllu"]);
  expect(stderr.match(/.*learnt.*/g)).toEqual([
    "trellis: xpos: this model learnt the column xpos, but is scored on upos",
  ]);
});
