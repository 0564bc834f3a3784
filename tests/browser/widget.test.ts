// The tagging view, as its user meets it.
import type { Locator } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { loadTagger } from "../../web/api/index.ts";
import { opening } from "../../web/widget/models/opening.ts";
import { accessibilityViolations } from "../support/axe.ts";
import { launchChromium } from "../support/chromium.ts";
import { shippedModel } from "../support/paths.ts";
import {
  button,
  downloaded,
  easy,
  eventually,
  hard,
  highlighted,
  labelsOf,
  openCourse,
  openFile,
  tagger,
  textBox,
  textsOf,
  tinyModel,
  trainTiny,
} from "./widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const gold = "B-ORG I-ORG I-ORG O O";
const textOf = async (locator: Locator) => (await textsOf(locator)).join(" ");

test("greedy and the opening beam get the opening sentence wrong, and Viterbi right", async () => {
  const model = await loadTagger(shippedModel(opening.model));
  const spansBy = (options: object) =>
    model.tag(opening.text, options)[0]!.spans.map(({ text, type }) => `${text}/${type}`);
  expect(spansBy({})).toEqual(opening.spans);
  expect(spansBy({ decoder: "greedy" })).not.toEqual(opening.spans);
  expect(spansBy({ beam: opening.beam })).not.toEqual(opening.spans);
});

test("the page tags what is typed, and no request leaves its origin", async () => {
  const { page, server } = await openCourse(browser, "");
  const requests: string[] = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.goto(`${server.origin}/site/`);
  await textBox(page).clear();
  await textBox(page).pressSequentially("We met Maria Lopez.");
  await eventually(() => highlighted(page)).toEqual(["Maria Lopez PER"]);
  await eventually(() => labelsOf(page, "viterbi")).toBe("O O B-PER I-PER O");
  for (const decoder of ["greedy", "beam"]) {
    expect((await labelsOf(page, decoder)).split(" ")).toHaveLength(5);
  }
  expect(requests.filter((address) => !address.startsWith(`${server.origin}/`))).toEqual([]);
  expect(requests.join()).not.toContain("Maria");
});

test("the opening example is on screen while its model is still on the way", async () => {
  const { page, server } = await openCourse(browser, "");
  await page.route("**/*.trellis", () => undefined);
  await page.goto(`${server.origin}/site/`);
  await eventually(() => highlighted(page)).toEqual(
    opening.spans.map((span) => span.replace("/", " ")),
  );
  expect(await page.getByRole("progressbar").count()).toBe(1);
});

test("it says how the decoders part, and a wider beam mends it", async () => {
  const { page, server } = await openCourse(browser, tagger());
  await eventually(() => highlighted(page)).toEqual(["Jordan Lake Hospital ORG"]);
  expect(await textOf(page.locator(".verdict"))).toBe(
    "Greedy chose B-PER at “Jordan” and could not go back; the best path has B-ORG there. " +
      "Beam 2 dropped the best path at “Jordan”; it takes a width of 3 to keep it.",
  );
  expect(await page.locator("tr.beam .differs").count()).toBeGreaterThan(0);
  expect(await textOf(page.locator("[name=highlights] .hint"))).toBe("ORG organisation");

  await page.getByLabel("Beam width").press("ArrowRight");
  await eventually(() => labelsOf(page, "beam")).toBe(gold);
  expect(await page.locator("tr.beam .differs").count()).toBe(0);
  expect(server.requests.filter((path) => path.endsWith("lab.wasm"))).toEqual([]);
});

test("gold labels tell search errors from model errors", async () => {
  const { page } = await openCourse(browser, tagger({ gold: "b-org, i-org, i-org, o, B-LOC" }));
  const notes = (decoder: string) => textsOf(page.locator(`tr.${decoder} small`));
  await eventually(() => notes("viterbi")).toEqual(["✗ model"]);
  expect(await notes("greedy")).toEqual(["✗ search", "✗ search", "✗ search", "✗ model"]);
  const scores = page.locator("[name=scores] tbody tr").last().locator("td");
  expect(await textsOf(scores)).toEqual(["100%", "50%", "67%", "80%", "0", "1"]);

  await page.getByText("Gold labels").click();
  await page.getByLabel("The right label").fill("O O");
  await page.getByText("2 gold labels for 5 tokens").waitFor();
  await page
    .getByLabel("The right label")
    .fill("Jordan/B-ORG Lake/I-ORG Hospital/I-OGR opened/O ./O");
  await page.getByText("The model has no label I-OGR,").waitFor();
});

test("a word opens its reasons by keyboard, and a pin changes the rest", async () => {
  const { page } = await openCourse(browser, tagger());
  await button(page, "Jordan").press("ArrowRight");
  await page.keyboard.press("Enter");
  await eventually(() => textOf(page.locator("trellis-reasons p"))).toContain("“Lake” is I-ORG");
  expect(await textOf(page.locator("trellis-reasons tbody"))).toContain("Hospital");

  await page.getByLabel("Pin “Lake” to").selectOption("I-LOC");
  await eventually(() => labelsOf(page, "viterbi")).toMatch(/^B-LOC I-LOC/);
  await button(page, "Unpin").click();
  await eventually(() => labelsOf(page, "viterbi")).toBe(gold);
});

test("impossible pins are explained, and become illegal paths without constraints", async () => {
  const state = "pins=0:O,1:I-PER&open=nbest";
  const { page } = await openCourse(browser, tagger({ state }));
  await eventually(() => textOf(page.getByRole("alert"))).toContain("I-PER");
  await page.locator("trellis-tagger").evaluate((element, relaxed) => {
    element.setAttribute("state", relaxed);
  }, `${state}&constraints=off`);
  await eventually(() => page.locator("trellis-nbest tbody tr").count()).toBe(5);
  expect(await textOf(page.locator("tr.viterbi td").nth(1))).toContain("illegal");
});

test("the trellis steps through the beam and Viterbi, with the core's numbers", async () => {
  const { page } = await openCourse(browser, tagger({ state: "open=trellis" }));
  const words = ["Jordan", "Lake", "Hospital", "opened", "."];
  const { viterbi } = await (await loadTagger(tinyModel)).analyse(words);
  const sums = page.locator("trellis-lattice tbody tr");
  await button(page, "Beam 2").click();
  await eventually(async () => (await textsOf(sums)).slice(0, 4)).toEqual([
    expect.stringMatching(/^B-PER/),
    expect.stringMatching(/^B-LOC/),
    "cut",
    expect.stringMatching(/^B-ORG.*best path/),
  ]);

  await button(page, "Viterbi").click();
  // With its timer held, the playing cannot end before the test has seen it.
  await page.evaluate(() => void Object.assign(window, { setInterval: () => 2 ** 30 }));
  await button(page, "Play").click();
  await button(page, "Pause").waitFor();
  await page.getByRole("slider", { name: "Step" }).press("End");
  await button(page, "Play").waitFor();
  await eventually(() => textOf(page.locator("trellis-lattice p"))).toContain("top score");
  const cells = await textsOf(sums.first().locator("td"));
  const numbers = cells.slice(0, -1).map((cell) => Number(cell.replace("−", "-")));
  expect(numbers.pop()).toBeCloseTo(viterbi.score, 1);
  expect(numbers.reduce((sum, term) => sum + term)).toBeCloseTo(viterbi.score, 1);
});

test("with 49 labels and 60 tokens the trellis keeps the labels in play, and scrolls", async () => {
  const corpus = Array.from({ length: 49 }, (_, label) => `w${label}/T${label}\n`).join("");
  const text = "w3 w30 w48 ".repeat(20);
  const { page } = await openCourse(browser, tagger({ text, state: "open=trellis" }), {
    replies: { "/course/tiny.trellis": { body: await trainTiny(corpus) } },
  });
  const labels = () => textsOf(page.locator("text.label"));
  await eventually(labels).toEqual(expect.arrayContaining(["T3", "T30", "T48"]));
  expect((await labels()).length).toBeLessThan(15);
  await button(page, "Show all 49 labels").click();
  await eventually(labels).toHaveLength(49);
  const svg = String(await downloaded(page, page.getByLabel("Save SVG: trellis")));
  expect(svg.match(/>w48</g)).toHaveLength(20);
  expect(svg).not.toMatch(/foreignObject|var\(|color\(|Save SVG/);
});

test.for([
  ["reduce", true],
  ["no-preference", false],
] as const)("the trellis follows a far step, with motion %s", async ([reducedMotion, jumps]) => {
  const body = tagger({ text: "Ana saw Oslo ".repeat(15), state: "open=trellis&show=greedy" });
  const { page } = await openCourse(browser, body, { context: { reducedMotion } });
  const picture = page.getByLabel("The trellis.");
  await picture.waitFor();
  const offsetAtOnce = await page
    .locator("trellis-lattice")
    .evaluate(async (lattice: HTMLElementTagNameMap["trellis-lattice"]) => {
      lattice.step = 40;
      await lattice.updateComplete;
      await Promise.resolve();
      return lattice.renderRoot.querySelector(".picture .scroll")!.scrollLeft;
    });
  expect(offsetAtOnce > 1000).toBe(jumps);
  await eventually(() => picture.evaluate(({ scrollLeft }) => scrollLeft)).toBeGreaterThan(1000);
});

test("files come in and go out, and a long text is walked by its differences", async () => {
  const { page } = await openCourse(
    browser,
    tagger({ model: "none.trellis", state: "open=files" }),
  );
  await openFile(page, "Open your own model", "mine.trellis", tinyModel);
  await eventually(() => labelsOf(page, "viterbi")).toBe(gold);
  expect(String(await downloaded(page, button(page, "Download CoNLL")))).toMatch(
    /^Jordan\sB-ORG\n/,
  );
  expect(JSON.parse(String(await downloaded(page, button(page, "Download JSON"))))).toMatchObject({
    spans: [{ text: "Jordan Lake Hospital", type: "ORG" }],
  });

  await openFile(page, "Open a text file", "old.txt", Buffer.from("Zoë", "latin1"));
  await eventually(() => textOf(page.getByRole("alert"))).toContain("old.txt is not plain text");
  await openFile(page, "Open a text file", "a.txt", Buffer.from(`${easy}\r\n`.repeat(900) + hard));
  await button(page, "Next difference").click();
  await page.getByText("Sentence 901 of 901").waitFor();
  await eventually(() => labelsOf(page, "viterbi")).toBe(gold);
  await textBox(page).press("ControlOrMeta+End");
  await textBox(page).pressSequentially(" Ana");
  await page.getByText("Sentence 902 of 902").waitFor();
});

test("of a text with no full stop, the rows show the start until they are asked for all", async () => {
  const { page } = await openCourse(browser, tagger({ text: "Ana saw Oslo ".repeat(50) }));
  const labels = page.locator("tr.viterbi .chip");
  await eventually(() => labels.count()).toBe(100);
  await button(page, "Show all 150 tokens").click();
  await eventually(() => labels.count()).toBe(150);
});

test("its state makes a second widget the same, and events tell the page", async () => {
  const { page } = await openCourse(
    browser,
    tagger() + tagger({ panels: "text decoders", readonly: "" }),
  );
  const [first, second] = [0, 1].map((index) => page.locator("trellis-tagger").nth(index));
  await first!.locator("mark").waitFor();
  const heard = first!.evaluate(
    (element: HTMLElementTagNameMap["trellis-tagger"], text) =>
      new Promise((resolve) => {
        element.addEventListener("trellis-result", ({ detail }) => {
          resolve(Object.values(detail).map(([sentence]) => sentence!.spans[0]!.text));
          element.nextElementSibling!.setAttribute("state", `#${element.currentState}`);
        });
        element.text = text;
      }),
    easy,
  );
  expect(await heard).toEqual(["Ana", "Ana", "Ana"]);
  await eventually(() => textOf(second!.locator("tr.viterbi .chip"))).toBe("B-PER O B-LOC O");
  expect(await second!.locator("mark, details").count()).toBe(0);
  expect(await second!.locator("textarea").isEditable()).toBe(false);
});

test.for([
  ["light", 1000, "paths"],
  ["dark", 360, "beam"],
] as const)("axe finds nothing, and all fits: %s, %i px", async ([theme, width, show]) => {
  const state = `open=why,trellis,nbest,gold,files&show=${show}&step=2&pins=3:O`;
  const { page } = await openCourse(
    browser,
    tagger({ theme, state, text: `${hard} ${easy}`, gold: `${gold} B-PER O B-LOC O` }),
    { context: { viewport: { width, height: 800 }, reducedMotion: "reduce" } },
  );
  await page.locator("trellis-reasons table").waitFor();
  await page.locator("trellis-lattice .picture").waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  const scheme = page.locator("trellis-tagger").evaluate((at) => getComputedStyle(at).colorScheme);
  expect(await scheme).toBe(theme);
});
