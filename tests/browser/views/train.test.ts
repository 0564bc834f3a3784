// The Train view.
import { afterAll, expect, test } from "vitest";

import { loadTagger } from "../../../web/api/index.ts";
import { launchChromium } from "../../support/chromium.ts";
import { button, downloaded, eventually, highlighted, textsOf } from "../widget-host.ts";
import { enter, expectAccessible, openSite, shows } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("Train scores runs beside the baseline, explains mistakes, and hands over the model", async () => {
  const page = await openSite(browser, "view=train");
  await shows(page.locator("summary")).toContain("190 sentences");
  await button(page, "Train").click();
  await page.getByText("Mistakes of run 1").waitFor();
  for (const name of ["shape (Xx, 99)", "prefixes", "suffixes", "neighbours", "word pairs"]) {
    await page.getByLabel(name).uncheck();
  }
  await button(page, "Train").click();
  await page.getByText("Mistakes of run 2").waitFor();
  const scores = await textsOf(page.locator(".runs tbody td:nth-child(5)"));
  const [baseline, usual, wordsOnly] = scores.map(Number);
  expect(baseline).toBe(0);
  expect(usual).toBeGreaterThan(wordsOnly! + 10);

  await page.getByTitle("B-LOC taken for O").click();
  const carousel = page.locator("trellis-mistakes .card");
  await shows(carousel.locator("h3")).toBe("B-LOC taken for O");
  await shows(carousel.locator("code")).toContain("bias");
  await button(page, "Next mistake").click();
  await shows(carousel.getByRole("status")).toMatch(/^2 of /);
  await expectAccessible(page);

  await button(page, "1. CRF").click();
  const model = await loadTagger(await downloaded(page, button(page, /^Download/)));
  expect(model.tag("We flew to Lisbon.")[0]!.spans).toMatchObject([
    { text: "Lisbon", type: "LOC" },
  ]);
  await button(page, "Use it now →").click();
  await page.getByLabel("Text to tag").fill("We flew to Lisbon.");
  await eventually(() => highlighted(page)).toEqual(["Lisbon LOC"]);
});

test("Train reads the user's file as told, reports a bad template, and stops", async () => {
  const page = await openSite(browser, "view=train&corpus=own&passes=100000");
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Choose a file").click();
  const buffer = Buffer.from("Zoë\tB-<i>\nran\tO\n\n".repeat(500), "latin1");
  await (await choosing).setFiles({ name: "mine.conll", mimeType: "", buffer });
  await shows(page.getByRole("alert")).toMatch(/mine\.conll:1.*encoding/);
  await enter(page.getByLabel("Encoding"), "latin1");
  await shows(page.locator(".tallies tr")).toContain("B-<i> 500 50.0% Zoë");

  await page.getByText("Edit the template").click();
  await page.getByLabel("Feature template").fill("Uword:%x[0,0]\nUbad:%x[0,5]");
  await button(page, "Train").click();
  await shows(page.getByRole("alert")).toMatch(/:2: /);
  await button(page, "Back to the ticks").click();
  await button(page, "Train").click();
  await page.locator(".curve circle").first().waitFor();
  await button(page, "Stop").click();
  await shows(page.locator(".runs .selected")).toMatch(/stopped early 100\.00%/);

  await page.getByLabel("Corpus").selectOption("sample");
  await button(page, "BiLSTM").click();
  await page.getByText("More settings").click();
  await enter(page.getByLabel("Passes"), "1");
  await button(page, "Train").click();
  await shows(page.locator("trellis-reasons th")).toContain("token score");
});
