// The Exercises view, as a student uses it.
import type { Locator, Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { type Exercise, type ExerciseKind, makeExercise } from "../../../web/api/index.ts";
import { type Answers, solvers } from "../../api/exercise-reading.ts";
import { launchChromium } from "../../support/chromium.ts";
import { button, eventually, openCourse } from "../widget-host.ts";
import { enter, expectAccessible, openSite, shows, tab } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

function blank(page: Page, id: string): Locator {
  return page.locator(`.blank [name="${id}"]`);
}

async function fillIn(page: Page, answers: Answers): Promise<void> {
  for (const [id, entry] of Object.entries(answers)) {
    const isChoice = typeof entry === "string" && /^[A-Z]/.test(entry);
    const text = typeof entry === "number" ? String(Number(entry.toPrecision(6))) : entry;
    await (isChoice ? blank(page, id).selectOption(text) : blank(page, id).fill(text));
  }
}

/** The tables and the task as they stand on the screen. */
async function onScreen(page: Page, kind: ExerciseKind): Promise<Exercise> {
  await page.locator(".given").waitFor();
  const given = await page.locator(".given table").evaluateAll((tables: HTMLTableElement[]) => {
    const texts = (row?: HTMLTableRowElement) =>
      [...(row?.cells ?? [])].map((cell) => cell.innerText);
    return tables.map((table) => ({
      caption: "",
      columns: texts(table.tHead?.rows[0]).slice(1),
      rows: [...table.tBodies[0]!.rows].map((row) => ({ heading: "", cells: texts(row).slice(1) })),
    }));
  });
  const task = await page.locator("trellis-exercise h2 ~ p.prose").allInnerTexts();
  return { ...(await makeExercise(kind, "s1234")), given, task };
}

/** For the seed s1234: a blank, what a slip makes of it, and words of the advice. */
const slips: Record<ExerciseKind, [id: string, entry: Answers[string], advice: string][]> = {
  viterbi: [
    ["cell-1-Noun", 0.9, "left out the emission"],
    ["cell-1-Noun", 0.8, "left out the start"],
    ["cell-2-Verb", (0.72 * 0.2 + 0.01 * 0.9) * 0.2, "You added the ways in"],
    ["cell-2-Noun", 0.72 * 0.8, "left out the emission"],
    ["cell-2-Noun", 0.72 * 0.1, "left out the transition"],
    ["cell-2-Verb", 0.72 * 0.1 * 0.2, "wrong way round"],
    ["cell-3-Verb", 0.0576 * 0.2 * 0.7, "smaller way in"],
    ["cell-3-Verb", 0.02, "at least two significant digits"],
    ["back-3-Verb", "Noun", "the transition counts too"],
    ["best-path", "Noun Noun Verb", "larger cell of each column"],
    ["best-path", "Verb Verb Noun", "Turn them round"],
    ["greedy-path", "Noun Verb Verb", "never looks ahead"],
  ],
  forward: [
    ["cell-2-Noun", 0.18 * 0.7 * 0.7, "You took the larger way in"],
    ["cell-2-Noun", 0.18 * 0.7 + 0.06 * 0.8 * 0.7, "multiplies the whole sum"],
    ["cell-1-Noun", 0.2, "left out the start"],
    ["cell-2-Noun", 0.174, "left out the emission"],
    ["cell-2-Noun", (0.18 + 0.06) * 0.7, "left out the transition"],
    ["cell-2-Noun", (0.18 * 0.7 + 0.06 * 0.3) * 0.7, "wrong way round"],
    ["total", 0.01011, "Add the cells of the last column"],
    ["total", 0.18 + 0.06 + 0.1218 + 0.0198 + 0.01011 + 0.00405, "added the whole table"],
    ["joint", 0.9 * 0.7 * 0.7, "left out the emissions"],
    ["share", 0.006174, "Divide it"],
  ],
  beam: [
    ["kept-1-1", "Verb", "in the other place"],
    ["cell-2-2-Noun", 0.5 * 0.6, "this step alone"],
    ["cell-2-2-Noun", 0.08 * 0.5, "left out the emission"],
    ["cell-2-2-Noun", 0.08 * 0.6, "left out the transition"],
    ["cell-2-2-Noun", 0.08 * 0.4 * 0.6, "wrong way round"],
    ["cell-1-1-Verb", 0.4, "left out the start"],
  ],
  "hmm-counts": [
    ["count-Noun", 3, "Count every occurrence"],
    ["start-Det", "3/5", "number of sentences"],
    ["start-Det", "3/15", "number of all tokens"],
    ["start-Det", 3, "That is the count"],
    ["Verb-Det", "2/3", "ends a sentence"],
    ["Verb-Det", "2/5", "count of the column’s label"],
    ["Verb-Noun", "3/4", "in the wrong order"],
    ["emit-Verb-police", "3/5", "That is P(label | word)"],
    ["new-sentence", (1 / 3) * 0.5 * 0.75 * 0.25, "left out a factor"],
  ],
  perceptron: [
    ["guess", "Noun Verb Noun", "Those are the gold labels"],
    ["guess-score", 3 + 1 + 0 + 1 - 1, "left out the start"],
    ["guess-score", 3 + 0 - 1, "word weights alone"],
    ["transition-1-1", 1 + 2, "signs are the wrong way round"],
    ["transition-1-1", 1 - 1, "each use counts"],
    ["start-1-1", 2 + 1, "Subtract 1"],
    ["start-1-1", 2 - 1, "Add 1"],
    ["new-gold-score", 4, "under the old weights"],
  ],
  iob: [
    ["token-1", "I-ORG", "none to continue"],
    ["token-2", "B-ORG", "cut the name in two"],
    ["token-2", "O", "within the brackets"],
    ["token-8", "I-ORG", "read as one"],
    ["token-11", "B-LOC", "type again"],
    ["bare-spans", 4, "where each one ends"],
  ],
  scores: [
    ["gold", 17, "You counted tokens"],
    ["correct", 5, "only overlap"],
    ["correct", 4, "of the wrong type"],
    ["precision", "3/8", "That is recall"],
    ["recall", "50%", "That is precision"],
    ["f1", "43,8", "ordinary mean"],
    ["f1", (0.5 * 0.375) / 0.875, "left out the 2"],
    ["right-tokens", 9, "tokens that are O"],
  ],
};

test.each(Object.keys(solvers) as ExerciseKind[])(
  "solves %s, and makes each slip",
  async (kind) => {
    const page = await openSite(browser, `view=exercise&exercise=${kind}&seed=s1234`);
    const { answers } = solvers[kind](await onScreen(page, kind));
    const total = Object.keys(answers).length;
    await fillIn(page, answers);
    await button(page, "Check").click();
    await shows(page.locator(".result")).toBe(`${total} of ${total}. All right.`);

    for (const [id, entry, advice] of slips[kind]) {
      await fillIn(page, { [id]: entry });
      await button(page, "Check").dispatchEvent("click");
      await shows(page.locator(`#mark-${id}`)).toContain(advice);
      await shows(page.locator(".notes .wrong")).toContain(advice);
      await shows(page.locator(".result")).toMatch(`${total - 1} of ${total}.`);
      await fillIn(page, { [id]: answers[id]! });
    }
  },
);

test("the slips that the seed s1234 does not show are made with other seeds", async () => {
  const made = new Set<string>();
  for (const kind of Object.keys(solvers) as ExerciseKind[]) {
    const isMade = (advice: string) =>
      made.has(advice) || slips[kind].some(([, , words]) => advice.includes(words));
    for (let seed = 0; seed < 100; ++seed) {
      for (const { id, slips: possible } of (await makeExercise(kind, String(seed))).blanks) {
        const slip = possible.find(
          ({ advice, entry }) =>
            !isMade(advice) && possible.filter((other) => other.entry === entry).length === 1,
        );
        if (!slip) continue;
        made.add(slip.advice);
        const page = await openSite(browser, `view=exercise&exercise=${kind}&seed=${seed}`);
        await fillIn(page, { [id]: slip.entry });
        await button(page, "Check").click();
        await shows(page.locator(".notes .wrong")).toContain(slip.advice);
      }
    }
  }
  expect([...made].join()).toMatch(/best of one row.*greedy search finds/);
});

test("numbers are read as students type them, and a slip is carried forward", async () => {
  const page = await openSite(browser, "view=exercise&exercise=viterbi&seed=s1234");
  const verdictOn = async (text: string) => {
    await enter(blank(page, "cell-1-Noun"), text);
    await shows(page.locator(".result")).toContain(" of 12");
    return page.locator("#mark-cell-1-Noun").textContent();
  };
  const forms = [
    "0,72",
    " .720 ",
    "72 %",
    "18 / 25",
    "7.2e-1",
    "7,2 × 10^-1",
    "7.2×10⁻¹",
    "０.７２",
  ];
  for (const text of [...forms, "0.9*0.8 = 0.72"])
    expect(await verdictOn(text), text).toBe("Right.");
  for (const text of ["0.9*0.8", "1/0", "1 8/25", "0.7 2", "<b>"]) {
    expect(await verdictOn(text), text).toContain("cannot be read");
  }

  await fillIn(page, { "cell-1-Noun": 0.9, "cell-2-Noun": 0.072, "cell-2-Verb": 0.036 });
  await shows(page.locator(".result")).toBe("Changed since you checked.");
  await button(page, "Check").click();
  await shows(page.locator(".result")).toBe(
    "2 of 12. That includes 2 points for going on rightly from a slip. 9 blanks are empty.",
  );
  // No answer is in the page until the key is asked for.
  const view = page.locator("trellis-exercise");
  expect(await view.evaluate((element) => element.shadowRoot!.innerHTML)).not.toContain("0.018144");
  await button(page, "Show the key").click();
  await shows(page.locator(".key li")).toContain(
    "max(0.0576 × 0.2, 0.0288 × 0.9) × 0.7 = 0.018144",
  );
  await page.getByText("For teachers").click();
  await page.getByText("cannot keep an answer from a determined student").waitFor();
  await expectAccessible(page);
});

test("entries outlast a reload, another variant and Clear, and stay out of the address", async () => {
  const page = await openSite(browser, "view=exercise&exercise=forward&seed=7");
  const holds = () => eventually(() => blank(page, "total").inputValue());
  await enter(blank(page, "total"), "0.4321");
  await shows(page.locator(".result")).toContain("0 of 9");
  await enter(page.getByLabel(/^Seed, /), "8");
  await holds().toBe("");
  await enter(page.getByLabel(/^Seed, /), "007");
  await holds().toBe("0.4321");
  await button(page, "Clear").click();
  await holds().toBe("");
  await button(page, /^Undo/).click();
  await tab(page, "Tag").click();
  await page.goBack();
  await page.reload();
  await holds().toBe("0.4321");
  await shows(page.locator(".result")).toContain("0 of 9");
  expect(page.url()).not.toContain("4321");
});

test("homework has no key, and an unknown exercise is named", async () => {
  const page = await openSite(browser, "view=exercise&exercise=crf");
  await shows(page.getByRole("alert")).toMatch(/no exercise “crf”\. There are viterbi, forward/);
  await page.getByLabel("Exercise", { exact: true }).selectOption("iob");
  await page.getByText("For teachers").click();
  await button(page, "Take away the key").click();
  await eventually(async () => Promise.resolve(page.url())).toContain("exercise=iob&key=off");
  await button(page, "Check").waitFor();
  await page.getByText("Type your seed first").waitFor();
  expect(await button(page, "Show the key").count()).toBe(0);
  expect(await page.getByText("For teachers").count()).toBe(0);
});

test("an embedded exercise takes attributes, and fires its score", async () => {
  const { page } = await openCourse(
    browser,
    `<trellis-tagger exercise="viterbi" seed="s1234" readonly></trellis-tagger><output>{}</output>
    <script>addEventListener("trellis-score", ({ detail }) =>
      (document.querySelector("output").textContent = JSON.stringify(detail)));</script>`,
  );
  const fired = () =>
    eventually(async () => JSON.parse(await page.locator("output").innerText()) as object);
  await enter(blank(page, "cell-1-Noun"), "18/25");
  await fired().toMatchObject({
    ...{ exercise: "viterbi", seed: "s1234", score: 1, outOf: 12, checks: 1, sawKey: false },
    entries: { "cell-1-Noun": "18/25" },
    marks: { "cell-1-Noun": { verdict: "right" }, "best-path": { verdict: "empty" } },
  });
  expect(await page.getByLabel(/^Seed, /).isDisabled()).toBe(true);
  await button(page, "Show the key").click();
  await button(page, "Check").click();
  await fired().toMatchObject({ checks: 2, sawKey: true });

  await page.locator("trellis-tagger").evaluate((element) => {
    element.setAttribute("exercise", "scores");
    element.removeAttribute("seed");
  });
  await page.getByRole("heading", { name: "Compute precision, recall and F1" }).waitFor();
  await enter(page.getByLabel(/^Seed, /), "mine");
  expect(await page.getByLabel(/^Seed, /).isDisabled()).toBe(false);
});
