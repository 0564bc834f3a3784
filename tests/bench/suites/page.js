// Trains a CRF on gmb-course in the page, with its default settings, as a student would.
import { chromium } from "playwright-core";
import { preview } from "vite";

import { findChromium, provideBrowsers } from "../../../scripts/lib/browsers.js";
import { projectPath } from "../../../scripts/lib/paths.js";
import { rounded } from "../lib/bench.js";

const runs = 3;

/**
 * The processor time of all the browser's processes so far.
 * @param {import("playwright-core").Browser} browser
 */
async function processorSeconds(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((total, { cpuTime }) => total + cpuTime, 0);
}

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  bench.corpus("gmb-course/GMB_dataset_utf8.txt");
  await provideBrowsers();
  const server = await preview({
    configFile: false,
    build: { outDir: projectPath("dist/site") },
    preview: { host: "127.0.0.1", port: 0 },
  });
  const browser = await chromium.launch({ executablePath: await findChromium() });
  const now = async () => (bench.clock === "cpu" ? processorSeconds(browser) : Date.now() / 1000);
  try {
    for (const corpus of ["gmb-ner", "gmb-pos"]) {
      const page = await browser.newPage();
      page.setDefaultTimeout(300_000);
      await page.goto(`${server.resolvedUrls?.local[0] ?? ""}#view=train&corpus=${corpus}`);
      await page.getByText("2,999 sentences").waitFor();
      const times = [];
      for (let run = 1; run <= runs; ++run) {
        const start = await now();
        await page.getByRole("button", { name: "Train", exact: true }).click();
        await page.locator(".runs .selected", { hasText: `${run}. CRF` }).waitFor();
        times.push((await now()) - start);
        await page.locator("trellis-reasons table").waitFor();
      }
      const median = times.toSorted((a, b) => a - b)[runs >> 1] ?? NaN;
      const verdict = `3 s, ${median < 3 ? "met" : "missed"}`;
      bench.note(
        `${corpus}: from “Train” to its scores`,
        `${rounded(median)} s (target ${verdict})`,
      );
      await page.close();
    }
  } finally {
    await browser.close();
    await server.close();
  }
}
