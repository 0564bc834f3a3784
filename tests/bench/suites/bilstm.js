// A BiLSTM with a softmax beside the same network in PyTorch, on one thread. The tagged text is new
// to the model and is read once, so the cache of words starts empty and keeps missing.

/** @typedef {import("../lib/bench.js").Seconds} Seconds */

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  const training = bench.corpus("conll2000/train.txt");
  const text = bench.corpus("conll2000/test.txt");
  const [size, batch] = ["96", "32"];
  const peer =
    /** @type {{trained: number, tagged: number, training: Seconds, tagging: Seconds}} */ (
      await bench.python(["torch"], "pytorch_peer.py", training, text, size, batch)
    );
  const network = `--model local --encoder lstm --word-size ${size} --hidden-size ${size} --character-size 0 --shape-size 0`;
  const steps = `--batch ${batch} --dropout 0 --word-dropout 0 --clip 0 --epochs 1 --threads 1`;
  const learning = await bench.time(
    ["train", training, ...`${network} ${steps}`.split(" "), "-o", "model"],
    3,
  );
  const tagging = await bench.time(["tag", "model", text, "--input", "columns", "--threads", "1"]);
  const common = { peer: "PyTorch, loaded and warm", unit: "k tokens/s" };
  bench.compare({
    work: "BiLSTM, a pass of training, the whole process",
    ours: peer.trained / learning.seconds / 1e3,
    theirs: peer.trained / peer.training[bench.clock] / 1e3,
    target: 1.5,
    ...common,
  });
  bench.compare({
    work: "BiLSTM, tagging, the whole process",
    ours: peer.tagged / tagging.seconds / 1e3,
    theirs: peer.tagged / peer.tagging[bench.clock] / 1e3,
    target: 4,
    ...common,
  });
}
