// Python's widget, as a notebook shows it. It is made from the committed copy of the site, as it is
// in a wheel, with models that the present code has written.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";

import { provideTool } from "../../scripts/lib/tools.js";
import { Sandbox } from "../cli/sandbox.ts";
import { launchChromium } from "../support/chromium.ts";
import { projectPath } from "../support/paths.ts";
import { runPython } from "../support/python-package.ts";
import { eventually } from "./widget-host.ts";

const browser = await launchChromium();
const home = new Sandbox();
afterAll(async () => {
  home.remove();
  await browser.close();
});

const site = home.path("dist/site");
mkdirSync(site, { recursive: true });
const archive = projectPath("core/python/site.tar.xz");
execFileSync(await provideTool("cmake"), ["-E", "tar", "xf", archive], { cwd: site });

const hostile = "</script><img src=x> &amp;";
home.write("travels.conll", readFileSync(projectPath("tests/fixtures/travels.conll")));
const program = `
import pathlib, sys, trellis_tagger as trellis
models = {
    "crf": trellis.train("travels.conll", model="crf", patterns={"label": "X", "pattern": "flew"}),
    "hmm": trellis.train("travels.conll", model="hmm"),
    "base": trellis.train("travels.conll", base="en-base"),
}
for name, model in models.items():
    widget = model.widget("Ana flew to La Paz. " + sys.argv[1])
    pathlib.Path(f"{name}.html").write_text(f"<body>{widget._repr_html_()}", "utf-8")
models["crf"].save("crf.trellis")
models["crf"].widget("Ana flew to La Paz.", theme="dark").save("saved.html")
trellis.train("travels.conll", features=lambda words, i: [words[i]]).save("own.trellis")`;
runPython(["-X", "utf8", "-c", program, hostile], home.root, { TRELLIS_HOME: home.root });

async function open(name: string) {
  const page = await browser.newPage({ offline: true });
  onTestFinished(() => page.close());
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("request", (request) => request.url().startsWith("http") && faults.push(request.url()));
  await page.goto(pathToFileURL(home.path(name)).href);
  const frame = page.frames().at(-1)!;
  const labels = async () => (await frame.locator("tr.viterbi").first().innerText()).split(/\s+/);
  await frame.locator("tr.viterbi").first().waitFor();
  return { page, frame, labels, faults };
}

test.for(["crf", "hmm", "base"])("it tags offline with a new model: %s", async (name) => {
  const { frame, labels, faults } = await open(`${name}.html`);
  await eventually(labels).toEqual(expect.arrayContaining(["B-PER", "B-LOC", "I-LOC"]));
  const box = frame.getByLabel("Text to tag");
  expect(await box.inputValue()).toContain(hostile);
  await box.fill("Ana left Oslo.");
  await eventually(labels).not.toContain("I-LOC");
  expect(faults).toEqual([]);
});

test("its frame follows its height and the notebook's theme", async () => {
  const { page, frame } = await open("hmm.html");
  await frame.locator("summary", { hasText: /trellis/i }).click();
  await frame.locator("svg").first().waitFor();
  const spare = () => frame.evaluate(() => innerHeight - Math.ceil(document.body.offsetHeight));
  await eventually(async () => Math.abs(await spare())).toBeLessThan(2);

  const theme = () => frame.locator("trellis-tagger").getAttribute("theme");
  expect(await theme()).toBe("light");
  await page.evaluate(() => (document.body.style.color = "white"));
  await eventually(theme).toBe("dark");
});

test("saved, it opens from disk, and says when a model needs its Python function", async () => {
  const { page, frame } = await open("saved.html");
  expect(await frame.locator("trellis-tagger").getAttribute("theme")).toBe("dark");
  await frame.locator("summary", { hasText: "Model and files" }).click();
  const chooser = page.waitForEvent("filechooser");
  await frame.getByRole("button", { name: "Open your own model" }).click();
  await (await chooser).setFiles(home.path("own.trellis"));
  await eventually(() => frame.getByRole("alert").allInnerTexts()).toEqual([
    expect.stringContaining("needs the Python function"),
  ]);
});

test("`trellis embed` works from the same copy", async () => {
  home.succeed(["embed", "crf.trellis", "--site", site, "--single-file", "-o", "page.html"]);
  const { frame, labels } = await open("page.html");
  await frame.getByLabel("Text to tag").fill("Ana flew to La Paz.");
  await eventually(labels).toContain("B-X");
});
