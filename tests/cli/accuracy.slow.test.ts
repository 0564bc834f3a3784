// The least score that each model must reach with default options. docs/accuracy.md has the scores.
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { expect } from "vitest";

import { corpus } from "../support/corpora.ts";
import { projectPath, shippedModel } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

function score(sandbox: Sandbox, title: string, ...args: string[]) {
  const report = JSON.parse(sandbox.succeed(["eval", "--json", ...args])) as {
    f1?: number;
    accuracy: number;
  };
  const result = 100 * (report.f1 ?? report.accuracy);
  process.stdout.write(`${title}: ${result.toFixed(2)}\n`);
  return result;
}

const chunkers = { crf: 93.6, perceptron: 93.4, ssvm: 93.4, memm: 93.4, search: 93.2 };
for (const [model, least] of Object.entries(chunkers)) {
  test(`${model} chunks conll2000`, ({ sandbox, skip }) => {
    const features = projectPath("models/recipes/word-pos-window.txt");
    sandbox.succeed([
      "train",
      corpus(skip, "conll2000/train.txt"),
      "--model",
      model,
      "--features",
      features,
      "-o",
      "m",
    ]);
    const decoder = model === "search" ? "greedy" : "viterbi";
    expect(
      score(
        sandbox,
        `conll2000 ${model}`,
        "m",
        corpus(skip, "conll2000/test.txt"),
        "--decoder",
        decoder,
      ),
    ).toBeGreaterThanOrEqual(least);
  });
}

for (const [model, column, least] of [
  ["crf", "Tag", 74.5],
  ["crf", "POS", 97.1],
  ["hmm", "POS", 96.3],
] as const) {
  test(`${model} learns gmb-course's column ${column}`, ({ sandbox, skip }) => {
    const table = corpus(skip, "gmb-course/GMB_dataset_utf8.txt");
    sandbox.succeed([
      "convert",
      table,
      "--label-column",
      column,
      "--words-only",
      "--split",
      "2799,200",
      "-o",
      "a.conll",
      "-o",
      "b.conll",
    ]);
    sandbox.succeed(["train", "a.conll", "--model", model, "-o", "m"]);
    expect(score(sandbox, `gmb-course ${column} ${model}`, "m", "b.conll")).toBeGreaterThanOrEqual(
      least,
    );
  });
}

test("EWT's universal tags", ({ sandbox, skip }) => {
  const testFile = corpus(skip, "ud-english-ewt/en_ewt-ud-test.conllu");
  sandbox.succeed(["train", corpus(skip, "ud-english-ewt/en_ewt-ud-train.conllu"), "-o", "m"]);
  expect(score(sandbox, "EWT UPOS", "m", testFile)).toBeGreaterThanOrEqual(95.3);
  expect(score(sandbox, "en-upos", shippedModel("en-upos"), testFile)).toBeGreaterThanOrEqual(95.1);
});

test("the chain helps on handwritten words", ({ sandbox, skip }) => {
  const converter = projectPath("models/recipes/ocr-to-items.js");
  execFileSync(process.execPath, [
    converter,
    corpus(skip, "ocr-letters/letter.data"),
    sandbox.root,
  ]);
  const folds = Array.from({ length: 9 }, (_, fold) => `fold-${fold + 1}.items`);
  const [chain = 0, local = 0] = ["crf", "local"].map((model) => {
    sandbox.succeed(["train", ...folds, "--model", model, "-o", "m"]);
    return score(sandbox, `OCR ${model}`, "m", "fold-0.items");
  });
  expect(chain).toBeGreaterThanOrEqual(87.5);
  expect(chain).toBeGreaterThan(local + 5);
});

test("the local models converge to scikit-learn's scores", ({ skip }) => {
  const data = dirname(dirname(corpus(skip, "gmb-course/GMB_dataset_utf8.txt")));
  const env = { ...process.env, TRELLIS_DATA: data };
  const table = execFileSync("sh", [projectPath("models/recipes/lecture-table.sh")], {
    encoding: "utf8",
    env,
  });
  const expected = [87.43, 88.75, 91.42, 93.27, 71.3, 57.7, 63.8, 85.28, 0];
  const figures = (table.match(/\d+\.\d+/g) ?? []).map(Number);
  expect(figures).toHaveLength(expected.length);
  figures.forEach((figure, index) => {
    expect(Math.abs(figure - (expected[index] ?? NaN))).toBeLessThan(0.3);
  });
});
