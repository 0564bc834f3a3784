// Patterns on the page and in the widget, and redaction.
import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { opening } from "../../../web/widget/models/opening.ts";
import { trellis } from "../../api/package.ts";
import { launchChromium } from "../../support/chromium.ts";
import { expectAccessible, shows } from "../views/site.ts";
import {
  button,
  downloaded,
  eventually,
  highlighted,
  labelsOf,
  openCourse,
  openFile,
  openSite,
  tagger,
  textBox,
  tinyModel,
} from "../widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const text = "Maria Lopez paid $5 for a zorblax.";
const box = (page: Page) => page.getByLabel("Your own patterns");

test("the opening text has no match, so the first screen can do without the matcher", async () => {
  const alone = await trellis.loadTagger(null, { patterns: "en-values" });
  expect(alone.tag(opening.text)[0]!.spans).toEqual([]);
});

test("the page starts with en-values on, and takes the reader's own patterns", async () => {
  const { page } = await openSite(browser);
  await textBox(page).fill(text);
  await eventually(() => highlighted(page)).toContain("$5 MONEY pattern");
  await shows(page.locator("trellis-lattice .picture")).toContain("pattern");
  await page.locator("#patterns summary").click();
  await box(page).fill("zorblax, PRODUCT");
  await eventually(() => labelsOf(page, "greedy")).toMatch(/B-MONEY I-MONEY O O B-PRODUCT O$/);
  await button(page, "zorblax").click();
  await shows(page.locator("trellis-reasons p")).toContain("on line 1 of your patterns");
  await expectAccessible(page);

  await box(page).fill("zorblax, PRODUCT\nunfinished");
  await shows(page.getByRole("alert")).toContain('Line 2: "unfinished" needs a phrase and a type');
  expect(await highlighted(page)).toContain("zorblax PRODUCT pattern");
  await box(page).fill("zorblax, THING");
  await page.getByLabel("Dates, times, money").uncheck();
  await eventually(() => highlighted(page)).toEqual(["Maria Lopez PER", "zorblax THING pattern"]);
  await page.reload();
  await eventually(() => highlighted(page)).toEqual(["Maria Lopez PER", "zorblax THING pattern"]);
});

test("another model starts without them, and one without spans keeps its other labels", async () => {
  const { page } = await openSite(browser, "model=en-upos&text=It+cost+$5.&open=patterns");
  await eventually(() => labelsOf(page, "viterbi")).toBe("PRON VERB SYM NUM PUNCT");
  await page.getByLabel("Dates, times, money").check();
  await eventually(() => labelsOf(page, "viterbi")).toBe("PRON VERB MONEY MONEY PUNCT");
  expect(await highlighted(page)).toHaveLength(5);
});

test("the text, or a file with its own line ends, is saved redacted", async () => {
  const { page } = await openSite(browser, `open=files&text=${encodeURIComponent(text)}`);
  const saved = await downloaded(page, button(page, "Download redacted"));
  expect(saved.toString()).toMatch(/^\[PER\] paid \[MONEY\] for/);
  const saving = page.waitForEvent("download");
  await openFile(page, "Redact a file", "a.txt", Buffer.from("\ufeffcost:\t$5\r\n\r\n"));
  expect(await readFile(await (await saving).path(), "utf8")).toBe("\ufeffcost:\t[MONEY]\r\n\r\n");
});

test("a widget has the patterns that its attribute names, or that are in its model", async () => {
  const own = await trellis.compressModel(tinyModel, { patterns: "Oslo,CITY" });
  const replies = { "/course/p.csv": { body: "saw,VERB" }, "/course/own.trellis": { body: own } };
  const widgets = [
    tagger({ text: "Ana saw $5.", patterns: "en-values p.csv\nAna,NAME" }),
    tagger({ text: "Ana saw Oslo on Monday.", model: "own.trellis" }),
  ];
  const { page } = await openCourse(browser, widgets.join(""), { replies });
  const matches = async () => (await highlighted(page)).filter((mark) => mark.endsWith("pattern"));
  await eventually(matches).toEqual(
    ["Ana NAME", "saw VERB", "$5 MONEY", "Oslo CITY"].map((mark) => `${mark} pattern`),
  );
});
