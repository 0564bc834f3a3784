// trellis_tagger.CRF beside sklearn-crfsuite, on the same feature dicts, with their conversion.
import { readFileSync, writeFileSync } from "node:fs";

import { projectPath } from "../../../scripts/lib/paths.js";
import { outputOf } from "../../../scripts/lib/programs.js";
import { providePython } from "../../../scripts/lib/python.js";
import { rounded } from "../lib/bench.js";

/**
 * @typedef {import("../lib/bench.js").Bench} Bench
 * @typedef {import("../lib/bench.js").Seconds} Seconds
 * @typedef {{fit: Seconds, predict: Seconds, megabytes: number, iterations: number}} Costs
 */

const peer = "sklearn-crfsuite";
const lbfgs = { c1: 0.1, c2: 0.1, max_iterations: 100, all_possible_transitions: true };

/**
 * Writes the first four fifths of the GMB sample's sentences for training, and the rest for testing.
 * @param {Bench} bench
 */
function entityFiles(bench) {
  const table = bench.corpus("gmb-course/GMB_dataset_utf8.txt");
  const rows = bench.trellis("convert", table, "--output", "columns").replace(/[^\S\t\n]/g, "_");
  const sentences = rows.trim().split("\n\n");
  const cut = Math.round(0.8 * sentences.length);
  writeFileSync(bench.path("gmb.train"), sentences.slice(0, cut).join("\n\n"));
  writeFileSync(bench.path("gmb.test"), sentences.slice(cut).join("\n\n"));
  return [bench.path("gmb.train"), bench.path("gmb.test")];
}

/** @param {Bench} bench */
export default async function (bench) {
  const python = await providePython();
  const script = projectPath("tests/bench/peers/sklearn_peer.py");
  const [predicted, weights] = [bench.path("predicted.conll"), bench.path("weights.json")];

  /** @type {(library: string, files: string[], parameters: object) => Costs & {f1: number}} */
  const run = (library, files, parameters) => {
    const args = [script, library, ...files, JSON.stringify(parameters), predicted, weights];
    /** @type {unknown} */
    const costs = JSON.parse(outputOf(python, args));
    /** @type {unknown} */
    const scores = JSON.parse(bench.trellis("score", "--json", predicted));
    return { .../** @type {Costs} */ (costs), f1: 100 * /** @type {{f1: number}} */ (scores).f1 };
  };
  const lastWeights = () => {
    /** @type {unknown} */
    const entries = JSON.parse(readFileSync(weights, "utf8"));
    return new Map(Object.entries(/** @type {Record<string, number>} */ (entries)));
  };
  /** @type {(work: string, ours: Seconds, theirs: Seconds, target: number) => void} */
  const compare = (work, ours, theirs, target) =>
    bench.compare({
      work,
      ours: ours[bench.clock],
      peer,
      theirs: theirs[bench.clock],
      unit: "s",
      target,
    });

  const entities = entityFiles(bench);
  const chunks = ["train", "test"].map((part) => bench.corpus(`conll2000/${part}.txt`));
  for (const [task, files] of Object.entries({ "GMB entities": entities, conll2000: chunks })) {
    const theirs = run("sklearn_crfsuite", files, lbfgs);
    const ours = run("trellis_tagger", files, lbfgs);
    const adagrad = run("trellis_tagger", files, { algorithm: "adagrad" });
    compare(`${task}: fit, 100 iterations of L-BFGS`, ours.fit, theirs.fit, 8);
    compare(`${task}: predict`, ours.predict, theirs.predict, 4);
    compare(`${task}: fit with adagrad`, adagrad.fit, theirs.fit, 25);
    const work = `${task}: peak memory, beyond the dicts`;
    bench.compare({
      work,
      ours: ours.megabytes,
      peer,
      theirs: theirs.megabytes,
      unit: "MB",
      target: 1,
    });
    const [own, fast, other] = [ours, adagrad, theirs].map(({ f1 }) => f1.toFixed(2));
    bench.note(`${task}: F1`, `${own}; with adagrad ${fast}; ${peer} has ${other}`);
  }

  const toTheEnd = { c2: 0.1, epsilon: 1e-7, delta: 1e-9, all_possible_transitions: true };
  run("sklearn_crfsuite", entities, toTheEnd);
  const theirs = lastWeights();
  run("trellis_tagger", entities, toTheEnd);
  const ours = lastWeights();
  const difference = [...theirs.keys(), ...ours.keys()]
    .map((pair) => Math.abs((ours.get(pair) ?? 0) - (theirs.get(pair) ?? 0)))
    .reduce((a, b) => Math.max(a, b));
  bench.note(
    "GMB entities, c1 = 0, converged: the greatest difference in a weight",
    rounded(difference),
  );
}
