// What `trellis embed` writes.
import { pathToFileURL } from "node:url";
import { afterAll, expect } from "vitest";

import { test } from "../../cli/sandbox.ts";
import { launchChromium } from "../../support/chromium.ts";
import { shippedModel } from "../../support/paths.ts";
import { button, eventually, highlighted, host, tinyModel } from "../widget-host.ts";
import { open, shows, tab } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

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

test("an export's widget offers only what the export has, and its page has its icon", async ({
  sandbox,
}) => {
  const model = sandbox.write("my tagger.v2.trellis", tinyModel);
  sandbox.succeed(["embed", model, "--text", "Ana saw Oslo.", "-o", "out"]);
  const site = await host({
    folder: sandbox.root,
    headers: { "access-control-allow-origin": "*" },
  });
  const widgets = ["", "view=compare", "view=train"].map(
    (state) => `<trellis-tagger state="${state}"></trellis-tagger>`,
  );
  const body = `<script type="module" src="${site.origin}/out/widget.js"></script>${widgets.join("")}`;
  const page = await open(browser, (await host({ replies: { "/": { body } } })).origin);
  await eventually(() => highlighted(page)).toEqual(["Ana PER", "Oslo LOC"]);
  await shows(page.getByLabel("Model of row 1").locator("option")).toBe("my tagger.v2");
  await shows(page.getByLabel("Corpus").locator("option")).toBe(
    "A small sample: entities | Your own file",
  );
  expect(await button(page, /lecture/).count()).toBe(0);
  expect(site.requests.filter((path) => /en-|gmb-/.test(path) && !path.endsWith(".js"))).toEqual(
    [],
  );

  await page.goto(`${site.origin}/out/`);
  expect(
    await page.locator("h1 img").evaluate((icon: HTMLImageElement) => icon.naturalWidth),
  ).toBeGreaterThan(0);
});
