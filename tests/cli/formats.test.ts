import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "vitest";

import { corpus } from "../support/corpora.ts";
import { projectPath } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

const parts = (name: string, names = ["train", "dev", "test"]): string[] =>
  names.map((part) => name.replace("*", part));

const unerTrain = "uner-english-ewt/en_ewt-ud-train.PRERELEASE-2022.iob2";
const domains = ["ai", "literature", "music", "politics", "science"];

/** Each corpus's number of tokens, its files, and the options that it needs. */
const corpora: [number, string[], string[]?][] = [
  [66_160, ["gmb-course/GMB_dataset_utf8.txt"]],
  [1_048_575, ["gmb-full/ner_dataset.csv"], ["--encoding", "windows-1252"]],
  [254_818, parts("ud-english-ewt/en_ewt-ud-*.conllu")],
  [254_825, [unerTrain, ...parts("uner-english-ewt/en_ewt-ud-*.iob2", ["dev", "test"])]],
  [204_558, domains.flatMap((domain) => parts(`crossner/${domain}/*.txt`))],
  [150_388, parts("btc/*.conll", ["a", "b", "e", "f", "g", "h"])],
  [
    101_857,
    parts("wnut17/*", ["wnut17train.conll", "emerging.dev.conll", "emerging.test.annotated"]),
  ],
  [259_104, parts("conll2000/*.txt", ["train", "test"])],
  [10_722, ["usaddress/labeled.xml"]],
  [3_847, parts("ud-marathi-ufal/mr_ufal-ud-*.conllu")],
  [24_675, parts("ud-chinese-gsdsimp/zh_gsdsimp-ud-*.conllu", ["dev", "test"])],
];

function readLabels(sandbox: Sandbox, args: string[]): string[] {
  const lines = sandbox
    .succeed(["convert", "--to", "huggingface", ...args])
    .trimEnd()
    .split("\n");
  return lines.flatMap((line) => (JSON.parse(line) as { tags: string[] }).tags);
}

function runRecipe(name: string, args: string[]): Buffer {
  const script = projectPath("models/recipes", name);
  return execFileSync(process.execPath, [script, ...args], { stdio: "pipe", maxBuffer: 1 << 30 });
}

for (const [tokens, files, options = []] of corpora) {
  test(`${files[0]?.split("/")[0] ?? ""} loads with all its tokens`, ({ sandbox, skip }) => {
    const paths = files.map((file) => corpus(skip, file));
    expect(readLabels(sandbox, [...paths, ...options]).length).toBe(tokens);
  });
}

test("UNER's training file is cleaned to its 7,005 entities", ({ sandbox, skip }) => {
  const labels = readLabels(sandbox, [corpus(skip, unerTrain), "--keep", "PER,ORG,LOC"]);
  expect(new Set(labels).size).toBe(7);
  expect(labels.filter((label) => label.startsWith("B-")).length).toBe(7005);
});

test("snips loads once its words and labels are side by side", ({ sandbox, skip }) => {
  const paths = parts("snips/*.seq").map((name) => {
    const halves = ["in", "out"].map((half) => corpus(skip, `${name}.${half}`));
    return sandbox.write(name, execFileSync("paste", halves, { maxBuffer: 1 << 30 }));
  });
  const labels = readLabels(sandbox, paths);
  expect(labels.length).toBe(130_438);
  expect(new Set(labels.map((label) => label.slice(2))).size).toBe(1 + 39);
});

test("a treebank is written back byte for byte", ({ sandbox, skip }) => {
  const path = corpus(skip, "ud-english-ewt/en_ewt-ud-dev.conllu");
  expect(sandbox.succeed(["convert", path]) === readFileSync(path, "utf8")).toBe(true);
});

test("redocred loads through its converter", ({ sandbox, skip }) => {
  const paths = parts("redocred/*_revised.json", ["dev", "test"]).map((file) => corpus(skip, file));
  sandbox.write("all.conll", runRecipe("redocred-to-columns.js", paths));
  expect(readLabels(sandbox, ["all.conll"]).length).toBe(200_704);
});

test("ocr-letters loads through its converter", ({ sandbox, skip }) => {
  runRecipe("ocr-to-items.js", [corpus(skip, "ocr-letters/letter.data"), sandbox.root]);
  const labels = readLabels(
    sandbox,
    Array.from({ length: 10 }, (_, fold) => `fold-${fold}.items`),
  );
  expect(labels.length).toBe(52_152);
  expect(new Set(labels).size).toBe(26);
});

test("Re-DocRED's converter keeps the longest of mentions that overlap", ({ sandbox }) => {
  const mentions = [
    { type: "LOC", sent_id: 0, pos: [2, 3] },
    { type: "ORG", sent_id: 0, pos: [0, 3] },
  ];
  const article = { sents: [["Bank", "of", "Oslo"]], vertexSet: [mentions] };
  const path = sandbox.write("in.json", JSON.stringify([article]));
  expect(runRecipe("redocred-to-columns.js", [path]).toString()).toBe(
    "-DOCSTART-\tO\n\nBank\tB-ORG\nof\tI-ORG\nOslo\tI-ORG\n\n",
  );
});
