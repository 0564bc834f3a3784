// Races against CRFsuite, on column files.
import { projectPath } from "../../../scripts/lib/paths.js";

/**
 * @typedef {import("./bench.js").Bench} Bench
 * @typedef {import("./bench.js").Seconds} Seconds
 * @typedef {{name: string, train: string, test: string, template?: string}} Task
 * @typedef {object} PeerResult
 * @property {number} score
 * @property {number} loss
 * @property {Seconds} training its core alone, on features prepared beforehand
 * @property {number} megabytes what its core added to the process while it trained
 * @property {Seconds} tagging likewise
 * @property {number} tagged_tokens
 */

/** @param {Bench} bench @returns {Task & {template: string}} */
export function chunkingTask(bench) {
  return {
    name: "conll2000",
    train: bench.corpus("conll2000/train.txt"),
    test: bench.corpus("conll2000/test.txt"),
    template: projectPath("models/recipes/word-pos-window.txt"),
  };
}

/**
 * @param {Bench} bench
 * @param {Task} task
 * @param {string[]} options
 */
export async function runCrfsuite(bench, { train, test, template }, ...options) {
  const features = template === undefined ? [] : ["--template", template];
  const packages = ["python-crfsuite", "seqeval"];
  return /** @type {PeerResult} */ (
    await bench.python(packages, "crfsuite_peer.py", train, test, ...features, ...options)
  );
}

/**
 * Times `trellis train` on one thread, and leaves the model in "model".
 * @param {Bench} bench
 * @param {Task} task
 */
async function timeTraining(bench, { train, test, template }) {
  const features = ["--features", template ?? "default"];
  const cost = await bench.time(["train", train, ...features, "--threads", "1", "-o", "model"]);
  return { ...cost, score: bench.score("model", test) };
}

/**
 * Times training with default options, calibration included, beside CRFsuite's L-BFGS and its
 * perceptron. Returns our cost, and the result of that L-BFGS. The model is left in "model".
 * @param {Bench} bench
 * @param {Task} task
 * @param {{targets?: [number, number], options?: string[]}} race `options` are for that L-BFGS
 */
export async function raceBoth(bench, task, { targets, options = [] } = {}) {
  const lbfgs = await runCrfsuite(bench, task, ...options);
  const tenPasses = ["--algorithm", "ap", "--params", '{"max_iterations": 10}'];
  const perceptron = await runCrfsuite(bench, task, ...tenPasses);
  const ours = await timeTraining(bench, task);
  Object.entries({ "L-BFGS": lbfgs, perceptron }).forEach(([name, result], index) => {
    bench.compare({
      work: `Train ${task.name} with default options: ${ours.score.toFixed(2)}`,
      ours: ours.seconds,
      peer: `CRFsuite ${name}: ${result.score.toFixed(2)}`,
      theirs: result.training[bench.clock],
      unit: "s",
      ...(targets && { target: targets[index] ?? NaN }),
    });
  });
  return { ours, lbfgs };
}
