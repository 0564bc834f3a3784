// Every run's scores, beside the baseline of the sentences that it was tested on.
import "../parts/figure.ts";

import { css, html, nothing, type TemplateResult } from "lit";

import type { Evaluation, Figures, SpanScores } from "../../api/engine.ts";
import { points, spanPoints } from "../base/format.ts";
import type { Run, Workshop } from "./workshop.ts";

export const scoreboardStyles = css`
  .runs {
    width: 100%;
  }
  .runs + .runs {
    margin-top: 1em;
  }
  .runs .words {
    width: 100%;
    min-width: 9em;
    white-space: normal;
  }
  .runs button {
    min-height: 1.5em;
    padding: 0;
    border: 0;
    text-align: start;
  }
  .runs small {
    display: block;
    color: var(--faint);
  }
  .runs .selected {
    background: color-mix(in srgb, var(--accent) 9%, var(--paper));
  }
  .runs .selected button {
    font-weight: 600;
  }
  @container (max-width: 30em) {
    .runs .wide {
      display: none;
    }
  }
`;

function headline({ f1, accuracy }: Figures): number {
  return f1 ?? accuracy;
}

/** Always O finds no span, and so has no precision. Any other label is taken to find some. */
export function baselineSpans({ baseline, strict }: Evaluation): SpanScores | undefined {
  return strict && { ...strict, ...baseline, predicted: baseline.label === "O" ? 0 : 1 };
}

function table(runs: readonly Run[], workshop: Workshop): TemplateResult {
  const { corpus, evaluation } = runs[0]!;
  const hasSpans = evaluation.f1 !== undefined;
  const best = Math.max(...runs.map((run) => headline(run.evaluation)));
  const figures = (found: Figures, spans?: SpanScores) => {
    const accuracy = `${points(found.accuracy, 2)}%`;
    const { precision, recall, f1: main = accuracy } = spans ? spanPoints(spans) : {};
    const others = html`<td>${accuracy}</td>
      <td class="wide">${precision}</td>
      <td class="wide">${recall}</td>`;
    return html`${hasSpans ? others : nothing}
      <td>${headline(found) === best ? html`<b>${main}</b>` : main}</td>`;
  };
  const row = (run: Run) =>
    html`<tr class=${run === workshop.selected ? "selected" : ""}>
      <th scope="row" class="words">
        <button
          class="quiet"
          aria-pressed=${run === workshop.selected}
          @click=${() => workshop.update({ selected: run })}
        >
          ${run.number}. ${run.name}
        </button>
        <small>${[run.details, run.stopped].filter(Boolean).join(", ")}</small>
        ${run.reported && html`<small>The lecture has ${run.reported}</small>`}
      </th>
      ${figures(run.evaluation, run.evaluation.strict)}
      <td class="wide">${run.seconds.toFixed(run.seconds < 1 ? 2 : 1)} s</td>
    </tr>`;
  const spanHeadings = html`<th class="wide">precision</th>
    <th class="wide">recall</th>
    <th>F1</th>`;
  return html`<table class="sums runs">
    <thead>
      <tr>
        <th class="words">${corpus.name}, ${corpus.part}</th>
        <th>accuracy</th>
        ${hasSpans ? spanHeadings : nothing}
        <th class="wide">training</th>
      </tr>
    </thead>
    <tbody>
      <tr>
        <th scope="row" class="words">Baseline: always ${evaluation.baseline.label}</th>
        ${figures(evaluation.baseline, baselineSpans(evaluation))}
        <td class="wide"></td>
      </tr>
      ${runs.map(row)}
    </tbody>
  </table>`;
}

export function scoreboard(workshop: Workshop): TemplateResult {
  const { runs } = workshop;
  const keys = [...new Set(runs.map(({ corpus }) => corpus.key))];
  const notes = [
    runs.some(({ evaluation }) => evaluation.f1 !== undefined) &&
      "A span counts only if it is well formed, and its type and both ends are right. A dash means that there was nothing to count.",
    runs.some(({ reported }) => reported) &&
      "The lecture’s optimiser stopped after 100 steps; these runs go on to the minimum.",
  ];
  return html`<trellis-figure name="scores">
    ${keys.map((key) =>
      table(
        runs.filter(({ corpus }) => corpus.key === key),
        workshop,
      ),
    )}
    <span slot="controls" class="hint">${notes.filter(Boolean).join(" ")}</span>
  </trellis-figure>`;
}
