// The main path of Compare, By hand, Train and Embed on a screen of 360 pixels: by keyboard alone in
// Chromium, and in the other browsers.
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { accessibilityViolations } from "../../support/axe.ts";
import { launchChromium } from "../../support/chromium.ts";
import { expectFocusKept, press, retype } from "../keyboard.ts";
import { otherBrowsers, type PageTools, seenIn, selfDriving } from "../other-browsers.ts";
import { button, eventually, highlighted, host, labelsOf } from "../widget-host.ts";
import { expectAccessible, openSite, shows, tab } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

async function openNarrow(view: string): Promise<Page> {
  const page = await openSite(browser, "view=hand&preset=weights");
  await page.setViewportSize({ width: 360, height: 700 });
  await press(tab(page, view));
  return page;
}

test("Compare, by keyboard", async () => {
  const page = await openNarrow("Compare");
  const rows = page.locator("[name=comparison] tbody tr");
  await press(page.getByRole("combobox", { name: "Example" }), "ArrowDown");
  await page.keyboard.press("ArrowDown");
  await shows(page.locator("h2")).toContain("follows a determiner");
  await retype(page.getByLabel("Text to compare on"), "To help.");
  await shows(rows).toMatch(/gmb-pos-hmm TO VB \.$/);
  await press(page.getByText("Rows and gold labels"));
  await press(button(page, "Remove row 2"));
  await expectFocusKept(page);
  await press(button(page, "Add a row"));
  await retype(page.getByLabel("Gold labels"), "TO NN .\n");
  await shows(rows).toMatch(/gmb-pos-word-case [^|]* 67%$/);
  await expectAccessible(page);
  await press(button(page, "Reset"), "Enter", "Shift+Tab");
  await shows(rows).toMatch(/^Gold PRP MD/);
  await expectFocusKept(page);
});

test("By hand, by keyboard", async () => {
  const page = await openNarrow("By hand");
  await retype(page.getByLabel("transitions: A, B"), "4\n1/2");
  await eventually(() => labelsOf(page, "viterbi")).toBe("A A");
  await press(button(page, "Viterbi"));
  await press(button(page, "Step forward"));
  await page.locator(".arithmetic table").first().waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await press(button(page, "Forward and backward"), "Enter", "Shift+Tab");
  await shows(page.locator("[name=forward-backward] b")).toBe("Z = 60");
  await press(button(page, "Local and global"));
  await page.locator("[name=local-and-global] .equation").first().waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await press(button(page, "One learning step"));
  await press(button(page, /^Keep these numbers/));
  await expectFocusKept(page);
  await page.keyboard.press("ControlOrMeta+z");
  await eventually(() => page.getByLabel("transitions: B, B").inputValue()).toBe("1/2");
  await expectAccessible(page);
});

test("Train, by keyboard", async () => {
  const page = await openNarrow("Train");
  await press(page.getByLabel("word pairs"), "Space");
  await press(button(page, "Train"));
  await shows(page.locator(".runs .selected small")).toBe("without pairs");
  await press(button(page, "Next mistake"));
  await shows(page.locator("trellis-mistakes header [role=status]")).toMatch(/^2 of /);
  await expectAccessible(page);
  await press(button(page, "Use it now →"), "Enter", "Shift+Tab");
  await expectFocusKept(page);
  await retype(page.getByLabel("Text to tag"), "We flew to Lisbon.");
  await eventually(() => highlighted(page)).toEqual(["Lisbon LOC"]);
});

test("Embed, by keyboard", async () => {
  const page = await openNarrow("Embed");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await retype(page.getByLabel("Trellis is hosted at"), "uni.example/t\n");
  await press(button(page, "Iframe"));
  await press(button(page, "Copy"));
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toContain(
    'src="https://uni.example/t/embed.html#view=hand&amp;preset=weights"',
  );
  await retype(page.frameLocator("trellis-preview iframe").getByLabel("start: A"), "77");
  await shows(page.locator("pre")).toContain("start=77");
  await expectAccessible(page);
});

async function walkThrough({ find, textOf }: PageTools): Promise<Record<string, unknown>> {
  const frame = (await find("iframe")) as HTMLIFrameElement;
  const click = async (selector: string, text: string) => (await find(selector, text)).click();
  const type = async (selector: string, text: string) =>
    Object.assign(await find(selector), { value: text }).dispatchEvent(new Event("input"));
  const widths = new Set<boolean>();
  const read = async (selector: string, text: string) => {
    const found = textOf(await find(selector, text));
    widths.add(frame.contentDocument!.documentElement.scrollWidth <= 360);
    return found;
  };

  await find("tr", "gmb-pos-hmm");
  await type("textarea", "To help.");
  const compare = await read("tr", "gmb-pos-hmm TO");

  await click("a", "Train");
  await click("button.go", "Train");
  await find("h2", "Mistakes of run 1");
  frame.contentWindow!.location.reload();
  await new Promise((resolve) => frame.addEventListener("load", resolve));
  const train = await read(".runs button", "CRF");

  await click("a", "By hand");
  await type("#start-0-0", "1/8");
  await find("tr.viterbi", "0.001411");
  await click("button", "Forward and backward");
  const hand = await read("b", "Z = ");

  await click("a", "Embed");
  await find("pre", "panel=sums");
  const embed = await read("b", "Z = ");
  return { compare, train, hand, embed, fits: [...widths] };
}

test.for(otherBrowsers)("every view works in $name", async (other, { skip }) => {
  const frame = `<iframe src="/site/#view=compare&example=determiner" width="360" height="700">`;
  const body = `<!doctype html><meta charset="utf-8">${frame}</iframe>${selfDriving(walkThrough)}`;
  expect(await seenIn(other, await host({ replies: { "/": { body } } }), skip)).toEqual({
    compare: "gmb-pos-hmm TO VB .",
    train: "1. CRF",
    hand: "Z = 0.001642",
    embed: "Z = 0.001642",
    fits: [true],
  });
});
