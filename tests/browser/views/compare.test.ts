// The Compare view.
import { afterAll, expect, test } from "vitest";

import { launchChromium } from "../../support/chromium.ts";
import { corpus } from "../../support/corpora.ts";
import { button, downloaded, eventually, host, trainTiny } from "../widget-host.ts";
import { enter, expectAccessible, expectBeside, open, openSite, paste, shows } from "./site.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("Compare follows an edit, describes each model, and leads to the trellis and back", async () => {
  const page = await openSite(browser, "view=compare&example=determiner");
  const rows = page.locator("[name=comparison] tbody tr");
  await shows(rows).toMatch(
    /^Gold .* \| gmb-pos-word .* DT VB ?, differs .* \| gmb-pos-hmm .* 100%$/,
  );
  const card = page.locator("trellis-model-card", { hasText: "gmb-pos-hmm" });
  await shows(card.locator(".formula")).toContain("P(x, y) =");
  await shows(card.locator(".hint")).toMatch(/9\d\.\d\d% accuracy on held-out data/);
  expect(await card.locator("td.marked").count()).toBe(2);
  const figure = await downloaded(page, button(page, "Save SVG: gmb-pos-hmm-transitions"));
  expect(figure.toString()).toMatch(/^<svg.*>DT<\/text>/);
  await expectAccessible(page);

  await page.getByLabel("Text to compare on").fill("They want to help.");
  await shows(rows).toMatch(/^gmb-pos-word .* \| gmb-pos-hmm PRP VBP TO VB \.$/);
  await button(page, "Step through it: gmb-pos-hmm").click();
  await page.locator("trellis-lattice svg").first().waitFor();
  await page.goBack();
  await eventually(() => page.getByLabel("Text to compare on").inputValue()).toBe(
    "They want to help.",
  );
});

const rowsSelector = "[name=comparison] tbody tr";

function own(state: Record<string, string>): string {
  return String(new URLSearchParams({ view: "compare", example: "own", ...state }));
}

test("a row that cuts the text differently from gold is marked only on the tokens that both have", async () => {
  const text = "Ana Lopez is a well-known writer in Oslo.";
  const gold = "B-PER I-PER O O O O O B-LOC O";
  // The second model is taught the first one's labels, with a tokenizer that cuts at hyphens.
  const fine = await trainTiny(
    "Ana/B-PER Lopez/I-PER is/O a/O well/O -/O known/O writer/B-LOC in/O Oslo/B-LOC ./O\n".repeat(
      9,
    ),
    { tokenizer: "fine" },
  );
  const penn = await trainTiny(
    "Ana/B-PER Lopez/I-PER is/O a/O well-known/O writer/O in/O Oslo/B-PER ./O\nOslo/B-LOC ./O\n".repeat(
      9,
    ),
    { tokenizer: "penn" },
  );
  const { origin } = await host({
    replies: { "/fine.trellis": { body: fine }, "/penn.trellis": { body: penn } },
  });
  const page = await open(
    browser,
    `${origin}/site/#${own({ text, gold, lanes: "/fine.trellis,/penn.trellis,gmb-pos-hmm" })}`,
  );
  await page.setViewportSize({ width: 1600, height: 900 });
  const outlined = (name: string) =>
    page.locator(rowsSelector, { hasText: name }).locator(".differs");
  await shows(outlined("fine")).toBe("B-LOC");
  await shows(page.locator(rowsSelector, { hasText: "fine" })).toMatch(
    /B-LOC ?, differs O B-LOC O$/,
  );
  await shows(outlined("penn")).toBe("B-PER");
  await shows(outlined("gmb-pos-hmm")).toBe("");
  await shows(page.locator("[name=comparison] > .hint")).toMatch(
    /is wrong. No score for fine.* No marks for gmb-pos-hmm/,
  );
});

test("F1 is a dash where there is no span, and a score of several sentences says so", async () => {
  const page = await openSite(
    browser,
    own({ text: "It said so.\nThey left.", gold: "O O O O O O O", lanes: "gmb-ner-hmm" }),
  );
  await shows(page.locator("[name=comparison] .score")).toMatch(
    /^whole text: accuracy · F1 \| +\| 100% · –$/,
  );
});

test("the baseline of parts of speech is named for its true label", async ({ skip }) => {
  const page = await openSite(
    browser,
    "view=compare&example=determiner&lanes=gmb-pos-hmm:always-o&text=the+cat+food&gold=DT+NN+NN",
  );
  await shows(page.locator(rowsSelector)).toMatch(/Always NN NN ?, differs NN NN 67%$/);
  corpus(skip, "gmb-course/GMB_dataset_utf8.txt");
  await page.getByText("Score these rows").click();
  await shows(page.locator("[name=held-out-scores] tr")).toMatch(/Always NN 13\.8%$/);
});

test("gold labels last while they fit the text, and their faults stand beside them", async () => {
  const page = await openSite(browser, own({ text: "Bush visited Iraq.", lanes: "gmb-ner-hmm" }));
  const [gold, text] = [page.getByLabel("Gold labels"), page.getByLabel("Text to compare on")];
  await enter(gold, "B-per O");
  await expectBeside(gold, /4 tokens for 2 gold labels/);
  await enter(gold, "B-per O B-geo O");
  await text.fill("Bush  visited Iraq. ");
  await page.reload();
  await shows(page.locator(rowsSelector)).toMatch(/^Gold B-per O B-geo O/);
  await text.fill("Iraq thanked Bush.");
  await shows(page.locator(rowsSelector)).toMatch(/^gmb-ner-hmm [^|]*$/);
  await button(page, "Undo").click();
  await shows(page.locator(rowsSelector)).toMatch(/^Gold B-per O B-geo O/);

  await button(page, "Transitions").click();
  await eventually(() => text.inputValue()).toBe("They will need the help.");
  await button(page, "Undo").click();
  await eventually(() => text.inputValue()).toContain("visited Iraq");
});

test("a long text is kept whole, and the page says how much of it is compared", async () => {
  const page = await openSite(browser, own({ lanes: "gmb-ner-hmm" }));
  const long = "Bush visited Iraq. ".repeat(80);
  await paste(page.getByLabel("Text to compare on"), long);
  expect(await page.getByLabel("Text to compare on").inputValue()).toContain(long);
  await page.getByText("Only the first 1,000 characters are compared").waitFor();
});

test("a model that is not there spoils only its own row, and can be removed", async () => {
  const page = await openSite(browser, own({ text: "Bush left.", lanes: "gmb-ner-hmm,run-7" }));
  await shows(page.locator(rowsSelector)).toMatch(/^gmb-ner-hmm B-per O O [^|]*$/);
  await shows(page.getByRole("alert")).toContain("run-7");
  await button(page, "Remove its rows").click();
  await shows(page.getByRole("alert")).toBe("");
});
