// What is never folded away: the highlighted text, and one sentence under the three decoders.
import "../figures/rows.ts";
import "../parts/figure.ts";
import "./highlights.ts";

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";

import { valueOf } from "../base/events.ts";
import { describeLabel } from "../base/glossary.ts";
import { count } from "../base/numbers.ts";
import { sentenceRows, withGold } from "../figures/decoder-rows.ts";
import type { Row } from "../figures/rows.ts";
import { verdict } from "../figures/verdict.ts";
import { chip, quote, type Tone } from "../parts/marks.ts";
import { type Context, refusals, type Shown, toSentence, withPanel, withPin } from "./context.ts";
import type { Pick } from "./highlights.ts";
import { explainedToken, pageAround } from "./result.ts";
import type { Change } from "./settings.ts";
import { type TaggedSentence, wordAt } from "./tagged-text.ts";

const widestOnSlider = 12;

/** A newcomer's legend names all of a model's types, if they are no more than this. */
const mostTypesInLegend = 5;

const decoderGuide = html`<div class="guide">
  <h2>Three ways to choose the labels</h2>
  <p>
    One label for each word makes a <b>path</b>. The model gives every path a <b>score</b>, and a
    <b>decoder</b> searches for the highest score. <b class="greedy">Greedy</b> takes the best label
    word by word. <b class="beam">Beam</b> keeps a few paths in the running, as many as its width.
    <b class="viterbi">Viterbi</b> always finds the best path.
  </p>
</div>`;

const number = (amount: number) => amount.toLocaleString("en");

function selectedToken({ settings, focus }: Shown): number | undefined {
  return settings.open.includes("why") ? explainedToken(focus, settings) : undefined;
}

function explaining({ settings, shows }: Context, token?: number): Change {
  return token !== undefined && shows("why") ? { token, ...withPanel(settings, "why", true) } : {};
}

function legend({ result, session, guided }: Shown, page: readonly TaggedSentence[]): unknown {
  const { types, probabilistic } = result.info;
  const names = new Set<string>();
  for (const sentence of page) {
    const { spans, tokens } = sentence.by("viterbi");
    if (types.length > 0) for (const { type } of spans) names.add(type);
    else for (const { label } of tokens) names.add(label);
  }
  if (names.size === 0) {
    const isEmpty = result.sentences.every(({ spanCount }) => spanCount === 0);
    return html`<span>The model finds nothing to mark ${isEmpty ? "here" : "on this page"}.</span>`;
  }
  // The decoders and the trellis show the other types too.
  const ownTypes = session.model.value?.info.types ?? types;
  if (guided && ownTypes.length <= mostTypesInLegend) for (const type of ownTypes) names.add(type);
  const hasShares = guided && probabilistic && types.length > 0;
  const key = (name: string) => html`<span>${chip(name, types)} ${describeLabel(name)}</span>`;
  return html`${[...names].filter(describeLabel).map(key)}
  ${hasShares ? html`<span>A percentage says how sure the model is.</span>` : nothing}`;
}

function pager({ result, change }: Shown, first: number, end: number): unknown {
  const total = result.sentences.length;
  if (end - first === total) return nothing;
  const go = (sentence: number) => () =>
    change(toSentence(pageAround(result, (sentence + total) % total)[0]));
  return html`<div class="bar navigation" role="group" aria-label="Pages">
    <span>
      <button aria-label="Previous page" @click=${go(first - 1)}>«</button>
      <button aria-label="Next page" @click=${go(end)}>»</button>
    </span>
    <span>Sentences ${number(first + 1)} to ${number(end)} of ${number(total)}</span>
  </div>`;
}

export function highlights(shown: Shown): TemplateResult {
  const { result, focus, change } = shown;
  const [first, end] = pageAround(result, focus.index);
  const page = result.sentences.slice(first, end);
  const onPick = ({ detail: { sentence, token } }: CustomEvent<Pick>) => {
    const isCurrent = first + sentence === focus.index;
    change({ ...(!isCurrent && toSentence(first + sentence)), ...explaining(shown, token) });
  };
  return html`${pager(shown, first, end)}
    <trellis-figure name="highlights">
      <trellis-highlights
        .sentences=${guard(page, () => page)}
        .types=${result.info.types}
        .current=${result.sentences.length > 1 ? focus.index - first : undefined}
        .selected=${selectedToken(shown)}
        @trellis-pick=${onPick}
      ></trellis-highlights>
      <div slot="controls" class="bar hint">${guard(page, () => legend(shown, page))}</div>
    </trellis-figure>`;
}

export function navigation({ change, result: { sentences }, focus: { index } }: Shown): unknown {
  const total = sentences.length;
  if (total < 2) return nothing;
  const differing = [...sentences.keys()].filter((at) => sentences[at]!.disagreement);
  const next = differing.find((sentence) => sentence > index) ?? differing[0];
  const go = (sentence: number) => () => change(toSentence((sentence + total) % total));
  return html`<div class="bar navigation" role="group" aria-label="Sentences">
    <span>
      <button aria-label="Previous sentence" @click=${go(index - 1)}>‹</button>
      <button aria-label="Next sentence" @click=${go(index + 1)}>›</button>
    </span>
    <span>Sentence ${number(index + 1)} of ${number(total)}</span>
    <span class="hint">
      ${next === undefined ? "The decoders agree in all." : `The decoders differ in ${count(differing.length, "sentence")}.`}
    </span>
    ${next === undefined ? nothing : html`<button aria-disabled=${next === index} @click=${go(next)}>Next difference</button>`}
  </div>`;
}

function rowsOf({ session, result, focus }: Shown): Row[] {
  const { sentence, gold } = focus;
  const rows = sentenceRows((tone) => sentence.by(tone), result.beam);
  for (const row of gold ? rows : rows.slice(-1)) {
    row.cells = row.cells.map((cell, token) =>
      token in sentence.pins ? { ...cell, note: "pinned" } : cell,
    );
  }
  const analysed = session.analysis.value;
  return gold
    ? withGold(rows, gold, analysed?.focus === focus ? analysed.analysis : undefined)
    : rows;
}

function rowsKey({ result, focus, guided }: Shown): unknown {
  const isIob = result.info.scheme === "iob2";
  const hasOutlines = guided && focus.sentence.disagreement;
  if (!isIob && !hasOutlines) return nothing;
  return html`<p class="hint key">
    ${isIob ? html`<b>B-</b> begins a span of words, <b>I-</b> continues it, <b>O</b> is outside any.` : nothing}
    ${hasOutlines ? "Outlined labels differ from Viterbi’s." : nothing}
  </p>`;
}

function verdictOf({ result, focus: { words, sentence } }: Shown): string {
  const labelsBy = (tone: Tone) => sentence.by(tone).tokens.map(({ label }) => label);
  const { disagreement } = sentence;
  return verdict({
    words,
    greedy: labelsBy("greedy"),
    viterbi: labelsBy("viterbi"),
    width: result.beam,
    disagreement,
  });
}

export function decoders(shown: Shown): TemplateResult {
  const { settings, session, result, focus, change, guided } = shown;
  return html`${guided ? decoderGuide : nothing}
    <trellis-figure name="decoders">
      <trellis-rows
        .words=${focus.words}
        .rows=${guard([focus, focus.gold && session.analysis.value], () => rowsOf(shown))}
        .types=${result.info.types}
        .selectable=${shown.shows("why")}
        .selected=${selectedToken(shown)}
        @trellis-token=${({ detail }: CustomEvent<number>) => change(explaining(shown, detail))}
      ></trellis-rows>
      ${rowsKey(shown)}
      <p class="verdict" role="status">${guard([focus], () => verdictOf(shown))}</p>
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
    </trellis-figure>`;
}

/** Whatever makes the result differ from the model's own, each with the way to take it back. */
export function overrides(context: Context): unknown {
  const { settings, session, readonly, change } = context;
  const { result } = session;
  if (!result) return nothing;
  const override = (text: string, action: string, undoing: Change) =>
    html`<span class="override">
      ${text}
      <button class="quiet" ?hidden=${readonly} @click=${() => change(undoing)}>${action}</button>
    </span>`;
  const refused = result.refusals.flatMap(({ tokens }) => tokens);
  const shown = Object.entries(settings.pins).flatMap(([place, label]) => {
    const word = wordAt(result, Number(place));
    if (!word || refused.includes(Number(place))) return [];
    return override(
      `${quote(word.text)} is pinned to ${label}`,
      "Unpin",
      withPin(settings, Number(place)),
    );
  });
  if (!settings.constraints)
    shown.push(override("Constraints are off", "Switch on", { constraints: undefined }));
  return html`${shown.length > 0 ? html`<div class="bar overrides">${shown}</div>` : nothing}
  ${refusals(context, "overrides")}`;
}
