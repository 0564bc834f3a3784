// How soon the built page appears in Chromium, and how quickly it answers.
import { chromium } from "playwright-core";
import { preview } from "vite";

import { findChromium } from "../../../scripts/lib/browsers.js";
import { projectPath } from "../../../scripts/lib/paths.js";
import { siteConfig } from "../../../scripts/lib/targets.js";
import { rounded } from "../lib/bench.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("../lib/bench.js").Bench} Bench
 * @typedef {{ name: string, tid: number, dur?: number, tdur?: number, args: { name?: string } }} Traced
 */

/** Twenty words. */
const sentence =
  "Maria Lopez left Hamilton Hill School in May and now works for a small bank near the centre of Oslo. ";

/**
 * Does something, and waits until the labels that it leads to have been painted.
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
async function untilPainted(page, action) {
  const watch = await page.evaluateHandle(() => ({
    painted: new Promise((resolve) => {
      const afterFrame = () => requestAnimationFrame(() => setTimeout(resolve));
      addEventListener("trellis-result", afterFrame, { once: true });
    }),
  }));
  await action();
  await watch.evaluate(({ painted }) => painted);
}

/**
 * The milliseconds that each task took during some work, on the page's thread and in its worker.
 * @param {Bench} bench
 * @param {Page} page
 * @param {() => Promise<unknown>} work
 */
async function tasksDuring({ clock }, page, work) {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  /** @type {unknown} */
  const trace = JSON.parse(String(await browser?.stopTracing()));
  const events = /** @type {{ traceEvents: Traced[] }} */ (trace).traceEvents;
  /** @param {string} thread */
  const tasksOn = (thread) => {
    const ids = events.filter(({ args }) => args.name === thread).map(({ tid }) => tid);
    const tasks = events.filter(({ name, tid }) => name === "RunTask" && ids.includes(tid));
    if (tasks.length === 0) throw new Error(`The trace has no tasks of ${thread}`);
    return tasks.map((task) => ((clock === "cpu" ? task.tdur : task.dur) ?? 0) / 1000);
  };
  return { main: () => tasksOn("CrRendererMain"), worker: () => tasksOn("DedicatedWorker thread") };
}

/** @param {number[]} times */
const sum = (times) => times.reduce((total, time) => total + time, 0);

/** @param {number} milliseconds @param {number} target */
function against(milliseconds, target) {
  const verdict = milliseconds <= target ? "met" : "missed";
  return `${rounded(milliseconds)} ms (${rounded(target)} ms, ${verdict})`;
}

/** @param {Bench} bench @param {Page} page @param {string} address */
async function firstSight(bench, page, address) {
  const devTools = await page.context().newCDPSession(page);
  const bytesPerSecond = 1.6e6 / 8;
  await devTools.send("Network.enable");
  await devTools.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: 150,
    downloadThroughput: bytesPerSecond,
    uploadThroughput: bytesPerSecond,
  });
  await page.goto(address, { waitUntil: "commit" });
  // The page looks in each frame, since a locator would look less and less often.
  const seen = await page.waitForFunction(() => {
    const view = document
      .querySelector("trellis-tagger")
      ?.shadowRoot?.querySelector("trellis-tag-view");
    return view?.shadowRoot?.querySelector("trellis-highlights") ? performance.now() : 0;
  });
  const time = await seen.jsonValue();
  bench.note(
    "The opening example at 1.6 Mbit/s and 150 ms, by the wall clock",
    against(time, 3000),
  );
}

/**
 * Fills the text box with paragraphs of 100 words, and puts the caret at the end of the middle one.
 * @param {Page} page @param {number} words
 */
async function fillWords(page, words) {
  const half = `${sentence.repeat(5)}\n\n`.repeat(words / 200);
  const box = page.getByLabel("Text to tag");
  await box.fill(half + half);
  await box.evaluate((/** @type {HTMLTextAreaElement} */ area, caret) => {
    area.setSelectionRange(caret, caret);
  }, half.length - 2);
}

/**
 * What the browser itself spends on a keystroke, in a page that has nothing but a text box.
 * @param {Bench} bench @param {Page} page @param {number} words
 */
async function bareKeystrokes(bench, page, words) {
  await page.setContent(
    '<textarea aria-label="Text to tag" cols="90" rows="6" spellcheck="false">',
  );
  await fillWords(page, words);
  const { main } = await tasksDuring(bench, page, async () => {
    for (const letter of sentence) {
      await page.keyboard.press(letter);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
  });
  const size = words.toLocaleString("en");
  bench.note(
    `A keystroke in a bare text box, ${size} words`,
    `${rounded(sum(main()) / sentence.length)} ms`,
  );
}

/**
 * Types a sentence into the middle of a text.
 * @param {Bench} bench @param {Page} page @param {number} words
 */
async function keystrokes(bench, page, words) {
  await untilPainted(page, () => fillWords(page, words));
  const type = async () => {
    for (const letter of sentence) await untilPainted(page, () => page.keyboard.press(letter));
  };
  // The first round warms the compilers up.
  await type();
  const { main, worker } = await tasksDuring(bench, page, type);
  const mean = (sum(main()) + sum(worker())) / sentence.length;
  const size = words.toLocaleString("en");
  bench.note(`A keystroke in ${size} words: all tasks of page and worker`, against(mean, 8));
}

/** @param {Bench} bench @param {Page} page */
async function paste(bench, page) {
  const text = sentence.repeat(Math.ceil(1e6 / sentence.length));
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+A");
  const { main, worker } = await tasksDuring(bench, page, () =>
    untilPainted(page, () => page.keyboard.press("ControlOrMeta+V")),
  );
  bench.note("Pasting 1 MB: the page's longest task", against(Math.max(...main()), 50));
  bench.note("Pasting 1 MB: three decoders in the worker", `${rounded(sum(worker()))} ms`);
}

/** @param {Bench} bench */
export default async function (bench) {
  const server = await preview({
    configFile: projectPath(siteConfig),
    preview: { host: "127.0.0.1", port: 0, open: false },
  });
  const browser = await chromium.launch({ executablePath: await findChromium() });
  try {
    const address = server.resolvedUrls?.local[0] ?? "";
    const slow = await browser.newPage();
    await firstSight(bench, slow, address);
    await slow.close();

    const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    // With the trellis folded, since that is redrawn only when typing pauses.
    await page.goto(`${address}#model=en-ner`);
    for (const words of [200, 5000]) await keystrokes(bench, page, words);
    await paste(bench, page);
    await page.close();

    const bare = await browser.newPage();
    for (const words of [200, 5000]) await bareKeystrokes(bench, bare, words);
  } finally {
    await browser.close();
    await server.close();
  }
}
