// What a base gains on small corpora, and what a student keeps. docs/accuracy.md has the scores.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext } from "vitest";

import { corpus } from "../support/corpora.ts";
import { type Sandbox, test } from "./sandbox.ts";

type Skip = TestContext["skip"];

function snips(skip: Skip, part: string): string[] {
  const [texts = [], labels = []] = ["in", "out"].map((side) =>
    readFileSync(corpus(skip, `snips/${part}.seq.${side}`), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/\s+/)),
  );
  return texts.map((words, index) =>
    words.map((word, token) => `${word}\t${labels[index]![token]!}`).join("\n"),
  );
}

const sentencesOf = (skip: Skip, name: string) =>
  readFileSync(corpus(skip, name), "utf8")
    .trim()
    .split(/\n\s*\n/);

function tasksOf(skip: Skip) {
  const ncbi = (part: string) => sentencesOf(skip, `ncbi-disease/${part}.tsv`);
  const sampled = [
    { name: "snips", all: snips(skip, "train"), gold: snips(skip, "test") },
    { name: "ncbi-disease", all: ncbi("train"), gold: ncbi("test") },
  ].flatMap((task) => [50, 200].map((size) => ({ ...task, size })));
  const whole = ["ai", "literature", "music", "politics", "science"].map((name) => {
    const all = sentencesOf(skip, `crossner/${name}/train.txt`);
    return { name, all, gold: sentencesOf(skip, `crossner/${name}/test.txt`), size: all.length };
  });
  return [...sampled, ...whole];
}

function shuffled(sentences: string[], seed: number): string[] {
  let state = seed * 7919;
  return sentences
    .map((sentence) => ({ sentence, key: (state = (state * 48_271) % 2_147_483_647) }))
    .sort((first, second) => first.key - second.key)
    .map(({ sentence }) => sentence);
}

const seeds = [1, 2, 3];
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const write = (sandbox: Sandbox, file: string, sentences: string[]) =>
  sandbox.write(file, `${sentences.join("\n\n")}\n`);

function scoreOf(sandbox: Sandbox, model: string, file = "test.conll"): number {
  const { f1, accuracy } = JSON.parse(sandbox.succeed(["eval", model, file, "--json"])) as {
    f1?: number;
    accuracy: number;
  };
  return 100 * (f1 ?? accuracy);
}

/** The mean gain over the plain CRF. */
function gainOf(sandbox: Sandbox, skip: Skip, options: string[]): number {
  return mean(
    tasksOf(skip).map(({ name, all, gold, size }) => {
      write(sandbox, "test.conll", gold);
      const [plain = 0, based = 0] = [["--model", "crf"], options].map((chosen) =>
        mean(
          seeds.map((seed) => {
            write(sandbox, "train.conll", shuffled(all, seed).slice(0, size));
            sandbox.succeed(["train", "train.conll", ...chosen, "-o", "m"]);
            return scoreOf(sandbox, "m");
          }),
        ),
      );
      process.stdout.write(`${name}, ${size}: ${plain.toFixed(2)} to ${based.toFixed(2)}\n`);
      return based - plain;
    }),
  );
}

function importMiniLm(sandbox: Sandbox, skip: Skip): void {
  const folder = join(process.env.TRELLIS_CHECKPOINTS ?? "", "all-MiniLM-L6-v2");
  if (!existsSync(folder)) skip("all-MiniLM-L6-v2 is not in TRELLIS_CHECKPOINTS");
  sandbox.succeed(["import", folder, "-o", "floats"]);
  sandbox.succeed(["compress", "floats", "-o", "minilm"]);
}

test("with no options, a small corpus gains 7 points", ({ sandbox, skip }) => {
  expect(gainOf(sandbox, skip, [])).toBeGreaterThanOrEqual(7);
});

test("on MiniLM it gains more", ({ sandbox, skip }) => {
  importMiniLm(sandbox, skip);
  expect(gainOf(sandbox, skip, ["--base", "minilm"])).toBeGreaterThanOrEqual(10.5);
});

test.for([
  "ud-marathi-ufal/mr_ufal-ud-train.conllu",
  "ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu",
])("with no options, %s gives the plain model", (name, { sandbox, skip }) => {
  sandbox.succeed(["train", corpus(skip, name), "-o", "chosen"]);
  sandbox.succeed(["train", corpus(skip, name), "--model", "crf", "-o", "plain"]);
  expect(sandbox.bytes("chosen").equals(sandbox.bytes("plain"))).toBe(true);
});

test("a student of 4 MB is within a point of its teacher", ({ sandbox, skip }) => {
  importMiniLm(sandbox, skip);
  for (const { name, all, gold } of tasksOf(skip)
    .slice(0, 4)
    .filter(({ size }) => size === 200)) {
    write(sandbox, "test.conll", gold);
    const sentences = shuffled(all, 1);
    write(sandbox, "train.conll", sentences.slice(0, 200));
    const lines = sentences.slice(200, 5200).map((rows) => rows.replace(/\t.*\n?/g, " "));
    sandbox.write("raw.txt", lines.join("\n"));
    sandbox.succeed(["train", "train.conll", "--base", "minilm", "-o", "teacher"]);
    sandbox.succeed("distil teacher raw.txt --labelled train.conll -o student".split(" "));
    const [teacher = 0, student = 0] = ["teacher", "student"].map((model) =>
      scoreOf(sandbox, model),
    );
    process.stdout.write(`${name}: teacher ${teacher.toFixed(2)}, student ${student.toFixed(2)}\n`);
    expect(sandbox.bytes("student").length).toBeLessThanOrEqual(4e6);
    expect(student).toBeGreaterThanOrEqual(teacher - 1);
  }
});
