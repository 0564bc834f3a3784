// The panels that start folded. The first screen does without them, so they are loaded on demand.
import "../figures/lattice.ts";
import "../figures/nbest.ts";
import "../figures/reasons.ts";
import "../parts/figure.ts";
import "./files.ts";

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

import type { Analysis } from "../../api/engine.ts";
import { valueOf } from "../base/events.ts";
import { describeLabel } from "../base/glossary.ts";
import { percent } from "../base/numbers.ts";
import { tones } from "../figures/decoder-rows.ts";
import type { Stepped } from "../figures/lattice.ts";
import type { Place } from "../figures/traces.ts";
import { decoderName, quote } from "../parts/marks.ts";
import { type Context, waiting, withPin } from "./context.ts";
import { goldOf } from "./gold.ts";
import type { Focus } from "./result.ts";

/** In characters. The labels of a longer text would be too many to edit in one line. */
const longestToFill = 20_000;

export function whyPanel(context: Context): unknown {
  const { settings, session, readonly, change } = context;
  if (!session.explanation.value) return waiting(context);
  const { focus, explanation } = session.explanation.value;
  const { labels, types } = focus.result.info;
  const token = focus.firstToken + explanation.token;
  const option = (label: string) =>
    html`<option value=${label} .selected=${live(label === (settings.pins[token] ?? ""))}>
      ${label === "" ? "nothing" : [label, describeLabel(label)].filter(Boolean).join(" · ")}
    </option>`;
  return html`<label class="bar" ?hidden=${readonly}>
      Pin ${quote(focus.words[explanation.token]!)} to
      <select @change=${(event: Event) => change(withPin(settings, token, valueOf(event)))}>
        ${["", ...labels].map(option)}
      </select>
      <span class="hint">and watch the rest change.</span>
    </label>
    ${token in settings.pins ? html`<p class="hint">Without its pin:</p>` : nothing}
    <trellis-reasons
      .explanation=${explanation}
      .words=${focus.words}
      .types=${types}
    ></trellis-reasons>`;
}

export function trellisPanel(context: Context): unknown {
  const { settings, session, readonly, change } = context;
  if (!session.analysis.value) return waiting(context);
  const { focus, analysis } = session.analysis.value;
  return html`<trellis-lattice
    .analysis=${analysis}
    .words=${focus.words}
    .types=${focus.result.info.types}
    .beam=${focus.result.beam}
    .show=${settings.show}
    .step=${settings.step}
    .pinnable=${!readonly}
    @trellis-step=${({ detail }: CustomEvent<Stepped>) => change(detail)}
    @trellis-pin=${({ detail: { token, label } }: CustomEvent<Place>) =>
      change(withPin(settings, focus.firstToken + token, analysis.labels[label]))}
  ></trellis-lattice>`;
}

export function nbestPanel(context: Context): unknown {
  const { settings, session, readonly, change } = context;
  if (!session.analysis.value) return waiting(context);
  const { focus, analysis } = session.analysis.value;
  const { types, scheme } = focus.result.info;
  return html`<trellis-nbest .analysis=${analysis} .words=${focus.words} .types=${types}>
    <label class="hint" ?hidden=${scheme === "none" || scheme === "io"}>
      <input
        type="checkbox"
        ?disabled=${readonly}
        .checked=${settings.constraints}
        @change=${() => change({ constraints: settings.constraints ? "off" : undefined })}
      />
      Constraints: allow only label sequences that ${scheme.toUpperCase()} permits
    </label>
  </trellis-nbest>`;
}

function goldScores({ result }: Focus, analysis: Analysis): TemplateResult {
  const hasSpans = result.info.types.length > 0;
  const names = [...(hasSpans ? ["precision", "recall", "F1"] : []), "accuracy"];
  const row = (tone: (typeof tones)[number]) => {
    const { spans, accuracy, mistakes } = analysis[tone].againstGold!;
    const shares = [...(hasSpans ? [spans.precision, spans.recall, spans.f1] : []), accuracy];
    return html`<tr>
      <th scope="row" class="words">${decoderName(tone, result.beam)}</th>
      ${shares.map((share) => html`<td>${percent(share)}</td>`)}
      ${["search", "model"].map(
        (cause) => html`<td>${mistakes.filter((mistake) => mistake === cause).length}</td>`,
      )}
    </tr>`;
  };
  return html`<trellis-figure name="scores">
    <div class="scroll" tabindex="0" role="group" aria-label="Scores against the gold labels">
      <table class="sums">
        <thead>
          <tr>
            <td></td>
            ${[...names, "✗ search", "✗ model"].map((name) => html`<th>${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${tones.map(row)}
        </tbody>
      </table>
    </div>
    <p class="hint">
      A <b>search error</b> is the decoder's: the model's best path has that label right. A
      <b>model error</b> is in the best path too, so no search would mend it.
    </p>
  </trellis-figure>`;
}

/** The sentence's scores, or what is wrong with the gold labels. Nothing if none are given. */
export function goldReport(context: Context, focus: Focus): unknown {
  const { settings, session } = context;
  const { labels, problem } = goldOf(focus, settings.gold);
  const analysed = session.analysis.value;
  const scores = () =>
    analysed?.gold ? goldScores(analysed.focus, analysed.analysis) : waiting(context);
  return html`${problem && html`<p class="hint" role="status">${problem}</p>`} ${labels && scores()}`;
}

export function goldPanel({ settings, session, readonly, change }: Context): TemplateResult {
  const fill = () => {
    const { labels, labelNames } = session.focus!.result.comparison.viterbi;
    change({ gold: Array.from(labels, (label) => labelNames[label]).join(" ") });
  };
  return html`<label class="field">
      The right label for each token, parted by spaces
      <input
        type="text"
        spellcheck="false"
        autocapitalize="off"
        ?readonly=${readonly}
        .value=${live(settings.gold)}
        @input=${(event: Event) => change({ gold: valueOf(event) || undefined })}
      />
    </label>
    <button
      ?hidden=${readonly}
      ?disabled=${settings.gold !== "" || settings.text.length > longestToFill}
      @click=${fill}
    >
      Start from Viterbi's labels
    </button>`;
}

export function filesPanel(context: Context): TemplateResult {
  return html`<trellis-files .context=${context}></trellis-files>`;
}
