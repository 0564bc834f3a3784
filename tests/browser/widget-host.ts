// Other people's pages, for the widget to stand in.
import { readFile } from "node:fs/promises";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";

import { train, type TrainOptions } from "../../web/api/index.ts";
import { projectPath } from "../support/paths.ts";
import { serve, type ServerOptions, type TestServer } from "../support/server.ts";

/** In this corpus "Jordan Lake" is mostly a person or a place, and only the next word tells. */
const gardenPath = [
  "Jordan/B-PER Lake/I-PER sang/O ./O\n".repeat(12),
  "Jordan/B-LOC Lake/I-LOC froze/O ./O\n".repeat(8),
  "Jordan/B-ORG Lake/I-ORG Hospital/I-ORG opened/O ./O\n".repeat(3),
  "Ana/B-PER saw/O Oslo/B-LOC ./O\n".repeat(4),
].join("");

/** Greedy and beam 2 go wrong in this sentence under the tiny model, and agree on the next. */
export const hard = "Jordan Lake Hospital opened.";
export const easy = "Ana saw Oslo.";

/** @param corpus as word/LABEL, a sentence to a line */
export async function trainTiny(
  corpus: string,
  options: TrainOptions = { features: "word", optimizer: "lbfgs", l2: 0.05 },
): Promise<Uint8Array> {
  return (await train({ content: corpus, format: "slash" }, options)).model;
}

/** An HMM, since its choices follow from the counts above. */
export const tinyModel = await trainTiny(gardenPath, { model: "hmm" });

export interface Situation extends ServerOptions {
  /** Where widget.js comes from; by default, a folder on the page's own origin. */
  scriptOrigin?: string;
  context?: BrowserContextOptions;
  /** Runs before the page's scripts. */
  prepare?: () => void;
}

export async function host(options: ServerOptions = {}): Promise<TestServer> {
  const server = await serve({ folder: projectPath("dist"), ...options });
  onTestFinished(server.close);
  return server;
}

export function coursePage(body: string, scriptOrigin = ""): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Course</title>
    <meta name="viewport" content="width=device-width"><link rel="icon" href="icon.svg">
    <main><h1>Course</h1>${body}</main>
    <script type="module" src="${scriptOrigin}/site/widget.js"></script>`;
}

/** The element, with the tiny model and the hard sentence unless `attributes` say otherwise. */
export function tagger(attributes: Record<string, string> = {}): string {
  const written = Object.entries({ model: "tiny.trellis", text: hard, ...attributes }).map(
    ([name, value]) => `${name}="${value.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`,
  );
  return `<trellis-tagger ${written.join(" ")}></trellis-tagger>`;
}

/** Opens a page at /course/ with this body. An uncaught error in it fails the test. */
export async function openCourse(
  browser: Browser,
  body: string,
  { scriptOrigin, context, prepare, replies, headers }: Situation = {},
): Promise<{ page: Page; server: TestServer }> {
  const course = {
    "/course/": { body: coursePage(body, scriptOrigin) },
    "/course/tiny.trellis": { body: tinyModel },
  };
  const server = await host({ headers, replies: { ...course, ...replies } });
  const page = await browser.newPage(context);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(`${server.origin}/course/`);
  return { page, server };
}

/** Opens the built site at a fragment. Its `address` has none. */
export async function openSite(
  browser: Browser,
  fragment = "",
  situation?: Situation,
): Promise<{ page: Page; server: TestServer; address: string }> {
  const { page, server } = await openCourse(browser, "", situation);
  const address = `${server.origin}/site/`;
  server.requests.length = 0;
  await page.goto(`${address}#${fragment}`);
  return { page, server, address };
}

export function textBox(page: Page): Locator {
  return page.getByLabel("Text to tag");
}

/** An expectation that waits as long as a busy machine may need. */
export function eventually<Value>(
  read: () => Promise<Value>,
): ReturnType<typeof expect.poll<Value>> {
  return expect.poll(read, { timeout: 60_000 });
}

export async function textsOf(locator: Locator): Promise<string[]> {
  return (await locator.allTextContents()).map((text) => text.replace(/\s+/g, " ").trim());
}

/** Each highlight, as "Oslo LOC". */
export async function highlighted(page: Page): Promise<string[]> {
  return (await textsOf(page.locator("mark"))).map((text) => text.replace(/ \S+%$/, ""));
}

export async function labelsOf(page: Page, decoder: string): Promise<string> {
  return (await textsOf(page.locator(`[name=decoders] tr.${decoder} .chip`))).join(" ");
}

export function button(page: Page, name: string | RegExp): Locator {
  return page.getByRole("button", { name, exact: true });
}

export async function downloaded(page: Page, trigger: Locator): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return readFile(await download.path());
}

export async function openFile(
  page: Page,
  trigger: string,
  name: string,
  content: Uint8Array,
): Promise<void> {
  const choosing = page.waitForEvent("filechooser");
  await button(page, trigger).click();
  await (await choosing).setFiles({ name, mimeType: "", buffer: Buffer.from(content) });
}
