// Train as a lab: a token's features, and the report.
import { afterAll, expect, test } from "vitest";

import { optionsOf } from "../../../web/widget/train/recipe.ts";
import { launchChromium } from "../../support/chromium.ts";
import { button, downloaded, eventually, highlighted } from "../widget-host.ts";
import { enter, expectAccessible, openSite, shows } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("a run names its model, and so starts from no pretrained base", async () => {
  for (const state of [{}, { encoder: "lstm" }, { kind: "nonsense" }] as Record<string, string>[]) {
    expect(await optionsOf(state)).toMatchObject({ model: "crf" });
  }
});

const template = [
  "Uword:%x[0,0]",
  "Ulength:%x[0,0|length]",
  'Uvowels:%x[0,0|lower|count("aeiou")]',
  'Ucapital:%x[0,0|matches("^[A-Z]|<b>")]',
  "B",
].join("\n");

test("a token's features follow the template, and the runs make a report", async () => {
  const page = await openSite(browser, "view=train&features=lower");
  const features = page.locator("trellis-token-features li");
  await page.getByText("The features of any token").click();
  await enter(page.getByLabel("Or your own"), "We saw Oslo");
  await button(page, "Oslo").click();
  await shows(features).toBe("Ubias | Ulower:oslo");
  await button(page, "Train").click();
  await page.getByText("How run 1 weighs this token").waitFor();

  await page.getByText("Edit the template").click();
  await page.getByLabel("Feature template").fill('Ubias\nUbad:%x[0,0|matches("(")]');
  await shows(page.locator("trellis-token-features .error")).toMatch(/^Line 2 .*brackets/);
  await page.getByLabel("Feature template").fill(template);
  await shows(features).toBe("Uword:Oslo | Ulength:4 | Uvowels:2 | Ucapital:yes");
  await button(page, "Train").click();
  await page.getByText("How run 2 weighs this token").waitFor();
  await shows(page.locator("trellis-token-features trellis-reasons code")).toContain("vowels: 2");
  await page.getByLabel("Corpus sentence").fill("190");
  await shows(page.locator("trellis-token-features .words")).not.toContain("We saw Oslo");
  await shows(features).not.toContain("Oslo");

  await page.getByText("A report to hand in").click();
  await page.getByLabel("Your notes").fill("Capitals <i>help</i>.");
  await enter(page.getByLabel("Your name"), "Student 7");
  await expectAccessible(page);
  await page.reload();
  await page.getByText("A report to hand in").click();
  await eventually(() => page.getByLabel("Your name").inputValue()).toBe("Student 7");
  const report = await browser.newPage();
  await report.setContent((await downloaded(page, button(page, "Save the report"))).toString());
  const text = await report.locator("main").innerText();
  const f1 = await page.locator(".runs .selected td:nth-child(5)").textContent();
  for (const part of ["Student 7, ", "Capitals <i>help</i>.", template, "Ulower:%x[0,0|lower]"]) {
    expect(text).toContain(part);
  }
  await shows(report.locator("tr", { hasText: "2. CRF" }).locator("td:nth-child(5)")).toBe(
    f1!.trim(),
  );
  expect(text).toMatch(/Mistakes of run 1\s+It gave the wrong label to \d+ of \d+ tokens/);
  expect(text).toMatch(/B-LOC\tO\t\d+\t\s*\S/);
  await report.close();

  await button(page, "Use it now →").click();
  await page.getByLabel("Text to tag").fill("We flew to Lisbon.");
  await eventually(() => highlighted(page)).toEqual(["Lisbon LOC"]);
});
