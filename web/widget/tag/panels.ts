// The panels that the first screen does without, which are loaded when one of them is first opened.
import "../figures/nbest.ts";
import "../figures/reasons.ts";
import "./files.ts";
import "./patterns-panel.ts";

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

import { valueOf } from "../base/events.ts";
import { describeLabel } from "../base/glossary.ts";
import { quote } from "../parts/marks.ts";
import { type Context, refusals, type Shown, waiting } from "./context.ts";

export { goldPanel, goldReport } from "./gold-panel.ts";

export function whyPanel(shown: Shown): unknown {
  const { settings, session, result, readonly, change, pin } = shown;
  if (!session.explanation.value) return waiting(session.explanation);
  const { focus, explanation } = session.explanation.value;
  const { labels, types } = result.info;
  const token = focus.firstToken + explanation.token;
  const option = (label: string) =>
    html`<option value=${label} .selected=${live(label === (settings.pins[token] ?? ""))}>
      ${label === "" ? "nothing" : [label, describeLabel(label)].filter(Boolean).join(" · ")}
    </option>`;
  const { length } = focus.words;
  const go = (by: number) => () => change({ token: (explanation.token + by + length) % length });
  return html`<div class="bar">
      <span class="navigation">
        <button aria-label="Previous word" @click=${go(-1)}>‹</button>
        <button aria-label="Next word" @click=${go(1)}>›</button>
      </span>
      <label class="bar" ?hidden=${readonly}>
        Pin ${quote(focus.words[explanation.token]!)} to
        <select @change=${(event: Event) => pin(token, valueOf(event), "why")}>
          ${["", ...labels].map(option)}
        </select>
        <span class="hint">A pin forces a label, and the others adapt to it.</span>
      </label>
    </div>
    ${refusals(shown, "why")}
    ${explanation.token in focus.sentence.pins ? html`<p class="hint">Without its pin:</p>` : nothing}
    <trellis-reasons
      .explanation=${explanation}
      .words=${focus.words}
      .types=${types}
    ></trellis-reasons>`;
}

export function nbestPanel({ settings, session, result, readonly, change }: Shown): unknown {
  if (!session.analysis.value) return waiting(session.analysis);
  const { focus, analysis } = session.analysis.value;
  const { types, scheme } = result.info;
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

export function patternsPanel(context: Context): TemplateResult {
  return html`<trellis-patterns .context=${context}></trellis-patterns>`;
}

export function filesPanel(context: Context): TemplateResult {
  return html`<trellis-files .context=${context}></trellis-files>`;
}
