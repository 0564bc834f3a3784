// Baum-Welch and Viterbi with 45 states, on a million tokens.
import { newsColumns } from "../lib/inputs.js";

/** @typedef {import("../lib/bench.js").Seconds} Seconds */

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  const { file, tokens } = newsColumns(bench);
  const [states, passes] = [45, 5];
  const peer = /** @type {{tokens: number, baum_welch: Seconds, viterbi: Seconds}} */ (
    await bench.python(["hmmlearn"], "hmmlearn_peer.py", file, String(states), String(passes))
  );
  const options = ["--model", "hmm", "--states", String(states), "--epochs", String(passes)];
  const training = await bench.time(
    ["train", file, ...options, "--threads", "1", "-o", "model"],
    3,
  );
  const tagging = await bench.time(["tag", "model", file, "--threads", "1"], 3);
  const common = { peer: "hmmlearn, scaling", unit: "M tokens/s", target: 5 };
  bench.compare({
    work: `Baum-Welch, for each of ${passes} passes, the whole process`,
    ours: (passes * tokens) / training.seconds / 1e6,
    theirs: (passes * peer.tokens) / peer.baum_welch[bench.clock] / 1e6,
    ...common,
  });
  bench.compare({
    work: "Viterbi under that HMM, the whole process",
    ours: tokens / tagging.seconds / 1e6,
    theirs: peer.tokens / peer.viterbi[bench.clock] / 1e6,
    ...common,
  });
}
