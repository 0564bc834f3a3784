// A teacher's list of seeds, and the files that are made from it.
import { afterAll, expect, test } from "vitest";

import { type ExerciseKind, makeExercise } from "../../../web/api/index.ts";
import { readClassList } from "../../../web/widget/exercise/seeds.ts";
import { solvers } from "../../api/exercise-reading.ts";
import { launchChromium } from "../../support/chromium.ts";
import { button, downloaded, eventually } from "../widget-host.ts";
import { openSite, paste, shows } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test.each([
  "s11\ns22\ns33",
  "\ufeffs11\r\n\r\n s22 \r\ns33\r\n",
  "s11\rs22\rs33",
  "s11, s22, s33",
  "s11 s22 s33",
  "s11\ts22\ts33\n",
  "s11,\ns22,\ns33",
  "Student number\ns11\ns22\ns33",
  "Matrikelnummer\ns11\ns22\ns33",
  "Name\tID\nAna\ts11\nOmar\ts22\n\t\nMei\ts33\n",
  "NLP 2027\t\t\n\t\t\nNo.\tName\tStudent ID\n1\tAna\ts11\n2\tOmar\ts22\n3\tMei\ts33",
  "NLP 2027;\nNachname;Matrikel\nBerg;s11\nLin;s22\nNair;s33",
  '"Berg, Ana",s11\n"Lin, ""Mei""",s22\nNair,"s33"',
  "Ana; Berg,s11\nOmar,s22\nMei,s33",
  "sep=;\nName;Group;Seed\nAna;1;s11\nAna;1;s22\nMei;2;s33",
  "\tAna\ts11\n\tOmar\ts22\n\tMei\ts33",
  "First name,Last name,ID number,Email address\nA,B,s11,a1@example.org\nC,D,s22,c2@example.org\nE,F,s33,e3@example.org",
])("the list %j has three seeds", (text) => {
  expect(readClassList(text).students.map(({ seed }) => seed)).toEqual(["s11", "s22", "s33"]);
});

test("names can be seeds, no row is dropped in silence, and a spoilt number is refused", () => {
  const seedsOf = (text: string, column?: number) =>
    readClassList(text, column).students.map(({ seed }) => seed);
  expect(seedsOf("Ana Berg\nOmar\nMei Lin")).toEqual(["Ana Berg", "Omar", "Mei Lin"]);
  expect(seedsOf("Ana Berg")).toEqual(["Ana Berg"]);
  expect(seedsOf("1\n2\n3")).toEqual(["1", "2", "3"]);
  expect(seedsOf("Ana\ts11\nOmar\ts22", 0)).toEqual(["Ana", "Omar"]);
  expect(seedsOf("2027001.0\n2027002.0")).toEqual(["2027001", "2027002"]);
  expect(seedsOf(" \n")).toEqual([]);
  expect(readClassList("Name\tID\nAna\t11\nOmar\t\nMei\t33").skipped).toEqual(["Name, ID", "Omar"]);
  expect(readClassList("Ana\t11\nOmar\t\nMei\t33\nTom\t44\nIda\t55").skipped).toEqual(["Omar"]);
  for (const number of ["2.02701E+11", "2,02701E+11"]) {
    expect(readClassList(`${number}\n${number}`).problem).toContain("shortened");
  }
  expect(readClassList("a1\n".repeat(1001)).problem).toContain("at most 1,000");
});

test("a pasted list gives sheets without answers, a key with working, and Moodle's questions", async () => {
  const kinds = Object.keys(solvers) as ExerciseKind[];
  const odd = "<i>]]>{1:SA:=x}&9";
  const page = await openSite(browser, "view=exercise&exercise=viterbi");
  await page.getByText("For teachers").click();
  await paste(page.getByLabel(/^Seeds, /), `Name\tID\nAna <b>\ts1234\nOmar\t${odd}\nMei\tS1234\n`);
  await shows(page.locator(".reading")).toMatch(/^3 seeds: “s1234”.*Left out.*“Name, ID”/);
  for (const box of await page.getByRole("checkbox").all()) await box.check();

  const paper = await browser.newPage();
  const open = async (name: string) =>
    paper.setContent((await downloaded(page, button(page, name))).toString());
  await open("Sheets to print");
  await shows(page.locator("trellis-class-list").getByRole("status")).toMatch(
    /21 exercises.*repeat.*“S1234”/,
  );
  expect(await paper.locator("section").count()).toBe(21);
  expect(await paper.locator("i").count()).toBe(0);
  const sheet = await paper.locator("section").first().innerText();
  expect(sheet).toContain("Seed: s1234 (Ana <b>)");
  expect(sheet).not.toContain("0.72");
  const pages = (await paper.pdf({ format: "Letter", margin: { top: "1cm", bottom: "1cm" } }))
    .toString("latin1")
    .match(/\/Type \/Page\b/g);
  expect(pages).toHaveLength(21);
  await open("Key with working");
  expect(await paper.locator("section").first().innerText()).toContain("0.9 × 0.8 = 0.72");

  const xml = (await downloaded(page, button(page, "Moodle XML"))).toString();
  expect(xml).toMatch(/^<\?xml version="1.0" encoding="UTF-8"\?>\n<quiz>/);
  const questions = await paper.evaluate((text) => {
    const parsed = new DOMParser().parseFromString(text, "application/xml");
    if (parsed.querySelector("parsererror")) throw new Error("it is not well formed");
    return [...parsed.querySelectorAll("quiz > question")].map((question) => ({
      type: question.getAttribute("type"),
      name: question.querySelector("name > text, category > text")!.textContent,
      text: question.querySelector("questiontext[format=html] > text")?.textContent ?? "",
    }));
  }, xml);
  await paper.close();
  for (const [at, kind] of kinds.entries()) {
    const [category, , question] = questions.slice(4 * at);
    const exercise = await makeExercise(kind, odd);
    expect(category).toMatchObject({
      type: "category",
      name: `$course$/top/Trellis/${exercise.title}`,
    });
    expect(question).toMatchObject({ type: "cloze", name: `${exercise.title}, seed ${odd}` });
    const fields = [...question!.text.matchAll(/\{1:(NUMERICAL|MULTICHOICE):([^}]+)\}/g)];
    const cells = exercise.asked.flatMap(({ rows }) => rows.flatMap((row) => row.cells));
    const { answers } = solvers[kind](exercise);
    expect(question!.text.split("{")).toHaveLength(cells.length + 1);
    cells.forEach((cell, index) => {
      const [, type, body] = fields[index]!;
      const alternatives = body!.split("~");
      const right = alternatives.filter((one) => one.startsWith("="));
      const answer = answers[(cell as { blank: string }).blank]!;
      if (type === "MULTICHOICE") {
        expect(right).toEqual([`=${answer}`]);
        return;
      }
      for (const one of alternatives) expect(one).toMatch(/^(=|%0%)-?[\d.]+:[\d.]+(#[^#&\\]+)?$/);
      expect(right.map((one) => parseFloat(one.slice(1)))).toEqual([
        expect.closeTo(Number(answer), 9),
      ]);
    });
  }

  await page.reload();
  await page.getByText("For teachers").click();
  await eventually(() => page.getByLabel(/^Seeds, /).inputValue()).toContain("Omar");
  expect(page.url()).not.toContain("Omar");
});
