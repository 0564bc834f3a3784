// Opens the manual's HTML in Chromium, with the built site wherever a snippet looks for it.
import { cpSync, symlinkSync } from "node:fs";
import type { Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";

import { eventually, host } from "../browser/widget-host.ts";
import { launchChromium } from "../support/chromium.ts";
import { Folder } from "../support/folder.ts";
import { projectPath, shippedModel } from "../support/paths.ts";
import { blocksOf, pages } from "./manual.ts";

const browser = await launchChromium();
const site = new Folder();
afterAll(async () => {
  site.remove();
  await browser.close();
});

cpSync(projectPath("dist/site"), site.root, { recursive: true });
cpSync(shippedModel("gmb-ner-crf"), site.path("models/small.trellis"));
for (const name of ["trellis", "site"]) symlinkSync(".", site.path(name));

const script = '<script type="module" src="widget.js"></script>';

async function open(snippet: string): Promise<Page> {
  const body = `<!doctype html>${snippet.includes("src=") ? "" : script}${snippet}`;
  const { origin } = await host({ folder: site.root, replies: { "/course.html": { body } } });
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(`${origin}/course.html`);
  return page;
}

const snippets = new Set(pages.flatMap((page) => blocksOf(page, "(?:html|{=html})")));

test.for([...snippets])("a snippet shows the decoders, or an exercise: %s", async (snippet) => {
  const frame = (await open(snippet)).frames().at(-1)!;
  await frame.locator("tr.viterbi, trellis-exercise .given").first().waitFor();
  await eventually(() => frame.locator("progress").count()).toBe(0);
  expect(await frame.getByRole("alert").count()).toBe(0);
});

test("the widget's listener prints the spans", async () => {
  const [listener] = blocksOf("docs/widget.md", "js");
  const page = await open('<trellis-tagger model="gmb-ner-crf" text=""></trellis-tagger>');
  const printed: string[] = [];
  page.on("console", (line) => {
    void line
      .args()[0]
      ?.jsonValue()
      .then((value) => printed.push(JSON.stringify(value)));
  });
  await page.addScriptTag({ content: listener });
  await page.getByLabel("Text to tag").fill("Bush visited Iraq.");
  await eventually(() => Promise.resolve(printed.join())).toContain('"text":"Iraq"');
});
