// Needs a Python with torch and transformers: python3, or the one that TRELLIS_PYTHON names. The
// tests of real checkpoints also need TRELLIS_CHECKPOINTS: a folder that holds them, each in a
// folder of its name.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext } from "vitest";

import { type Sandbox, test } from "../cli/sandbox.ts";
import { corpus } from "../support/corpora.ts";
import { projectPath } from "../support/paths.ts";
import { writeTinyBert } from "../support/tiny-bert.ts";

type Skip = TestContext["skip"];
interface Reading {
  pieces: number[];
  scores: number[];
}

const python = process.env.TRELLIS_PYTHON ?? "python3";
const timeout = 30 * 60_000;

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

/** Imports the folder, checks that the pieces are the same, and gives both sides' scores. */
function compare(
  sandbox: Sandbox,
  skip: Skip,
  folder: string,
  sentences: string[][],
  ...options: string[]
) {
  const found =
    "import importlib.util as u; assert u.find_spec('torch') and u.find_spec('transformers')";
  if (spawnSync(python, ["-c", found]).status !== 0) {
    skip(`${python} lacks torch or transformers: install them, or set TRELLIS_PYTHON`);
  }
  sandbox.succeed(["import", folder, "-o", "floats"]);
  const theirs = readings(
    python,
    [projectPath("tests/peers/transformers_reference.py"), folder, ...options],
    sentences,
  );
  const ours = readings(
    projectPath("build/native/tests/bert_probe"),
    [sandbox.path("floats"), ...options],
    sentences,
  );
  expect(ours).toHaveLength(sentences.length);
  expect(ours.map(({ pieces }) => pieces)).toEqual(theirs.map(({ pieces }) => pieces));

  const expected = theirs.flatMap(({ scores }) => scores);
  const errors = ours
    .flatMap(({ scores }) => scores)
    .map((score, index) => Math.abs(score - expected[index]!));
  expect(errors).toHaveLength(expected.length);
  return errors.reduce((a, b) => Math.max(a, b), 0);
}

function checkpoint(skip: Skip, name: string): string {
  const folder = join(process.env.TRELLIS_CHECKPOINTS ?? "", name);
  if (!existsSync(folder)) skip(`${name} is missing: download it, and set TRELLIS_CHECKPOINTS`);
  return folder;
}

const ewtDev = "uner-english-ewt/en_ewt-ud-dev.iob2";

/** The cells in one column of each sentence that a command prints. */
function column(sandbox: Sandbox, args: string[], index: number): string[][] {
  return sandbox
    .succeed([...args, "--output", "columns"])
    .trimEnd()
    .split("\n\n")
    .map((rows) =>
      rows
        .split("\n")
        .filter((row) => row.includes("\t"))
        .map((row) => row.split("\t").at(index)!),
    );
}

function wordsOf(sandbox: Sandbox, file: string): string[][] {
  return column(sandbox, ["convert", file, "--words-only"], 0);
}

test("the tiny BERT has the scores of transformers", { timeout }, ({ sandbox, skip }) => {
  writeTinyBert(sandbox);
  const sentences = [["Ana", "met", "Zorp", "in", "Bergen", "."], ["Bo.Zorprp"]];
  expect(compare(sandbox, skip, sandbox.path("bert"), sentences)).toBeLessThan(1e-4);
});

test.for(["bert-base-cased", "all-MiniLM-L6-v2"])(
  "%s has the pieces of transformers on web text, tweets, Chinese and Marathi",
  { timeout },
  (name, { sandbox, skip }) => {
    const files = [
      ewtDev,
      "wnut17/emerging.dev.conll",
      "crossner/politics/dev.txt",
      "ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu",
      "ud-marathi-ufal/mr_ufal-ud-dev.conllu",
    ];
    // A word that is only marks or controls has no piece there, and here has [UNK] so that it gets a label.
    const sentences = files
      .flatMap((file) => wordsOf(sandbox, corpus(skip, file)))
      .map((words) => words.filter((word) => /[^\p{C}\p{Mn}\s\ufffd]/u.test(word)));
    compare(sandbox, skip, checkpoint(skip, name), sentences, "--pieces-only");
  },
);

test(
  "bert-base-NER has the pieces and scores of transformers on EWT dev, and keeps its labels in int8",
  { timeout },
  ({ sandbox, skip }) => {
    const file = corpus(skip, ewtDev);
    const error = compare(sandbox, skip, checkpoint(skip, "bert-base-NER"), wordsOf(sandbox, file));
    sandbox.succeed(["compress", "floats", "-o", "int8"]);
    const labelsBy = (model: string) => column(sandbox, ["tag", model, file], -1).flat();
    const exact = labelsBy("floats");
    const kept = labelsBy("int8").filter((label, index) => label === exact[index]).length;
    console.info(`Greatest error: ${error}. Labels kept in int8: ${kept} of ${exact.length}.`);
    expect(error).toBeLessThan(1e-3);
    expect(kept / exact.length).toBeGreaterThan(0.995);
  },
);
