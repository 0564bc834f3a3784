// The Label view, on snips: opening 50,000 lines, and guessing anew at 200 labelled examples.
import { readFileSync } from "node:fs";

import { rounded } from "../lib/bench.js";
import { onSite } from "../lib/site.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {number[]} times */
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;

/**
 * @param {number} seconds
 * @param {number} target
 */
const judged = (seconds, target) =>
  `${rounded(seconds)} s (target ${target} s, ${seconds < target ? "met" : "missed"})`;

/**
 * From choosing the files to the first example.
 * @param {Page} page
 * @param {Record<string, string[]>} files their lines, by name
 */
async function start(page, files) {
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose a file" }).click();
  const chosen = Object.entries(files).map(([name, lines]) => {
    return { name, mimeType: "", buffer: Buffer.from(lines.join("\n")) };
  });
  await (await choosing).setFiles(chosen);
  await page.getByRole("button", { name: "Clear" }).waitFor();
  await page.getByRole("button", { name: "Start labelling" }).click();
  await page.getByLabel("The example to label").waitFor();
}

/** @param {Page} page */
function settled(page) {
  return page.locator("trellis-workbench .split").evaluate(async (work) => {
    while (work.hasAttribute("data-working")) await new Promise((wake) => setTimeout(wake, 5));
  });
}

/**
 * Accepts examples ten times a second, and gives the milliseconds until each next one is in the page.
 * @param {Page} page
 */
function timeKeys(page) {
  return page.getByLabel("The example to label").evaluate(async (box) => {
    const times = [];
    for (let press = 0; press < 20; ++press) {
      const [before, began] = [box.textContent, performance.now()];
      box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      for (let turn = 0; box.textContent === before; ++turn) {
        if (turn === 100) throw new Error("the key waits for another task");
        await Promise.resolve();
      }
      box.getBoundingClientRect();
      times.push(performance.now() - began);
      await new Promise((wake) => setTimeout(wake, 100));
    }
    return times;
  });
}

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  const [texts = [], labels = []] = ["in", "out"].map((side) =>
    readFileSync(bench.corpus(`snips/train.seq.${side}`), "utf8")
      .trim()
      .split("\n"),
  );
  const lines = Array.from(
    { length: 50_000 },
    (_, at) => `${texts[at % texts.length] ?? ""} ${at}`,
  );
  const table = ["id,text", ...lines.map((line, at) => `${at},"${line.replaceAll('"', '""')}"`)];
  const labelled = texts.slice(0, 200).map((text, at) => `${text.trim()}\t${labels[at] ?? ""}`);
  await onSite(bench, async ({ open, now }) => {
    for (const [name, content] of Object.entries({ "lines.txt": lines, "rows.csv": table })) {
      const page = await open("view=label");
      await page.getByLabel("Texts to label").waitFor();
      const began = await now();
      await start(page, { [name]: content });
      bench.note(`Opening 50,000 ${name}, with the engine`, judged((await now()) - began, 3));
      await page.close();
    }

    const page = await open("view=label");
    await start(page, { "labelled.tsv": labelled, "lines.txt": lines });
    // Until cross-validation has chosen the base, guesses come from a cheaper model.
    await page.getByText("Project", { exact: true }).click();
    await page.getByText("en-base did help").waitFor();
    await page.getByLabel("The example to label").focus();
    const times = [];
    for (let run = 0; run < 7; ++run) {
      await settled(page);
      const began = await now();
      await page.keyboard.press("Enter");
      await settled(page);
      times.push((await now()) - began);
    }
    bench.note("From Enter to new guesses, at 200 labelled", judged(median(times), 1));
    bench.note(
      "From Enter to the next example, while it trains",
      `${rounded(median(await timeKeys(page)))} ms`,
    );
  });
}
