// What patterns cost a model, and the matcher beside spaCy's EntityRuler.
import { readFileSync, writeFileSync } from "node:fs";

import { rounded } from "../lib/bench.js";
import { newsColumns, shippedModel, wikipediaText, writeEndlessText } from "../lib/inputs.js";

/** @typedef {import("../lib/bench.js").Bench} Bench */

/**
 * Writes 100,000 phrases: every fourth run of capitalised words in the text, and then made-up names
 * that start with its words, as most of a real dictionary's entries start with a common name.
 * @param {Bench} bench
 */
function writeDictionary(bench) {
  const runs = [...new Set(wikipediaText(bench).match(/(?<= )[A-Z][a-z]+( [A-Z][a-z]+)*/g))];
  const words = runs.flatMap((run) => run.split(" "));
  const phrases = new Set(runs.filter((_, index) => index % 4 === 0));
  for (let index = 0; phrases.size < 100_000; ++index) {
    const picks = [index, index * 7 + Math.floor(index / words.length) + 3, index * 13 + 5];
    const name = picks.slice(0, 2 + (index % 2)).map((pick) => words[pick % words.length]);
    phrases.add(name.join(" "));
  }
  const types = ["PER", "ORG", "LOC", "PRODUCT"];
  const rows = [...phrases].map((phrase, index) => `${phrase}\t${types[index % 4] ?? ""}\n`);
  writeFileSync(bench.path("names.tsv"), rows.join(""));
}

/**
 * The seconds that a command takes to start, and those that it then takes over a file.
 * @param {Bench} bench
 * @param {string[]} args
 * @param {string} file
 */
async function timeTagging(bench, args, file) {
  const command = ["tag", ...args, "--threads", "1"];
  const start = (await bench.time([...command, "one.txt"], 5)).seconds;
  return { start, seconds: (await bench.time([...command, file], 5)).seconds - start };
}

/** @param {Bench} bench */
async function besideModels(bench) {
  writeDictionary(bench);
  writeFileSync(bench.path("wiki.txt"), wikipediaText(bench));
  writeEndlessText(bench, "long.txt", 16e6);
  const patterns = ["--patterns", "en-values", "--patterns", "names.tsv"];
  for (const { name, file, target } of [
    { name: "en-upos", file: "long.txt", target: 0.5 },
    { name: "en-ner", file: "wiki.txt", target: 0.9 },
  ]) {
    const tokens = bench.trellis("tag", "none", ...patterns, file).split(/\n+/).length / 1e6;
    const plain = await timeTagging(bench, [shippedModel(name)], file);
    const matching = await timeTagging(bench, [shippedModel(name), ...patterns], file);
    bench.compare({
      work: `${name} with en-values and 100,000 phrases, on ${rounded(tokens)} M tokens`,
      ours: tokens / matching.seconds,
      peer: `${name} alone`,
      theirs: tokens / plain.seconds,
      unit: "M tokens/s",
      target,
    });
    const [before, after] = [plain, matching].map(({ start }) => rounded(1000 * start));
    bench.note(`Start ${name} with those patterns`, `${after ?? ""} ms, against ${before ?? ""}`);
  }
}

/** @param {Bench} bench */
async function besideSpacy(bench) {
  const { file, tokens } = newsColumns(bench);
  const sentences = readFileSync(bench.path(file), "utf8").split("\n\n");
  writeFileSync(bench.path("some.conll"), sentences.slice(0, 2000).join("\n\n"));
  for (const [patterns, phrases] of [
    ["50", "0"],
    ["0", "20000"],
  ]) {
    const args = ["some.conll", "1", patterns ?? "", phrases ?? "", "random.jsonl"];
    const peer = /** @type {{tokens: number, seconds: import("../lib/bench.js").Seconds}} */ (
      await bench.python(["spacy"], "spacy_peer.py", ...args)
    );
    const { seconds } = await timeTagging(bench, ["none", "--patterns", "random.jsonl"], file);
    bench.compare({
      work: `${patterns ?? ""} random token patterns and ${phrases ?? ""} phrases, with reading and writing`,
      ours: tokens / seconds / 1e6,
      peer: "spaCy's EntityRuler, on documents in memory",
      theirs: peer.tokens / peer.seconds[bench.clock] / 1e6,
      unit: "M tokens/s",
      target: 20,
    });
  }
}

/** @param {Bench} bench */
export default async function (bench) {
  writeFileSync(bench.path("one.txt"), "Maria Lopez moved to Oslo in May.\n");
  await besideModels(bench);
  await besideSpacy(bench);
}
