// The Train view.
import { utimesSync } from "node:fs";
import type { Page } from "playwright-core";
import { afterAll, expect } from "vitest";

import { loadTagger } from "../../../web/api/index.ts";
import { test } from "../../cli/sandbox.ts";
import { launchChromium } from "../../support/chromium.ts";
import { corpus } from "../../support/corpora.ts";
import {
  button,
  downloaded,
  eventually,
  highlighted,
  host,
  openCourse,
  textsOf,
} from "../widget-host.ts";
import { enter, expectAccessible, expectBeside, openSite, shows, tab } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("Train scores runs beside the baseline, explains mistakes, and hands over the model", async () => {
  const page = await openSite(browser, "view=train");
  await shows(page.locator(".reading")).toContain("190 sentences");
  await button(page, "Train").click();
  await page.getByText("Mistakes of run 1").waitFor();
  for (const name of ["shape (Xx, 99)", "prefixes", "suffixes", "neighbours", "word pairs"]) {
    await page.getByLabel(name).uncheck();
  }
  await button(page, "Train").click();
  await page.getByText("Mistakes of run 2").waitFor();
  const scores = await textsOf(page.locator(".runs tbody td:nth-child(5)"));
  const [baseline, usual, wordsOnly] = scores.map(Number);
  expect(baseline).toBe(0);
  expect(usual).toBeGreaterThan(wordsOnly! + 10);

  await page.getByTitle("B-LOC taken for O").click();
  const carousel = page.locator("trellis-mistakes .card");
  await shows(carousel.locator("h3")).toBe("B-LOC taken for O");
  await shows(carousel.locator("code")).toContain("bias");
  await button(page, "Next mistake").click();
  await shows(carousel.getByRole("status")).toMatch(/^2 of /);
  await expectAccessible(page);

  await button(page, "1. CRF").click();
  const model = await loadTagger(await downloaded(page, button(page, /^Download/)));
  expect(model.tag("We flew to Lisbon.")[0]!.spans).toMatchObject([
    { text: "Lisbon", type: "LOC" },
  ]);
  await button(page, "Use it now →").click();
  await page.getByLabel("Text to tag").fill("We flew to Lisbon.");
  await eventually(() => highlighted(page)).toEqual(["Lisbon LOC"]);
});

test("Train reads the user's file as told, reports a bad template, and stops", async () => {
  const page = await openSite(browser, "view=train&corpus=own&passes=100000");
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Choose a file").click();
  const buffer = Buffer.from("Zoë\tB-<i>\nran\tO\n\n".repeat(500), "latin1");
  await (await choosing).setFiles({ name: "mine.conll", mimeType: "", buffer });
  await shows(page.getByRole("alert")).toMatch(/mine\.conll:1.*“Encoding”/);
  await enter(page.getByLabel("Encoding"), "latin1");
  await shows(page.locator(".tallies tr")).toContain("B-<i> 500 50.0% Zoë");

  await page.getByText("Edit the template").click();
  await page.getByLabel("Feature template").fill("Uword:%x[0,0]\nUbad:%x[0,5]");
  await button(page, "Train").click();
  await shows(page.getByRole("alert")).toMatch(/^Line 2: /);
  await button(page, "Back to the ticks").click();
  await button(page, "Train").click();
  await page.locator(".curve circle").first().waitFor();
  await button(page, "Stop").click();
  await shows(page.locator(".runs .selected")).toMatch(
    /stopped early, after pass [\d,]+ of 100,000 100\.00%/,
  );

  await page.getByLabel("Corpus").selectOption("sample");
  await button(page, "BiLSTM").click();
  await enter(page.getByLabel("Passes"), "1");
  await button(page, "Train").click();
  await shows(page.locator("trellis-reasons th")).toContain("the network’s score");
});

async function choose(page: Page, files: string | Record<string, string>): Promise<void> {
  const choosing = page.waitForEvent("filechooser");
  await page
    .getByRole("button", { name: /^Choose (a file|it again)$/ })
    .last()
    .click();
  const asFile = ([name, text]: [string, string]) => ({
    name,
    mimeType: "",
    buffer: Buffer.from(text),
  });
  await (
    await choosing
  ).setFiles(typeof files === "string" ? files : Object.entries(files).map(asFile));
}

async function train(page: Page, run: number): Promise<void> {
  await button(page, "Train").click();
  await page.getByText(`Mistakes of run ${run}`).waitFor();
}

const people =
  "Jürgen\tB-PER\nvisited\tO\nZaragoza\tB-LOC\n\nThey\tO\nleft\tO\nZaragoza\tB-LOC\n\n".repeat(10);

test("a corpus, its runs and their models are there after a reload, also after “Use it now”", async () => {
  const page = await openSite(browser, "view=train&corpus=own");
  await choose(page, { "people.conll": people });
  await train(page, 1);
  await page.reload();
  await shows(page.locator(".reading")).toMatch(/people\.conll.* 20 sentences/);
  await shows(page.locator(".runs .selected")).toMatch(/^1\. CRF .* 100\.0 /);
  await train(page, 2);
  await button(page, "Use it now →").click();
  await page.reload();
  await eventually(() => highlighted(page)).toEqual(["Zaragoza LOC"]);
  await tab(page, "Train").click();
  await shows(page.locator(".runs button")).toBe("1. CRF | 2. CRF");

  await page.getByText("More for this run").click();
  await button(page, "Remove it").click();
  await shows(page.locator(".runs button")).toBe("1. CRF");
  await button(page, "Undo").click();
  await page.reload();
  await shows(page.locator(".runs button")).toBe("1. CRF | 2. CRF");
  const model = await loadTagger(await downloaded(page, button(page, "Download")));
  expect(model.tag("They left Zaragoza")[0]!.spans).toMatchObject([{ type: "LOC" }]);
});

test("two tabs keep each other's runs", async () => {
  const context = await browser.newContext();
  const url = `${(await host()).origin}/site/#view=train`;
  const [one, other] = [await context.newPage(), await context.newPage()];
  for (const page of [one, other]) await page.goto(url);
  await train(one, 1);
  await one.reload();
  await train(other, 2);
  await other.reload();
  await shows(other.locator(".runs button")).toBe("1. CRF | 2. CRF");
  await context.close();
});

test("no kind of model that is downloaded for others holds a word of the corpus", async () => {
  const page = await openSite(browser, "view=train&corpus=own");
  await choose(page, { "people.conll": people });
  const words = /zaragoza|visited|rgen/i;
  const choices = [
    () => button(page, "BiLSTM").click(),
    () => page.getByLabel("Model", { exact: true }).selectOption("hmm"),
    () => page.getByLabel("Model", { exact: true }).selectOption("perceptron"),
    () => button(page, "Features").click(),
  ];
  for (const [index, pick] of choices.entries()) {
    await pick();
    await train(page, index + 1);
    expect(
      words.exec((await downloaded(page, button(page, "Download"))).toString())?.[0],
    ).toBeUndefined();
  }
  await page.getByText("More for this run").click();
  expect((await downloaded(page, button(page, "Save the whole model"))).toString()).toMatch(words);
});

test("a run is labelled with what it did", async () => {
  const page = await openSite(browser, "view=train&corpus=own&l2=0,5");
  await choose(page, { "people.conll": people });
  const passes = page.getByLabel("Passes");
  await enter(passes, "2.5");
  await expectBeside(passes, /whole number/);
  expect(await button(page, "Train").isDisabled()).toBe(true);
  await enter(passes, "1,000");
  await train(page, 1);
  await shows(page.locator(".runs .selected small")).toBe("usual features, L2 0.5, 1,000 passes");
  await shows(page.locator(".curve text")).toContain("pass 1 | 1000");

  await enter(passes, "100 000");
  await page.getByLabel("Corpus").selectOption("sample");
  await button(page, "Train").dblclick();
  await page.locator(".curve circle").first().waitFor();
  await shows(page.locator("h2").first()).toBe("Training: CRF");
  await button(page, "Stop").click();
  await shows(page.getByRole("status")).toMatch(
    /Run 2 was stopped early, after pass [\d,]+ of 100,000\./,
  );
  await shows(page.locator(".runs .selected small")).not.toContain("100,000 passes");

  await enter(passes, "1");
  await button(page, "Train").dblclick({ delay: 200 });
  await page.getByText("Mistakes of run 3").waitFor();
  await shows(page.locator(".runs button")).toBe("1. CRF | 2. CRF | 3. CRF");

  const heldOut = page.getByLabel("Last sentences held out");
  await enter(heldOut, "1,000");
  await expectBeside(heldOut, /from 1 to 189 sentences/);
});

test("a run is scored on whole documents, and on none that it learnt from", async () => {
  const page = await openSite(browser, "view=train&corpus=own");
  const start = "-DOCSTART-\tO\n\n";
  const documents = [people + "Kask\tB-ORG\nfell\tO\n\n", "Euro\tB-MISC\nleft\tO\n\n".repeat(4)];
  await choose(page, { "news.conll": start + documents.join(start) });
  await train(page, 1);
  await shows(page.locator(".runs thead .words")).toBe("news.conll, last 4 sentences");
  await page.getByText("documents whole, 4 sentences were held out in place of 5").waitFor();
  const { info } = await loadTagger(await downloaded(page, button(page, "Download")));
  expect(info.types).toEqual(["LOC", "ORG", "PER"]);
});

test("a label that is unknown counts as no mistake", async () => {
  const page = await openSite(browser, "view=train&corpus=own&partial=on");
  await choose(page, { "people.conll": `${people}Jürgen\tB-PER\nvisited\t?\nZaragoza\t?\n\n` });
  await train(page, 1);
  await shows(page.locator(".runs tr")).toMatch(
    /the 3 fully labelled of the last 4 sentences.* 1\. CRF .* 100\.00% /,
  );
});

test("a score with nothing to count is a dash", async () => {
  const page = await openSite(browser, "view=train&corpus=own");
  await choose(page, { "people.conll": people + "They\tO\nleft\tO\n\n".repeat(5) });
  await train(page, 1);
  await shows(page.locator(".runs tbody tr")).toMatch(
    /always O 100\.00% – – – \| 1\. CRF .* 100\.00% – – – /,
  );
});

test("each file is read afresh, and Undo brings back the one before", async () => {
  const page = await openSite(browser, "view=train&corpus=own");
  await choose(page, { "first.conll": people.replaceAll("Jürgen", "Ana") });
  await page.getByText("How to read it").click();
  await enter(page.getByLabel("Encoding"), "klingon");
  await expectBeside(page.getByLabel("Encoding"), /no encoding “klingon”/);
  await enter(page.getByLabel("Encoding"), "latin1");
  await choose(page, { "second.conll": people });
  await shows(page.locator(".tallies tr")).toContain("Jürgen");
  await button(page, "Undo").click();
  await page.reload();
  await shows(page.locator(".tallies tr")).toContain("Ana");
  expect(await page.getByLabel("Encoding").inputValue()).toBe("latin1");
});

test("a slipped span is repaired by a button, and no message names a flag", async () => {
  const page = await openSite(browser, "view=train&corpus=own");
  const record = (end: number) => `{"text": "Maria Lopez left.", "label": [[0, ${end}, "PER"]]}\n`;
  await choose(page, { "doccano.jsonl": record(11).repeat(9) + record(10) });
  await expectBeside(
    button(page, "Choose a file"),
    /^doccano\.jsonl:10: (?!.*(--|`)).*“Repair spans”/,
  );
  await expectAccessible(page);
  await button(page, "Repair the spans").click();
  await train(page, 1);
  expect((await textsOf(page.locator("p, summary"))).join()).not.toMatch(/--[a-z]|`/);
});

const brat = {
  text: "Mira Kask left Tartu.\n",
  spans: "T1\tPER 0 9\tMira Kask\nT2\tLOC 15 20\tTartu\n",
};

test("brat's files are read together or one by one, and the page says what it read", async () => {
  const page = await openSite(browser, "view=train&corpus=own");
  await choose(page, { "a.ann": brat.spans });
  await expectBeside(button(page, "Choose a file"), /\.txt/);
  await choose(page, { "a.txt": brat.text });
  await shows(page.locator(".reading")).toMatch(/^Read .*brat.* 1 sentence, 5 tokens, 2 spans\.$/);
  await expectBeside(page.getByLabel("Last sentences held out"), /takes two sentences/);

  await choose(page, {
    ...{ "c.txt": "Nobody has read this.\n", "c.ann": "" },
    ...{ "b.txt": brat.text, "b.ann": brat.spans, "a.txt": brat.text, "a.ann": brat.spans },
  });
  await shows(page.locator(".reading")).toMatch(/2 sentences, 10 tokens, 4 spans/);
  await page.getByText(/^Note: .*“Keep unannotated texts”/).waitFor();
  await train(page, 1);
  await page.getByLabel("Keep unannotated texts").check();
  await page.reload();
  await shows(page.locator(".reading")).toMatch(/3 sentences, 15 tokens, 4 spans/);
});

test("other tools' exports are read, or refused in the page's own words", async () => {
  const page = await openSite(browser, "view=train&corpus=own");
  const said = page.locator(".reading, [role=alert], .reading ~ p");
  const files: [string, string, RegExp][] = [
    [
      "inline.xml",
      "<c><s><PER>Mira Kask</PER> left</s><s>They left</s></c>",
      /^Read .*xml.* 1 span/i,
    ],
    ["rows.csv", `tokens,tags\n"['Ana', 'left']","['B-PER', 'O']"\n`, /Read .* 2 tokens, 1 span/],
    ["numbers.conll", "Ana\t1\nleft\t0\n\n".repeat(3), /numbers\.conll.*“Label names”/],
    ["ids.csv", "sentence_id,pos,tag\n1,NNP,B-PER\n1,VBD,O\n", /ids\.csv.*“Word column”/],
    ["corpus.parquet", "PAR1\0\0\0\0PAR1", /corpus\.parquet.*Parquet/],
  ];
  for (const [name, text, expected] of files) {
    await choose(page, { [name]: text });
    await shows(said).toMatch(expected);
    expect((await textsOf(said)).join()).not.toMatch(/--[a-z]|`|command-line/);
  }
});

test("a corpus that has changed on disk is said to have, and can be read again", async ({
  sandbox,
}) => {
  const page = await openSite(browser, "view=train&corpus=own");
  const path = sandbox.write("people.conll", people);
  utimesSync(path, 1e9, 1e9);
  await choose(page, path);
  await train(page, 1);
  sandbox.write("people.conll", people + people);
  await train(page, 2);
  await expectBeside(button(page, "Choose a file"), /has changed on disk/);
  await choose(page, path);
  await shows(page.locator(".reading")).toContain("40 sentences");
  await shows(page.getByRole("alert")).toBe("");
});

test("the lecture's table leaves the user's template alone, and dropping that can be undone", async ({
  skip,
}) => {
  const page = await openSite(browser, "view=train&template=Umine:%25x[0,0]");
  const template = page.getByLabel("Feature template");
  await button(page, "Back to the ticks").click();
  await button(page, "Undo").click();
  await eventually(() => template.inputValue()).toBe("Umine:%x[0,0]");
  corpus(skip, "gmb-course/GMB_dataset_utf8.txt");
  await button(page, /^Repeat a lecture/).click();
  await page.locator(".curve circle").first().waitFor();
  // On a busy machine the runs may all have ended before the test gets here.
  await button(page, "Stop").evaluateAll((stops: HTMLElement[]) => stops[0]?.click());
  await page.getByText(/^Mistakes of run/).waitFor();
  expect(await template.inputValue()).toBe("Umine:%x[0,0]");
});

test("two widgets have runs and models of their own, and “Use it now” has a way back", async () => {
  const widget = (kind: string) =>
    `<trellis-tagger id="${kind}" state="view=train&kind=${kind}"></trellis-tagger>`;
  const { page } = await openCourse(browser, widget("crf") + widget("hmm"));
  const press = (id: string, name: string) =>
    page.locator(id).getByRole("button", { name, exact: true }).click();
  for (const id of ["#crf", "#hmm"]) {
    await press(id, "Train");
    await page.locator(id).getByText("Mistakes of run 1").waitFor();
  }
  await shows(page.locator(".runs button")).toBe("1. CRF | 1. HMM");
  for (const id of ["#crf", "#hmm"]) await press(id, "Use it now →");
  await eventually(() => page.locator("[name=decoders] tr.viterbi .score").count()).toBe(2);
  expect(new Set(await textsOf(page.locator("[name=decoders] tr.viterbi .score"))).size).toBe(2);
  await press("#hmm", "← Back to Train");
  await shows(page.locator(".runs button")).toBe("1. HMM");
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});
