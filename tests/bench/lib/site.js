import { chromium } from "playwright-core";
import { preview } from "vite";

import { findChromium, provideBrowsers } from "../../../scripts/lib/browsers.js";
import { projectPath } from "../../../scripts/lib/paths.js";

/**
 * The processor time of all the browser's processes so far.
 * @param {import("playwright-core").Browser} browser
 */
async function processorSeconds(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((total, { cpuTime }) => total + cpuTime, 0);
}

/**
 * @typedef {object} Site
 * @property {(fragment: string) => Promise<import("playwright-core").Page>} open
 * @property {() => Promise<number>} now in seconds, on the bench's clock
 */

/**
 * Serves the built site to a Chromium.
 * @param {import("./bench.js").Bench} bench
 * @param {(site: Site) => Promise<void>} use
 */
export async function onSite(bench, use) {
  await provideBrowsers();
  const server = await preview({
    configFile: false,
    build: { outDir: projectPath("dist/site") },
    preview: { host: "127.0.0.1", port: 0 },
  });
  const browser = await chromium.launch({ executablePath: await findChromium() });
  try {
    await use({
      now: async () => (bench.clock === "cpu" ? processorSeconds(browser) : Date.now() / 1000),
      async open(fragment) {
        const page = await browser.newPage();
        page.setDefaultTimeout(300_000);
        await page.goto(`${server.resolvedUrls?.local[0] ?? ""}#${fragment}`);
        return page;
      },
    });
  } finally {
    await browser.close();
    await server.close();
  }
}
