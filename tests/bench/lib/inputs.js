// Large inputs for tagging, and corpora with few labels or many.
import { readFileSync, writeFileSync } from "node:fs";

import { projectPath } from "../../../scripts/lib/paths.js";

/** @typedef {import("./bench.js").Bench} Bench */

/** @param {string} name */
export function shippedModel(name) {
  return projectPath("models", `${name}.trellis`);
}

/**
 * A million tokens of news as columns: the word, its part of speech and an entity label.
 * @param {Bench} bench
 */
export function newsColumns(bench) {
  const table = bench.corpus("gmb-full/ner_dataset.csv");
  const rows = bench.trellis("convert", table, "--encoding", "windows-1252", "--output", "columns");
  // A few words hold spaces, which the peer's reader would split.
  writeFileSync(bench.path("news.conll"), rows.replace(/[^\S\t\n]/g, "_"));
  return { file: "news.conll", tokens: rows.split("\n").filter((row) => row !== "").length };
}

/**
 * Writes 50,000 rows of news with this many labels, each a class of words, and returns the file.
 * @param {Bench} bench
 * @param {number} labels
 */
export function writeClasses(bench, labels) {
  /** @type {Map<string, number>} */
  const classes = new Map();
  const rows = readFileSync(bench.path(newsColumns(bench).file), "utf8")
    .split("\n", 50_000)
    .map((row) => {
      const word = row.split("\t")[0] ?? "";
      const ending = word.slice(-3);
      if (!classes.has(ending)) classes.set(ending, classes.size % labels);
      return word === "" ? "" : `${word}\tC${classes.get(ending) ?? 0}`;
    });
  writeFileSync(bench.path("classes.conll"), rows.join("\n"));
  return "classes.conll";
}

/**
 * About 1.6 MB of Wikipedia sentences, one on each line, none twice.
 * @param {Bench} bench
 */
export function wikipediaText(bench) {
  const files = ["test", "tune"].map((part) => bench.corpus(`raw-wikisplit/${part}.tsv`));
  return files.map((file) => readFileSync(file, "utf8").replace(/\t.*/g, "")).join("");
}

/**
 * Writes `bytes` of text. The sentences repeat, but with new letters on each capitalised word,
 * so that new words keep coming and no cache can hold them all.
 * @param {Bench} bench
 * @param {string} name
 * @param {number} bytes
 */
export function writeEndlessText(bench, name, bytes) {
  const text = wikipediaText(bench);
  writeFileSync(bench.path(name), "");
  for (let copy = 0, written = 0; written < bytes; ++copy) {
    const mark = copy.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz".charAt(Number(digit)));
    const piece = Buffer.from(text.replace(/ [A-Z][a-z]{3,}/g, (word) => word + mark));
    writeFileSync(bench.path(name), piece, { flag: "a" });
    written += piece.length;
  }
}

/**
 * Writes the words of 400 sentences of web text in a column, and returns the file's path.
 * @param {import("./bench.js").Bench} bench
 */
export function writeWebSample(bench) {
  const dev = bench.corpus("uner-english-ewt/en_ewt-ud-dev.iob2");
  const all = bench.trellis("convert", dev, "--words-only", "--output", "columns").split("\n\n");
  const file = bench.path("sample.conll");
  writeFileSync(file, all.filter((_, index) => index % 5 === 0).join("\n\n"));
  return file;
}
