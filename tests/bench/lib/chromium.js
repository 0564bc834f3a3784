import { chromium } from "playwright-core";

import { findChromium, provideBrowsers } from "../../../scripts/lib/browsers.js";

/**
 * Gives `use` an empty page, to which each file on this machine is served at its own path.
 * Under TRELLIS_SIMD=avx2, its WebAssembly too gets only AVX2.
 * @template Result
 * @param {(page: import("playwright-core").Page) => Promise<Result>} use
 */
export async function inChromium(use) {
  await provideBrowsers();
  const args = process.env.TRELLIS_SIMD === "avx2" ? ["--js-flags=--no-enable-avx-vnni"] : [];
  const browser = await chromium.launch({ executablePath: await findChromium(), args });
  try {
    const page = await browser.newPage();
    await page.route("**", (route) => {
      const path = decodeURIComponent(new URL(route.request().url()).pathname);
      return route.fulfill(path === "/" ? { contentType: "text/html", body: "" } : { path });
    });
    await page.goto("http://localhost/");
    return await use(page);
  } finally {
    await browser.close();
  }
}
