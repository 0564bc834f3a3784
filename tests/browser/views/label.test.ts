// The Label view: from raw lines to a model in someone else's page, and each step on the way.
import { afterAll, expect, onTestFinished, test } from "vitest";

import { loadTagger } from "../../../web/api/index.ts";
import { launchChromium } from "../../support/chromium.ts";
import type { Reply } from "../../support/server.ts";
import { button, downloaded, eventually, highlighted, host, openCourse } from "../widget-host.ts";
import {
  box,
  choose,
  journeys,
  labelJourney,
  marksOn,
  press,
  settled,
  start,
  startWith,
  tally,
  token,
  wordsOn,
} from "./labelling.ts";
import { enter, expectAccessible, open, openSite, paste, shows } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

type Page = Awaited<ReturnType<typeof open>>;

async function labelsOf(page: Page, format?: string): Promise<string> {
  if (format) await page.getByLabel("Format of the labels").selectOption(format);
  return (await downloaded(page, button(page, "Download the labels"))).toString();
}

test("raw lines, through a reload, become a model that tags in another origin's page", async () => {
  const replies: Record<string, Reply> = {};
  const site = await host({ headers: { "access-control-allow-origin": "*" }, replies });
  const page = await open(browser, `${site.origin}/site/#view=label`);
  const asked: string[] = [];
  page.on("request", (request) => asked.push(`${request.method()} ${request.url()}`));
  await choose(page, "journeys.txt", [...journeys, journeys[0]!.toUpperCase()].join("\r\n"));
  await start(page, "PERSON, PLACE");
  await shows(tally(page)).toBe("0 labelled · 120 to go · 1 repeat left out");
  for (let done = 0; done < 8; ++done) await labelJourney(page);
  await settled(page);
  await labelJourney(page);

  // The guess is filled in, and a half-made correction outlasts the reload too.
  const words = await wordsOn(page);
  expect(await marksOn(page)).toEqual([`${words[0]!} PERSON?`, `${words[3]!} PLACE?`]);
  await press(page, "2");
  await settled(page);
  await page.reload();
  await shows(tally(page)).toBe("9 labelled · 111 to go · 1 repeat left out");
  expect(await marksOn(page)).toEqual([`${words[0]!} PLACE`, `${words[3]!} PLACE?`]);
  expect((await labelsOf(page)).trim().split("\n")).toHaveLength(9);

  await box(page).focus();
  for (let done = 9; done < 32; ++done) {
    await labelJourney(page);
    if (done % 4 === 0) await settled(page);
  }
  await shows(page.locator(".score")).toMatch(/^F1 \d+/);
  await button(page, "Embed it →").click();
  await eventually(async () => (await highlighted(page)).join()).toMatch(/ PERSON,\w+ PLACE$/);
  const saving = button(page, /^Download journeys-\w+\.trellis$/);
  const file = (await saving.innerText()).replace("Download ", "");
  const body = await downloaded(page, saving);
  expect(body.toString()).not.toMatch(/flew|moved/);
  replies[`/site/models/${file}`] = { body };
  const snippet = await page.locator("pre").innerText();
  expect(asked.filter((line) => !line.startsWith(`GET ${site.origin}/site/`))).toEqual([]);

  await button(page, "← Back to Label").click();
  await shows(tally(page)).toContain("32 labelled");

  const own = await host({ replies: { "/mine/": { body: `<!doctype html><body>${snippet}` } } });
  expect(own.origin).not.toBe(site.origin);
  const mine = await open(browser, `${own.origin}/mine/`);
  await mine.getByLabel("Text to tag").fill("Zelda flew to Bergen");
  await eventually(() => highlighted(mine)).toEqual(["Zelda PERSON", "Bergen PLACE"]);
});

test("the mouse marks, changes and removes; every step can be undone or gone back to", async () => {
  const page = await openSite(browser, "view=label");
  await expectAccessible(page);
  await page.setViewportSize({ width: 1100, height: 800 });
  await page.getByLabel("Texts to label").fill("Ana Lee saw <b>New York</b>");
  await page.getByLabel("An example is").selectOption("lines");
  await start(page, "PERSON PLACE");
  await token(page, "Ana").hover();
  await page.mouse.down();
  await token(page, "Lee").hover();
  await page.mouse.up();
  await button(page, "PLACE").click();
  await token(page, "New").click();
  await token(page, "York").click({ modifiers: ["Shift"] });
  await press(page, "c", "i", "t", "y", "Enter");
  await token(page, "Lee").click();
  await press(page, "1");
  expect(await marksOn(page)).toEqual(["Ana Lee PERSON", "New York city"]);
  await box(page).locator(".remove").first().click();
  expect(await marksOn(page)).toEqual(["New York city"]);
  await press(page, "ControlOrMeta+z");
  expect(await marksOn(page)).toEqual(["Ana Lee PERSON", "New York city"]);
  await expectAccessible(page);

  await press(page, "Space");
  await shows(tally(page)).toBe("0 labelled · 0 to go · 1 skipped");
  await button(page, "Back").click();
  await button(page, "Accept").click();
  await shows(tally(page)).toBe("1 labelled · 0 to go");
  await button(page, "Undo").click();
  await shows(tally(page)).toBe("0 labelled · 0 to go · 1 skipped");
  await button(page, "Redo").click();

  await page.getByText("Types", { exact: true }).click();
  await enter(page.getByLabel("Name of city"), "PLACE");
  await button(page, "Remove PERSON").click();
  expect(JSON.parse(await labelsOf(page))).toMatchObject({ label: [[15, 23, "PLACE"]] });
  await button(page, "Undo").click();
  expect(await labelsOf(page, "columns")).toContain("Ana\tB-PERSON\nLee\tI-PERSON\n");
});

test("two taps select on a touch screen, and offsets hold after emoji and in Chinese", async () => {
  const context = { hasTouch: true, viewport: { width: 380, height: 800 } };
  const state = new URLSearchParams({ view: "label", text: "👩‍👩‍👧我在𠮷野家吃饭", types: "店, 人" });
  const body = `<trellis-tagger state="${state.toString()}"></trellis-tagger>`;
  const { page } = await openCourse(browser, body, { context });
  await start(page);
  await page.getByText("This page keeps nothing").waitFor();
  await token(page, "𠮷").tap();
  await token(page, "家").tap();
  await button(page, "店").tap();
  await button(page, "Accept").tap();
  const { text, label } = JSON.parse(await labelsOf(page)) as { text: string; label: number[][] };
  expect(label.map(([from, to]) => text.slice(from, to))).toEqual(["𠮷野家"]);
});

test("a token is split by keys, and the tokenizer follows so that the model can do the same", async () => {
  const page = await openSite(browser, "view=label");
  await startWith(page, "200g flour\n350g sugar", "AMOUNT UNIT");
  await press(page, "/");
  await page.getByLabel(/^Split after “\d”/).waitFor();
  await press(page, "ArrowRight", "ArrowRight", "Enter", "1", "2");
  expect((await marksOn(page)).join()).toMatch(/^\d{3} AMOUNT,g UNIT$/);
  await press(page, "Enter");
  await eventually(async () => (await wordsOn(page)).join()).toMatch(/^\d{3},g,\w+$/);
});

test("a treebank is corrected where the model disagrees, and keeps its other columns", async () => {
  const row = (at: number, word: string, tag: string) =>
    `${at}\t${word}\t${word.toLowerCase()}\t${tag}\t_\t_\t0\tdep\t_\t_\n`;
  const treebank = (slip: string) =>
    journeys
      .slice(0, 40)
      .map((line, index) => {
        const tags = ["PROPN", index === 17 ? slip : "VERB", "ADP", "PROPN"];
        const rows = line.split(" ").map((word, at) => row(at + 1, word, tags[at]!));
        return `# sent_id = ${index}\n${rows.join("")}\n`;
      })
      .join("");
  const page = await openSite(browser, "view=label");
  await choose(page, "trips.conllu", treebank("ADP"));
  await start(page);
  await shows(tally(page)).toBe("40 labelled · 40 not checked here");
  await shows(page.locator(".suspects li")).toMatch(/^Bo wrote from Accra Labelled “wrote” ADP\./);
  await page.locator(".suspects button").first().click();
  await expectAccessible(page);
  await button(page, "Take the model’s").click();
  expect(await labelsOf(page)).toBe(treebank("VERB"));
});

test("a project takes a second file, goes out as a file, and comes back beside the first", async () => {
  const page = await openSite(browser, "view=label");
  await choose(page, "trips.csv", `id;note;trip\n7;ok;${journeys[0]!}\n`);
  await start(page, "PERSON, PLACE");
  await labelJourney(page);
  await page.getByText("Add texts", { exact: true }).click();
  await choose(page, "tags.txt", "Ana/PROPN ran/VERB\nBo/PROPN sat/VERB\n");
  await button(page, "Add them").click();
  await shows(page.getByRole("alert")).toContain("has a label for every token");
  await button(page, "Clear").click();
  await paste(page.getByLabel("Texts to label"), `${journeys.join("\n")}\n`.repeat(5));
  await button(page, "Add them").click();
  await shows(tally(page)).toBe("1 labelled · 119 to go · 481 repeats left out");
  const labels = await labelsOf(page);
  expect(JSON.parse(labels)).toMatchObject({ id: "7", note: "ok", text: journeys[0] });

  const file = await downloaded(page, button(page, "Export the project"));
  await button(page, "Projects").click();
  await choose(page, "cut.json", file.subarray(0, 300));
  await shows(page.getByRole("alert")).toContain("cut short");
  await choose(page, "trips.json", file);
  await page.getByRole("heading", { name: "trips 2" }).waitFor();
  expect(await labelsOf(page)).toBe(labels);

  await page.getByText("Project", { exact: true }).click();
  await button(page, "Delete the project").click();
  await page.getByText("Stored in this browser").click();
  await eventually(() => button(page, /^Forget: The labelling project/).count()).toBe(1);
  await button(page, "Undo").click();
  await shows(tally(page)).toContain("1 labelled");
  await eventually(() => button(page, /^Forget: The labelling project/).count()).toBe(2);
});

test("two tabs on one project keep each other's answers", async () => {
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  const [one, other] = [await context.newPage(), await context.newPage()];
  await one.goto(`${(await host()).origin}/site/#view=label`);
  await startWith(one, journeys.join("\n"), "PERSON, PLACE");
  await labelJourney(one);
  await eventually(() => Promise.resolve(one.url())).toContain("project=");
  await other.goto(one.url());
  await shows(tally(other)).toContain("1 labelled");
  await box(other).focus();
  await labelJourney(other);
  await eventually(() => wordsOn(one)).toEqual(await wordsOn(other));
  await labelJourney(one);
  await shows(tally(other)).toContain("3 labelled");
  await other.reload();
  await shows(tally(other)).toContain("3 labelled");
});

test("where nothing can be stored, labelling goes on and the project can be exported", async () => {
  const prepare = () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  };
  const body = `<trellis-tagger store="week" state="view=label"></trellis-tagger>`;
  const { page } = await openCourse(browser, body, { prepare });
  await startWith(page, journeys.join("\n"), "PERSON, PLACE");
  await labelJourney(page);
  await shows(page.getByRole("alert")).toMatch(/storage is full.*My texts.*not being kept/);
  const file = await downloaded(page, button(page, "Export the project now"));
  expect(file.toString()).toContain('"accepted"');
});

test("a shipped model guesses from the first example, and its guesses are no labels", async () => {
  const page = await openSite(browser, "view=label");
  await page.getByLabel("Start from").selectOption("en-ner");
  await startWith(page, "Maria Lopez moved to Oslo.", "");
  await eventually(() => marksOn(page)).toEqual(["Maria Lopez PER?", "Oslo LOC?"]);
  await button(page, "Download the labels").click();
  await shows(page.getByRole("alert")).toBe("Nothing has been labelled yet");
});

test("patterns guess with no model, and go into the one that is trained", async () => {
  const page = await openSite(browser, "view=label");
  await page.getByText("Start from patterns").click();
  await page.getByLabel(/^Your own/).fill("saffron, SPICE");
  await startWith(page, "Ana bought saffron", "PERSON");
  await eventually(() => marksOn(page)).toEqual(["saffron SPICE?"]);
  await press(page, "ArrowDown", "Delete", "Home", "1", "Enter");
  const tagger = await loadTagger(await downloaded(page, button(page, "Download the model")));
  expect(tagger.tag("Ana bought saffron")[0]!.spans.map(({ type }) => type)).toEqual([
    "PERSON",
    "SPICE",
  ]);
});
