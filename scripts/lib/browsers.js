import { existsSync } from "node:fs";

import { providePackages, runPackage } from "./packages.js";
import { findProgram, messageOf, outputOf, run, say } from "./programs.js";

/** The Chromium that TRELLIS_CHROMIUM names, else the one on PATH. */
function findOwnChromium() {
  return (
    process.env.TRELLIS_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome")
  );
}

/** The user's own Chromium, else Playwright's. */
export async function findChromium() {
  const found = findOwnChromium();
  if (found !== undefined) return found;
  const { chromium } = await import("playwright-core");
  return existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined;
}

/** Chromium without its windows and menus, which runs the tests in little over half the time. */
const headlessShell = "chromium-headless-shell";

/** Undefined leaves the choice to Playwright, which takes its own headless shell. */
export function findChromiumForTests() {
  return process.env.TRELLIS_CHROMIUM ?? findProgram(headlessShell) ?? findOwnChromium();
}

/** Firefox is optional: the tests that use it are skipped where there is none. */
export function findFirefox() {
  return process.env.TRELLIS_FIREFOX ?? findProgram("firefox-esr", "firefox");
}

/** @param {string[]} packages */
async function installWithApt(packages) {
  say(`Installing ${packages.join(" and ")} with apt-get`);
  const install = ["install", "-qq", "--no-install-recommends", ...packages];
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
  if (process.getuid?.() === 0 && findProgram("apt-get") && !process.env.TRELLIS_CHROMIUM) {
    if (!(await findChromium())) await installWithApt(["chromium", "firefox-esr"]);
    if (!findProgram(headlessShell) && outputOf("apt-cache", ["show", headlessShell]) !== "") {
      await installWithApt([headlessShell]);
    }
  }
  if (await findChromium()) return;
  say("Installing Chromium with Playwright");
  await runPackage("playwright-core", ["install", "chromium"]);
}
