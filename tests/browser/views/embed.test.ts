// The Embed view, and exports.
import { pathToFileURL } from "node:url";
import { afterAll, expect } from "vitest";

import { test } from "../../cli/sandbox.ts";
import { accessibilityViolations } from "../../support/axe.ts";
import { launchChromium } from "../../support/chromium.ts";
import { shippedModel } from "../../support/paths.ts";
import { eventually, button, highlighted, host, labelsOf, tinyModel } from "../widget-host.ts";
import { expectAccessible, open, shows, tab } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("both of the builder's snippets show the view in another origin's page", async () => {
  const text = 'Bush said "<b>Iraq</b>" & left.\n\nIraq';
  const site = await host({ headers: { "access-control-allow-origin": "*" } });
  const state = new URLSearchParams({ model: "gmb-ner-hmm", text });
  const page = await open(browser, `${site.origin}/site/#${state}`);
  await tab(page, "Embed").click();
  await page.getByLabel("Read-only").check();
  await page.getByLabel("Decoders", { exact: true }).uncheck();
  const script = await page.locator("pre").innerText();
  await button(page, "Iframe").click();
  const frame = await page.locator("pre").innerText();
  await expectAccessible(page);

  const course = await host({ replies: { "/": { body: script }, "/lms.html": { body: frame } } });
  const places = { "/": page, "/lms.html": page.frameLocator("iframe") };
  for (const [path, place] of Object.entries(places)) {
    await page.goto(course.origin + path);
    await shows(place.locator("mark")).toContain("Iraq geo");
    expect(await place.getByLabel("Text to tag").inputValue()).toBe(text);
    expect(await place.getByLabel("Text to tag").isEditable()).toBe(false);
    expect(await place.locator("[name=decoders]").count()).toBe(0);
  }

  await page.goto(`${site.origin}/site/embed.html#view=hand&preset=weights&readonly=on`);
  await eventually(() => labelsOf(page, "viterbi")).toBe("B B");
  expect(await page.getByLabel("transitions: B, B").isEditable()).toBe(false);
  expect(await accessibilityViolations(page)).toEqual([]);
});

test("an exported folder works under a sub-path, and a single file from disk", async ({
  sandbox,
}) => {
  const models = [sandbox.write("my-tagger.v2.trellis", tinyModel), shippedModel("gmb-pos-hmm")];
  const command = ["embed", ...models, "--text", "Ana saw Oslo.", "-o"];
  sandbox.succeed([...command, "course/tagger"]);
  sandbox.succeed([...command, "tagger.html", "--single-file"]);
  const { origin } = await host({ folder: sandbox.root });

  const page = await open(browser, `${origin}/course/tagger/`);
  const walkThrough = async () => {
    await eventually(() => highlighted(page)).toEqual(["Ana PER", "Oslo LOC"]);
    await tab(page, "Compare").click();
    await shows(page.locator("[name=comparison] tbody tr")).toMatch(
      /^my-tagger\.v2 B-PER O B-LOC O \| gmb-pos-hmm NNP VBD NNP \.$/,
    );
    await page.locator(".formula").first().waitFor();
  };
  await walkThrough();
  await page.goto(`${origin}/course/tagger/embed.html`);
  await eventually(() => highlighted(page)).toEqual(["Ana PER", "Oslo LOC"]);

  await page.context().setOffline(true);
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const file = pathToFileURL(sandbox.path("tagger.html")).href;
  await page.goto(file);
  await walkThrough();
  expect(requests.filter((address) => !address.startsWith("data:"))).toEqual([file]);
  expect(page.workers()).toHaveLength(1);
});
