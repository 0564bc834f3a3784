// The CLI against itself: its start, each kind of model, each decoder, label counts and threads.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

import { projectPath } from "../../../scripts/lib/paths.js";
import { rounded } from "../lib/bench.js";
import { newsColumns, wikipediaText, writeEndlessText } from "../lib/inputs.js";

/** @typedef {import("../lib/bench.js").Bench} Bench */

/** @param {string} name */
const shipped = (name) => projectPath("models", `${name}.trellis`);

/**
 * Trains and tags with this many labels, each of which is a class of words.
 * @param {Bench} bench
 * @param {number} labels
 */
async function timeLabelCount(bench, labels) {
  const news = newsColumns(bench);
  /** @type {Map<string, number>} */
  const classes = new Map();
  const rows = readFileSync(bench.path(news.file), "utf8")
    .split("\n")
    .map((row) => {
      const word = row.split("\t")[0] ?? "";
      const ending = word.slice(-3);
      if (!classes.has(ending)) classes.set(ending, classes.size % labels);
      return word === "" ? "" : `${word}\tC${classes.get(ending) ?? 0}`;
    });
  const size = 50_000;
  writeFileSync(bench.path("classes-train.conll"), rows.slice(0, size).join("\n"));
  writeFileSync(bench.path("classes-test.conll"), rows.slice(size, 5 * size).join("\n"));
  const training = await bench.time(
    ["train", "classes-train.conll", "--epochs", "3", "-o", "model"],
    1,
  );
  const tagging = await bench.time(["tag", "model", "classes-test.conll", "--threads", "1"], 1);
  bench.note(
    `${labels} labels: 3 passes over 50,000 rows; tagging 200,000 more`,
    `${rounded(training.seconds)} s, ${rounded(training.megabytes)} MB; ${rounded(tagging.seconds)} s, ${rounded(tagging.megabytes)} MB`,
  );
}

/** @param {Bench} bench */
export default async function (bench) {
  writeFileSync(bench.path("one.txt"), "Maria Lopez moved to Oslo in May.\n");
  for (const name of ["en-upos", "en-ner"]) {
    const { seconds, megabytes } = await bench.time(["tag", shipped(name), "one.txt"], 21);
    bench.note(
      `Start, and tag a sentence with ${name}`,
      `${rounded(1000 * seconds)} ms, ${rounded(megabytes)} MB`,
    );
  }

  writeFileSync(bench.path("wiki.txt"), wikipediaText(bench));
  const tokens = bench.trellis("tag", shipped("en-upos"), "wiki.txt").split(/\n+/).length;
  /** @param {string} name @param {string[]} options */
  const timeText = async (name, ...options) => {
    const { seconds } = await bench.time(
      ["tag", shipped(name), "wiki.txt", "--threads", "1", ...options],
      3,
    );
    bench.note(
      `Raw text, ${[name, ...options].join(" ")}`,
      `${rounded(tokens / seconds / 1e6)} M tokens/s`,
    );
  };
  for (const file of readdirSync(projectPath("models"))) {
    if (/^(en-|gmb-pos-).*\.trellis$/.test(file)) await timeText(file.replace(".trellis", ""));
  }
  for (const decoder of ["greedy", "beam", "posterior", "bp", "dual"])
    await timeText("en-upos", "--decoder", decoder);
  await timeText("en-upos", "--confidence");
  await timeText("en-upos", "--nbest", "5");
  await timeText("en-upos", "--output", "json");
  for (const labels of [3, 500]) await timeLabelCount(bench, labels);

  writeEndlessText(bench, "large.txt", 100e6);
  const one = await bench.time(["tag", shipped("en-upos"), "large.txt", "--threads", "1"], 1);
  const two = await bench.time(["tag", shipped("en-upos"), "large.txt", "--threads", "2"], 1);
  bench.compare({
    work: "Tag 100 MB with en-upos, two threads",
    ours: two.wall,
    peer: "Trellis on one thread",
    theirs: one.wall,
    unit: "s",
    target: 1.7,
  });
}
