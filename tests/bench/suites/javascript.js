// Raw text in Node and in Chromium, beside wink-nlp and compromise.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { build } from "vite";

import { projectPath } from "../../../scripts/lib/paths.js";
import { rounded } from "../lib/bench.js";
import { inChromium } from "../lib/chromium.js";
import { shippedModel, wikipediaText } from "../lib/inputs.js";
import { provideNpmPeers } from "../lib/peers.js";

/**
 * @typedef {import("../lib/bench.js").Bench} Bench
 * @typedef {Awaited<ReturnType<typeof import("../lib/contestants.js").race>>[number]} Result
 */

const peersModule = `
import nlp from "compromise";
import model from "wink-eng-lite-web-model";
import winkNLP from "wink-nlp";
export function makeWink() {
  const wink = winkNLP(model, ["sbd", "pos"]);
  return (text) => {
    const tokens = wink.readDoc(text).tokens();
    return [tokens.out(), tokens.out(wink.its.pos)];
  };
}
export function compromise(text) {
  const document = nlp(text);
  return [document.people().out("array"), document.places().out("array"), document.organizations().out("array")];
}`;

/**
 * Loads the contestants and runs the race. It uses nothing from outside itself, so that it can be
 * sent to a page.
 * @param {{modules: string[], upos: string, ner: string, warmUp: string, pieces: string[]}} given
 */
async function enter({ modules, upos, ner, warmUp, pieces }) {
  /** @type {unknown[]} */
  const loaded = await Promise.all(modules.map((address) => import(address)));
  /** @type {unknown} */
  const merged = Object.assign({}, ...loaded);
  const all =
    /** @type {import("../lib/contestants.js").Libraries & typeof import("../lib/contestants.js")} */ (
      merged
    );
  /** @param {string} base64 */
  const bytes = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  return all.race(all, { upos: bytes(upos), ner: bytes(ner), warmUp, pieces });
}

/** @param {Bench} bench @param {string} place @param {Result[]} rounds */
function report(bench, place, rounds) {
  /** @param {keyof Result} key */
  const median = (key) =>
    rounds.map((round) => round[key]).sort((a, b) => a - b)[rounds.length >> 1] ?? NaN;
  /** @param {string} work @param {number} ours @param {"wink" | "winkByPage" | "compromise"} peer @param {number} target */
  const compare = (work, ours, peer, target) => {
    const name = peer === "compromise" ? peer : "wink-nlp";
    bench.compare({
      work: `${place}: ${work}`,
      ours: ours / 1e6,
      peer: name,
      theirs: median(peer) / 1e6,
      unit: "M tokens/s",
      target,
    });
  };
  compare("en-upos, `tagPacked`", median("packed"), "wink", 2.5);
  compare("en-upos, `tag`", median("objects"), "wink", 2.5);
  compare("en-upos, `tag`, 15 sentences a call", median("byPage"), "winkByPage", 2.5);
  compare("en-ner, `tag`", median("entities"), "compromise", 3);
  bench.note(
    `${place}: en-upos, a sentence at a time`,
    `${rounded(median("bySentence") / 1e6)} M tokens/s`,
  );
  bench.note(
    `${place}: from en-upos's bytes to a result; with the engine's start too`,
    `${rounded(median("load"))} ms; ${rounded(median("firstLoad"))} ms`,
  );
}

/** @param {Bench} bench */
export default async function (bench) {
  const folder = await provideNpmPeers();
  writeFileSync(join(folder, "peers.js"), peersModule);
  const lib = {
    entry: join(folder, "peers.js"),
    formats: /** @type {["es"]} */ (["es"]),
    fileName: () => "peers.mjs",
  };
  await build({ configFile: false, root: folder, logLevel: "error", build: { lib } });

  const lines = wikipediaText(bench).split("\n");
  const [warmUp = "", ...pieces] = Array.from({ length: 40 }, (_, piece) =>
    lines.slice(250 * piece, 250 * (piece + 1)).join("\n"),
  );
  /** @param {string} name */
  const model = (name) => readFileSync(shippedModel(name), "base64");
  const inputs = { upos: model("en-upos"), ner: model("en-ner"), warmUp, pieces };
  const files = [
    projectPath("dist/index.js"),
    projectPath("tests/bench/lib/contestants.js"),
    join(folder, "dist/peers.mjs"),
  ];

  const inPage = await inChromium((page) => page.evaluate(enter, { ...inputs, modules: files }));
  report(bench, "Chromium", inPage);
  report(
    bench,
    "Node",
    await enter({ ...inputs, modules: files.map((file) => pathToFileURL(file).href) }),
  );
}
