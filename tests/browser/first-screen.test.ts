// What a stranger sees first, and the way on from there.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";

import { examples } from "../../web/site/examples.ts";
import { accessibilityViolations } from "../support/axe.ts";
import { launchChromium } from "../support/chromium.ts";
import { projectPath } from "../support/paths.ts";
import { press, retype } from "./keyboard.ts";
import { otherBrowsers, type PageTools, seenIn, selfDriving } from "./other-browsers.ts";
import { expectAccessible, shows, tab } from "./views/site.ts";
import {
  button,
  eventually,
  highlighted,
  host,
  labelsOf,
  openSite,
  textBox,
  textsOf,
} from "./widget-host.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("the first screen explains itself and shows the trellis, in 300 KB besides its model", async () => {
  const { page, server } = await openSite(browser);
  await page.locator("trellis-lattice .picture").waitFor();
  await eventually(() => Promise.resolve(server.requests)).toContain("/site/tag.wasm");
  await eventually(() => page.getByRole("progressbar").count()).toBe(0);
  const { y, height } = (await page.locator("trellis-lattice .picture").boundingBox())!;
  expect(y + height).toBeLessThan(page.viewportSize()!.height);
  await page.getByText("Trellis finds names or parts of speech").waitFor();
  expect(await textsOf(page.locator(".guide b"))).toEqual(
    expect.arrayContaining(["path", "score", "decoder", "Greedy", "Beam", "Viterbi"]),
  );
  const models = await textsOf(page.getByLabel("Model", { exact: true }).locator("option"));
  expect(models.length).toBeGreaterThan(20);
  expect(models.filter((name) => !name.includes("English"))).toEqual([]);

  const files = new Set(server.requests.map((path) => path.replace(/\/$/, "/index.html")));
  const sizes = [...files]
    .filter((path) => path.startsWith("/site/") && !path.endsWith(".trellis"))
    .map((path) => gzipSync(readFileSync(projectPath(`dist${path}`))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(300_000);
  await expectAccessible(page);
});

test("each example has something to mark, and one in place of a typed text can be undone", async () => {
  const { page } = await openSite(browser);
  await textBox(page).fill("My own words.");
  for (const { name, text } of examples) {
    await button(page, name).click();
    await eventually(() => textBox(page).inputValue()).toBe(text);
    await shows(page.locator("trellis-highlights p").first()).toContain(text.slice(0, 2));
    expect((await highlighted(page)).length).toBeGreaterThan(1);
  }
  await shows(page.locator(".verdict")).toMatch(/^Greedy chose/);
  await button(page, "Undo").click();
  await eventually(() => textBox(page).inputValue()).toBe("My own words.");
});

test("the trellis is open after a visit to another view, and once folded it stays so", async () => {
  const { page } = await openSite(browser);
  const picture = page.locator("trellis-lattice .picture");
  await tab(page, "By hand").click();
  await page.getByLabel("Sentence").waitFor();
  await tab(page, "Tag").click();
  await page.locator("#trellis[open] summary").click();
  await eventually(() => picture.count()).toBe(0);
  await page.reload();
  await page.locator("#trellis summary").waitFor();
  expect(await page.locator("details[open]").count()).toBe(0);
});

test("a link of the first release opens as it did", async () => {
  const { page } = await openSite(
    browser,
    "model=gmb-ner-hmm&text=It+rained.+Bush+visited+Iraq.&gold=O,O,O,B-per,O,B-geo,O&beam=3" +
      "&sentence=1&token=2&pins=3:B-org&constraints=off&open=why,trellis&show=beam&step=1",
  );
  await eventually(() => labelsOf(page, "viterbi")).toBe("B-org O B-geo O");
  await shows(page.locator("trellis-reasons p")).toContain("“Iraq” is B-geo");
  await shows(page.locator("trellis-lattice p")).toContain("“visited”, the beam keeps the top 3");
  await page.getByText("Constraints are off").waitFor();
  await page.getByText("The whole text: 2 sentences").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("the main path takes the keyboard alone, at 360 px", async () => {
  const context = { viewport: { width: 360, height: 700 } };
  const { page } = await openSite(browser, "model=gmb-ner-hmm", { context });
  await press(button(page, "News"));
  await eventually(() => highlighted(page)).toContain("Monday tim");
  await retype(textBox(page), "Bush visited Iraq.");
  await eventually(() => labelsOf(page, "viterbi")).toBe("B-per O B-geo O");

  await press(button(page, "Bush"), "ArrowRight");
  await page.keyboard.press("Enter");
  await press(page.getByLabel("Beam width"), "ArrowRight");
  await press(page.getByLabel("Pin “visited” to"), "ArrowDown");
  await press(button(page, "Unpin"), "Enter", "Shift+Tab");
  await eventually(() => page.getByText("is pinned to").count()).toBe(0);

  await press(page.locator("#trellis summary"));
  await press(button(page, "Beam 3"));
  await press(page.getByLabel("The trellis."), "ArrowRight");
  await shows(page.locator("trellis-lattice p")).toContain("At “visited”, the beam keeps");
  await press(page.locator("#gold summary"));
  await press(button(page, "Start from Viterbi’s labels"));
  await shows(page.locator("[name=scores] tr").last()).toContain("100%");
  await press(page.locator("#files summary"));
  const saved = page.waitForEvent("download");
  await press(button(page, "Download CoNLL"));
  await saved;

  await press(page.getByText("Stored in this browser"));
  await press(button(page, "Forget everything"));
  await page.getByText("Nothing is stored.").waitFor();
  await press(button(page, "Undo"));
  await button(page, "Forget everything").waitFor();
  expect(await page.evaluate(() => document.body.scrollWidth)).toBeLessThanOrEqual(360);
  expect(await accessibilityViolations(page)).toEqual([]);
});

/** Runs in a page that has the site in a frame of 360 pixels. */
async function walkThrough({ find, textOf }: PageTools) {
  const frame = document.querySelector("iframe")!;
  await find("g.place text", "%");
  (await find(".examples button", "News")).click();
  (await find("[data-token]", "Kenya")).click();
  await find("th", "Whole path");
  const menu = (await find("#why select")) as HTMLSelectElement;
  menu.value = "B-ORG";
  menu.dispatchEvent(new Event("change"));
  await find("mark", "Kenya ORG pinned");
  (await find("summary", "Gold labels")).click();
  (await find("button", "Start from Viterbi")).click();
  await find("[name=scores] td", "100%");
  const fits = frame.contentDocument!.body.scrollWidth <= 360;

  await new Promise((resolve) => {
    frame.onload = resolve;
    frame.contentWindow!.location.reload();
  });
  const kept = textOf(await find("mark", "Kenya"));
  (await find("summary", "Stored in this browser")).click();
  return { fits, kept, stored: textOf(await find("li")).slice(0, 16) };
}

test.for(otherBrowsers)("the main path works in $name, and is kept", async (other, { skip }) => {
  const frame = '<iframe src="/site/" width="360" height="700"></iframe>';
  const body = `<!doctype html><meta charset="utf-8">${frame}${selfDriving(walkThrough)}`;
  expect(await seenIn(other, await host({ replies: { "/": { body } } }), skip)).toEqual({
    fits: true,
    kept: "Kenya ORG pinned",
    stored: "Your work in Tag",
  });
});
