// Opens the built site, and reads it as its users do.
import type { Browser, Locator, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";

import { accessibilityViolations } from "../../support/axe.ts";
import { eventually, host, textsOf } from "../widget-host.ts";

/** An uncaught error, or a breach of the security policy, fails the test. */
export async function open(browser: Browser, address: string): Promise<Page> {
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => line.text().includes("Security Policy") && errors.push(line.text()));
  page.setDefaultTimeout(60_000);
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(address);
  return page;
}

export async function openSite(browser: Browser, fragment: string): Promise<Page> {
  const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
  const { origin } = await host({ headers: { "content-security-policy": policy } });
  return open(browser, `${origin}/site/#${fragment}`);
}

export function tab(page: Page, name: string): Locator {
  return page.getByRole("link", { name, exact: true });
}

/** An expectation on the texts of some elements, parted by " | ". */
export function shows(locator: Locator): ReturnType<typeof eventually<string>> {
  return eventually(async () => (await textsOf(locator)).join(" | "));
}

export async function enter(field: Locator, text: string): Promise<void> {
  await field.fill(text);
  await field.press("Enter");
}

/** Through the real clipboard, so that the browser does what it would with an unhandled paste. */
export async function paste(field: Locator, text: string): Promise<void> {
  await field.page().context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await field.page().evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await field.press("ControlOrMeta+v");
}

/** As it is, and then narrow and dark. */
export async function expectAccessible(page: Page): Promise<void> {
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(() => page.evaluate(() => document.body.scrollWidth)).toBeLessThanOrEqual(360);
  expect(await accessibilityViolations(page)).toEqual([]);
}

/** The message is on show within a hand's breadth of what caused it. */
export async function expectBeside(cause: Locator, message: RegExp): Promise<void> {
  const alert = cause.page().getByRole("alert");
  await shows(alert).toMatch(message);
  expect([await cause.isVisible(), await alert.isVisible()]).toEqual([true, true]);
  // Both are measured in one frame, since a panel that is still being drawn above can move them.
  const gap = await cause.evaluate(
    (from, to) => {
      const [a, b] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
      return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
    },
    await alert.elementHandle(),
  );
  expect(gap).toBeLessThan(160);
}
