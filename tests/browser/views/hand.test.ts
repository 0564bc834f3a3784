// The By hand view.
import { afterAll, expect, test } from "vitest";

import { accessibilityViolations } from "../../support/axe.ts";
import { launchChromium } from "../../support/chromium.ts";
import { button, eventually, labelsOf } from "../widget-host.ts";
import { expectAccessible, openSite, shows } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("By hand decodes typed numbers, sums them, normalises them and learns from them", async () => {
  const page = await openSite(browser, "view=hand&preset=weights");
  await eventually(() => labelsOf(page, "greedy")).toBe("A A");
  expect(await labelsOf(page, "viterbi")).toBe("B B");
  const cell = page.getByLabel("transitions: B, B");
  await cell.fill("nine");
  await shows(page.getByRole("alert")).toContain("“nine” is not a number");
  await cell.fill("1/2");
  await eventually(() => labelsOf(page, "viterbi")).toBe("A A");
  await cell.fill("9");

  await button(page, "Forward and backward").click();
  await shows(page.locator("[name=forward-backward] b")).toBe("Z = 94");
  await page.locator("td.marked button").press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(page.locator(".working")).toContain("(6 × 4 + 4 × 9) × 1 = 60");
  await expectAccessible(page);

  await page.getByLabel("Tables", { exact: true }).selectOption("label-bias");
  await shows(page.locator(".sums tr")).toMatch(
    /B-LOC I-LOC 20 \/ 23 = 0.8696 0.25 × 1 = 0.25 \| B-PER I-PER .* = 0.1304 .* = 0.75/,
  );

  await page.getByLabel("Tables", { exact: true }).selectOption("perceptron");
  const account = page.getByRole("status");
  await shows(account).toContain("guesses Noun Noun Noun, but Noun Verb Noun is right");
  await button(page, /^Keep these numbers/).click();
  await eventually(() => page.getByLabel("emissions: Verb, chase").inputValue()).toBe("1");
  await shows(account).toContain("which is right");

  await page.getByLabel("Tables", { exact: true }).selectOption("hmm");
  await page.goBack();
  await shows(account).toContain("which is right");
  await page.goForward();
  await button(page, "One learning step").click();
  await shows(account).toContain("likelihood goes from 0.009193 to 0.16");
  expect(await accessibilityViolations(page)).toEqual([]);
});
