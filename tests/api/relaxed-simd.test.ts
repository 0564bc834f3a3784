// An int8 network multiplies by other instructions in each engine, and must give the same scores.
import { expect, onTestFinished, test } from "vitest";

import type * as Index from "../../web/api/index.ts";
import type * as Modules from "../../web/api/modules.ts";
import { otherBrowsers, seenIn, selfDriving } from "../browser/other-browsers.ts";
import { launchChromium } from "../support/chromium.ts";
import { projectPath, shippedModel } from "../support/paths.ts";
import { serve } from "../support/server.ts";
import { trellis } from "./package.ts";

// The first has weights with small sums, and the second has not.
const models = ["en-ner", "gmb-ner-bilstm-crf"];
// Sentences of many lengths, so that there are tiles of every height.
const words = "Maria Lopez of Acme flew from Oslo to Nairobi with Zoë on 3 March".split(" ");
const text = words.map((_, last) => `${words.slice(0, last + 1).join(" ")}!`).join("\n\n");

/** Runs in the page. */
async function tagInPage() {
  const given = (await (await fetch("/given")).json()) as { models: string[]; text: string };
  const { loadTagger, tagModule } = window as unknown as typeof Index & typeof Modules;
  const tagged = [];
  for (const name of given.models) {
    tagged.push([...(await loadTagger(`/models/${name}.trellis`)).tagPacked(given.text).scores]);
  }
  return { relaxed: (await tagModule()).describeRuntime().relaxed, tagged };
}

const imports = `<script type="module">
  import { loadTagger } from "/dist/index.js";
  import { tagModule } from "/dist/modules.js";
  Object.assign(window, { loadTagger, tagModule });
</script>`;

async function host(more = "") {
  const replies = {
    "/": { body: imports + more },
    "/given": { body: JSON.stringify({ models, text }) },
  };
  const server = await serve({ folder: projectPath(), replies });
  onTestFinished(server.close);
  return server;
}

const tagged = await Promise.all(
  models.map(async (name) => [
    ...(await trellis.loadTagger(shippedModel(name))).tagPacked(text).scores,
  ]),
);

/** Refuses all but the few bytes with which the wrapper asks for SIMD itself. */
function lackRelaxedSimd() {
  WebAssembly.validate = (bytes) => bytes.byteLength < 100;
}

test.for([
  { engine: "as it is", flags: [], relaxed: true },
  { engine: "without VNNI", flags: ["--js-flags=--no-enable-avx-vnni"], relaxed: true },
  { engine: "without relaxed SIMD", flags: [], relaxed: false },
])("Chromium $engine gives Node's scores to the last bit", async ({ flags, relaxed }) => {
  const browser = await launchChromium(...flags);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  if (!relaxed) await page.addInitScript(lackRelaxedSimd);
  await page.goto((await host()).origin);
  expect(tagged[0]).toHaveLength(words.length);
  expect(await page.evaluate(tagInPage)).toEqual({ relaxed, tagged });
});

test.for(otherBrowsers)("so does $name", async (other, { skip }) => {
  expect(await seenIn(other, await host(selfDriving(tagInPage)), skip)).toMatchObject({ tagged });
});
