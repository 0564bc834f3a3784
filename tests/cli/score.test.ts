import { readFileSync } from "node:fs";
import { expect } from "vitest";

import { corpus } from "../support/corpora.ts";
import { test } from "./sandbox.ts";

const rows = "Ana B-PER B-PER\nLee I-PER I-PER\nsaw O O\nOslo B-LOC I-PER\n\nIt O O\nrains O O\n";
const report = [
  "processed 6 tokens with 2 phrases; found: 2 phrases; correct: 1.",
  "accuracy:  83.33%; precision:  50.00%; recall:  50.00%; FB1:  50.00",
  "              LOC: precision:   0.00%; recall:   0.00%; FB1:   0.00  0",
  "              PER: precision:  50.00%; recall: 100.00%; FB1:  66.67  2",
  "",
].join("\n");

test("score prints conlleval's report for CoNLL-2000's sample", ({ sandbox, skip }) => {
  const expected = readFileSync(corpus(skip, "conll2000/result.txt"), "utf8");
  const printed = sandbox.succeed(["score", corpus(skip, "conll2000/output.txt")]);
  expect(printed).toBe(expected.replaceAll("\r\n", "\n"));
});

test("score reads the rows however a tool wrote them", ({ sandbox }) => {
  const forms = [
    rows,
    `\ufeff${rows.replaceAll(" ", "\t").replaceAll("\n", "\r\n")}`,
    rows.replace(/^\S+ /gm, ""),
    rows.replace(/^(\S+) /gm, "$1 NN "),
    rows.replace(/(\S)$/gm, "$1 0.9731"),
    rows.replace(/ (\S+)$/gm, " - - $1"),
    rows.replace("\n\n", "\n-X- O O\n"),
    `-DOCSTART- O O\n\n${rows}`,
    `sentence,word,tag,predicted\n${rows
      .replace("\n\n", "\n")
      .replaceAll(" ", ",")
      .replace(/^(It|rains)/gm, "2,$1")
      .replace(/^[AaLsO]/gm, "1,$&")}`,
  ];
  for (const form of forms) expect(sandbox.succeed(["score"], form), form).toBe(report);
});

test("score compares two files, and names the place where their words differ", ({ sandbox }) => {
  sandbox.write("gold.txt", rows.replace(/ \S+$/gm, ""));
  sandbox.write("guess.txt", rows.replace(/ \S+ /g, " "));
  expect(sandbox.succeed(["score", "gold.txt", "guess.txt"])).toBe(report);
  sandbox.write("other.txt", rows.replace("saw", "met"));
  expect(sandbox.fail(["score", "gold.txt", "other.txt"])).toMatch(/other.txt:3: .*"met".*"saw"/);
});

test("score refuses a file with no predictions, or a row too short", ({ sandbox }) => {
  expect(sandbox.fail(["score"], "Ana B-PER\nran O\n")).toContain("only one column of labels");
  expect(sandbox.fail(["score"], rows.replace("saw O O", "saw O"))).toContain("standard input:3:");
  expect(sandbox.fail(["score"], "")).toContain("no sentences");
});

test("score gives JSON, lenient or strict, with the mode named", ({ sandbox }) => {
  expect(JSON.parse(sandbox.succeed(["score", "--json"], rows))).toMatchObject({
    sentences: 2,
    tokens: 6,
    accuracy: 5 / 6,
    precision: 0.5,
    mode: "lenient",
    illegal: { steps: 1, sentences: 1 },
    baseline: { label: "O", accuracy: 0.5, f1: 0 },
  });
  expect(JSON.parse(sandbox.succeed(["score", "--json", "--strict"], rows))).toMatchObject({
    precision: 1,
    mode: "strict",
  });
  const tags: unknown = JSON.parse(sandbox.succeed(["score", "--json"], "ran VBD RBD\n"));
  expect(tags).toMatchObject({ accuracy: 0 });
  expect(tags).not.toHaveProperty("f1");
});

test("score lists errors, draws the confusion matrix, and scores raw labels", ({ sandbox }) => {
  const printed = sandbox.succeed(["score", "--gold", "B-*", "--svg", "matrix.svg"], rows);
  expect(printed).toMatch(/standard input:4 +B-LOC +I-PER +Ana Lee saw \[Oslo\]/);
  expect(sandbox.read("matrix.svg")).toContain("B-LOC as I-PER: 1 token");
  expect(sandbox.run(["score", "--guess", "PER"], rows).stderr).toContain("no label matches");
  expect(sandbox.succeed(["score", "-r"], "a NN NN\nb VB NN\n")).toContain(
    "NN: precision:  50.00%; recall: 100.00%",
  );
});
