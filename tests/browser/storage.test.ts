// Work survives a reload, unless the user says otherwise or is told that it cannot.
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { accessibilityViolations } from "../support/axe.ts";
import { launchChromium } from "../support/chromium.ts";
import {
  button,
  easy,
  eventually,
  hard,
  highlighted,
  openCourse,
  openFile,
  openSite,
  tagger,
  textBox,
  tinyModel,
} from "./widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const typed = (page: Page) => eventually(() => textBox(page).inputValue());
const stored = (page: Page) => page.getByText("Stored in this browser");
const databases = (page: Page) => page.evaluate(() => indexedDB.databases());

test("a text survives a reload that comes at once, and a visit to the bare address", async () => {
  const { page, address } = await openSite(browser, "model=gmb-ner-hmm");
  await textBox(page).fill(easy);
  await page.reload();
  await typed(page).toBe(easy);
  await page.goto("about:blank");
  await page.goto(address);
  await typed(page).toBe(easy);
  expect(await databases(page)).toEqual([{ name: "trellis", version: 1 }]);
});

test("a text survives a reload that finds the address behind, and its history lost", async () => {
  const { page, address } = await openSite(browser, "model=gmb-ner-hmm");
  await textBox(page).fill(easy);
  await eventually(() => Promise.resolve(page.url())).toContain("Oslo");
  await page.evaluate((old) => history.replaceState(null, "", old), `${address}#model=gmb-ner-hmm`);
  await page.reload();
  await typed(page).toBe(easy);
});

test("a link shows what it holds, and Undo brings back the work that it replaced", async () => {
  const { page, address } = await openSite(browser, "model=gmb-ner-hmm");
  await textBox(page).fill(easy);
  await page.goto(`${address}#model=gmb-ner-hmm&text=Sent`);
  await typed(page).toBe("Sent");
  await button(page, "Undo").click();
  await typed(page).toBe(easy);
  await page.keyboard.press("Control+Shift+Z");
  await typed(page).toBe("Sent");
});

test("one control lists what is stored and forgets it, which can be undone", async () => {
  const { page, address } = await openSite(browser, "model=gmb-ner-hmm");
  await textBox(page).fill(easy);
  await stored(page).click();
  const entry = page.getByRole("listitem").filter({ hasText: `Your work in Tag: “${easy}”` });
  await entry.waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, "Forget everything").click();
  await page.getByText("Nothing is stored.").waitFor();
  await button(page, "Undo").click();
  await entry.waitFor();
  await button(page, "Redo").click();
  await page.getByText("Nothing is stored.").waitFor();
  await page.goto("about:blank");
  await page.goto(address);
  await typed(page).toMatch(/^Franklin/);
});

test("a model that was opened is kept, and the page says that a link lacks it", async () => {
  const { page } = await openSite(browser, `model=gmb-ner-hmm&text=${easy}&open=files`);
  const warning = page.getByText("A link to this page cannot hold your own model");
  await openFile(page, "Open your own model", "mine.trellis", tinyModel);
  await warning.waitFor();
  await page.reload();
  await eventually(() => highlighted(page)).toEqual(["Ana PER", "Oslo LOC"]);
  await warning.waitFor();

  await openFile(page, "Open your own model", "notes.trellis", Buffer.from("No model"));
  await page.getByRole("alert").getByText("notes.trellis").waitFor();
  expect(await page.getByLabel("Model", { exact: true }).inputValue()).toBe("mine.trellis");
});

test("a widget in another page stores nothing, unless it is told to", async () => {
  const reply = { body: "" };
  const { page, server } = await openCourse(browser, tagger(), {
    replies: { "/kept.html": reply },
  });
  await textBox(page).fill(easy);
  await page.reload();
  await typed(page).toBe(hard);
  expect([await databases(page), await stored(page).count()]).toEqual([[], 0]);

  const pageWith = (text: string) =>
    `<script type="module" src="site/widget.js"></script>` +
    tagger({ store: "week-1", model: "course/tiny.trellis", text });
  reply.body = pageWith(hard);
  await page.goto(`${server.origin}/kept.html`);
  await textBox(page).fill(easy);
  await page.reload();
  await typed(page).toBe(easy);

  reply.body = pageWith("A new exercise.");
  await page.reload();
  await typed(page).toBe("A new exercise.");
  await button(page, "Undo").click();
  await typed(page).toBe(easy);
});

test.for([
  [
    "storage is full",
    () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    },
  ],
  [
    "does not let the page store",
    () => {
      IDBFactory.prototype.open = () => {
        throw new DOMException("", "SecurityError");
      };
    },
  ],
] as const)("the page says “%s”, and warns before it is left", async ([message, prepare]) => {
  const { page } = await openSite(browser, "model=gmb-ner-hmm", { prepare });
  await textBox(page).click();
  await textBox(page).fill(easy);
  await eventually(() => page.getByRole("alert").textContent()).toMatch(
    new RegExp(`${message}.*will lose: Your work in Tag`),
  );
  const warning = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await warning).type()).toBe("beforeunload");
  await (await warning).accept();
});
