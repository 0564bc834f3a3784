// Pastes the Embed view's snippets into a page on another origin.
import type { FrameLocator, Page } from "playwright-core";
import { afterAll, describe, expect } from "vitest";

import { folderOf } from "../../../web/widget/embed/hosting.ts";
import { test } from "../../cli/sandbox.ts";
import { accessibilityViolations } from "../../support/axe.ts";
import { launchChromium } from "../../support/chromium.ts";
import { shippedModel } from "../../support/paths.ts";
import type { Reply } from "../../support/server.ts";
import {
  button,
  downloaded,
  eventually,
  highlighted,
  host,
  labelsOf,
  tinyModel,
} from "../widget-host.ts";
import {
  enter,
  expectAccessible,
  expectBeside,
  open,
  openSite,
  paste,
  shows,
  tab,
} from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const shared = { "access-control-allow-origin": "*" };

type Place = Page | FrameLocator;

const previewOf = (page: Page) => page.frameLocator("trellis-preview iframe");
const snippetOf = (page: Page) => page.locator("pre").innerText();

/** All that a reader meets in the widget: its text, its controls and their values. */
function contentOf(place: Place): Promise<string> {
  return place.locator("trellis-tagger").ariaSnapshot();
}

/** Opens a course page on an origin of its own, with nothing in it but the snippet. */
async function pasted(snippet: string, headers?: Record<string, string>): Promise<Page> {
  const body = `<!doctype html><meta charset="utf-8"><body>${snippet}`;
  const course = await host({ replies: { "/course/week-3/": { body, headers } } });
  const page = await browser.newPage();
  await page.goto(`${course.origin}/course/week-3/`);
  return page;
}

/** Each view, with an edit that the snippet must carry, and what shows once the view is ready. */
const views = [
  {
    view: "Tag",
    edit: (page: Page) =>
      page.getByLabel("Text to tag").fill('Ana saw "<b>Oslo</b>" & left.\n\nOslo'),
    ready: (place: Place) => place.locator("mark", { hasText: "Oslo" }),
  },
  {
    view: "Compare",
    edit: (page: Page) => page.getByLabel("Text to compare on").fill("Ana saw Oslo & Rome."),
    ready: (place: Place) => place.locator("[name=comparison] th", { hasText: "Rome" }),
  },
  {
    view: "By hand",
    edit: (page: Page) => page.getByLabel("start: Det").fill("1/8"),
    ready: (place: Place) => place.locator("tr.viterbi", { hasText: "0.001411" }),
  },
  {
    view: "Train",
    edit: (page: Page) => page.getByLabel("Model", { exact: true }).selectOption("hmm"),
    ready: (place: Place) => place.getByText("190 sentences"),
  },
];

describe.for(["the main site", "an export"])("from %s", (source) => {
  test.for(views)(
    "the snippets for $view show what the preview does",
    async ({ view, edit, ready }, { sandbox }) => {
      let address: string;
      if (source === "an export") {
        const models = [
          sandbox.write("my-tagger.v2.trellis", tinyModel),
          shippedModel("gmb-pos-hmm"),
        ];
        sandbox.succeed(["embed", ...models, "-o", "tagger"]);
        address = `${(await host({ folder: sandbox.root, headers: shared })).origin}/tagger/`;
      } else address = `${(await host({ headers: shared })).origin}/site/`;
      const page = await open(browser, address);
      await tab(page, view).click();
      await edit(page);
      await ready(page).first().waitFor();
      await tab(page, "Embed").click();

      for (const form of ["Script", "Iframe"]) {
        await button(page, form).click();
        const preview = previewOf(page);
        await ready(preview).first().waitFor();
        await eventually(() => preview.locator("trellis-loading, progress").count()).toBe(0);
        const { width, height } = (await page.locator("trellis-preview").boundingBox())!;
        const course = await pasted(await snippetOf(page));
        // Tables fold to their width, and a page's body has margins of 8 pixels.
        await course.setViewportSize({ width: Math.round(width) + 16, height: 3000 });
        const place = form === "Script" ? course : course.frameLocator("iframe");
        await ready(place).first().waitFor();
        await eventually(async () => [await contentOf(place), await contentOf(preview)]).toSatisfy(
          ([found, expected]: string[]) => found === expected,
        );
        expect(await place.getByRole("alert").count()).toBe(0);
        if (form === "Iframe") {
          const given = Number(await course.locator("iframe").getAttribute("height"));
          const needed = (await place.locator("trellis-tagger").boundingBox())!.height;
          expect([needed <= given, given < needed + 60, Math.abs(needed - height) < 60]).toEqual([
            true,
            true,
            true,
          ]);
        }
        await course.close();
      }
    },
  );
});

test("the settings, and a change in the preview, go into the snippets", async () => {
  const site = await host({ headers: shared });
  const page = await open(browser, `${site.origin}/site/#model=gmb-ner-hmm`);
  await tab(page, "Embed").click();
  const text = 'Bush said "<b>Iraq</b>" & left.\n\nIraq';
  await previewOf(page).getByLabel("Text to tag").pressSequentially("abc");
  await shows(page.locator("pre")).toContain("abc");
  await previewOf(page).getByLabel("Text to tag").fill(text);
  await shows(page.locator("pre")).toContain("Bush said");
  await page.getByLabel("Read-only").check();
  await page.getByLabel("Decoders", { exact: true }).uncheck();
  for (const form of ["Script", "Iframe"]) {
    await button(page, form).click();
    const course = await pasted(await snippetOf(page));
    for (const place of [
      previewOf(page),
      form === "Script" ? course : course.frameLocator("iframe"),
    ]) {
      await shows(place.locator("mark")).toContain("Iraq geo");
      expect(await place.getByLabel("Text to tag").inputValue()).toBe(text);
      expect(await place.getByLabel("Text to tag").isEditable()).toBe(false);
      expect(await place.locator("[name=decoders]").count()).toBe(0);
    }
    await course.close();
  }
  await expectAccessible(page);

  await page.goto(`${site.origin}/site/embed.html#view=hand&preset=weights&readonly=on`);
  await eventually(() => labelsOf(page, "viterbi")).toBe("B B");
  expect(await page.getByLabel("transitions: B, B").isEditable()).toBe(false);
  expect(await accessibilityViolations(page)).toEqual([]);
});

test("a snippet explains the terms only if it is told to", async () => {
  const page = await open(browser, `${(await host()).origin}/site/#view=embed`);
  const terms = previewOf(page).getByText("says how sure the model is");
  await previewOf(page).locator("tr.viterbi").waitFor();
  expect(await terms.count()).toBe(0);
  await page.getByLabel("Explain the terms").check();
  await terms.first().waitFor();
  await button(page, "Iframe").click();
  await page.locator("trellis-preview iframe[src]").waitFor();
  await terms.first().waitFor();
});

test("a snippet keeps its readers' work only if it is told to", async () => {
  const site = await host({ headers: shared });
  const page = await open(browser, `${site.origin}/site/#view=hand`);
  await tab(page, "Embed").click();
  for (const [form, isKept] of [
    ["Script", false],
    ["Script", true],
    ["Iframe", true],
  ] as const) {
    await button(page, form).click();
    await page.getByLabel("Keep readers’ work").setChecked(isKept);
    const course = await pasted(await snippetOf(page));
    const place = form === "Script" ? course : course.frameLocator("iframe");
    await place.getByLabel("start: Det").fill("1/8");
    await place.locator("tr.viterbi", { hasText: "0.001411" }).waitFor();
    await course.reload();
    expect(await place.getByLabel("start: Det").inputValue()).toBe(isKept ? "1/8" : "0.7");
    await course.close();
  }
});

test("one's own corpus, run and model are said to stay behind, and the model can be published", async () => {
  const replies: Record<string, Reply> = {};
  const site = await host({ headers: shared, replies });
  const page = await open(browser, `${site.origin}/site/#view=train&corpus=own`);
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Choose a file").click();
  const buffer = Buffer.from("Jürgen\tB-PER\nvisited\tO\nZaragoza\tB-LOC\n\n".repeat(20));
  await (await choosing).setFiles({ name: "secret.conll", mimeType: "", buffer });
  await button(page, "Train").click();
  await page.getByText("Mistakes of run 1").waitFor();
  await tab(page, "Embed").click();
  await button(page, "Iframe").click();
  await shows(page.locator(".caution")).toContain("Your corpus and your runs stay in this browser");
  await previewOf(page).getByText("Choose a labelled file").waitFor();
  expect(await contentOf(previewOf(page))).not.toMatch(/secret|Run 1|not in this browser/);
  expect(Number(/height="(\d+)"/.exec(await snippetOf(page))![1])).toBeLessThan(1100);

  await tab(page, "Train").click();
  await button(page, "Use it now →").click();
  await tab(page, "Embed").click();
  await shows(page.locator(".caution")).toContain("“run-1” is not on the host");
  await eventually(() => highlighted(page)).toEqual(["Jürgen PER", "Zaragoza LOC"]);
  const body = await downloaded(page, button(page, "Download run-1.trellis"));
  expect(body.toString()).not.toMatch(/zaragoza|visited/i);
  replies["/site/models/run-1.trellis"] = { body };
  await button(page, "Script").click();
  const course = await pasted(await snippetOf(page));
  await eventually(() => highlighted(course)).toEqual(["Jürgen PER", "Zaragoza LOC"]);
  await course.close();
});

test("a text that is too long for a snippet is said to be, before the snippet is copied", async () => {
  const page = await openSite(browser, "view=compare");
  await paste(page.getByLabel("Text to compare on"), "Ana saw Oslo. ".repeat(1500));
  await tab(page, "Embed").click();
  await shows(page.locator(".caution")).toContain("goes without your text");
  await previewOf(page).getByText("came without its text").waitFor();
});

test.for([
  ["www.uni.example/trellis", "https://www.uni.example/trellis/"],
  [" https://uni.example/my trellis/embed.html#view=hand ", "https://uni.example/my%20trellis/"],
  ["https://uni.example/trellis/index.html?v=2", "https://uni.example/trellis/"],
  ["//uni.example:8443/widget.js", "https://uni.example:8443/"],
  ["localhost:8000/t", "http://localhost:8000/t/"],
  ["/trellis/", "/trellis/"],
  ["../trellis", "../trellis/"],
  ["trellis", "trellis/"],
  ["embed.html", "./"],
  ["javascript:alert(1)", undefined],
  ["C:\\course\\trellis", undefined],
  ["file:///home/trellis", undefined],
  ["https://", undefined],
])("“hosted at” %j means %j", ([typed, folder]) => {
  expect(folderOf(typed!)).toBe(folder);
});

test("“hosted at” goes into the snippet, while the preview stays with this site", async () => {
  const page = await openSite(browser, "view=embed&of=view%3Dhand");
  const asked: string[] = [];
  page.on("request", (request) => asked.push(new URL(request.url()).hostname));
  const field = page.getByLabel("Trellis is hosted at");
  await enter(field, "www.uni.example/trellis/embed.html");
  await shows(page.locator("pre")).toContain('src="https://www.uni.example/trellis/widget.js"');
  await shows(page.locator(".needs")).toMatch(
    /Access-Control-Allow-Origin.*connect-src https:\/\/www\.uni\.example/,
  );
  await enter(field, "C:\\trellis");
  await expectBeside(field, /no web address/);
  await enter(field, "/site");
  await previewOf(page).getByLabel("Sentence").waitFor();
  expect(asked.filter((name) => name !== "127.0.0.1")).toEqual([]);
  const course = await pasted(await snippetOf(page));
  await eventually(() => labelsOf(course, "viterbi")).toBe("Det Noun Verb Det Noun");
  await course.close();
});

test("a script that is refused, and a policy without connect-src, say what is needed", async () => {
  const snippetFrom = async (origin: string) =>
    snippetOf(await open(browser, `${origin}/site/#view=embed&of=model%3Dgmb-ner-hmm`));
  const refused = await pasted(await snippetFrom((await host()).origin));
  expect(await refused.locator("body").innerText()).toMatch(
    /must send\s+Access-Control-Allow-Origin/,
  );
  await refused.close();

  const { origin } = await host({ headers: shared });
  const snippet = await snippetFrom(origin);
  const policy = `default-src 'self'; script-src ${origin} 'wasm-unsafe-eval'`;
  const strict = await pasted(snippet, { "content-security-policy": policy });
  await shows(strict.getByRole("alert")).toContain("connect-src");
  expect(await contentOf(strict)).not.toContain("If this stays");
  await strict.close();
  const allowing = await pasted(snippet, {
    "content-security-policy": `${policy}; connect-src ${origin}`,
  });
  await allowing.locator("mark").first().waitFor();
  await allowing.close();
});
