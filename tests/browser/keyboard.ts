// Works a page by the keyboard alone.
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";

import { eventually } from "./widget-host.ts";

/** Presses Tab, or `move`, until the control has the focus. It must then be in sight. */
export async function reach(control: Locator, move = "Tab"): Promise<void> {
  await control.waitFor();
  for (let presses = 0; !(await control.evaluate((one) => one.matches(":focus"))); ++presses) {
    if (presses === 120) throw new Error(`${move} does not lead to ${String(control)}`);
    await control.page().keyboard.press(move);
  }
  const { x, width } = (await control.boundingBox())!;
  expect(x >= 0 && x + width <= control.page().viewportSize()!.width).toBe(true);
}

export async function press(control: Locator, key = "Enter", move?: string): Promise<void> {
  await reach(control, move);
  await control.page().keyboard.press(key);
}

export async function retype(field: Locator, text: string, move?: string): Promise<void> {
  await press(field, "ControlOrMeta+a", move);
  await field.page().keyboard.type(text);
}

/** A control that goes away when it is pressed must hand the focus on. */
export async function expectFocusKept(page: Page): Promise<void> {
  await eventually(() => page.evaluate(() => document.activeElement?.localName)).toBe(
    "trellis-tagger",
  );
}
