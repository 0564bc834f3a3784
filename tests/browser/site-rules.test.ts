// The rule switch of the Compare view.
import type { Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";

import { accessibilityViolations } from "../support/axe.ts";
import { launchChromium } from "../support/chromium.ts";
import { eventually, host, textsOf } from "./widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

async function openCompare(state: Record<string, string>): Promise<Page> {
  const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
  const { origin } = await host({ headers: { "content-security-policy": policy } });
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(
    `${origin}/site/#${new URLSearchParams({ view: "compare", ...state }).toString()}`,
  );
  return page;
}

const shows = (page: Page, selector: string) =>
  eventually(async () => (await textsOf(page.locator(`trellis-rules ${selector}`))).join(" "));
const counts = (page: Page, selector: string) =>
  eventually(() => page.locator(`trellis-rules ${selector}`).count());

test("the example shows its factors, its changed labels and the closing gap", async () => {
  const page = await openCompare({ example: "rule" });
  await shows(page, ".differs").toBe("B-per B-per");
  await counts(page, ".factor.broken").toBe(2);
  await shows(page, "[role=status]").toContain("certified the best");
  const lastPoint = async (line: string) =>
    (await page.locator(`polyline.${line}`).getAttribute("points"))!
      .split(/[ ,]/)
      .map(Number)
      .at(-1)!;
  expect(await lastPoint("beam")).toBeCloseTo(await lastPoint("viterbi"), 1);

  await page.getByLabel("Decoder of the rule").selectOption("bp");
  await shows(page, "[role=status]").toContain("messages converged");
  await page.getByRole("button", { name: "Penalty 1" }).click();
  await shows(page, "[role=status]").toContain("changes 0 labels, and the penalty is paid on 2");
  await eventually(() => Promise.resolve(decodeURIComponent(page.url()))).toContain("same-type@1");
  await page.reload();
  await shows(page, "[aria-pressed=true]").toBe("Penalty 1");
  await shows(page, "[role=status]").toContain("messages converged");
});

test("the switch offers a rule that suits the model, on a narrow dark screen too", async () => {
  const page = await openCompare({
    example: "back",
    lanes: "gmb-pos-crf",
    text: "Police arrest suspects.",
  });
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.getByLabel("Rule", { exact: true }).check();
  await shows(page, ".differs").toMatch(/^VB/);
  await eventually(() => page.evaluate(() => document.body.scrollWidth)).toBeLessThanOrEqual(360);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByLabel("Rule", { exact: true }).uncheck();
  await counts(page, "h3").toBe(0);
});

test("a rule that cannot be met is named, as text", async () => {
  const page = await openCompare({ example: "rule", rule: "at-least:99:per" });
  await shows(page, "[role=alert]").toMatch(/at-least:99:per.*cannot be met/);
  await page.getByLabel("Which rule").selectOption("same-type");
  await counts(page, ".factor").toBe(2);
  await shows(await openCompare({ example: "rule", rule: "<b>" }), "[role=alert]").toContain("<b>");
});
