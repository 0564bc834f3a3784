// Works the Label view as its users do.
import type { Locator, Page } from "playwright-core";

import { button, eventually, openFile, textsOf } from "../widget-host.ts";

export const box = (page: Page): Locator => page.getByLabel("The example to label");
export const tally = (page: Page): Locator => page.locator(".tally");

export function token(page: Page, word: string): Locator {
  return box(page).locator(".token").getByText(word, { exact: true }).first();
}

export function wordsOn(page: Page): Promise<string[]> {
  return box(page).locator(".token").allTextContents();
}

/** Each mark, as "Oslo PLACE"; and a guess as "Oslo PLACE?". */
export function marksOn(page: Page): Promise<string[]> {
  return box(page)
    .locator("mark")
    .evaluateAll((marks) =>
      marks.map((mark) =>
        [...mark.querySelectorAll(".token, .name")].map((part) => part.textContent).join(" "),
      ),
    );
}

/** Waits until the model has caught up with the labels. */
export async function settled(page: Page): Promise<void> {
  await eventually(() => page.locator("[data-working]").count()).toBe(0);
}

export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

export async function start(page: Page, types = ""): Promise<void> {
  if (types) await page.getByLabel(/types$/i).fill(types);
  await button(page, "Start labelling").click();
  await box(page).waitFor();
  await eventually(() => box(page).evaluate((text) => text.matches(":focus"))).toBe(true);
}

export async function startWith(page: Page, lines: string, types: string): Promise<void> {
  await page.getByLabel("Texts to label").fill(lines);
  await start(page, types);
}

export function choose(page: Page, name: string, content: string | Uint8Array): Promise<void> {
  return openFile(page, "Choose a file", name, Buffer.from(content));
}

const people = "Ana Bo Carla Dmitri Eva Femi Greta Hugo Ines Jon Kira Lev".split(" ");
const places = "Oslo Lima Cairo Quito Perth Delhi Turin Accra Hanoi Kyoto".split(" ");
const ways = ["flew to", "moved to", "wrote from"];

/** Lines such as "Ana flew to Oslo", all different. */
export const journeys = people.flatMap((person, at) =>
  places.map((place, turn) => `${person} ${ways[(at + turn) % ways.length]!} ${place}`),
);

/** Labels a journey by keys alone, with the types PERSON and PLACE, and accepts it. */
export async function labelJourney(page: Page): Promise<void> {
  const [person, , , place] = await wordsOn(page);
  const right = [`${person!} PERSON`, `${place!} PLACE`];
  const marks = (await marksOn(page)).map((mark) => mark.replace(/\?$/, ""));
  if (marks.join() !== right.join()) {
    await press(page, "Home", "Shift+End", "Delete", "1", "End", "2");
  }
  const [before] = await textsOf(tally(page));
  await press(page, "Enter");
  await eventually(async () => (await textsOf(tally(page)))[0]).not.toBe(before);
}
