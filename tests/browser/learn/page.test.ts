// Learn as its readers meet it: on the site, in a course page and on paper.
import { readdirSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";

import { localSite } from "../../../web/site/build/manual.ts";
import { examples } from "../../../web/widget/compare/examples.ts";
import { textOf } from "../../docs/manual.ts";
import { launchChromium } from "../../support/chromium.ts";
import { projectPath } from "../../support/paths.ts";
import { expectFocusKept, press } from "../keyboard.ts";
import { expectAccessible, open, openSite, shows, tab } from "../views/site.ts";
import { button, eventually, host, openCourse } from "../widget-host.ts";
import { chapters, figuresIn, htmlOf, terms } from "./course.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

async function settled(page: Page): Promise<void> {
  await page.locator("trellis-tagger .stored").waitFor({ state: "attached" });
  await eventually(() => page.locator("[aria-busy=true], trellis-loading, progress").count()).toBe(
    0,
  );
  expect(await page.getByRole("alert").allTextContents()).toEqual([]);
}

/** The words that are on show in an element, through its shadow roots. */
function wordsShown(locator: Locator): Promise<string> {
  return locator.evaluate((top) => {
    const read = (node: Node): string => {
      if (node instanceof Text) return node.parentElement?.checkVisibility() ? node.data : "";
      const inside = [...((node as Element).shadowRoot?.childNodes ?? []), ...node.childNodes];
      return inside.map(read).join(" ");
    };
    return read(top);
  });
}

test.for(chapters)(
  "$id loads what it shows, in words that are known, for everyone",
  async (chapter) => {
    const { origin, requests } = await host({ headers: { "content-security-policy": policy } });
    const page = await open(browser, `${origin}/site/#view=learn&chapter=${chapter.id}`);
    await page.locator("h2").waitFor();
    await settled(page);
    const own = figuresIn(chapter.blocks);
    expect(await page.locator("figure").count()).toBe(own.length);

    const scripts = requests.filter((path) => /^\/site\/(\d\d-|glossary-)/.test(path));
    expect(scripts).toEqual([expect.stringContaining(chapter.id)]);
    const named = own.map(({ settings: { model, models, lanes, example } }) => {
      return model ?? models ?? lanes ?? examples.find(({ id }) => id === example)?.lanes;
    });
    const fetched = requests.flatMap((path) => /[^/]+(?=\.trellis$)/.exec(path) ?? []);
    expect(new Set(fetched)).toEqual(new Set(named.join().match(/\b(en|gmb)-[\w-]+/g)));

    const blocks = chapters.flatMap((one) => one.blocks);
    for (const figure of own) {
      // The paragraph after a figure may name what the reader has just seen in it.
      const soFar = blocks
        .slice(0, blocks.indexOf(figure) + 2)
        .map(htmlOf)
        .join();
      const used = terms.usedIn(
        await wordsShown(page.locator(`#${figure.id} trellis-lesson-figure`)),
      );
      const early = used.filter((term) => !soFar.includes(`data-term="${term}"`));
      expect(early, figure.id).toEqual([]);
    }
    await expectAccessible(page);
  },
);

test("a reader goes through a chapter by keyboard, and finds their work again", async () => {
  const page = await openSite(browser, "view=hand");
  await press(tab(page, "Learn"));
  await press(page.getByRole("link", { name: /The hidden Markov model/ }));
  await shows(page.locator("h2")).toBe("The hidden Markov model");
  await expectFocusKept(page);
  expect(await page.title()).toBe("The hidden Markov model · Trellis");

  await press(page.getByRole("link", { name: "local classifier" }));
  await shows(page.locator(".definition")).toContain("labels each token on its own");
  const figure = page.locator("#counting");
  const corpus = figure.getByLabel("Corpus");
  await corpus.fill("cats/Noun sleep");
  await shows(figure.getByRole("alert")).toMatch(/sleep/);
  await corpus.fill("\uFEFFcats/Noun sleep/Verb\r\n\r\ncats/Noun purr/Verb \r\n");
  await figure.getByLabel("A sentence to label").fill("cats purr");
  await shows(figure.getByRole("status")).toContain("probability of 0.5.");

  const checks = page.locator("trellis-check");
  await press(checks.first().getByRole("button").first());
  await shows(checks.first().getByRole("status")).toMatch(/^Not quite\. That concerns two/);
  for (const name of [/has had a verb/, "5/50", /nearly equal/]) await press(button(page, name));
  await shows(checks.locator("b")).toBe("Right. | Right. | Right.");

  await press(page.getByRole("link", { name: /^Next:/ }));
  await shows(page.locator("h2")).toBe("Greedy, beam and Viterbi");
  await page.reload();
  await page.getByRole("link", { name: "All chapters" }).click();
  await shows(page.locator("li:has(.done) b")).toBe("The hidden Markov model");
  await expectAccessible(page);
  await page.getByRole("link", { name: /The hidden Markov model/ }).click();
  await shows(figure.getByRole("status")).toContain("probability of 0.5.");
  await press(figure.getByRole("button", { name: "Reset" }));
  await shows(figure.getByRole("status")).toContain("probability of 0.0088.");
  await expectFocusKept(page);
  await button(page, "Undo").click();
  await shows(figure.getByRole("status")).toContain("probability of 0.5.");
  await page.goBack();
  await shows(page.locator("h2")).toMatch(/^Sequence labelling/);
});

test("the pseudocode follows each step of Viterbi", async () => {
  const page = await openSite(browser, "view=learn&chapter=decoding&figure=viterbi");
  const [lines, values] = [page.locator(".program [aria-current]"), page.locator(".variables")];
  await shows(values).toBe("t = 3, x[t] = “man”, ℓ = Noun, p = Adj, best[t, ℓ] = 0.1008");
  await shows(lines).toMatch(/^for t = 2.*back\[t, ℓ\] = p$/);
  await page.getByRole("slider", { name: "Step" }).fill("0");
  await shows(lines).toMatch(/^for each label ℓ: best\[1, ℓ\][^|]*$/);
  await page.getByRole("slider", { name: "Step" }).fill("5");
  await shows(lines).toMatch(/^y\[T\] = /);
  await shows(values).toBe("y = Det Noun Verb Det Noun");
});

test("the reader draws on the picture and moves an arc, and Embed carries the change", async () => {
  const page = await openSite(browser, "view=learn&chapter=beyond&image.picture=Blank");
  const recovered = page.getByRole("img", { name: "Recovered" }).locator("path");
  await page.getByRole("img", { name: "Original" }).click();
  await eventually(() => recovered.getAttribute("d")).toMatch(/M(9|10) (9|10)h/);
  await page.getByRole("slider", { name: "stars → telescopes" }).fill("4");
  await page.getByRole("img", { name: "stars to telescopes" }).waitFor();
  await page.getByRole("link", { name: "Show figure 11.2 alone" }).click();
  await tab(page, "Embed").click();
  await shows(page.locator("pre")).toContain("chapter=beyond&amp;figure=tree");
  await page.frameLocator("iframe").getByRole("img", { name: "stars to telescopes" }).waitFor();
});

test("a formula's terms have the colours of the figure, on paper too", async () => {
  const page = await openSite(browser, "view=learn&chapter=hmm");
  await page.locator("#story svg").waitFor();
  await page.emulateMedia({ media: "print" });
  const colours = [];
  for (const [tint, table] of [
    ["transition", "transitions"],
    ["emission", "emissions"],
  ]) {
    const places = [`math .tint-${tint!}`, `svg .tint-${tint!}`, `[part=${table!}] input`];
    const reading = places.map((place) =>
      page
        .locator(place)
        .first()
        .evaluate((element) => getComputedStyle(element).color),
    );
    colours.push(new Set(await Promise.all(reading)));
  }
  expect(colours.map(({ size }) => size)).toEqual([1, 1]);
  expect(colours[0]).not.toEqual(colours[1]);
  expect(await page.locator("nav:visible, figcaption a:visible").count()).toBe(0);
  expect(await page.locator("figure:visible").count()).toBe(3);
});

test("a course page holds one figure and a whole chapter, whose links stay in the widget", async () => {
  const widget = (id: string, state: string) =>
    `<trellis-tagger id="${id}" state="view=learn&amp;${state}"></trellis-tagger>`;
  const { page, server } = await openCourse(
    browser,
    widget("one", "chapter=crf&amp;figure=global&amp;global.place=2") +
      widget("all", "chapter=scoring"),
  );
  const [one, all] = [page.locator("#one"), page.locator("#all")];
  await one.getByRole("img", { name: "person 60%, place 40%" }).waitFor();
  expect(await one.locator(".prose").count()).toBe(0);
  const link = all.getByRole("link", { name: "one on IOB" });
  expect(await link.getAttribute("href")).toBe(
    `${server.origin}/site/#view=exercise&exercise=iob&seed=1`,
  );
  await link.click();
  await all.getByRole("button", { name: "← Back to Learn" }).click();
  await shows(all.locator("h2")).toBe("Scoring a tagger");
  expect(page.url()).toBe(`${server.origin}/course/`);
});

test("an address that is wrong, or holds markup, gets a message and stays text", async () => {
  const page = await openSite(browser, "view=learn&chapter=<i>x");
  await shows(page.getByRole("alert")).toBe("There is no chapter “<i>x”.");
  const go = (state: string) => page.goto(page.url().replace(/#.*/, `#view=learn&${state}`));
  await go("chapter=tasks&figure=iob&iob.text=<img>+b&iob.labels=B-PER+nonsense");
  await shows(page.locator("mark")).toBe("<img> PER");
  await go(`chapter=tasks&figure=iob&iob.text=${"a".repeat(3001)}`);
  await shows(page.getByRole("alert")).toBe("A figure takes at most 3,000 characters.");
  await go("chapter=glossary&term=softmax");
  await shows(page.locator("dt.chosen + dd")).toMatch(/exponential.*Chapter 2$/);
  await expectAccessible(page);
});

test("Compare's old addresses open as before, and lead on to their chapters", async () => {
  const page = await openSite(browser, "view=compare&example=label-bias");
  await shows(page.locator("h2")).toBe("A MEMM cannot change its mind");
  await button(page, "Read the chapter →").click();
  await shows(page.locator("h2")).toBe("The MEMM and label bias");
});

test("the manual is on the site, and each of its links leads to a file and a heading", async () => {
  const page = await openSite(browser, "view=learn");
  await tab(page, "Manual").click();
  await page.getByRole("navigation").getByRole("link", { name: "Teaching" }).click();
  await expectAccessible(page);
  const files = readdirSync(projectPath("dist/site/manual"));
  const broken = files
    .filter((file) => file.endsWith(".html"))
    .flatMap((file) => {
      const links = textOf(`dist/site/manual/${file}`).matchAll(
        / (?:href|src)="(?!\.\.|https:)([^"#]*)#?([^"]*)"/g,
      );
      return [...links].flatMap(([link, name, anchor]) => {
        const target = name === "" ? file : name!;
        const isThere =
          files.includes(target) &&
          (!anchor || textOf(`dist/site/manual/${target}`).includes(` id="${anchor}"`));
        return isThere ? [] : `${file}:${link}`;
      });
    });
  expect(broken).toEqual([]);
});

test("every link of the teaching plan opens without a complaint", async () => {
  const links = textOf("docs/teaching.md").split(`](${localSite}#`).slice(1);
  const fragments = new Set(links.map((rest) => rest.slice(0, rest.indexOf(")"))));
  const page = await openSite(browser, "view=learn");
  // Whole chapters have their own tests.
  for (const fragment of [...fragments].filter((one) => !/^view=learn&chapter=[\w-]+$/.test(one))) {
    await page.evaluate((hash) => (location.hash = hash), fragment);
    const view = /view=(\w+)/.exec(fragment)?.[1] ?? "tag";
    await page.locator(`body[data-view=${view}]`).waitFor();
    const figure = /figure=(\w+)/.exec(fragment)?.[1];
    if (figure) await page.locator(`figure#${figure}.alone`).waitFor();
    await settled(page);
  }
});
