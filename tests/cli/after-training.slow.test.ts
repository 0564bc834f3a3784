// What going on, compressing and calibrating gain and lose on real text. docs/accuracy.md has the figures.
import { readFileSync } from "node:fs";
import { expect } from "vitest";

import { corpus } from "../support/corpora.ts";
import { projectPath } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

const domains = ["ai", "literature", "music", "politics", "science"];
const unerTest = "uner-english-ewt/en_ewt-ud-test.iob2";

function f1(sandbox: Sandbox, ...args: string[]): number {
  return 100 * (JSON.parse(sandbox.succeed([...args, "--json"])) as { f1: number }).f1;
}

function report(title: string, ...figures: number[]): void {
  process.stdout.write(`${title}: ${figures.map((figure) => figure.toFixed(3)).join(" ")}\n`);
}

/** For each sentence, the rows of word, gold label and the model's label. */
function tagged(sandbox: Sandbox, model: string, file: string): string[][][] {
  sandbox.succeed(["convert", file, "--words-only", "-o", "words.conll"]);
  const blocks = sandbox.succeed(["tag", model, "words.conll"]).trim().split("\n\n");
  return blocks.map((block) =>
    block
      .split("\n")
      .map((row) => row.split(/\s/))
      .filter((row) => row.length === 3 && /^[BI]-|^O$/.test(row[2]!)),
  );
}

function columns(sentences: string[][][]): string {
  return sentences.map((rows) => rows.map((row) => `${row.join("\t")}\n`).join("")).join("\n");
}

/** The F1 of the types that match, as if the model knew no others. */
function f1Of(sandbox: Sandbox, model: string, file: string, types: RegExp): number {
  const rows = tagged(sandbox, model, file).map((sentence) =>
    sentence.map(([word, gold, label]) => [word!, gold!, types.test(label!) ? label! : "O"]),
  );
  return f1(sandbox, "score", sandbox.write("scored.conll", columns(rows)));
}

test("en-ner learns 14 corrections, and keeps the rest", ({ sandbox, skip }) => {
  const gold = corpus(skip, unerTest);
  const wrong = tagged(sandbox, "en-ner", corpus(skip, "uner-english-ewt/en_ewt-ud-dev.iob2"))
    .filter((rows) => rows.some(([, right, label]) => right !== label))
    .map((rows) => rows.map((row) => row.slice(0, 2)));
  const before = f1(sandbox, "eval", "en-ner", gold);
  for (let sample = 0; sample < 5; sample++) {
    sandbox.write(
      "fixes.conll",
      columns(wrong.filter((_, index) => index % 17 === sample).slice(0, 14)),
    );
    sandbox.succeed(["train", "fixes.conll", "--init", "en-ner", "-o", "m"]);
    const after = f1(sandbox, "eval", "m", gold);
    report("14 corrections: UNER before, after", before, after);
    expect(f1(sandbox, "eval", "m", "fixes.conll")).toBe(100);
    expect.soft(after).toBeGreaterThan(before - 1);
  }
});

interface Article {
  sents: string[][];
  vertexSet: { type: string; sent_id: number; pos: [number, number] }[][];
}

test("en-ner learns DATE from 50 sentences that mark nothing else", ({ sandbox, skip }) => {
  const articles = JSON.parse(
    readFileSync(corpus(skip, "redocred/dev_revised.json"), "utf8"),
  ) as Article[];
  const dated = articles.flatMap(({ sents, vertexSet }) => {
    const rows = sents.map((words) => words.map((word) => [word.replace(/\s/g, "_"), "O"]));
    for (const { type, sent_id, pos } of vertexSet.flat()) {
      if (type !== "TIME") continue;
      for (let at = pos[0]; at < pos[1]; at++)
        rows[sent_id]![at]![1] = at > pos[0] ? "I-DATE" : "B-DATE";
    }
    return rows.filter((sentence) => sentence.some(([, label]) => label !== "O")).slice(0, 1);
  });
  sandbox.write("dates.conll", columns(dated.slice(0, 50)));
  sandbox.write("others.conll", columns(dated.slice(100)));
  sandbox.succeed(["train", "dates.conll", "--init", "en-ner", "-o", "m"]);
  const before = f1(sandbox, "eval", "en-ner", corpus(skip, unerTest));
  const after = f1Of(sandbox, "m", corpus(skip, unerTest), /PER|ORG|LOC/);
  const dates = f1Of(sandbox, "m", "others.conll", /DATE/);
  report("DATE: UNER before, after; dates", before, after, dates);
  expect(after).toBeGreaterThan(before - 2);
  expect(dates).toBeGreaterThan(75);
});

test("--new-labels is no worse than starting from nothing", ({ sandbox, skip }) => {
  const sentences = readFileSync(corpus(skip, "ncbi-disease/train.tsv"), "utf8").split("\n\n");
  sandbox.write("few.conll", sentences.slice(0, 200).join("\n\n"));
  const [plain = 0, heir = 0] = [
    ["--model", "crf"],
    ["--init", "en-ner", "--new-labels"],
  ].map((options) => {
    sandbox.succeed(["train", "few.conll", ...options, "-o", "m"]);
    return f1(sandbox, "eval", "m", corpus(skip, "ncbi-disease/test.tsv"));
  });
  report("diseases: a CRF, --new-labels", plain, heir);
  expect(heir).toBeGreaterThanOrEqual(plain);
});

test.for([
  ...["crf", "hmm", "local", "memm", "perceptron", "ssvm", "search"].map(
    (model) => `--model ${model}`,
  ),
  ...["sgd", "adam", "lbfgs", "lbfgs --l2 1"].map(
    (optimizer) => `--base none --optimizer ${optimizer}`,
  ),
  "--base en-base",
])("compressing %s costs at most 0.5", (learner, { sandbox, skip }) => {
  const window = ["--features", projectPath("models/recipes/word-pos-window.txt")];
  const losses = [...domains.map((domain) => `crossner/${domain}`), "conll2000"].map((folder) => {
    const features = folder === "conll2000" && !learner.includes("hmm") ? window : [];
    sandbox.succeed([
      "train",
      corpus(skip, `${folder}/train.txt`),
      ...learner.split(" "),
      ...features,
      "-o",
      "m",
    ]);
    sandbox.succeed(["compress", "m", "-o", "small"]);
    const gold = corpus(skip, `${folder}/test.txt`);
    return f1(sandbox, "eval", "m", gold) - f1(sandbox, "eval", "small", gold);
  });
  report(`loss of compressing ${learner}`, ...losses);
  expect(Math.max(...losses)).toBeLessThanOrEqual(0.5);
});

interface Tagged {
  tokens: { start: number; end: number }[];
  spans: { start: number; end: number; type: string; confidence: number }[];
}

/** The mean confidence of the spans between 0.5 and 0.95, less the share of them that are right. */
function overconfidence(sandbox: Sandbox, file: string): number {
  const gold = tagged(sandbox, "m", file);
  const lines = sandbox.succeed(["tag", "m", "words.conll", "--output", "json", "--confidence"]);
  const gaps = lines
    .trim()
    .split("\n")
    .flatMap((line, index) => {
      const { tokens, spans } = JSON.parse(line) as Tagged;
      const labels = gold[index]!.map((row) => row[1]);
      return spans
        .filter(({ confidence }) => confidence >= 0.5 && confidence <= 0.95)
        .map(({ start, end, type, confidence }) => {
          const first = tokens.findIndex((token) => token.start === start);
          const last = tokens.findIndex((token) => token.end === end);
          const isRight =
            labels
              .slice(first, last + 1)
              .every((label, at) => label === `${at > 0 ? "I" : "B"}-${type}`) &&
            labels[last + 1] !== `I-${type}`;
          return confidence - Number(isRight);
        });
    });
  return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
}

test.for([
  ["--encoder features", false],
  ["--encoder features", true],
  ["--base en-base", false],
  ["--encoder lstm", false],
] as const)(
  "the confidences of %s are honest; with --dev: %s",
  ([encoder, hasDev], { sandbox, skip }) => {
    const gaps = domains.map((domain) => {
      const [train, dev, gold] = ["train", "dev", "test"].map((part) =>
        corpus(skip, `crossner/${domain}/${part}.txt`),
      );
      sandbox.succeed([
        "train",
        train!,
        ...encoder.split(" "),
        ...(hasDev ? ["--dev", dev!] : []),
        "-o",
        "m",
      ]);
      return overconfidence(sandbox, gold!);
    });
    report(`overconfidence of ${encoder}${hasDev ? " with --dev" : ""}`, ...gaps);
    expect(gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / gaps.length).toBeLessThan(0.06);
  },
);
