// MiniLM and BERT-base in int8, on one thread, beside ONNX Runtime natively and onnxruntime-web in
// Chromium. It downloads both (520 MB), unless the folder that TRELLIS_CHECKPOINTS names has them.
// Under TRELLIS_SIMD=avx2, ONNX Runtime too sees only AVX2.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { compile, native } from "../../../scripts/lib/cmake.js";
import { projectPath } from "../../../scripts/lib/paths.js";
import { inChromium } from "../lib/chromium.js";
import { writeWebSample } from "../lib/inputs.js";
import { provideNpmPeers } from "../lib/peers.js";

/**
 * @typedef {import("../lib/bench.js").Bench} Bench
 * @typedef {import("../lib/bench.js").Seconds} Seconds
 */

const packages = ["torch", "transformers", "onnx", "onnxruntime"];
const models = [
  { title: "MiniLM", name: "sentence-transformers/all-MiniLM-L6-v2", sentencesInPage: 400 },
  { title: "BERT-base", name: "dslim/bert-base-NER", sentencesInPage: 80 },
];

/** @param {Bench} bench @param {string} folder */
async function timeOnnxRuntime(bench, folder) {
  if (process.env.TRELLIS_SIMD === "avx2") {
    await compile(native, ["hide_avx512"]);
    process.env.LD_PRELOAD = projectPath(native.folder, "tests/libhide_avx512.so");
  }
  try {
    return /** @type {Record<"alone" | "batched", Seconds[]>} */ (
      await bench.python(packages, "onnx_peer.py", folder)
    );
  } finally {
    delete process.env.LD_PRELOAD;
  }
}

/**
 * Runs in the page: the least seconds that each library takes, given a sentence at a time.
 * @param {{ours: string, theirs: string, words: string[][], pieces: number[][]}} given
 */
async function raceInPage({ ours, theirs, words, pieces }) {
  /** @type {unknown[]} */
  const loaded = await Promise.all([import(ours), import(theirs)]);
  const [trellis, onnx] = /** @type {[TrellisModule, OnnxModule]} */ (loaded);
  /** @param {(sentence: number) => unknown} work */
  const secondsFor = async (work) => {
    for (let sentence = 0; sentence < 20; ++sentence) await work(sentence);
    const started = performance.now();
    for (let sentence = 0; sentence < words.length; ++sentence) await work(sentence);
    return (performance.now() - started) / 1000;
  };
  const files = [...(document.querySelector("input")?.files ?? [])];
  const [model, ...exports] = await Promise.all(
    files.map(async (file) => new Uint8Array(await file.arrayBuffer())),
  );
  const tagger = await trellis.loadTagger(model);
  const seconds = {
    ours: await secondsFor((sentence) => tagger.tagTokens(words[sentence] ?? [])),
    theirs: Infinity,
  };
  onnx.env.wasm.numThreads = 1;
  for (const exported of exports) {
    const session = await onnx.InferenceSession.create(exported);
    const taken = await secondsFor((sentence) => {
      const numbers = BigInt64Array.from(pieces[sentence] ?? [], BigInt);
      return session.run({ pieces: new onnx.Tensor(numbers, [1, numbers.length]) });
    });
    seconds.theirs = Math.min(seconds.theirs, taken);
    await session.release();
  }
  return seconds;
}

/**
 * @typedef {{ loadTagger(bytes: unknown): Promise<{ tagTokens(words: string[]): unknown }> }} TrellisModule
 * @typedef {{ run(inputs: object): Promise<unknown>, release(): Promise<void> }} OnnxSession
 * @typedef {object} OnnxModule
 * @property {{ wasm: { numThreads: number } }} env
 * @property {{ create(bytes: Uint8Array): Promise<OnnxSession> }} InferenceSession
 * @property {new (values: BigInt64Array, shape: number[]) => object} Tensor
 */

/** @param {Bench} bench */
export default async function (bench) {
  const file = writeWebSample(bench);
  const web = join(await provideNpmPeers({ "onnxruntime-web": "1.31.1" }), "node_modules");
  for (const { title, name, sentencesInPage } of models) {
    const folder = bench.path(title);
    mkdirSync(folder);
    await bench.python(packages, "onnx_export.py", name, file, folder);
    bench.trellis("import", join(folder, "checkpoint"), "-o", join(folder, "floats"));
    bench.trellis("compress", join(folder, "floats"), "-o", join(folder, "int8"));
    /** @type {unknown} */
    const sentences = JSON.parse(readFileSync(join(folder, "sentences.json"), "utf8"));
    const { words, pieces } = /** @type {{words: string[][], pieces: number[][]}} */ (sentences);

    const count = words.flat().length;
    const peer = await timeOnnxRuntime(bench, folder);
    const { seconds } = await bench.time(["tag", join(folder, "int8"), file, "--threads", "1"], 3);
    for (const [way, times] of Object.entries(peer)) {
      bench.compare({
        work: `${title} in int8, the whole process`,
        ours: count / seconds,
        peer: `ONNX Runtime, warm, ${way === "alone" ? "a sentence at a time" : "in batches of one length"}`,
        theirs: count / Math.min(...times.map((time) => time[bench.clock])),
        unit: "words/s",
        target: 1.2,
      });
    }

    const few = { words: words.slice(0, sentencesInPage), pieces };
    const modules = {
      ours: projectPath("dist/index.js"),
      theirs: join(web, "onnxruntime-web/dist/ort.wasm.bundle.min.mjs"),
    };
    const inPage = await inChromium(async (page) => {
      // The models are too large to pass through Playwright, so the page opens them as files.
      await page.setContent('<input type="file" multiple>');
      const files = ["int8", "plain.onnx", "fused.onnx"].map((each) => join(folder, each));
      await page.setInputFiles("input", files);
      return page.evaluate(raceInPage, { ...modules, ...few });
    });
    bench.compare({
      work: `Chromium: ${title} in int8, a sentence at a time`,
      ours: few.words.flat().length / inPage.ours,
      peer: "onnxruntime-web",
      theirs: few.words.flat().length / inPage.theirs,
      unit: "words/s",
      target: 1.5,
    });
  }
}
