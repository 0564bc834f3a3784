// The least scores of recurrent models. docs/accuracy.md has the scores.
import { readFileSync } from "node:fs";
import { expect } from "vitest";

import { corpus } from "../support/corpora.ts";
import { projectPath, shippedModel } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

interface Report {
  f1: number;
  accuracy: number;
  unknown_words: { accuracy: number };
}

function evaluate(sandbox: Sandbox, model: string, file: string): Report {
  return JSON.parse(sandbox.succeed(["eval", model, file, "--json"])) as Report;
}

function shown(title: string, share: number): number {
  process.stdout.write(`${title}: ${(100 * share).toFixed(2)}\n`);
  return 100 * share;
}

/** UNER's text, with a blank line wherever the treebank starts a paragraph, and its names' places. */
function rawText(entities: string, treebank: string) {
  const blocks = (file: string) => readFileSync(file, "utf8").trim().split("\n\n");
  const idOf = (block: string) => /^# sent_id = (.*)/m.exec(block)![1];
  const opening = blocks(treebank).filter((block) => /^# new(par|doc)/m.test(block));
  const startsParagraph = new Set(opening.map(idOf));
  let text = "";
  const spans: { start: number; end: number; type: string }[] = [];
  for (const block of blocks(entities)) {
    text += startsParagraph.has(idOf(block)) ? "\n\n" : " ";
    let offset = text.length;
    text += /^# text = (.*)/m.exec(block)![1]!;
    for (const [, word = "", label = ""] of block.matchAll(/^\d+\t(.*?)\t(\S+)/gm)) {
      const start = text.indexOf(word, offset);
      offset = start + word.length;
      if (label.startsWith("B-")) spans.push({ start, end: offset, type: label.slice(2) });
      if (label.startsWith("I-")) spans.at(-1)!.end = offset;
    }
  }
  return { text, spans };
}

test("a BiLSTM-CRF with the window template chunks conll2000", ({ sandbox, skip }) => {
  const options = [
    "--encoder",
    "lstm",
    "--features",
    projectPath("models/recipes/word-pos-window.txt"),
  ];
  sandbox.succeed([
    "train",
    corpus(skip, "conll2000/train.txt"),
    ...options,
    "--epochs",
    "8",
    "-o",
    "m",
  ]);
  const { f1 } = evaluate(sandbox, "m", corpus(skip, "conll2000/test.txt"));
  expect(shown("conll2000 BiLSTM-CRF", f1)).toBeGreaterThanOrEqual(94.1);
});

test("characters help on EWT's unknown words", ({ sandbox, skip }) => {
  const [spelled = 0, plain = 0] = ["32", "0"].map((size) => {
    const options = `--label-column xpos --encoder lstm --character-size ${size} --epochs 4 -o m`;
    sandbox.succeed([
      "train",
      corpus(skip, "ud-english-ewt/en_ewt-ud-train.conllu"),
      ...options.split(" "),
    ]);
    const report = evaluate(sandbox, "m", corpus(skip, "ud-english-ewt/en_ewt-ud-dev.conllu"));
    return shown(`EWT's unknown words, character size ${size}`, report.unknown_words.accuracy);
  });
  expect(spelled).toBeGreaterThan(plain + 3);
});

test("en-pos tags EWT", ({ sandbox, skip }) => {
  const { accuracy } = evaluate(
    sandbox,
    shippedModel("en-pos"),
    corpus(skip, "ud-english-ewt/en_ewt-ud-test.conllu"),
  );
  expect(shown("en-pos", accuracy)).toBeGreaterThanOrEqual(95.8);
});

test("en-ner finds UNER's names, from tokens and from raw text", ({ sandbox, skip }) => {
  const file = corpus(skip, "uner-english-ewt/en_ewt-ud-test.iob2");
  const fromTokens = shown("en-ner", evaluate(sandbox, shippedModel("en-ner"), file).f1);
  expect(fromTokens).toBeGreaterThanOrEqual(78.5);

  const { text, spans } = rawText(file, corpus(skip, "ud-english-ewt/en_ewt-ud-test.conllu"));
  const keyOf = ({ start, end, type }: (typeof spans)[number]) => `${start} ${end} ${type}`;
  const gold = new Set(spans.map(keyOf));
  const found = sandbox
    .succeed(["tag", shippedModel("en-ner"), "--output", "json"], text)
    .trimEnd()
    .split("\n")
    .flatMap((line) => (JSON.parse(line) as { spans: typeof spans }).spans.map(keyOf));
  const f1 = (2 * found.filter((key) => gold.has(key)).length) / (found.length + gold.size);
  expect(shown("en-ner from raw text", f1)).toBeGreaterThanOrEqual(fromTokens - 2);
});
