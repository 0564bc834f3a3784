// What the chapters must be as texts: in order, complete, and with links that lead somewhere.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";

import { localSite } from "../../../web/site/build/manual.ts";
import { blockHtml } from "../../../web/site/build/prose.ts";
import { readGlossary, Terms } from "../../../web/site/build/terms.ts";
import { decodeState } from "../../../web/widget/base/state.ts";
import { examples } from "../../../web/widget/compare/examples.ts";
import { textOf } from "../../docs/manual.ts";
import { projectPath } from "../../support/paths.ts";
import { chapters, figures, figuresIn, glossary, htmlOf, plain, terms } from "./course.ts";

test("no term is used before it is explained", () => {
  const explained = new Set<string>();
  const early: string[] = [];
  for (const { id, question, blocks } of chapters) {
    // A heading may name what its section is about to explain.
    const html = [question, ...blocks.map(htmlOf)].join(" ").replace(/<h3>.*?<\/h3>/g, "");
    html.split(/<dfn data-term="(.*?)">.*?<\/dfn>/s).forEach((piece, index) => {
      if (index % 2 === 1) explained.add(piece);
      else {
        const unknown = terms.usedIn(plain(piece)).filter((term) => !explained.has(term));
        early.push(...unknown.map((term) => `${id}: ${term}`));
      }
    });
  }
  expect(early).toEqual([]);
  expect(explained.size).toBe(glossary.length);
});

test("a term is found in any of its forms, linked once, and explained once", () => {
  const own = new Terms(
    readGlossary("## corpus, corpora\nTexts.\n## label\nA.\n## label bias\nB."),
  );
  expect(own.usedIn("Corpora, labels, label\nbias, labelled")).toEqual([
    "corpus",
    "label",
    "label-bias",
  ]);
  const linked = own.link(blockHtml("`label`, $\\text{label}$, label, label"), new Set(["label"]));
  expect(linked.match(/<a /g)).toHaveLength(1);
  expect(linked).toMatch(/<\/math>, <a [^>]*term=label">label<\/a>, label</);
  expect(() => own.markExplanations(blockHtml("**tag**"), "one")).toThrow("glossary lacks");
  expect(() => own.markExplanations(blockHtml("**label**, **labels**"), "one")).toThrow("twice");
  expect(() => blockHtml("$\\nonsense$")).toThrow();
});

test.for(chapters)("$id goes from a question, by formulas and figures, to checks", (chapter) => {
  const html = chapter.blocks.map(htmlOf).join(" ");
  expect(chapter.question).toMatch(/\?/);
  expect(html).toContain('<div class="formula-display"><math');
  expect(figuresIn(chapter.blocks).length).toBeGreaterThan(1);
  expect(chapter.blocks.at(-1)!.kind).toBe("check");
  for (const block of chapter.blocks.filter((one) => one.kind === "check")) {
    expect(block.choices.filter(({ isRight }) => isRight)).toHaveLength(1);
  }
  // Ten minutes or so, with time left for the figures.
  const prose = chapter.blocks.filter(({ kind }) => kind !== "check").map(htmlOf);
  expect(plain(prose.join(" ")).split(" ").length).toSatisfy((n: number) => n > 700 && n < 1500);
  expect(html).not.toMatch(/tint:|\$|\*\*|\]\(| style=/);
});

test("figures have ids of their own, and every file of figures is used", () => {
  expect(new Set(figures.map(({ id }) => id)).size).toBe(figures.length);
  const files = readdirSync(projectPath("web/widget/learn/figures"));
  expect(new Set(figures.map(({ lesson }) => `${lesson}.ts`))).toEqual(new Set(files));
});

test.for(examples)("Compare's example $id is a figure of the chapter that it names", (example) => {
  const { blocks } = chapters.find(({ id }) => id === example.chapter)!;
  expect(figuresIn(blocks).map(({ settings }) => settings.example)).toContain(example.id);
});

test("the teaching plan links to every chapter, and each link into Learn leads somewhere", () => {
  const fragments = textOf("docs/teaching.md").split(`](${localSite}#`).slice(1);
  const places = fragments.map((rest) => decodeState(rest.slice(0, rest.indexOf(")"))));
  const inLearn = places.filter(({ view, chapter }) => view === "learn" && chapter);
  expect(new Set(inLearn.map(({ chapter }) => chapter))).toEqual(
    new Set([...chapters.map(({ id }) => id), "glossary"]),
  );
  for (const { chapter, figure, ...rest } of inLearn) {
    const own = figuresIn(chapters.find(({ id }) => id === chapter)?.blocks ?? []);
    const edited = Object.keys(rest).flatMap((name) => /^.*(?=\.)/.exec(name) ?? []);
    for (const id of figure ? [figure, ...edited] : edited) {
      expect(own.map((one) => one.id)).toContain(id);
    }
  }
});
