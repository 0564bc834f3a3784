// BERT in the widget, against the native program.
import type { Page } from "playwright-core";
import { afterAll, expect } from "vitest";

import type { Sentence } from "../../web/api/index.ts";
import { type Sandbox, test } from "../cli/sandbox.ts";
import { launchChromium } from "../support/chromium.ts";
import { writeTinyBert } from "../support/tiny-bert.ts";
import { type Family, writeTinyCheckpoint } from "../support/tiny-families.ts";
import { eventually, labelsOf, openCourse, openFile, tagger } from "./widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const text = "Ana met Zorp in Oslo.";

function int8Bert(sandbox: Sandbox, family: Family | "bert" = "bert"): Buffer {
  if (family === "bert") writeTinyBert(sandbox);
  else writeTinyCheckpoint(sandbox, family);
  sandbox.succeed(["import", "bert", "-o", "floats.trellis"]);
  sandbox.succeed(["compress", "floats.trellis", "-o", "int8.trellis"]);
  return sandbox.bytes("int8.trellis");
}

async function expectNativeResult(page: Page, sandbox: Sandbox): Promise<void> {
  const output = sandbox.succeed(["tag", "int8.trellis", "--output", "json"], text);
  const { tokens, score } = JSON.parse(output) as Sentence;
  const shownScore = async () =>
    Number((await page.locator("tr.viterbi .score").textContent())!.replace("−", "-"));
  await eventually(shownScore).toBeCloseTo(score, 1);
  expect(await labelsOf(page, "viterbi")).toBe(tokens.map(({ label }) => label).join(" "));
}

test("BERT from an address tags, and its lattice can be laid open", async ({ sandbox }) => {
  const body = tagger({ model: "bert.trellis", text, state: "open=why,trellis" });
  const { page } = await openCourse(browser, body, {
    replies: { "/course/bert.trellis": { body: int8Bert(sandbox) } },
  });
  await expectNativeResult(page, sandbox);
  await page.locator("trellis-reasons").getByText("the network’s score for").first().waitFor();
  await page.locator("trellis-lattice .picture").waitFor();
});

test.for(["bert", "xlm-roberta"] as const)("%s from a file tags", async (family, { sandbox }) => {
  const { page } = await openCourse(browser, tagger({ text, state: "open=files" }));
  await openFile(page, "Open your own model", "mine.trellis", int8Bert(sandbox, family));
  await expectNativeResult(page, sandbox);
});
