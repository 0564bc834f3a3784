import { firefox } from "playwright-core";
import { onTestFinished, test } from "vitest";

import { findFirefox } from "../../scripts/lib/browsers.js";
import { easy, eventually, highlighted, labelsOf, openCourse, tagger } from "./widget-host.ts";

test("the main path works in Firefox", async ({ skip }) => {
  const executablePath = findFirefox();
  if (executablePath === undefined) {
    process.stderr.write("Skipped the widget in Firefox: install it, or set TRELLIS_FIREFOX\n");
    skip();
  }
  // This channel speaks WebDriver BiDi, and so drives a Firefox that Playwright has not patched.
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
  onTestFinished(() => browser.close());
  const { page } = await openCourse(browser, tagger({ state: "open=trellis&show=viterbi" }));
  await eventually(() => highlighted(page)).toEqual(["Jordan Lake Hospital ORG"]);
  await page.getByLabel("Text to tag").fill(easy);
  await eventually(() => labelsOf(page, "viterbi")).toBe("B-PER O B-LOC O");
  await eventually(() => page.locator("trellis-lattice p").textContent()).toContain("“Ana”");
});
