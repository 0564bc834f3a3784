// BERT-base, a sentence at a time on one thread. It downloads dslim/bert-base-NER (430 MB), unless
// the folder that TRELLIS_CHECKPOINTS names has it.
import { writeFileSync } from "node:fs";

/** @typedef {import("../lib/bench.js").Seconds} Seconds */

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  const dev = bench.corpus("uner-english-ewt/en_ewt-ud-dev.iob2");
  const all = bench.trellis("convert", dev, "--words-only", "--output", "columns").split("\n\n");
  const file = bench.path("sample.conll");
  writeFileSync(file, all.filter((_, index) => index % 5 === 0).join("\n\n"));

  const peer = /** @type {{folder: string, words: number, tagging: Seconds}} */ (
    await bench.python(["torch", "transformers"], "transformers_peer.py", file)
  );
  bench.trellis("import", peer.folder, "-o", "floats");
  bench.trellis("compress", "floats", "-o", "int8");
  for (const model of ["floats", "int8"]) {
    const { seconds } = await bench.time(["tag", model, file, "--threads", "1"], 3);
    bench.compare({
      work: `BERT-base in ${model}, a sentence at a time, the whole process`,
      ours: peer.words / seconds,
      peer: "PyTorch, float32, loaded and warm",
      theirs: peer.words / peer.tagging[bench.clock],
      unit: "words/s",
      target: 1,
    });
  }
}
