import { existsSync } from "node:fs";

import { providePackages, runPackage } from "./packages.js";
import { findProgram, messageOf, run, say } from "./programs.js";

/** The Chromium that TRELLIS_CHROMIUM names, else the one on PATH, else Playwright's own. */
export async function findChromium() {
  const found =
    process.env.TRELLIS_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");
  if (found !== undefined) return found;
  const { chromium } = await import("playwright-core");
  return existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined;
}

/** Firefox is optional: the tests that use it are skipped where there is none. */
export function findFirefox() {
  return process.env.TRELLIS_FIREFOX ?? findProgram("firefox-esr", "firefox");
}

async function installDebianBrowsers() {
  say("Installing chromium and firefox-esr with apt-get");
  const install = ["install", "-qq", "--no-install-recommends", "chromium", "firefox-esr"];
  try {
    await run("apt-get", ["update", "-qq"]);
    await run("apt-get", install, { DEBIAN_FRONTEND: "noninteractive" });
  } catch (error) {
    say(messageOf(error));
  }
}

/** Installs Chromium if there is none: the system's package for root, else Playwright's build. */
export async function provideBrowsers() {
  await providePackages();
  if (await findChromium()) return;
  if (process.getuid?.() === 0 && findProgram("apt-get")) await installDebianBrowsers();
  if (await findChromium()) return;
  say("Installing Chromium with Playwright");
  await runPackage("playwright-core", ["install", "chromium"]);
}
