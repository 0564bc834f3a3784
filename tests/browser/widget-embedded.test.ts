// The widget under the conditions of other people's pages.
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { build, createServer } from "vite";
import { afterAll, expect, onTestFinished, test } from "vitest";

import { launchChromium } from "../support/chromium.ts";
import { Folder } from "../support/folder.ts";
import { projectPath } from "../support/paths.ts";
import type { Reply } from "../support/server.ts";
import {
  coursePage,
  easy,
  eventually,
  highlighted,
  host,
  openCourse,
  type Situation,
  tagger,
  tinyModel,
  trainTiny,
} from "./widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const works = (page: Page) =>
  eventually(() => highlighted(page)).toEqual(["Jordan Lake Hospital ORG"]);
const policy = (rules: string) => ({ headers: { "content-security-policy": rules } });
const replying = (path: string, reply: Reply) => ({ replies: { [path]: reply } });

test.for<[string, Situation]>([
  ["a strict policy", policy("default-src 'self'; script-src 'self' 'wasm-unsafe-eval'")],
  ["a ban on workers", policy("worker-src 'none'")],
  ["WASM sent as text", replying("/site/tag.wasm", { headers: { "content-type": "text/plain" } })],
  [
    "an AMD loader, as RequireJS is",
    {
      prepare: () => {
        const define = () => {
          throw new Error("Mismatched anonymous define() module");
        };
        Object.assign(window, { define: Object.assign(define, { amd: {} }), require: define });
      },
      ...policy("worker-src 'none'"),
    },
  ],
])("it works with %s", async ([, situation]) => {
  await works((await openCourse(browser, tagger(), situation)).page);
});

test("from another origin, it finds its own WASM and models", async () => {
  const other = await host({
    headers: { "access-control-allow-origin": "*" },
    ...replying("/site/models/mine.trellis", { body: tinyModel }),
  });
  const body = tagger({ model: "mine" });
  await works((await openCourse(browser, body, { scriptOrigin: other.origin })).page);
});

test.for<[string, Situation, RegExp]>([
  ["a ban on WASM", policy("script-src 'self'"), /Add 'wasm-unsafe-eval'/],
  ["missing WASM", replying("/site/tag.wasm", { status: 404 }), /site\/tag\.wasm.*404/],
  ["a page for WASM", replying("/site/tag.wasm", { body: "<html>" }), /site\/tag\.wasm.*web page/],
  [
    "no SIMD",
    { prepare: () => void (WebAssembly.validate = () => false), ...policy("worker-src 'none'") },
    /needs WebAssembly with SIMD/,
  ],
])("it explains %s", async ([, situation, message]) => {
  const { page } = await openCourse(browser, tagger(), situation);
  expect(await page.getByRole("alert").textContent()).toMatch(message);
});

test("a missing model fires an error that names it, and can be tried again", async () => {
  const reply: Reply = { status: 404, body: tinyModel };
  const { page } = await openCourse(browser, tagger(), {
    ...replying("/course/tiny.trellis", reply),
    prepare: () =>
      document.addEventListener("trellis-error", ({ detail }) => (document.title = detail.message)),
  });
  await eventually(() => page.title()).toMatch(/course\/tiny\.trellis.*404/);
  delete reply.status;
  await page.getByRole("button", { name: "Try again" }).click();
  await works(page);
});

test("after missing WASM, another try leaves one worker", async () => {
  const reply: Reply = { status: 503 };
  const { page } = await openCourse(browser, tagger(), replying("/site/tag.wasm", reply));
  await page.getByRole("alert").waitFor();
  delete reply.status;
  await page.getByRole("button", { name: "Try again" }).click();
  await works(page);
  await eventually(() => Promise.resolve(page.workers())).toHaveLength(1);
});

test.for<[string, string, Situation]>([
  ["the model", "/site/models/en-upos.trellis", {}],
  ["the engine", "/site/lab.wasm", {}],
  ["the engine", "/site/lab.wasm", policy("worker-src 'none'")],
])("it counts the bytes of %s from %s, with %j", async ([what, path, situation]) => {
  const gate = new EventTarget();
  const { page } = await openCourse(browser, tagger({ model: "en-upos", state: "open=why" }), {
    ...situation,
    ...replying(path, { heldUntil: once(gate, "open") }),
  });
  const name = new RegExp(`^Loading ${what}: [\\d.]+ [KM]B of [\\d.]+ [KM]B$`);
  await page.getByRole("progressbar", { name }).waitFor();
  gate.dispatchEvent(new Event("open"));
  await page.locator("trellis-reasons table").waitFor();
  expect(await page.getByRole("progressbar").count()).toBe(0);
});

test("a short text that is slow to tag shows a sign of work, which moves nothing", async () => {
  const { page } = await openCourse(browser, tagger());
  await works(page);
  const place = await page.locator("mark").boundingBox();
  await page.evaluate(() => (Worker.prototype.postMessage = () => undefined));
  await page.getByLabel("Text to tag").fill(easy);
  await page.getByRole("progressbar", { name: "Tagging" }).waitFor();
  expect(await page.locator("mark").boundingBox()).toEqual(place);
});

test("markup in a text or a label is shown literally", async () => {
  const text = "<b>Ana</b> & co";
  const { page } = await openCourse(
    browser,
    tagger({ text, state: "open=why,trellis,nbest" }),
    replying("/course/tiny.trellis", { body: await trainTiny("Ana/<i> co/<i>\n&/<u>\n") }),
  );
  await page.locator("trellis-lattice .picture").waitFor();
  const words = await page.locator("mark > span").allTextContents();
  expect(words.join("")).toBe(text.replaceAll(" ", ""));
  await page.locator("trellis-reasons code").first().waitFor();
  expect(await highlighted(page)).toContain("co <i>");
  expect(await page.locator("i, u, [data-token]:not(small) > *").count()).toBe(0);
});

test("a right-to-left text keeps its order, and each highlight is whole", async () => {
  const body = await trainTiny("زار/O سامي/B-PER Oslo/B-LOC أمس/O\n");
  const { page } = await openCourse(
    browser,
    tagger({ text: "زار سامي Oslo أمس" }),
    replying("/course/tiny.trellis", { body }),
  );
  await eventually(() => highlighted(page)).toEqual(["سامي PER", "Oslo LOC"]);
  const [person, place] = await page
    .locator("mark")
    .evaluateAll((marks) => marks.map((mark) => Array.from(mark.getClientRects(), ({ x }) => x)));
  expect([person!.length, place!.length]).toEqual([1, 1]);
  expect(person![0]).toBeGreaterThan(place![0]!);
});

test("keys in the widget do not reach a slide show, which listens on the document", async () => {
  const { page } = await openCourse(browser, tagger({ text: "", state: "open=trellis" }), {
    prepare: () => {
      for (const name of ["keydown", "keypress"]) {
        document.addEventListener(name, (event) => {
          event.preventDefault();
          document.title = "Next slide";
        });
      }
    },
  });
  const box = page.getByLabel("Text to tag");
  await box.pressSequentially("Ana saw slo.");
  for (const key of [...Array<string>(4).fill("ArrowLeft"), "O"]) await box.press(key);
  await page.getByLabel("Beam width").press("ArrowRight");
  await page.getByRole("button", { name: "Greedy" }).press("Space");
  await page.getByLabel("The trellis.").press("ArrowRight");
  expect([await box.inputValue(), await page.title()]).toEqual([easy, "Course"]);
  await box.blur();
  await page.locator("h1").click();
  await page.keyboard.press("ArrowRight");
  expect(await page.title()).toBe("Next slide");
});

test("ten widgets share one engine and one download, of at most 300 KB", async () => {
  const { page, server } = await openCourse(browser, tagger().repeat(10));
  await eventually(() => highlighted(page)).toHaveLength(10);
  expect(page.workers()).toHaveLength(1);
  expect(server.requests.filter((path) => /\.(trellis|wasm)$/.test(path)).sort()).toEqual([
    "/course/tiny.trellis",
    "/site/tag.wasm",
  ]);
  const sizes = server.requests
    .filter((path) => path.startsWith("/site/"))
    .map((path) => gzipSync(readFileSync(projectPath(`dist${path}`))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(300_000);
});

test("it works from a Vite app's public folder, in development and built", async () => {
  const app = new Folder();
  onTestFinished(() => app.remove());
  cpSync(projectPath("dist/site"), app.path("public/site"), {
    recursive: true,
    filter: (path) => !path.endsWith(".trellis"),
  });
  app.write("public/tiny.trellis", tinyModel);
  app.write("index.html", coursePage(tagger()));
  const config = { root: app.root, configFile: false, logLevel: "silent" } as const;
  const page = await browser.newPage();
  onTestFinished(() => page.close());

  const development = await createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => development.close());
  await page.goto((await development.listen()).resolvedUrls!.local[0]!);
  await works(page);

  await build(config);
  await page.goto((await host({ folder: app.path("dist") })).origin);
  await works(page);
});
