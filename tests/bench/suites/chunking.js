// CoNLL-2000 chunking with one template for both sides: training, tagging and memory.
import { chunkingTask, raceBoth } from "../lib/crfsuite.js";
import { newsColumns } from "../lib/inputs.js";

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  const task = chunkingTask(bench);
  const news = newsColumns(bench);
  const { ours: training, lbfgs: peer } = await raceBoth(bench, task, {
    targets: [150, 10],
    options: ["--tag", news.file],
  });
  bench.compare({
    work: "Peak memory of that",
    ours: training.megabytes,
    peer: "CRFsuite's core",
    theirs: peer.megabytes,
    unit: "MB",
    target: 1,
  });

  const tagging = await bench.time(["tag", "model", news.file, "--threads", "1"]);
  const library = await bench.timeLibrary("model", news.file);
  const against = {
    peer: "CRFsuite's core",
    theirs: peer.tagged_tokens / peer.tagging[bench.clock] / 1e6,
    unit: "M tokens/s",
  };
  bench.compare({
    work: "Tag a million tokens of news through the library, from sentences in memory",
    ours: library.tokens / library.seconds / 1e6,
    ...against,
  });
  bench.compare({
    work: "The same from a file of columns, the whole process",
    ours: news.tokens / tagging.seconds / 1e6,
    ...against,
    target: 12,
  });
}
