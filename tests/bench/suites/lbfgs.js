// L-BFGS on one and the same objective: every feature with every label, and no constraints.
import { spawnSync } from "node:child_process";

import { trellisProgram } from "../lib/bench.js";
import { chunkingTask, runCrfsuite } from "../lib/crfsuite.js";

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  const task = chunkingTask(bench);
  const everyPair = { "feature.possible_states": true, "feature.possible_transitions": true };
  const peer = await runCrfsuite(bench, task, "--params", JSON.stringify(everyPair));

  const args = [
    "train",
    task.train,
    "--features",
    task.template,
    "--optimizer",
    "lbfgs",
    "--l2",
    "1",
    "--no-constraints",
    "-o",
    "model",
  ];
  const started = performance.now();
  const { stderr } = spawnSync(trellisProgram, [...args, "--threads", "2"], {
    cwd: bench.folder,
    encoding: "utf8",
  });
  const seconds = (performance.now() - started) / 1000;
  const loss = [...stderr.matchAll(/loss (\S+)/g)].at(-1)?.[1] ?? "unknown";
  bench.compare({
    work: `L-BFGS on conll2000, two threads, to ${loss}`,
    ours: seconds,
    peer: `CRFsuite, to ${peer.loss.toFixed(3)}`,
    theirs: peer.training.wall,
    unit: "s",
    target: 4,
  });
  const alone = await bench.time([...args, "--threads", "1"], 1);
  bench.compare({
    work: "The same",
    ours: seconds,
    peer: "Trellis on one thread",
    theirs: alone.wall,
    unit: "s",
    target: 1.7,
  });
}
