// Decoding alone, natively and in WebAssembly; and what explanations and sum-product cost.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

import { compile, native } from "../../../scripts/lib/cmake.js";
import { provideEmscripten } from "../../../scripts/lib/emscripten.js";
import { projectPath } from "../../../scripts/lib/paths.js";
import { rounded } from "../lib/bench.js";
import { shippedModel, wikipediaText } from "../lib/inputs.js";

/** @typedef {import("../lib/bench.js").Bench} Bench */

/** @param {Bench} bench */
async function decodeAlone(bench) {
  await compile(native, ["decoder_timer"]);
  const { variables } = await provideEmscripten();
  await compile({ folder: "build/wasm", variables }, ["decoder_timer"]);
  const timers = {
    Native: [projectPath("build/native/tests/decoder_timer")],
    WebAssembly: [process.execPath, projectPath("build/wasm/wasm/decoder_timer.cjs")],
  };
  for (const [place, [program = "", ...script]] of Object.entries(timers)) {
    for (const model of ["gmb-pos-crf", "gmb-pos-hmm", "en-pos", "en-upos"]) {
      const args = [...script, shippedModel(model), "wiki.txt", "viterbi", "greedy", "beam"];
      /** @type {unknown} */
      const printed = JSON.parse(
        execFileSync(program, args, { cwd: bench.folder, encoding: "utf8" }),
      );
      const times = /** @type {Record<"labels" | "viterbi" | "greedy" | "beam", number>} */ (
        printed
      );
      for (const { name, ours, target } of [
        { name: "greedy", ours: times.greedy, target: 3 },
        { name: "a beam of 4", ours: times.beam, target: 1 },
      ]) {
        bench.compare({
          work: `${place}: decode ${model}'s ${times.labels} labels by ${name}`,
          ours,
          peer: "Viterbi",
          theirs: times.viterbi,
          unit: "ns a token",
          ...(times.labels > 40 && { target }),
        });
      }
    }
  }
}

/** @param {Bench} bench */
async function besideTagging(bench) {
  for (const name of ["en-upos", "gmb-pos-crf"]) {
    const files = [shippedModel(name), "wiki.txt"];
    const plain = await bench.time(["tag", ...files, "--threads", "1"]);
    for (const { work, args, most } of [
      { work: "Explain each token", args: ["explain", ...files], most: 40 },
      { work: "Explain each token in JSON", args: ["explain", ...files, "--json"], most: 40 },
      { work: "Tag by bp-sum", args: ["tag", ...files, "--decoder", "bp-sum"], most: 15 },
    ]) {
      const ratio = (await bench.time(args, 1)).seconds / plain.seconds;
      const verdict = ratio <= most ? "met" : "missed";
      bench.note(
        `${work} with ${name}`,
        `${rounded(ratio)}x the time of plain tagging; at most ${most}x, ${verdict}`,
      );
    }
  }
}

/** @param {Bench} bench */
export default async function (bench) {
  writeFileSync(bench.path("wiki.txt"), wikipediaText(bench));
  await decodeAlone(bench);
  await besideTagging(bench);
}
