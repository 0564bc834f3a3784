// Types random homework into By hand, and marks all that the page prints.
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { launchChromium } from "../../support/chromium.ts";
import { button, eventually, labelsOf, textsOf } from "../widget-host.ts";
import {
  addsUp,
  allPaths,
  beamSearch,
  evaluate,
  factorsOf,
  type Fraction,
  greatestFirst,
  type Homework,
  productOf,
  rounded,
  totalOf,
  weightOf,
} from "./paper.ts";
import { enter, openSite, shows } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

function randomHomework(seed: number): Homework {
  let state = 7919 * seed + 1;
  const below = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
  const row = (length: number) => Array.from({ length }, () => (below(10) < 3 ? 0 : 1 + below(19)));
  for (;;) {
    const labels = ["N", "V", "D"].slice(0, seed % 3 === 0 ? 2 : 3);
    const sentence = [0, 1, below(2), 2].slice(0, 2 + (seed % 3));
    const words = ["fish", "can", "swim"].slice(0, Math.max(...sentence) + 1);
    const work = {
      ...{ labels, words, sentence, start: row(labels.length) },
      transitions: labels.map(() => row(labels.length)),
      emissions: labels.map(() => row(words.length)),
      stop: seed % 4 === 0 ? undefined : row(labels.length),
    };
    const paths = allPaths(labels.length, sentence.length);
    if (paths.filter((path) => weightOf(work, path).above > 0n).length > 1) return work;
  }
}

async function typeIn(page: Page, work: Homework): Promise<void> {
  const { labels, words, sentence } = work;
  await enter(page.getByLabel("Labels", { exact: true }), labels.join(" "));
  await enter(page.getByLabel("Sentence"), sentence.map((word) => words[word]).join(" "));
  await page.getByLabel("Stop weights").setChecked(work.stop !== undefined);
  const tables = [work.start, work.transitions, work.emissions, work.stop ?? []];
  const cells = await page.locator("trellis-sheet-editor td input").all();
  expect(cells).toHaveLength(tables.flat(2).length);
  for (const [index, value] of tables.flat(2).entries()) {
    await cells[index]!.fill([String(value / 20), `${value}/20`, `${value * 5}%`][index % 3]!);
  }
}

/** The rows under the trellis, as equations: the headings hold the signs. */
function tableEquations(page: Page): Promise<string[]> {
  return page.locator(".arithmetic table").evaluateAll((tables) =>
    (tables as HTMLTableElement[]).flatMap(({ rows: [head, ...rows] }) => {
      const signs = Array.from(head!.cells, (cell) => /[×+=]/.exec(cell.textContent)?.[0] ?? "");
      const sums = rows.filter((row) => row.cells.length === signs.length);
      const terms = (row: HTMLTableRowElement) =>
        Array.from(row.cells, (cell, at) => `${signs[at]!} ${cell.textContent}`).slice(1, -1);
      return sums.map((row) => terms(row).join(" "));
    }),
  );
}

const cases = Array.from({ length: 12 }, (_, seed) => ({
  seed,
  isLog: seed % 5 === 2,
  digits: seed % 2 === 0 ? 4 : 7,
}));

test("the homework below has beams that get stuck, in a sentence and at its end", () => {
  const ends = cases.flatMap(({ seed }) => {
    const work = randomHomework(seed);
    const { stuckAt } = beamSearch(work, 1);
    return stuckAt === undefined ? "through" : stuckAt < work.sentence.length ? "inside" : "end";
  });
  expect(new Set(ends).size).toBe(3);
  expect(addsUp("(0.0383 × 0.6) × 0.4 = 0.0046", 4, false)).toBe(false);
  expect(addsUp("0.3333 × 3 = 1.001", 4, false)).toBe(false);
});

test.for(cases)(
  "homework $seed: every table is right, and every equation adds up",
  async (given) => {
    const { seed, isLog, digits } = given;
    const work = randomHomework(seed);
    const { labels, sentence } = work;
    const page = await openSite(browser, `view=hand&digits=${digits}`);
    await typeIn(page, work);
    if (isLog) await button(page, "Logs").click();

    const printed = (weight: Fraction) =>
      isLog ? Number(Math.log(rounded(weight, 15)).toFixed(digits)) + 0 : rounded(weight, digits);
    const numbers = async (selector: string) =>
      (await textsOf(page.locator(selector))).map(evaluate);
    let marked = 0;
    const mark = (equations: string[], inLogs = isLog) => {
      marked += equations.length;
      expect(equations.filter((one) => !addsUp(one, digits, inLogs))).toEqual([]);
    };
    const paths = allPaths(labels.length, sentence.length);
    const weights = paths.map((path) => weightOf(work, path));
    const [best, all] = [weights.toSorted(greatestFirst)[0]!, totalOf(weights)];
    const prefixes = (token: number, label: number) =>
      allPaths(labels.length, token).map((path) => productOf(factorsOf(work, [...path, label])));

    // The decoders.
    const searches = { greedy: beamSearch(work, 1), beam: beamSearch(work, 2) };
    const scores = Object.values(searches).map(({ path }) =>
      path ? weightOf(work, path) : productOf([0]),
    );
    await eventually(() => numbers("[name=decoders] td.score")).toEqual(
      [...scores, best].map(printed),
    );
    for (const [name, { path, stuckAt }] of Object.entries(searches)) {
      const found = (await labelsOf(page, name)).split(" ").filter((label) => label !== "–");
      if (path) expect(found).toEqual(path.map((label) => labels[label]));
      else expect(found).toHaveLength(stuckAt!);
    }
    const viterbi = (await labelsOf(page, "viterbi")).split(" ").map((one) => labels.indexOf(one));
    expect(weightOf(work, viterbi)).toEqual(best);
    for (const name of ["Greedy", "Beam 2", "Viterbi"]) {
      await button(page, name).click();
      for (let step = 0; step <= sentence.length; ++step) {
        mark(await tableEquations(page));
        await button(page, "Step forward").click();
      }
    }
    expect(await numbers(".place text")).toEqual(
      sentence.flatMap((_, token) =>
        labels.map((_, label) => printed(prefixes(token, label).sort(greatestFirst)[0]!)),
      ),
    );
    for (const cell of await page.locator(".place").all()) {
      await cell.dispatchEvent("click");
      mark(await tableEquations(page));
    }

    // Forward and backward.
    await button(page, "Forward and backward").click();
    await shows(page.locator("[name=forward-backward] b")).toMatch(/^Z = /);
    const table = (cell: (token: number, label: number) => number) =>
      labels.flatMap((_, label) => sentence.map((_, token) => cell(token, label)));
    const through = (token: number, label: number) => paths.filter((path) => path[token] === label);
    const onward = (token: number, label: number) =>
      through(token, label)
        .filter((path) => path.slice(0, token).every((before) => before === 0))
        .map((path) => weightOf(work, path, token + 1));
    const chance = (token: number, label: number) => {
      const { above } = totalOf(through(token, label).map((path) => weightOf(work, path)));
      return rounded({ above, below: all.above }, digits);
    };
    expect(await numbers("trellis-heat-map td button")).toEqual([
      ...table((token, label) => printed(totalOf(prefixes(token, label)))),
      ...table((token, label) => printed(totalOf(onward(token, label)))),
      ...table(chance),
    ]);
    const [z] = await textsOf(page.locator("[name=forward-backward] b"));
    expect(evaluate(z!.slice(4))).toBe(rounded(all, digits));
    mark(await textsOf(page.locator(".equation")));
    for (const cell of await page.locator("trellis-heat-map td button").all()) {
      await cell.dispatchEvent("click");
      const [equation] = await textsOf(page.locator("[role=status] .equation"));
      expect(equation!.split(" = ").at(-1)).toBe((await textsOf(cell))[0]);
      mark([equation!], isLog && !equation!.startsWith("exp"));
    }

    // Local and global.
    await button(page, "Local and global").click();
    const rows = page.locator("[name=local-and-global] .sums tr:has(.equation)");
    await rows.first().waitFor();
    mark(await textsOf(rows.locator(".equation")), false);
    for (const row of await rows.all()) {
      const path = (await textsOf(row.locator(".chip"))).map((label) => labels.indexOf(label));
      const local = { above: weightOf(work, path).above, below: 1n };
      for (const token of path.keys()) {
        const weigh = token === path.length - 1 ? weightOf : undefined;
        const ways = labels.map((_, label) => [...path.slice(0, token), label]);
        const choices = ways.map(
          (way) => weigh?.(work, way, token) ?? productOf(factorsOf(work, way, token)),
        );
        local.below *= totalOf(choices).above;
      }
      const results = (await textsOf(row.locator(".equation"))).map((one) => one.split("=")[1]!);
      const global = { above: weightOf(work, path).above, below: all.above };
      expect(results.map(evaluate)).toEqual([rounded(global, digits), rounded(local, digits)]);
    }
    expect(marked).toBeGreaterThan(20);

    // Baum-Welch: each row's expected counts, over their sum.
    if (isLog) return;
    await button(page, "One learning step").click();
    await button(page, /^Keep these numbers/).click();
    const expected = (uses: (path: number[]) => number) =>
      paths.reduce((sum, path, index) => sum + BigInt(uses(path)) * weights[index]!.above, 0n);
    const counted = (isUse: (path: number[], token: number) => boolean) =>
      expected((path) => path.filter((_, token) => isUse(path, token)).length);
    const share = (above: bigint, below: bigint, old: number) =>
      below === 0n ? old / 20 : rounded({ above, below }, digits);
    const visits = (label: number) => counted((path, token) => path[token] === label);
    const ends = (label: number) => expected((path) => Number(path.at(-1) === label));
    const departures = (label: number) => visits(label) - (work.stop ? 0n : ends(label));
    const reestimated = [
      work.start.map((old, to) =>
        share(
          expected((path) => Number(path[0] === to)),
          all.above,
          old,
        ),
      ),
      work.transitions.map((row, from) =>
        row.map((old, to) =>
          share(
            counted((path, at) => path[at] === from && path[at + 1] === to),
            departures(from),
            old,
          ),
        ),
      ),
      work.emissions.map((row, label) =>
        row.map((old, word) =>
          share(
            counted((path, at) => path[at] === label && sentence[at] === word),
            visits(label),
            old,
          ),
        ),
      ),
      work.stop?.map((old, label) => share(ends(label), departures(label), old)) ?? [],
    ];
    const typed = await page
      .locator("trellis-sheet-editor td input")
      .evaluateAll((cells) => (cells as HTMLInputElement[]).map(({ value }) => value));
    expect(typed.map((cell) => evaluate(cell.replace("%", "/100")))).toEqual(reestimated.flat(2));
  },
);
