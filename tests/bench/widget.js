// npm run bench:widget: how soon the built page appears, and how quickly it answers.
import { chromium } from "playwright-core";
import { preview } from "vite";

import { findChromium } from "../../scripts/lib/browsers.js";
import { projectPath } from "../../scripts/lib/paths.js";
import { siteConfig } from "../../scripts/lib/targets.js";

/** @typedef {import("playwright-core").Page} Page */

/** Twenty words. */
const sentence =
  "Maria Lopez left Hamilton Hill School in May and now works for a small bank near the centre of Oslo. ";

/** @param {number[]} times @param {number} share */
function quantile(times, share) {
  return (times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))] ?? NaN).toFixed(
    1,
  );
}

/** @param {Page} page */
function nextResult(page) {
  return page.evaluate(
    () => new Promise((resolve) => addEventListener("trellis-result", () => resolve(0))),
  );
}

/** @param {Page} page @param {string} address */
async function firstSight(page, address) {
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
  await page.locator("mark").first().waitFor();
  const time = await page.evaluate(() => performance.now());
  await devTools.detach();
  return `${time.toFixed(0)} ms (target: 3000)`;
}

/**
 * From the key going down to the end of the frame that shows the new labels, less the idle wait
 * for that frame to begin. Runs in the page.
 * @returns {Promise<number>}
 */
function timeKeystroke() {
  return new Promise((resolve) => {
    const once = { capture: true, once: true };
    let pressed = 0;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), once);
    const onResult = async () => {
      // Each level of elements renders in a microtask of its own.
      for (let turn = 0; turn < 50; ++turn) await Promise.resolve();
      const rendered = performance.now();
      await new Promise(requestAnimationFrame);
      const frameStart = performance.now();
      setTimeout(() => resolve(rendered - pressed + performance.now() - frameStart));
    };
    addEventListener("trellis-result", () => void onResult(), once);
  });
}

/** @param {Page} page */
async function keystrokes(page) {
  await Promise.all([nextResult(page), page.getByLabel("Text to tag").fill(sentence.repeat(10))]);
  const times = [];
  for (const letter of sentence) {
    const timing = await page.evaluateHandle(`({ time: (${String(timeKeystroke)})() })`);
    await page.keyboard.press(letter);
    times.push(await timing.evaluate((/** @type {{ time: Promise<number> }} */ { time }) => time));
  }
  return `median ${quantile(times, 0.5)} ms, 95th percentile ${quantile(times, 0.95)} ms (target: 16)`;
}

/** @param {Page} page */
async function paste(page) {
  const text = sentence.repeat(Math.ceil(1e6 / sentence.length));
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+A");
  const watch = await page.evaluateHandle(() => {
    const start = performance.now();
    const watched = { longestGap: 0, elapsed: 0 };
    setInterval(() => {
      const elapsed = performance.now() - start;
      watched.longestGap = Math.max(watched.longestGap, elapsed - watched.elapsed);
      watched.elapsed = elapsed;
    }, 4);
    return watched;
  });
  await Promise.all([nextResult(page), page.keyboard.press("ControlOrMeta+V")]);
  const { elapsed } = await watch.jsonValue();
  await page.waitForTimeout(500);
  const { longestGap } = await watch.jsonValue();
  return `longest pause ${longestGap.toFixed(0)} ms (target: 50); tagged in ${elapsed.toFixed(0)} ms`;
}

const server = await preview({
  configFile: projectPath(siteConfig),
  preview: { host: "127.0.0.1", port: 0, open: false },
});
const browser = await chromium.launch({ executablePath: await findChromium() });
try {
  const address = server.resolvedUrls?.local[0] ?? "";
  const slow = await browser.newPage();
  console.log("Opening example at 1.6 Mbit/s:", await firstSight(slow, address));
  await slow.close();

  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(address);
  console.log("Keystroke in 200 words:", await keystrokes(page));
  console.log("Pasting 1 MB:", await paste(page));
} finally {
  await browser.close();
  await server.close();
}
