// The first screen: the highlighted text, and one sentence under the three decoders.
import "../figures/highlights.ts";
import "../figures/rows.ts";
import "../parts/figure.ts";

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";

import type { Sentence } from "../../api/engine.ts";
import { valueOf } from "../base/events.ts";
import { describeLabel } from "../base/glossary.ts";
import { count } from "../base/numbers.ts";
import { sentenceRows, withGold } from "../figures/decoder-rows.ts";
import type { Pick } from "../figures/highlights.ts";
import type { Row } from "../figures/rows.ts";
import { verdict } from "../figures/verdict.ts";
import { chip, quote } from "../parts/marks.ts";
import { type Context, withPanel, withPin } from "./context.ts";
import { goldOf } from "./gold.ts";
import { explainedToken, type Focus, sentenceCount } from "./result.ts";
import type { Change } from "./settings.ts";

const widestOnSlider = 12;

const iobKey = html`<span slot="controls" class="hint">
  <b>B-</b> begins a span, <b>I-</b> continues it, <b>O</b> is outside.
</span>`;

function toSentence(sentence: number): Change {
  return { sentence: sentence || undefined, token: undefined, step: undefined };
}

function legend(sentences: Sentence[], types: readonly string[]): unknown {
  const names = sentences.flatMap(({ spans, tokens }) =>
    types.length > 0 ? spans.map(({ type }) => type) : tokens.map(({ label }) => label),
  );
  if (names.length === 0) return html`<span>The model finds nothing to mark here.</span>`;
  return [...new Set(names)]
    .filter(describeLabel)
    .map((name) => html`<span>${chip(name, types)} ${describeLabel(name)}</span>`);
}

export function highlights({ settings, change }: Context, focus: Focus): TemplateResult {
  const { text, info } = focus.result;
  const { first, sentences } = focus.page;
  const onPick = ({ detail: { sentence, token } }: CustomEvent<Pick>) => {
    const isCurrent = first + sentence === focus.index;
    if (!isCurrent) change(toSentence(first + sentence));
    else if (token !== undefined) change({ token, ...withPanel(settings, "why", true) });
  };
  return html`<trellis-figure name="highlights">
    <trellis-highlights
      .text=${text}
      .sentences=${sentences}
      .types=${info.types}
      .current=${sentenceCount(focus.result) > 1 ? focus.index - first : undefined}
      @trellis-pick=${onPick}
    ></trellis-highlights>
    <div slot="controls" class="bar hint">${legend(sentences, info.types)}</div>
  </trellis-figure>`;
}

export function navigation({ change }: Context, { result, index }: Focus): unknown {
  const total = sentenceCount(result);
  if (total < 2) return nothing;
  const differing = result.comparison.disagreements.map(({ sentence }) => sentence);
  const next = differing.find((sentence) => sentence > index) ?? differing[0];
  const go = (sentence: number) => () => change(toSentence((sentence + total) % total));
  return html`<div class="bar navigation" role="group" aria-label="Sentences">
    <span>
      <button aria-label="Previous sentence" @click=${go(index - 1)}>‹</button>
      <button aria-label="Next sentence" @click=${go(index + 1)}>›</button>
    </span>
    <span>Sentence ${(index + 1).toLocaleString("en")} of ${total.toLocaleString("en")}</span>
    <span class="hint">
      ${
        next === undefined
          ? "The decoders agree in all."
          : `The decoders differ in ${count(differing.length, "sentence")}.`
      }
    </span>
    ${next === undefined ? nothing : html`<button @click=${go(next)}>Next difference</button>`}
  </div>`;
}

function rowsOf({ settings, session }: Context, focus: Focus): Row[] {
  const rows = sentenceRows(focus, focus.result.beam);
  const viterbi = rows.at(-1)!;
  viterbi.cells = viterbi.cells.map((cell, token) =>
    token in focus.pins ? { ...cell, note: "pinned" } : cell,
  );
  const gold = goldOf(focus, settings.gold).labels;
  const analysed = session.analysis.value;
  const isFresh = analysed?.focus === focus && analysed.gold?.join() === gold?.join();
  return gold ? withGold(rows, gold, isFresh ? analysed.analysis : undefined) : rows;
}

export function decoders(context: Context, focus: Focus, explains: boolean): TemplateResult {
  const { settings, session, change } = context;
  const { result, words, index } = focus;
  const labelsOf = ({ tokens }: Sentence) => tokens.map(({ label }) => label);
  const told = verdict({
    words,
    greedy: labelsOf(focus.greedy),
    viterbi: labelsOf(focus.viterbi),
    width: result.beam,
    disagreement: result.comparison.disagreements.find(({ sentence }) => sentence === index),
  });
  return html`<trellis-figure name="decoders">
    <trellis-rows
      .words=${words}
      .rows=${guard([focus, settings.gold, session.analysis.value], () => rowsOf(context, focus))}
      .types=${result.info.types}
      .selectable=${explains}
      .selected=${settings.open.includes("why") ? explainedToken(focus, settings) : undefined}
      @trellis-token=${({ detail: token }: CustomEvent<number>) =>
        change({ token, ...withPanel(settings, "why", true) })}
    ></trellis-rows>
    <p class="verdict" role="status">${told}</p>
    <label slot="controls" class="bar width">
      Beam width
      <input
        type="range"
        min="1"
        max=${Math.max(widestOnSlider, settings.beam)}
        .value=${String(settings.beam)}
        @input=${(event: Event) => change({ beam: valueOf(event) })}
      />
      <b aria-hidden="true">${settings.beam}</b>
    </label>
    ${result.info.scheme === "iob2" ? iobKey : nothing}
  </trellis-figure>`;
}

/** Whatever makes the result differ from the model's own, each with the way to undo it. */
export function overrides({ settings, session, readonly, change }: Context): unknown {
  const { focus } = session;
  const undo = (text: string, action: string, undoing: Change) =>
    html`<span class="override">
      ${text}
      <button class="quiet" ?hidden=${readonly} @click=${() => change(undoing)}>${action}</button>
    </span>`;
  const shown = Object.entries(settings.pins).map(([place, label]) => {
    const token = Number(place) - (focus?.firstToken ?? 0);
    const word = focus?.words[token];
    const name = word === undefined ? `Token ${Number(place) + 1}` : quote(word);
    return undo(`${name} is pinned to ${label}`, "Unpin", withPin(settings, Number(place)));
  });
  if (!settings.constraints) {
    shown.push(undo("Constraints are off", "Switch on", { constraints: undefined }));
  }
  return shown.length > 0 ? html`<div class="bar overrides">${shown}</div>` : nothing;
}
