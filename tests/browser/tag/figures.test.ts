// The figures: where a link leaves them, what Save SVG makes of them, and their colours.
import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { launchChromium } from "../../support/chromium.ts";
import { projectPath } from "../../support/paths.ts";
import {
  downloaded,
  easy,
  eventually,
  hard,
  openCourse,
  openSite,
  tagger,
  textsOf,
} from "../widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

/** Whether a part of the trellis lies within what its scrolling box shows. */
async function isInSight(part: Locator): Promise<boolean> {
  const frame = (await part.page().getByLabel("The trellis.").boundingBox())!;
  const { x, width } = (await part.boundingBox())!;
  return x >= frame.x && x + width <= frame.x + frame.width;
}

const fortyWords = Array.from({ length: 40 }, (_, at) => `w${at}`).join("+");

test.for([
  ["show=beam&step=20", "w20"],
  ["show=viterbi&step=40", "w39"],
  ["show=viterbi&step=35&cell=18:O", "w18"],
  ["cell=30:O", "w30"],
])("a link with %s opens the trellis at %s", async ([place, word]) => {
  const { page } = await openSite(
    browser,
    `model=gmb-ner-hmm&text=${fortyWords}&open=trellis&${place!}`,
  );
  const heading = page.locator("text.word").getByText(word!, { exact: true });
  await eventually(() => isInSight(heading)).toBe(true);
  expect(await isInSight(page.locator("text.word").first())).toBe(false);
});

test("the cell that was clicked is chosen again after a reload", async () => {
  const { page } = await openSite(browser, `model=gmb-ner-hmm&text=${fortyWords}&open=trellis`);
  await page.locator("g.place").last().click();
  const said = page.locator("trellis-lattice p");
  await said.getByText("at “w39”").waitFor();
  const before = await textsOf(said);
  await page.reload();
  await eventually(() => textsOf(said)).toEqual(before);
  await eventually(() => isInSight(page.locator("g.chosen"))).toBe(true);
});

/** Saves each figure, opens its file, and finds the texts that overprint others or leave the picture. */
async function savedFigures(page: Page): Promise<{ texts: string[]; flaws: string[] }> {
  const viewer = await browser.newPage();
  const all = { texts: [] as string[], flaws: [] as string[] };
  for (const save of await page.getByRole("button", { name: /^Save SVG/ }).all()) {
    await viewer.setContent(String(await downloaded(page, save)));
    const { texts, flaws } = await viewer.evaluate(() => {
      const frame = document.querySelector("svg")!.getBoundingClientRect();
      const lines = Array.from(document.querySelectorAll("text"), (line) => ({
        text: line.textContent.trim(),
        box: line.getBoundingClientRect(),
      }));
      const overlap = (a: DOMRect, b: DOMRect) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1.5 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
      const isFlawed = ({ box }: (typeof lines)[number]) =>
        box.left < frame.left ||
        box.right > frame.right ||
        box.bottom > frame.bottom ||
        lines.some((other) => other.box !== box && overlap(box, other.box));
      const textOf = ({ text }: (typeof lines)[number]) => text;
      return { texts: lines.map(textOf), flaws: lines.filter(isFlawed).map(textOf) };
    });
    all.texts.push(...texts);
    all.flaws.push(...flaws);
  }
  await viewer.close();
  return all;
}

test.for([1000, 360])(
  "every figure of Tag is saved whole and legible, from %i px",
  async (width) => {
    const state = "open=why,trellis,nbest&show=viterbi&step=4";
    const text = `${hard} ${`${easy} `.repeat(20)}The end.`;
    const { page } = await openCourse(browser, tagger({ text, state, gold: "O O O O O" }), {
      context: { viewport: { width, height: 800 } },
    });
    await eventually(() => page.getByRole("button", { name: /^Save SVG/ }).count()).toBe(6);
    await page.getByLabel("Arithmetic").waitFor();
    const { texts, flaws } = await savedFigures(page);
    expect(flaws).toEqual([]);
    expect(texts).toEqual(expect.arrayContaining(["end", "Whole path", "precision"]));
  },
);

test.for(["probability", "log"])("long numbers keep apart in a saved trellis: %s", async (unit) => {
  const tiny = unit === "log" ? "-12345.678" : "0.00012347";
  const table = `${tiny} ${tiny};${tiny} ${tiny}`;
  const sheet = { labels: "A B", words: "x y", sentence: "x y x y x y", start: `${tiny};${tiny}` };
  const state = { view: "hand", ...sheet, transitions: table, emissions: table, unit };
  const { page } = await openSite(
    browser,
    `${String(new URLSearchParams(state))}&show=viterbi&step=5`,
  );
  await page.getByLabel("Arithmetic").waitFor();
  const { texts, flaws } = await savedFigures(page);
  expect(flaws).toEqual([]);
  expect(texts).toContain(unit === "log" ? "−148148.136" : "1.255e−47");
});

/** The colours of the ink, a highlight, a border and a decoder's path. */
async function coloursOf(page: Page): Promise<string[]> {
  const parts = [
    ["textarea", "color"],
    ["mark", "background-color"],
    ["textarea", "border-top-color"],
    [".trail.viterbi", "stroke"],
  ] as const;
  const colourOf = (part: Element, name: string) => getComputedStyle(part).getPropertyValue(name);
  return Promise.all(
    parts.map(([part, name]) => page.locator(part).first().evaluate(colourOf, name)),
  );
}

test.for([
  ["the page", "light", "/site/#model=gmb-ner-hmm"],
  ["the page", "dark", "/site/#model=gmb-ner-hmm"],
  ["a dark frame", "light", "/site/embed.html#model=gmb-ner-hmm&theme=dark"],
  ["a light frame", "dark", "/site/embed.html#model=gmb-ner-hmm"],
  ["a widget", "dark", "/course/"],
] as const)(
  "%s has its colours without light-dark(), on a %s system",
  async ([, colorScheme, path]) => {
    const { page, server } = await openCourse(browser, tagger(), { context: { colorScheme } });
    await page.goto(server.origin + path);
    const usual = await coloursOf(page);
    // Under another name, the function is one that this browser lacks.
    let renamed = 0;
    await page.route("**/site/*.{js,css}", (route) => {
      const file = projectPath(`dist${new URL(route.request().url()).pathname}`);
      const body = readFileSync(file, "utf8").replaceAll(
        "light-dark(",
        () => (++renamed, "unheard-of("),
      );
      return route.fulfill({
        body,
        contentType: file.endsWith("js") ? "text/javascript" : "text/css",
      });
    });
    await page.reload();
    expect(await coloursOf(page)).toEqual(usual);
    expect(renamed).toBeGreaterThan(0);
  },
);
