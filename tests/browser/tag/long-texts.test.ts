// A text is one text, however long: all of it can be read, replaced and kept.
import type { Locator, Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { launchChromium } from "../../support/chromium.ts";
import { paste, shows, tab } from "../views/site.ts";
import {
  button,
  easy,
  eventually,
  hard,
  highlighted,
  labelsOf,
  openCourse,
  openFile,
  openSite,
  tagger,
  textBox,
} from "../widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const typed = (page: Page) => eventually(() => textBox(page).inputValue());
const repeated = (sentence: string, times: number) => Array(times).fill(sentence).join(" ");

test.for([
  ["pasted", paste],
  ["dictated", (box: Locator, text: string) => box.fill(text)],
] as const)("three %s paragraphs are highlighted whole, from their start", async ([, enter]) => {
  const { page } = await openCourse(browser, tagger({ text: "" }));
  const paragraph = `${hard} ${repeated(easy, 23)} It sang.`;
  await enter(textBox(page), [paragraph, paragraph, paragraph].join("\n\n"));
  await eventually(() => highlighted(page)).toHaveLength(3 * (1 + 2 * 23) + 3);
  await page.getByText("Sentence 1 of 75").waitFor();
  expect(await page.getByLabel("The tagged text").evaluate(({ scrollTop }) => scrollTop)).toBe(0);
  expect(await page.getByText("finds nothing").count()).toBe(0);
});

test("a longer text is paged from its start, and the pages leave nothing out", async () => {
  const { page } = await openCourse(browser, tagger({ text: `${repeated(easy, 300)} ${hard}` }));
  const pages = page.getByRole("group", { name: "Pages" });
  for (const [first, last] of [
    [1, 125],
    [126, 250],
    [251, 301],
  ] as const) {
    await shows(pages).toContain(`Sentences ${first} to ${last} of 301`);
    await eventually(() => page.locator("trellis-highlights p").count()).toBe(last - first + 1);
    if (last === 301) expect((await highlighted(page)).at(-1)).toBe("Jordan Lake Hospital ORG");
    await button(page, "Next page").click();
  }
  await shows(pages).toContain("Sentences 1 to 125");
});

test("selecting all and pasting replaces all of a long text, which can be undone", async () => {
  const text = repeated(easy, 900);
  const { page } = await openCourse(browser, tagger({ text }));
  await page.getByText("Sentence 1 of 900").waitFor();
  await textBox(page).press("ControlOrMeta+a");
  await paste(textBox(page), hard);
  await eventually(() => highlighted(page)).toEqual(["Jordan Lake Hospital ORG"]);
  await typed(page).toBe(hard);
  await button(page, "Undo").click();
  await typed(page).toBe(text);
});

test("a book is tagged whole, goes into the box only when asked, and can be replaced", async () => {
  const book = `${`${repeated(easy, 10)}\n\n`.repeat(1500)}${hard}`;
  const { page } = await openCourse(browser, tagger());
  await textBox(page).press("ControlOrMeta+a");
  await paste(textBox(page), book);
  await page.getByText("The text has 211,528 characters").waitFor();
  await button(page, "Next difference").click();
  await page.getByText("Sentence 15,001 of 15,001").waitFor();
  await typed(page).toBe("");

  await textBox(page).press("A");
  await typed(page).toBe("A");
  await eventually(() => page.locator("trellis-highlights p").count()).toBe(1);
  await button(page, "Undo").click();
  await button(page, "Put it in the box").click();
  await page.keyboard.type("!");
  await eventually(async () => (await textBox(page).inputValue()).replace("!", "") === book).toBe(
    true,
  );
});

test("a text file is read as editors save it, or refused by name", async () => {
  const { page } = await openCourse(browser, tagger({ state: "open=files" }));
  const saved = {
    "marked.txt": (text: string) => Buffer.from(`\ufeff${text}`),
    "notepad.txt": (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "big-endian.txt": (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  };
  for (const [name, encode] of Object.entries(saved)) {
    await openFile(page, "Open a text file", name, encode(`Zoë\r\nwrote\r${name}`));
    await typed(page).toBe(`Zoë\nwrote\n${name}`);
  }
  await openFile(page, "Open a text file", "unmarked.txt", Buffer.from(easy, "utf16le"));
  await shows(page.getByRole("alert")).toContain("unmarked.txt is not plain text in UTF-8");
  await typed(page).toContain("big-endian");
});

test("21,000 characters survive a reload, and both ends of a link know that it lacks them", async () => {
  const text = repeated("Bush visited Iraq.", 1106);
  const { page } = await openSite(browser, "model=gmb-ner-hmm");
  const warning = page.getByText("A link to this page cannot hold your text");
  await textBox(page).fill("Bush visited Iraq.");
  await eventually(() => highlighted(page)).toContain("Iraq geo");
  expect(await warning.count()).toBe(0);
  await textBox(page).fill(text);
  await warning.waitFor();
  await page.locator("trellis-highlights").getByText("visited").first().click();
  await page.getByLabel("Pin “visited” to").selectOption("B-org");
  await page.getByText("“visited” is pinned to B-org").waitFor();

  await page.reload();
  await typed(page).toBe(text);
  await page.getByText("“visited” is pinned to B-org").waitFor();
  await warning.waitFor();
  const link = page.url();
  await tab(page, "By hand").click();
  await tab(page, "Tag").click();
  await typed(page).toBe(text);

  const { page: theirs } = await openSite(browser, new URL(link).hash.slice(1));
  await theirs.getByText("This link came without its text").waitFor();
  await typed(theirs).toBe("");
  expect(link).not.toContain("pins");
});

/** Runs in the page. It adds up the texts that go to the engine, by the name of the method. */
function countCharactersSent(): void {
  const sent: Record<string, number> = {};
  Object.assign(window, { sent });
  const { prototype } = Worker;
  const post = Reflect.get(prototype, "postMessage") as (...args: unknown[]) => void;
  prototype.postMessage = function (message: { argumentList?: { value: unknown }[] }, ...rest) {
    const [, method, args] = message.argumentList?.map(({ value }) => value) ?? [];
    const text: unknown = Array.isArray(args) && args[0];
    if (typeof text === "string")
      sent[method as string] = (sent[method as string] ?? 0) + text.length;
    post.call(this, message, ...rest);
  };
}

/** What one letter, typed in the middle of so many words, makes the engine and the page do. */
async function workOfKeystroke(words: number) {
  const half = repeated("Ana saw Oslo sang .", words / 8);
  const text = `${half} Ana saw Osl. ${half}`;
  const { page } = await openCourse(browser, tagger({ text }), { prepare: countCharactersSent });
  await page.getByText("Sentence 1 of").waitFor();
  const caret = half.length + " Ana saw Os".length;
  await textBox(page).evaluate((box: HTMLTextAreaElement, at) => {
    box.focus();
    box.setSelectionRange(at, at + 1);
  }, caret);
  // The first keystroke also turns to its sentence.
  await page.keyboard.type("l");
  await page.keyboard.type("l");
  await page.locator(".current").getByText("Osll").waitFor();
  await page.keyboard.press("Backspace");
  await page.locator(".current").getByText("Osl", { exact: true }).waitFor();

  const watch = await page.locator("trellis-highlights").evaluateHandle((highlights) => {
    const { sent } = window as unknown as { sent: Record<string, number> };
    for (const method of Object.keys(sent)) sent[method] = 0;
    const redrawn = new Set<unknown>();
    new MutationObserver((changes) => {
      for (const { target } of changes)
        redrawn.add((target instanceof Element ? target : target.parentElement)?.closest("p"));
    }).observe(highlights.shadowRoot!, { subtree: true, childList: true, characterData: true });
    return { sent, redrawn };
  });
  await page.keyboard.type("o");
  await page.locator(".current").getByText("Oslo", { exact: true }).waitFor();
  expect(await labelsOf(page, "viterbi")).toBe("B-PER O B-LOC O");
  return watch.evaluate(({ sent, redrawn }) => ({
    tagged: sent.compareDecoders,
    scanned: sent.findSentenceEnds,
    redrawn: redrawn.size,
  }));
}

test("a keystroke tags and redraws one sentence, in 200 words as in 5,000 or 20,000", async () => {
  const oneSentence = { tagged: " Ana saw Oslo.".length, redrawn: 1 };
  expect(await workOfKeystroke(200)).toMatchObject(oneSentence);
  const work = await workOfKeystroke(5000);
  expect(work).toMatchObject(oneSentence);
  expect(work.scanned).toBeLessThan(3100);
  expect(await workOfKeystroke(20_000)).toEqual(work);
});
