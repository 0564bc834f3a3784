// The page around the views.
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { launchChromium } from "../support/chromium.ts";
import { expectAccessible, open, tab } from "./views/site.ts";
import { eventually, highlighted, host, labelsOf } from "./widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const fragmentOf = (page: Page) =>
  eventually(() => Promise.resolve(decodeURIComponent(page.url())));

test("the page fetches only the model on show, and its address and tabs keep the state", async () => {
  const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
  const { origin, requests } = await host({ headers: { "content-security-policy": policy } });
  const page = await open(browser, `${origin}/site/#model=gmb-ner-hmm`);
  await page.getByLabel("Text to tag").fill("Bush visited Iraq.");
  await eventually(() => highlighted(page)).toContain("Iraq geo");
  await page.getByLabel("Model", { exact: true }).selectOption("gmb-pos-hmm");
  await eventually(() => labelsOf(page, "viterbi")).toBe("NNP VBD NNP .");
  expect(requests.filter((path) => /\.(trellis|wasm|tsv)$/.test(path)).sort()).toEqual([
    "/site/models/gmb-ner-hmm.trellis",
    "/site/models/gmb-pos-hmm.trellis",
    "/site/tag.wasm",
  ]);

  await fragmentOf(page).toContain("#model=gmb-pos-hmm&text=Bush+visited+Iraq.");
  await page.reload();
  await tab(page, "By hand").click();
  await page.getByLabel("Sentence").waitFor();
  await tab(page, "Tag").click();
  await eventually(() => labelsOf(page, "viterbi")).toBe("NNP VBD NNP .");
  await expectAccessible(page);
});
