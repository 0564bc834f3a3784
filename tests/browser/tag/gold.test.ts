// Gold labels: setting them, scoring against them, and keeping them while they fit.
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { launchChromium } from "../../support/chromium.ts";
import { expectBeside, shows } from "../views/site.ts";
import {
  button,
  easy,
  eventually,
  hard,
  labelsOf,
  openCourse,
  openSite,
  tagger,
  textBox,
  textsOf,
} from "../widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const field = (page: Page) => page.getByLabel("The right label");
const typedGold = (page: Page) => eventually(() => field(page).inputValue());

/** The heading of each group of scores, and its row for Viterbi. */
function viterbiScores(page: Page) {
  const groups = page.locator("[name=scores] tbody");
  return eventually(async () => {
    const cellsOf = async (group: typeof groups) =>
      textsOf(group.locator("[scope=rowgroup], tr:last-child td"));
    return (await Promise.all((await groups.all()).map(cellsOf))).map((cells) => cells.join(" "));
  });
}

test("two sentences are scored each by itself and together, and each score says which", async () => {
  const gold = "B-PER O B-LOC O B-LOC O B-PER O";
  const { page } = await openCourse(browser, tagger({ text: `${easy} ${easy}`, gold }));
  const whole = "The whole text: 2 sentences 50% 50% 50% 75% 0 2";
  await viterbiScores(page).toEqual(["Sentence 1 100% 100% 100% 100% 0 0", whole]);
  await button(page, "Next sentence").click();
  await viterbiScores(page).toEqual(["Sentence 2 0% 0% 0% 50% 0 2", whole]);
});

test("gold labels are set by clicking, a sentence at a time", async () => {
  const body = tagger({ text: `${hard} ${easy}`, state: "open=gold&sentence=1" });
  const { page } = await openCourse(browser, body);
  await page.getByLabel("Gold label of “Oslo”").selectOption("B-ORG");
  await page.getByText("3 tokens to go").waitFor();
  await button(page, "Fill the rest from Viterbi").click();
  await typedGold(page).toBe("? ? ? ? ? B-PER O B-ORG O");
  await viterbiScores(page).toEqual(["Sentence 2 50% 50% 50% 75% 0 1"]);

  await button(page, "Previous sentence").click();
  await viterbiScores(page).toEqual([
    "All that has gold labels: 1 of 2 sentences 50% 50% 50% 75% 0 1",
  ]);
  await button(page, "Start from Viterbi’s labels").click();
  await typedGold(page).toBe("B-ORG I-ORG I-ORG O O B-PER O B-ORG O");
  await button(page, "Clear this sentence").click();
  await typedGold(page).toMatch(/^\? /);
  await button(page, "Undo").click();
  await typedGold(page).toMatch(/^B-ORG /);
});

test("with no span in the gold labels or the result, there is no F1", async () => {
  const { page } = await openSite(browser, "model=gmb-ner-hmm&text=It+is+good.&gold=O+O+O+O");
  await viterbiScores(page).toEqual(["Sentence 1 – – – 100% 0 0"]);
});

test("a wrong count of gold labels is told beside them, with a control that mends it", async () => {
  const { page } = await openCourse(browser, tagger({ state: "open=why,trellis,nbest,gold" }));
  await field(page).fill("B-ORG I-ORG I-ORG O");
  await expectBeside(field(page), /^4 gold labels for 5 tokens: they run out at “\.”/);
  await button(page, "Mark the rest as unknown").click();
  await typedGold(page).toBe("B-ORG I-ORG I-ORG O ?");
  await field(page).fill("O O O O O O O");
  await expectBeside(field(page), /2 too many/);
  await button(page, "Drop the extra labels").click();
  await typedGold(page).toBe("O O O O O");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("gold labels outlast a change of model while they fit, and else go with a way back", async () => {
  const gold = "B-per O B-geo O";
  const state = new URLSearchParams({ model: "gmb-ner-hmm", text: "Bush visited Iraq.", gold });
  const { page } = await openSite(browser, `${String(state)}&open=gold&pins=1:O`);
  const menu = page.getByLabel("Model", { exact: true });
  const score = page.locator("tr.viterbi .score");
  const before = await score.textContent();
  await menu.selectOption("gmb-ner-crf");
  await eventually(() => score.textContent()).not.toBe(before);
  await typedGold(page).toBe(gold);
  await page.getByText("“visited” is pinned to O").waitFor();

  await menu.selectOption("gmb-pos-hmm");
  await page.getByText("Dropped 4 gold labels and 1 pin that no longer fitted").waitFor();
  await eventually(() => labelsOf(page, "viterbi")).toBe("NNP VBD NNP .");
  await typedGold(page).toBe("");
  await button(page, "Undo").click();
  await typedGold(page).toBe(gold);
  expect(await menu.inputValue()).toBe("gmb-ner-crf");
});

test("gold labels stay with their words through edits, and never score another text", async () => {
  const gold = "B-PER O B-LOC O";
  const { page } = await openCourse(browser, tagger({ text: easy, gold, state: "open=gold" }));
  await viterbiScores(page).toHaveLength(1);
  await textBox(page).fill(`${hard} ${easy}`);
  await typedGold(page).toBe(`? ? ? ? ? ${gold}`);
  await textBox(page).fill(easy);
  await typedGold(page).toBe(gold);

  await textBox(page).fill("Jordan Lake sang.");
  await shows(page.locator(".undo span")).toBe("Dropped 4 gold labels that no longer fitted.");
  await viterbiScores(page).toEqual([]);
  await button(page, "Undo").click();
  await typedGold(page).toBe(gold);
  expect(await textBox(page).inputValue()).toBe(easy);
});
