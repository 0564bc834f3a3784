import { type Browser, chromium } from "playwright-core";

import { findChromium } from "../../scripts/lib/browsers.js";

/** A headless Chromium. The caller closes it. */
export async function launchChromium(): Promise<Browser> {
  const executablePath = await findChromium();
  if (executablePath === undefined) throw new Error('There is no Chromium: "npm test" installs it');
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
