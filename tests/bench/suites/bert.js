// BERT-base on one thread, beside PyTorch. It downloads dslim/bert-base-NER (430 MB), unless
// the folder that TRELLIS_CHECKPOINTS names has it.
import { writeWebSample } from "../lib/inputs.js";

/** @typedef {import("../lib/bench.js").Seconds} Seconds */

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  const file = writeWebSample(bench);
  const peer = /** @type {{folder: string, words: number, tagging: Seconds}} */ (
    await bench.python(["torch", "transformers"], "transformers_peer.py", file)
  );
  bench.trellis("import", peer.folder, "-o", "floats");
  bench.trellis("compress", "floats", "-o", "int8");
  for (const model of ["floats", "int8"]) {
    const { seconds } = await bench.time(["tag", model, file, "--threads", "1"], 3);
    bench.compare({
      work: `BERT-base in ${model}, the whole process`,
      ours: peer.words / seconds,
      peer: "PyTorch, float32, warm, a sentence at a time",
      theirs: peer.words / peer.tagging[bench.clock],
      unit: "words/s",
      target: 1,
    });
  }
}
