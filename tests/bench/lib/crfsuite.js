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
 * @param {string[]} options
 */
export async function timeTraining(bench, { train, test, template }, ...options) {
  const features = template ?? "default";
  const cost = await bench.time([
    "train",
    train,
    "--features",
    features,
    "--threads",
    "1",
    "-o",
    "model",
    ...options,
  ]);
  return { ...cost, score: bench.score("model", test) };
}

/**
 * Compares the time to reach a peer's score: that of the fewest passes that do.
 * @param {Bench} bench
 * @param {Task} task
 * @param {{name: string, result: PeerResult, target: number}} peer
 */
export async function raceToScore(bench, task, { name, result, target }) {
  const mostPasses = 12;
  let passes = 0;
  const reaches = () => {
    bench.trellis(
      "train",
      task.train,
      "--features",
      task.template ?? "default",
      "--epochs",
      String(passes),
      "-o",
      "model",
    );
    return bench.score("model", task.test) >= result.score;
  };
  do ++passes;
  while (passes < mostPasses && !reaches());
  const { seconds, score } = await timeTraining(bench, task, "--epochs", String(passes));
  bench.compare({
    work: `Train ${task.name} ${score >= result.score ? "to" : "short of"} the peer's score: ${score.toFixed(2)} in ${passes} passes`,
    ours: seconds,
    peer: `${name}: ${result.score.toFixed(2)}`,
    theirs: result.training[bench.clock],
    unit: "s",
    target,
  });
}

/**
 * Both races of a task. Returns the result of CRFsuite's L-BFGS.
 * @param {Bench} bench
 * @param {Task} task
 * @param {string[]} options for that run
 */
export async function raceBoth(bench, task, ...options) {
  const lbfgs = await runCrfsuite(bench, task, ...options);
  await raceToScore(bench, task, { name: "CRFsuite L-BFGS", result: lbfgs, target: 100 });
  const perceptron = await runCrfsuite(
    bench,
    task,
    "--algorithm",
    "ap",
    "--params",
    '{"max_iterations": 10}',
  );
  await raceToScore(bench, task, { name: "CRFsuite perceptron", result: perceptron, target: 10 });
  return lbfgs;
}
