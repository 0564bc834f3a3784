// A text under trained models: each token's label, or for a model of spans, its spans.
import "../../figures/rows.ts";

import { html } from "lit";

import type { Sentence } from "../../../api/engine.ts";
import { wordsOf } from "../../base/format.ts";
import { legend } from "../../compare/legend.ts";
import { loadModel } from "../../models/models.ts";
import { labelStyles, spanned } from "../labels.ts";
import { type Lesson, textBox } from "../lesson.ts";

interface Tagged {
  name: string;
  hasSpans: boolean;
  sentences: Sentence[];
}

function drawSentence({ name, hasSpans }: Tagged, { tokens, spans }: Sentence) {
  const words = tokens.map(({ text }) => text);
  if (!hasSpans) {
    const rows = [{ name, cells: tokens.map(({ label }) => ({ label })) }];
    return html`<trellis-rows .words=${words} .rows=${rows}></trellis-rows>`;
  }
  const inTokens = spans.map(({ start, end, type }) => ({
    begin: tokens.findIndex((token) => token.start === start),
    end: tokens.findIndex((token) => token.end === end) + 1,
    type,
  }));
  return spanned(name, words, inTokens);
}

function labelsIn({ hasSpans, sentences }: Tagged): string[] {
  return sentences.flatMap(({ tokens, spans }) =>
    hasSpans ? spans.map(({ type }) => type) : tokens.map(({ label }) => label),
  );
}

const lesson: Lesson<Tagged[]> = {
  defaults: {},
  styles: labelStyles,
  compute: ({ models = "", names = "", text = "" }) =>
    Promise.all(
      wordsOf(models).map(async (model, index) => {
        const tagger = await loadModel(model);
        const name = names.split(" | ")[index] ?? model;
        return { name, hasSpans: tagger.info.types.length > 0, sentences: await tagger.tag(text) };
      }),
    ),
  controls: (panel) => textBox("Text", "text", panel),
  draw: (results) =>
    html`<trellis-figure name="labels">
      <div class="stack">
        ${results.map((one) => one.sentences.map((sentence) => drawSentence(one, sentence)))}
        ${legend(results.flatMap(labelsIn))}
      </div>
    </trellis-figure>`,
};

export default lesson;
