// Whether time and memory grow faster than the input.
import { rmSync } from "node:fs";

import { projectPath } from "../../../scripts/lib/paths.js";
import { rounded } from "../lib/bench.js";
import { writeEndlessText } from "../lib/inputs.js";

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  /** @param {string} work @param {string[]} args */
  const measure = async (work, args) => {
    const { seconds, megabytes } = await bench.time([...args, "--threads", "1"], 1);
    bench.note(work, `${rounded(seconds)} s, ${rounded(megabytes)} MB`);
  };
  for (const copies of [1, 3, 10]) {
    const files = Array.from({ length: copies }, () => bench.corpus("gmb-full/ner_dataset.csv"));
    await measure(`Train on gmb-full x ${copies}, 4 passes`, [
      "train",
      ...files,
      "--encoding",
      "windows-1252",
      "--epochs",
      "4",
      "-o",
      "model",
    ]);
  }
  for (const megabytes of [10, 100, 1000]) {
    writeEndlessText(bench, "large.txt", megabytes * 1e6);
    await measure(`Tag ${megabytes} MB of text with en-upos`, [
      "tag",
      projectPath("models/en-upos.trellis"),
      "large.txt",
    ]);
  }
  rmSync(bench.path("large.txt"));
}
