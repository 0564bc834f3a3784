// The Compare view.
import { afterAll, expect, test } from "vitest";

import { launchChromium } from "../../support/chromium.ts";
import { button, downloaded, eventually } from "../widget-host.ts";
import { expectAccessible, openSite, shows } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("Compare follows an edit, describes each model, and leads to the trellis and back", async () => {
  const page = await openSite(browser, "view=compare&example=determiner");
  const rows = page.locator("[name=comparison] tbody tr");
  await shows(rows).toMatch(
    /^Gold .* \| gmb-pos-word .* DT VB ?, differs .* \| gmb-pos-hmm .* 100%$/,
  );
  const card = page.locator("trellis-model-card", { hasText: "gmb-pos-hmm" });
  await shows(card.locator(".formula")).toContain("P(x, y) =");
  await shows(card.locator(".hint")).toMatch(/9\d\.\d\d% accuracy on held-out data/);
  expect(await card.locator("td.marked").count()).toBe(2);
  const figure = await downloaded(page, button(page, "Save SVG: gmb-pos-hmm-transitions"));
  expect(figure.toString()).toMatch(/^<svg.*>DT<\/text>/);
  await expectAccessible(page);

  await page.getByLabel("Text to compare on").fill("They want to help.");
  await shows(rows).toMatch(/^gmb-pos-word .* \| gmb-pos-hmm PRP VBP TO VB \.$/);
  await button(page, "Step through it: gmb-pos-hmm").click();
  await page.locator("trellis-lattice svg").first().waitFor();
  await page.goBack();
  await eventually(() => page.getByLabel("Text to compare on").inputValue()).toBe(
    "They want to help.",
  );
});
