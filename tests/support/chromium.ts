import { type Browser, chromium } from "playwright-core";

import { findChromium, findChromiumForTests } from "../../scripts/lib/browsers.js";

/** A headless Chromium. The caller closes it. */
export async function launchChromium(...flags: string[]): Promise<Browser> {
  if (!(await findChromium())) throw new Error('There is no Chromium: "npm test" installs it');
  const executablePath = findChromiumForTests();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}
