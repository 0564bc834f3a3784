// The By hand view.
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { accessibilityViolations } from "../../support/axe.ts";
import { launchChromium } from "../../support/chromium.ts";
import { button, downloaded, eventually, labelsOf, textsOf } from "../widget-host.ts";
import { enter, expectAccessible, expectBeside, openSite, paste, shows } from "./site.ts";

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

/** The cells of a table as they are shown, a row at a time. */
function cellsOf(page: Page, table: string) {
  const cells = page.getByLabel(new RegExp(`^${table}: `));
  return eventually(() =>
    cells.evaluateAll((all) => (all as HTMLInputElement[]).map(({ value }) => value).join(" ")),
  );
}

test("a stop weight is the last β, and is in no α", async () => {
  const page = await openSite(browser, "view=hand&panel=sums");
  await page.getByLabel("Stop weights").check();
  await page.getByLabel("stop: Noun").fill("0.5");
  const cell = (table: string) =>
    page
      .locator("trellis-heat-map", { hasText: table })
      .getByRole("row", { name: /^Noun/ })
      .getByRole("button")
      .last();
  await shows(cell("Backward")).toBe("0.5");
  await cell("Forward").click();
  await shows(page.locator(".equation")).toMatch(
    /^0\.00919296 × 0\.5 = 0\.004596 \| 0\.038304 × 0\.6 × 0\.4 = 0\.009193$/,
  );
  await shows(page.locator("trellis-sheet-editor")).toContain(
    "transitions of Det, with its stop, sum to 2",
  );
});

test("greedy does not look past a zero, and the page says where it got stuck", async () => {
  const page = await openSite(browser, "view=hand&show=greedy&step=4");
  await page.getByLabel("transitions: Noun, Det").fill("0");
  await page.getByLabel("transitions: Noun, Adj").fill("0.1");
  await eventually(() => labelsOf(page, "greedy")).toBe("Det Adj Noun – –");
  await shows(page.locator("[name=decoders] [role=status]")).toMatch(
    /Adj at “old”.* Greedy got stuck at “the”/,
  );
  await button(page, "Step back").click();
  await shows(page.locator("trellis-lattice [role=status]")).toContain("At “the”, greedy is stuck");
  await shows(page.locator(".arithmetic .total")).toBe("0 | 0 | 0 | 0");
});

test("the only label that a word can have is certain", async () => {
  const page = await openSite(browser, "view=hand");
  await shows(page.locator(".place text", { hasText: "%" })).toMatch(/^100% .* 100% \| 100%$/);
});

test("paths that tie are said to tie", async () => {
  const tables =
    "labels=A+B&sentence=x+y&words=x+y&start=0.6;0.3&transitions=0+0.1;0.2+0&emissions=1+1;1+1";
  const page = await openSite(browser, `view=hand&${tables}`);
  await shows(page.locator("[name=decoders] [role=status]")).toContain("Several paths tie");
});

test("a number is rounded once, to four digits or more", async () => {
  const tables = "labels=A+B&sentence=x&words=x&start=1.4467e-5;0.22544999&emissions=1;1";
  const page = await openSite(browser, `view=hand&panel=sums&${tables}`);
  const alphas = page.locator("trellis-heat-map", { hasText: "Forward" }).getByRole("button");
  await shows(alphas).toBe("1.447e−5 | 0.2254");
  await page.getByLabel("Digits").selectOption("8");
  await shows(alphas).toBe("1.4467e−5 | 0.22544999");
});

test("long numbers are never cut, on the page or in a saved figure", async () => {
  const page = await openSite(browser, "view=hand&panel=learning&digits=8");
  const account = page.locator("[name=learning-step] [role=status]");
  for (let step = 0; step < 4; ++step) {
    const reached = /to (\S+)\.$/.exec((await account.innerText()).trim())![1]!;
    await button(page, /^Keep these numbers/).click();
    await shows(account).toContain(`from ${reached} to`);
  }
  await cellsOf(page, "(?:transitions|emissions)").toMatch(/\de-\d\d/);
  const cut = () =>
    page
      .locator("td input")
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length);
  expect(await cut()).toBe(0);
  const figures = [await downloaded(page, button(page, "Save SVG: tables"))];
  await button(page, "Decoders").click();
  await button(page, "Viterbi").click();
  await page.getByRole("slider").press("End");
  figures.push(await downloaded(page, button(page, "Save SVG: trellis")));
  await button(page, "Logs").click();
  await cellsOf(page, "transitions").toContain("-inf");
  expect(await cut()).toBe(0);
  figures.push(await downloaded(page, button(page, "Save SVG: tables")));

  const viewer = await browser.newPage();
  for (const figure of figures) {
    await viewer.setContent(figure.toString());
    const overprinted = await viewer.locator("text").evaluateAll((texts) => {
      const boxes = texts.map((text) => ({
        text: text.textContent,
        box: text.getBoundingClientRect(),
      }));
      const meet = (a: DOMRect, b: DOMRect) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 && Math.abs(a.top - b.top) < 6;
      return boxes
        .filter((one) => boxes.some((other) => other !== one && meet(one.box, other.box)))
        .map(({ text }) => text);
    });
    expect(overprinted).toEqual([]);
    expect(figure.toString()).toMatch(/\d\.\d{7}/);
  }
  await viewer.close();
});

test("a paste does what it does in a spreadsheet", async () => {
  const page = await openSite(browser, "view=hand");
  await paste(page.getByLabel("transitions: Det, Det"), "\t\t1\t");
  await cellsOf(page, "transitions").toMatch(/^ {2}1 {2}0 0.1 0.9 0 /);
  await paste(page.getByLabel("transitions: Adj, Adj"), "0.25\n");
  await cellsOf(page, "transitions").toMatch(/^ {2}1 {2}0 0.25 0.9 0 /);
  await paste(page.getByLabel("start: Det"), "0.4\t0.3\t0.2\t0.1");
  await cellsOf(page, "start").toBe("0.4 0.3 0.2 0.1");
  await paste(
    page.getByLabel("emissions: Det, the"),
    "\tboats\tthe\nVerb\t0.11\t0.22\nDet\t0.33\t0.44\n",
  );
  await cellsOf(page, "emissions").toMatch(/^0.44 0 0 0.33 .* 0.22 0 0.8 0.11$/);
  await paste(page.getByLabel("start: Verb"), "0.1\n0.2");
  await expectBeside(page.getByLabel("start: Verb"), /no room for 1 pasted number/);
});

test("every edit that loses numbers can be undone and redone, and a reload loses none", async () => {
  const page = await openSite(browser, "view=hand&preset=weights");
  const labels = page.getByLabel("Labels", { exact: true });
  await page.getByLabel("transitions: A, A").fill("7");
  await enter(labels, "");
  await expectBeside(labels, /at least one label/);
  await cellsOf(page, "transitions").toBe("7 4 1 9");

  const edits: [() => Promise<unknown>, string][] = [
    [() => enter(labels, "X"), ""],
    [() => paste(page.getByLabel("transitions: A, A"), "1\t2\n3\t4"), "1 2 3 4"],
    [() => page.getByLabel("Tables", { exact: true }).selectOption("perceptron"), "0 0 0 0"],
  ];
  for (const [edit, after] of edits) {
    await edit();
    await cellsOf(page, "transitions").toBe(after);
    await button(page, "Undo").click();
    await cellsOf(page, "transitions").toBe("7 4 1 9");
    await page.keyboard.press("ControlOrMeta+Shift+z");
    await cellsOf(page, "transitions").toBe(after);
    await page.keyboard.press("ControlOrMeta+z");
    await cellsOf(page, "transitions").toBe("7 4 1 9");
    expect(await labels.inputValue()).toBe("A B");
  }
  await page.getByLabel("transitions: B, A").fill("1/3");
  await page.reload();
  await cellsOf(page, "transitions").toBe("7 4 1/3 9");
});

test("a sentence of one's own has only its words, with marks on what is unfilled or sums past 1", async () => {
  const page = await openSite(browser, "view=hand");
  await enter(page.getByLabel("Sentence"), "dogs bark");
  const emissions = page.getByRole("table", { name: "Emissions of each word" });
  await shows(emissions.locator("thead bdi")).toBe("dogs | bark");
  expect(await emissions.locator(".unfilled").count()).toBe(8);
  await expectBeside(emissions, /No label emits “dogs” or “bark” yet/);
  await expectAccessible(page);
  await page.getByLabel("emissions: Noun, dogs").fill("0.7");
  await page.getByLabel("emissions: Noun, bark").fill("0.6");
  await shows(emissions.locator(".over")).toBe("Σ 1.3");
  await eventually(async () => new Set(await textsOf(page.locator("tr.viterbi .chip")))).toEqual(
    new Set(["Noun"]),
  );
});

test("wrong gold labels, and tables with no path, are explained where they are typed", async () => {
  const page = await openSite(browser, "view=hand&preset=perceptron");
  const gold = page.getByLabel("Gold labels");
  await enter(gold, "Noun Verb");
  await expectBeside(gold, /needs 3 gold labels, one for each word, and has 2/);
  await enter(gold, "Noun Verb Adj");
  await expectBeside(gold, /“Adj” is not one of the labels/);
  await button(page, "Decoders").click();
  await paste(page.getByLabel("transitions: Noun, Noun"), "-inf\t-inf\n-inf\t-inf");
  await expectBeside(page.getByLabel("transitions: Verb, Noun"), /^No label sequence is possible/);
});

test("a link brings back the cell whose arithmetic was chosen", async () => {
  const page = await openSite(browser, "view=hand&preset=weights&panel=sums");
  await page
    .locator("trellis-heat-map", { hasText: "Backward" })
    .getByRole("button")
    .first()
    .click();
  await eventually(() => Promise.resolve(page.url())).toContain("sum=");
  const other = await openSite(browser, new URL(page.url()).hash.slice(1));
  await shows(other.locator("[role=status] .equation")).toBe("5 × 1 × 1 + 4 × 1 × 1 = 9");
});
