// Why a word has its label, and pins that give it another.
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import type { Sentence } from "../../../web/api/index.ts";
import { launchChromium } from "../../support/chromium.ts";
import { expectBeside, shows } from "../views/site.ts";
import {
  button,
  downloaded,
  easy,
  eventually,
  hard,
  highlighted,
  labelsOf,
  openCourse,
  openSite,
  tagger,
  textBox,
  textsOf,
} from "../widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const explained = (page: Page) => shows(page.locator("trellis-reasons p"));

/** The three numbers of each row, in hundredths. */
async function numbersOf(page: Page, part: string): Promise<number[][]> {
  const cells = await textsOf(page.locator(`trellis-reasons ${part} td:not(.picture)`));
  const numbers = cells.map((cell) => Math.round(100 * Number(cell.replace("−", "-"))) + 0);
  return Array.from({ length: numbers.length / 3 }, (_, row) =>
    numbers.slice(3 * row, 3 * row + 3),
  );
}

async function expectSumsToHold(page: Page): Promise<void> {
  const [rows, [totals]] = [await numbersOf(page, "tbody"), await numbersOf(page, "tfoot")];
  const sumOf = (column: number) => rows.reduce((sum, row) => sum + row[column]!, 0);
  expect([0, 1, 2].map(sumOf)).toEqual(totals);
  for (const [own, rival, gap] of [...rows, totals!]) expect(own! - rival!).toBe(gap);
  const score = (await page.locator("[name=decoders] tr.viterbi .score").textContent())!;
  expect(await textsOf(page.locator("trellis-reasons tfoot td").first())).toEqual([score]);
}

test.for(["en-ner", "gmb-ner-hmm", "gmb-ner-memm", "gmb-pos-perceptron", "gmb-ner-bilstm-crf"])(
  "the columns of Why add up to the path's score, for each word under %s",
  async (model) => {
    const words = ["Maria", "Lopez", "left", "Oslo"];
    const { page } = await openSite(
      browser,
      `model=${model}&text=${words.join("+")}&open=why&token=0`,
    );
    const toggle = page.getByRole("button", { name: /^Show (all \d+|fewer) terms/ });
    for (const word of words) {
      await explained(page).toContain(`“${word}” is`);
      await expectSumsToHold(page);
      if (await toggle.isVisible()) await toggle.click();
      await expectSumsToHold(page);
      // That name is the trellis's, for the sum of a cell's terms.
      expect(await page.locator("trellis-reasons").getByText("token score").count()).toBe(0);
      await button(page, "Next word").click();
    }
  },
);

test("a click on a highlighted word explains that word, in any sentence", async () => {
  const { page } = await openCourse(browser, tagger({ text: `${hard} ${easy}` }));
  for (const word of ["Hospital", "Oslo", "saw", "Lake"]) {
    await page.locator("trellis-highlights").getByText(word, { exact: true }).click();
    await explained(page).toMatch(new RegExp(`^“${word}” is`));
    await shows(page.locator("trellis-highlights .selected")).toBe(word);
  }
});

test("a pinned label is shown and exported as pinned, and never as sure", async () => {
  const state = "open=why,trellis,files&token=2&cell=2:B-ORG";
  const { page } = await openCourse(browser, tagger({ text: easy, state }));
  await page.getByLabel("Pin “Oslo” to").selectOption("B-ORG");
  await eventually(() => highlighted(page)).toEqual(["Ana PER", "Oslo ORG pinned"]);
  expect(await page.locator("mark").last().getAttribute("title")).toBe("organisation, pinned");
  await shows(page.locator("tr.viterbi small")).toBe("pinned");
  await shows(page.locator("trellis-lattice .chosen")).toBe("pinned");
  await shows(page.locator("trellis-lattice p")).toContain("“Oslo” is pinned to B-ORG");
  await explained(page).toMatch(/^“Oslo” is B-LOC\. The best path that makes it B-ORG/);

  const file = await downloaded(page, button(page, "Download JSON"));
  const { tokens, spans } = JSON.parse(String(file)) as Sentence;
  for (const pinned of [tokens[2], spans[1]]) {
    expect(pinned).toMatchObject({ text: "Oslo", pinned: true });
    expect(pinned).not.toHaveProperty("confidence");
  }
  expect(spans[0]).toHaveProperty("confidence");
  expect(String(await downloaded(page, button(page, "Download CoNLL")))).toMatch(/Oslo\sB-ORG/);
});

test("a pin stays with its word while the text is typed in, and goes with it", async () => {
  const { page } = await openCourse(browser, tagger({ text: easy, state: "pins=2:B-ORG" }));
  await eventually(() => highlighted(page)).toContain("Oslo ORG pinned");
  await textBox(page).press("End");
  await textBox(page).pressSequentially(" ");
  await textBox(page).press("Home");
  await textBox(page).pressSequentially("Jordan Lake sang. ");
  await page.getByText(/Sentence \d of 2/).waitFor();
  await eventually(() => highlighted(page)).toEqual([
    "Jordan Lake PER",
    "Ana PER",
    "Oslo ORG pinned",
  ]);

  await textBox(page).fill("Jordan Lake sang. Ana saw.");
  await page.getByText("Dropped 1 pin that no longer fitted").waitFor();
  await button(page, "Undo").click();
  await eventually(() => highlighted(page)).toContain("Oslo ORG pinned");
});

test("an impossible pin is told beside its menu, in words, and spoils nothing else", async () => {
  const state = "open=why,trellis,nbest&token=0";
  const { page } = await openCourse(browser, tagger({ state }));
  const menu = page.getByLabel("Pin “Jordan” to");
  await menu.selectOption("I-ORG");
  await expectBeside(menu, /^No path has “Jordan” as I-ORG: an I- label must follow a B- or I-/);
  expect(await labelsOf(page, "viterbi")).toBe("B-ORG I-ORG I-ORG O O");
  await button(page, "Switch the constraints off").click();
  await eventually(() => labelsOf(page, "viterbi")).toMatch(/^I-ORG/);
  await button(page, "Switch on").click();
  await button(page, "Unpin “Jordan”").click();
  await eventually(() => page.getByRole("alert").count()).toBe(0);
});

test("a link's pins that fit neither text nor model are named", async () => {
  const { page } = await openCourse(browser, tagger({ state: "pins=1:NOUN,9:O" }));
  await shows(page.getByRole("alert")).toBe(
    "“Lake” is pinned to NOUN, a label that this model lacks. | " +
      "A pin to O lies past the text, which has 5 tokens.",
  );
});
