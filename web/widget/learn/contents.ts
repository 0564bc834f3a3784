// The pages of Learn that are no chapters: the contents and the glossary.
import { html, nothing, type TemplateResult } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { chapters } from "virtual:trellis-chapters";

import { manifest } from "../models/manifest.ts";
import type { Heading, Term } from "./content.ts";
import { addressOf, site } from "./places.ts";

export function chapterLink(id: string): TemplateResult {
  const { number } = chapters.find((chapter) => chapter.id === id)!;
  return html`<a href=${addressOf({ chapter: id })}>Chapter ${number}</a>`;
}

export function contents(isDone: (chapter: Heading) => boolean): TemplateResult {
  const item = (chapter: Heading) =>
    html`<li>
      <a href=${addressOf({ chapter: chapter.id })}>
        <span class="number">${chapter.number}</span>
        <span><b>${chapter.title}</b> ${chapter.question}</span>
        ${isDone(chapter) ? html`<span class="done">✓ done</span>` : nothing}
      </a>
    </li>`;
  return html`<header>
      <h2 tabindex="-1">Sequence labelling, step by step</h2>
      <p class="question">How a program decides what each word in a sentence is.</p>
    </header>
    <div class="prose">
      <p>
        Each chapter takes about ten minutes, and needs only basic probability and the chapters
        before it. The figures are live: they run real programs in your browser, on any words and
        numbers that you give them.
      </p>
    </div>
    <ol class="contents">
      ${chapters.map(item)}
    </ol>
    <div class="prose">
      <p>
        The <a href=${addressOf({ chapter: "glossary" })}>glossary</a> has every term, and the
        <a href=${addressOf({ view: "exercise" })}>exercises</a> give you practice with pencil and
        paper.
        <span ?hidden=${Boolean(manifest)}>
          If you teach, there is
          <a href="${site}manual/teaching.html">a plan for a lecture, a lab and a homework</a>.
        </span>
      </p>
    </div>`;
}

export function glossary(terms: readonly Term[], chosen?: string): TemplateResult {
  const entry = ({ id, name, definition, chapter }: Term) =>
    html`<dt class=${id === chosen ? "chosen" : ""}>${name}</dt>
      <dd>${unsafeHTML(definition)} ${chapterLink(chapter)}</dd>`;
  return html`<header><h2 tabindex="-1">Glossary</h2></header>
    <dl>${terms.map(entry)}</dl>`;
}
