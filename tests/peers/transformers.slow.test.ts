// Needs a Python with torch and transformers: python3, or the one that TRELLIS_PYTHON names. The
// tests of real checkpoints also need TRELLIS_CHECKPOINTS: a folder that holds them, each in a
// folder of its name.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, type TestContext } from "vitest";

import { compile, native } from "../../scripts/lib/cmake.js";
import { type Sandbox, test } from "../cli/sandbox.ts";
import { corpus } from "../support/corpora.ts";
import { projectPath } from "../support/paths.ts";
import { writeTinyBert } from "../support/tiny-bert.ts";
import { families, tinyTokenizer, writeTinyCheckpoint } from "../support/tiny-families.ts";

type Skip = TestContext["skip"];
interface Reading {
  pieces: number[];
  scores: number[];
}

const python = process.env.TRELLIS_PYTHON ?? "python3";
const timeout = 30 * 60_000;

beforeAll(() => compile(native, ["bert_probe"]), timeout);

function readings(program: string, args: string[], sentences: string[][]): Reading[] {
  const input = sentences.map((words) => `${words.join("\t")}\n`).join("");
  const printed = execFileSync(program, args, {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
  return printed
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as Reading);
}

function allScores(sentences: Reading[]): number[] {
  return sentences.flatMap(({ scores }) => scores);
}

function probe(sandbox: Sandbox, model: string, sentences: string[][], ...options: string[]) {
  return readings(
    projectPath("build/native/tests/bert_probe"),
    [sandbox.path(model), ...options],
    sentences,
  );
}

function needTransformers(skip: Skip): void {
  const found =
    "import importlib.util as u; assert u.find_spec('torch') and u.find_spec('transformers')";
  if (spawnSync(python, ["-c", found]).status !== 0) {
    skip(`${python} lacks torch or transformers: install them, or set TRELLIS_PYTHON`);
  }
}

/** Imports the folder as "floats", checks that its pieces are right, and compares the scores. */
function compare(
  sandbox: Sandbox,
  skip: Skip,
  folder: string,
  sentences: string[][],
  ...options: string[]
) {
  needTransformers(skip);
  sandbox.succeed(["import", folder, "-o", "floats"]);
  const theirs = readings(
    python,
    [projectPath("tests/peers/transformers_reference.py"), folder, ...options],
    sentences,
  );
  const ours = probe(sandbox, "floats", sentences, ...options);
  expect(ours).toHaveLength(sentences.length);
  expect(ours.map(({ pieces }) => pieces)).toEqual(theirs.map(({ pieces }) => pieces));

  const [scores, expected] = [allScores(ours), allScores(theirs)];
  expect(scores).toHaveLength(expected.length);
  const error = scores.reduce(
    (worst, score, index) => Math.max(worst, Math.abs(score - expected[index]!)),
    0,
  );
  return { scores, error };
}

function bestLabels(scores: number[], words: number): number[] {
  const labels = scores.length / words;
  return Array.from({ length: words }, (_, word) => {
    const row = scores.slice(word * labels, (word + 1) * labels);
    return row.indexOf(Math.max(...row));
  });
}

function checkpoint(skip: Skip, name: string): string {
  const folder = join(process.env.TRELLIS_CHECKPOINTS ?? "", name);
  if (!existsSync(folder)) skip(`${name} is missing: download it, and set TRELLIS_CHECKPOINTS`);
  return folder;
}

const ewtDev = "uner-english-ewt/en_ewt-ud-dev.iob2";

function wordsOf(sandbox: Sandbox, file: string): string[][] {
  const columns = sandbox.succeed(["convert", file, "--words-only", "--output", "columns"]);
  return columns
    .trimEnd()
    .split("\n\n")
    .filter((rows) => !rows.startsWith("-DOCSTART-"))
    .map((rows) => rows.match(/^[^\t\n]*(?=\t)/gm) ?? []);
}

test("the tiny BERT has the scores of transformers", { timeout }, ({ sandbox, skip }) => {
  writeTinyBert(sandbox);
  const sentences = [["Ana", "met", "Zorp", "in", "Bergen", "."], ["Bo.Zorprp"]];
  expect(compare(sandbox, skip, sandbox.path("bert"), sentences).error).toBeLessThan(1e-4);
});

test.for(families)("the tiny %s has them too", { timeout }, (family, { sandbox, skip }) => {
  writeTinyCheckpoint(sandbox, family);
  if (family !== "distilbert") {
    const { vocab_size: pieces } = JSON.parse(sandbox.read("bert/config.json")) as {
      vocab_size: number;
    };
    const options = { lstrip: false, rstrip: false, special: false, normalized: true };
    const added_tokens = [
      { id: pieces - 2, content: "o-1", single_word: false, ...options },
      { id: pieces - 1, content: "ge", single_word: true, ...options },
    ];
    sandbox.write(
      "bert/tokenizer.json",
      JSON.stringify({ ...tinyTokenizer(family), added_tokens }),
    );
  }
  const sentences = [
    ["Ａna", "met", "Zorp", "in", "Oslo", "."],
    ["Bo-1in", "Bergen", "ge", "Ana's", "e\u0301"],
  ];
  expect(compare(sandbox, skip, sandbox.path("bert"), sentences).error).toBeLessThan(1e-4);
});

const chineseDev = "ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu";
const marathiDev = "ud-marathi-ufal/mr_ufal-ud-dev.conllu";
const relatives = ["distilbert-NER", "roberta-base", "xlm-roberta-base"];

// A word that is only marks or controls may have no piece there, and here has one so that it gets a label.
function withoutEmptyWords(sentences: string[][]): string[][] {
  return sentences.map((words) => words.filter((word) => /[^\p{C}\p{Mn}\s\ufffd]/u.test(word)));
}

test.for(["bert-base-cased", "all-MiniLM-L6-v2", ...relatives])(
  "%s has the pieces of transformers on web text, tweets, Chinese and Marathi",
  { timeout },
  (name, { sandbox, skip }) => {
    const english = [ewtDev, "wnut17/emerging.dev.conll", "crossner/politics/dev.txt"];
    const sentences = withoutEmptyWords(
      [...english, chineseDev, marathiDev].flatMap((file) => wordsOf(sandbox, corpus(skip, file))),
    );
    compare(sandbox, skip, checkpoint(skip, name), sentences, "--pieces-only");
    console.info(`${name}: ${sentences.flat().length} words.`);
  },
);

test.for(relatives)(
  "%s has the scores of transformers on English, Chinese and Marathi",
  { timeout },
  (name, { sandbox, skip }) => {
    let folder = checkpoint(skip, name);
    needTransformers(skip);
    if (!name.endsWith("NER")) {
      const script = projectPath("tests/peers/transformers_classifier.py");
      execFileSync(python, [script, folder, sandbox.path("copy")], { stdio: "pipe" });
      expect(sandbox.has("copy/model.safetensors.index.json")).toBe(true);
      folder = sandbox.path("copy");
    }
    const sentences = withoutEmptyWords([
      ...wordsOf(sandbox, corpus(skip, ewtDev)).slice(0, 60),
      ...wordsOf(sandbox, corpus(skip, chineseDev)).slice(0, 15),
      ...wordsOf(sandbox, corpus(skip, marathiDev)).slice(0, 20),
      ["e-mail", "re-mailed", "是中国人的"],
    ]);
    const { error } = compare(sandbox, skip, folder, sentences);
    console.info(`${name}: the greatest error in ${sentences.flat().length} words is ${error}.`);
    expect(error).toBeLessThan(1e-3);
  },
);

test(
  "bert-base-NER has the pieces and scores of transformers on EWT dev, and keeps its labels in int8",
  { timeout },
  ({ sandbox, skip }) => {
    const sentences = wordsOf(sandbox, corpus(skip, ewtDev));
    const words = sentences.flat().length;
    const { scores, error } = compare(sandbox, skip, checkpoint(skip, "bert-base-NER"), sentences);
    sandbox.succeed(["compress", "floats", "-o", "int8"]);
    const exact = bestLabels(scores, words);
    const rounded = bestLabels(allScores(probe(sandbox, "int8", sentences)), words);
    const kept = rounded.filter((label, word) => label === exact[word]).length;
    console.info(`Greatest error: ${error}. Labels kept in int8: ${kept} of ${words}.`);
    expect(error).toBeLessThan(1e-3);
    expect(kept / words).toBeGreaterThan(0.995);
  },
);
