// Each kind of model and each decoder on raw text, through the library, the CLI, Node and Chromium.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { projectPath } from "../../../scripts/lib/paths.js";
import { rounded } from "../lib/bench.js";
import { inChromium } from "../lib/chromium.js";
import { shippedModel, wikipediaText, writeClasses, writeEndlessText } from "../lib/inputs.js";

/**
 * @typedef {import("../lib/bench.js").Bench} Bench
 * @typedef {{ name: string, model: string, decoder?: string, file?: string }} Job
 * @typedef {{ tagPacked(text: string, options: object): { labels: ArrayLike<number> } }} Tagger
 */

/** JavaScript has these only for tagging under rules, which is other work. */
const solvers = ["bp", "dual"];

/**
 * Tags each text in turn, with a model that has met none of them. The first warms the code up, in
 * another tagger. It uses nothing from outside itself, so that it can be sent to a page.
 * @param {{ library: string, model: string, decoder: string, files: string[] }} given
 */
async function timeJavaScript({ library, model, decoder, files }) {
  /** @type {unknown} */
  const imported = await import(library);
  const { loadTagger } = /** @type {{loadTagger(source: unknown): Promise<Tagger>}} */ (imported);
  /** @param {string} path */
  const read = async (path) =>
    "document" in globalThis
      ? new Uint8Array(await (await fetch(path)).arrayBuffer())
      : (await import("node:fs")).readFileSync(path);
  const bytes = await read(model);
  const decode = new TextDecoder();
  (await loadTagger(bytes)).tagPacked(decode.decode(await read(files[0] ?? "")).slice(0, 20_000), {
    decoder,
  });

  let started = performance.now();
  const tagger = await loadTagger(bytes);
  tagger.tagPacked("It is ready.", {});
  const result = { start: (performance.now() - started) / 1000, seconds: 0, tokens: 0 };
  for (const file of files) {
    const text = decode.decode(await read(file));
    started = performance.now();
    result.tokens += tagger.tagPacked(text, { decoder }).labels.length;
    result.seconds += (performance.now() - started) / 1000;
  }
  return result;
}

/**
 * The same in a process of its own, which leaves this one's engine cold for other suites.
 * @param {Parameters<typeof timeJavaScript>[0]} given
 */
function inNode(given) {
  const call = `(${timeJavaScript.toString()})(${JSON.stringify(given)})`;
  const program = ["--input-type=module", "--eval", `console.log(JSON.stringify(await ${call}))`];
  /** @type {unknown} */
  const result = JSON.parse(execFileSync(process.execPath, program, { encoding: "utf8" }));
  return /** @type {Awaited<ReturnType<typeof timeJavaScript>>} */ (result);
}

/**
 * Cuts a file at line ends into pieces of about 2 MB, as a program would that streams it.
 * @param {Bench} bench
 * @param {string} file
 */
function writePieces(bench, file) {
  const text = readFileSync(bench.path(file));
  const paths = [];
  for (let begin = 0; begin < text.length;) {
    const end = text.indexOf("\n", begin + 2e6) + 1 || text.length;
    const path = bench.path(`piece-${paths.length}.txt`);
    writeFileSync(path, text.subarray(begin, end));
    paths.push(path);
    begin = end;
  }
  return paths;
}

/** @param {Bench} bench @returns {Job[]} */
function prepareJobs(bench) {
  writeFileSync(bench.path("wiki.txt"), wikipediaText(bench));
  writeEndlessText(bench, "large.txt", 100e6);
  const upos = shippedModel("en-upos");
  const names = readdirSync(projectPath("models")).flatMap(
    (file) => /^(en-(?!base).*|gmb-pos-.*)(?=\.trellis$)/.exec(file)?.[0] ?? [],
  );
  return [
    ...names.map((name) => ({ name, model: shippedModel(name) })),
    ...["greedy", "beam", "posterior", ...solvers].map((decoder) => ({
      name: `en-upos by ${decoder}`,
      model: upos,
      decoder,
    })),
    ...[3, 500].map((labels) => {
      const model = bench.path(`${labels}.trellis`);
      bench.trellis("train", writeClasses(bench, labels), "--epochs", "3", "-o", model);
      bench.trellis("compress", model, "-o", `${model}.small`);
      return { name: `${labels} labels`, model: `${model}.small` };
    }),
    { name: "en-upos on 100 MB", model: upos, file: "large.txt" },
  ];
}

/** @param {Bench} bench */
export default async function (bench) {
  const library = projectPath("dist/index.js");
  writeFileSync(bench.path("one.txt"), "It is ready.\n");
  const jobs = prepareJobs(bench);
  await inChromium(async (page) => {
    for (const { name, model, decoder = "viterbi", file = "wiki.txt" } of jobs) {
      const native = await bench.timeLibrary(model, file, decoder);
      const command = ["tag", model, "--decoder", decoder, "--threads", "1"];
      const cli = {
        start: (await bench.time([...command, "one.txt"], 11)).seconds,
        seconds: (await bench.time([...command, file], file === "wiki.txt" ? 3 : 1)).seconds,
        tokens: native.tokens,
      };
      const results = [native, cli];
      if (!solvers.includes(decoder)) {
        const given = { model, decoder, files: writePieces(bench, file) };
        results.push(
          inNode({ ...given, library: pathToFileURL(library).href }),
          await page.evaluate(timeJavaScript, { ...given, library }),
        );
      }
      const speeds = results.map(({ tokens, seconds }) => rounded(tokens / seconds / 1e6));
      const starts = results.map(({ start }) => rounded(1000 * start));
      bench.note(
        `${name}: library, CLI, Node, Chromium`,
        `${speeds.join(", ")} M tokens/s; a first sentence in ${starts.join(", ")} ms`,
      );
    }
  });
}
