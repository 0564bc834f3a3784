// The CLI against itself: its start, its outputs, training with few labels and many, and threads.
import { writeFileSync } from "node:fs";

import { rounded } from "../lib/bench.js";
import { shippedModel, wikipediaText, writeClasses, writeEndlessText } from "../lib/inputs.js";

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  writeFileSync(bench.path("one.txt"), "Maria Lopez moved to Oslo in May.\n");
  for (const name of ["en-upos", "en-ner"]) {
    const { seconds, megabytes } = await bench.time(["tag", shippedModel(name), "one.txt"], 21);
    bench.note(
      `Start, and tag a sentence with ${name}`,
      `${rounded(1000 * seconds)} ms, ${rounded(megabytes)} MB`,
    );
  }

  writeFileSync(bench.path("wiki.txt"), wikipediaText(bench));
  const tokens = bench.trellis("tag", shippedModel("en-upos"), "wiki.txt").split(/\n+/).length;
  for (const options of [["--confidence"], ["--nbest", "5"], ["--output", "json"]]) {
    const command = ["tag", shippedModel("en-upos"), "wiki.txt", "--threads", "1", ...options];
    const { seconds } = await bench.time(command, 3);
    bench.note(`en-upos ${options.join(" ")}`, `${rounded(tokens / seconds / 1e6)} M tokens/s`);
  }

  for (const labels of [3, 500]) {
    const command = [
      "train",
      writeClasses(bench, labels),
      "--model",
      "crf",
      "--epochs",
      "3",
      "-o",
      "model",
    ];
    const { seconds, megabytes } = await bench.time(command, 1);
    bench.note(
      `${labels} labels: 3 passes over 50,000 rows`,
      `${rounded(seconds)} s, ${rounded(megabytes)} MB`,
    );
  }

  writeEndlessText(bench, "large.txt", 100e6);
  const one = await bench.time(["tag", shippedModel("en-upos"), "large.txt", "--threads", "1"], 1);
  const two = await bench.time(["tag", shippedModel("en-upos"), "large.txt", "--threads", "2"], 1);
  bench.compare({
    work: "Tag 100 MB with en-upos, two threads",
    ours: two.wall,
    peer: "Trellis on one thread",
    theirs: one.wall,
    unit: "s",
    target: 1.7,
  });
}
