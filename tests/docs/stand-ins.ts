// Tiny files in place of the corpora, checkpoints and models that the manual's commands name.
import { readFileSync, renameSync, symlinkSync } from "node:fs";

import type { Sandbox } from "../cli/sandbox.ts";
import { exportPath } from "../support/exports.ts";
import { projectPath } from "../support/paths.ts";
import { writeTinyBert } from "../support/tiny-bert.ts";

/** A shell function for `hf download NAME --local-dir FOLDER`. */
export const standInDownload = 'hf() { cp -R all-MiniLM-L6-v2 "$4"; }';

const travels = readFileSync(projectPath("tests/fixtures/travels.conll"));

/** Three sentences of CoNLL-U in which all words hang from the second. */
function treebank(...words: [form: string, upos: string, xpos: string][]): string {
  const rows = words.map(([form, upos, xpos], index) => {
    const arc = index === 1 ? "0\troot" : "2\tdep";
    return `${index + 1}\t${form}\t_\t${upos}\t${xpos}\t_\t${arc}\t_\t_\n`;
  });
  return `${rows.join("")}\n`.repeat(3);
}

function provideOwnFiles(sandbox: Sandbox): void {
  const corpora = ["train", "dev", "test", "mine", "a"].map((name) => `${name}.conll`);
  for (const name of [...corpora, "train.txt", "test.txt"]) sandbox.write(name, travels);
  sandbox.succeed(["convert", "a.conll", "-o", "export.jsonl"]);
  sandbox.write("b.csv", "word,tag\nPeru,B-gpe\nAndes,B-geo\n");
  sandbox.succeed(["tag", "en-upos", "a.conll", "--output", "conllu", "-o", "all.conllu"]);
  const trees = treebank(["Ana", "PROPN", "NNP"], ["left", "VERB", "VBD"], [".", "PUNCT", "."]);
  for (const name of ["train", "dev", "test", "gold", "predicted"]) {
    sandbox.write(`${name}.conllu`, trees);
  }
  for (const name of ["raw.txt", "story.txt"])
    sandbox.write(name, "Ana flew to Oslo. Bo left Lima.\n");
  sandbox.write("nested.tsv", readFileSync(exportPath("nested.tsv")));
  for (const name of ["brat.ann", "brat.txt"]) {
    sandbox.write(`annotated/${name}`, readFileSync(exportPath(name)));
  }
  sandbox.write("news.csv", "id,text\n1,Ana flew to Oslo.\n");
  sandbox.write("cities.txt", "Oslo\nLa Paz\n");
  sandbox.write("paths.txt", "010\tOslo\t3\n011\tLima\t2\n");
}

function providePublicCorpora(sandbox: Sandbox): void {
  const chinese = treebank(["他", "PRON", "PRP"], ["学习", "VERB", "VV"], ["历史", "NOUN", "NN"]);
  for (const part of ["dev", "test"]) {
    sandbox.write(`data/ud-chinese-gsdsimp/zh_gsdsimp-ud-${part}.conllu`, chinese);
  }
  const mention = { type: "PER", sent_id: 0, pos: [0, 1] };
  const article = { sents: [["Ana", "left"]], vertexSet: [[mention]] };
  sandbox.write("data/redocred/dev.json", JSON.stringify([article]));
  sandbox.write("data/ocr-letters/letter.data", `1 a -1 1 1 0 ${"0 1 ".repeat(64)}\n`);
  sandbox.write("data/snips/train.seq.in", "play some jazz\nplay it\n");
  sandbox.write("data/snips/train.seq.out", "O O B-genre\nO O\n");
  sandbox.write("data/uner-english-ewt/train.iob2", "Ana B-PER\nAcme B-ORG\nOslo B-LOC\n");
}

function provideModels(sandbox: Sandbox): void {
  symlinkSync(projectPath("models"), sandbox.path("models"));
  writeTinyBert(sandbox, { width: 66 });
  renameSync(sandbox.path("bert"), sandbox.path("all-MiniLM-L6-v2"));
  sandbox.succeed(["train", "train.conllu", "-o", "pos.trellis"]);
  sandbox.succeed(["train", "train.conll", "-o", "ner.trellis"]);
  const taught =
    "Ana B-PER\nflew O\nto O\nOslo B-LOC\n. O\n\nBo B-ORG\nleft O\nLima B-LOC\n. O\n\n";
  sandbox.succeed(["train", "-", "-o", "teacher.trellis"], taught.repeat(5));
  for (const name of ["chunk", "crf", "memm"]) {
    sandbox.write(`${name}.trellis`, sandbox.bytes("ner.trellis"));
  }
}

export function provideFiles(sandbox: Sandbox): void {
  provideOwnFiles(sandbox);
  providePublicCorpora(sandbox);
  provideModels(sandbox);
}
