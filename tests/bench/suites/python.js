// The Python package on short texts, on one thread, beside the CLI and spaCy's small model.
import { writeFileSync } from "node:fs";

import { provideFromConda } from "../../../scripts/lib/conda.js";
import { cachePath, projectPath } from "../../../scripts/lib/paths.js";
import { outputOf, say } from "../../../scripts/lib/programs.js";
import { providePython } from "../../../scripts/lib/python.js";
import { rounded } from "../lib/bench.js";
import { wikipediaText } from "../lib/inputs.js";

/** @typedef {Record<"rate" | "keptRate" | "uposRate" | "call" | "newCall", number>} Figures */

const script = "python_package.py";
const unit = "M characters/s";

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  const text = wikipediaText(bench);
  const file = bench.path("wiki.txt");
  writeFileSync(file, text);
  // An empty line ends a sentence, as the end of each text does in Python.
  writeFileSync(bench.path("spaced.txt"), text.replaceAll("\n", "\n\n"));
  writeFileSync(bench.path("one.txt"), "It is ready.\n");

  const args = [bench.clock, file, "trellis", projectPath("core/python")];
  /** @type {unknown} */
  const printed = JSON.parse(
    outputOf(await providePython(), [projectPath("tests/bench/peers", script), ...args]),
  );
  const ours = /** @type {Figures} */ (printed);

  /** Without the time that it takes to start. @param {string} model */
  const rateOfCli = async (model) => {
    const command = ["tag", model, "--threads", "1"];
    const start = await bench.time([...command, "one.txt"]);
    const whole = await bench.time([...command, "spaced.txt"], 3);
    return text.replaceAll("\n", "").length / (whole.seconds - start.seconds);
  };
  /** @type {(work: string, rate: number, peer: string, theirs: number, target?: number) => void} */
  const compare = (work, rate, peer, theirs, target) =>
    bench.compare({ work, ours: rate / 1e6, peer, theirs: theirs / 1e6, unit, target });

  const cli = await rateOfCli("en-ner");
  compare("tag_many, en-ner", ours.rate, "The CLI", cli, 0.8);
  compare("The same, keeping every result", ours.keptRate, "The CLI", cli);
  compare("tag_many, en-upos", ours.uposRate, "The CLI", await rateOfCli("en-upos"));
  bench.note("tag, en-upos: a sentence of 6 tokens", `${rounded(ours.call * 1e6)} µs`);
  bench.note("The same: new ones of up to 80 characters", `${rounded(ours.newCall * 1e6)} µs`);

  const prefix = cachePath("spacy-model");
  const model = { "spacy-model-en_core_web_sm": "3.8.0" };
  if (!(await provideFromConda(prefix, model, ["--no-deps"]))) {
    say("spaCy's model comes from conda-forge, so without micromamba it is left out");
    return;
  }
  const folder = `${prefix}/en_core_web_sm/en_core_web_sm-3.8.0`;
  const spacy = /** @type {{rate: number}} */ (
    await bench.python(["spacy"], script, bench.clock, file, "spacy", folder)
  );
  compare("tag_many, en-ner", ours.rate, "spaCy en_core_web_sm, entities alone", spacy.rate, 20);
}
