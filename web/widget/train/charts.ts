// The label counts of a corpus, and the curves of a run.
import "../parts/figure.ts";

import { css, html, nothing, svg, type TemplateResult } from "lit";

import type { CorpusStats, Pass, Tally } from "../../api/engine.ts";
import { points } from "../base/format.ts";
import { describeLabel } from "../base/glossary.ts";
import { count } from "../base/numbers.ts";
import { chip, shorten } from "../parts/marks.ts";

export const chartStyles = css`
  .curves {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 17em), 1fr));
    gap: 0.5em 1.5em;
  }
  .curve svg {
    display: block;
    width: 100%;
    max-width: 26em;
    overflow: visible;
  }
  .curve p {
    margin: 0;
  }
  .curve text {
    fill: var(--faint);
    font-size: 11px;
  }
  .curve .grid {
    stroke: var(--line);
  }
  .curve polyline {
    fill: none;
    stroke: var(--accent);
    stroke-linejoin: round;
    stroke-width: 2;
  }
  .curve circle,
  .tallies rect {
    fill: var(--accent);
  }
  .tallies svg {
    display: block;
  }
  @container (max-width: 36em) {
    .tallies .wide {
      display: none;
    }
  }
`;

const plot = { left: 44, right: 312, top: 8, bottom: 108 };

/** @param slots how many passes there is room for */
function curve(
  title: string,
  values: number[],
  slots: number,
  format: (value: number) => string,
): TemplateResult {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (pass: number) =>
    plot.left + ((plot.right - plot.left) * pass) / Math.max(1, slots - 1);
  const y = (value: number) =>
    plot.bottom - (plot.bottom - plot.top) * (high > low ? (value - low) / (high - low) : 0.5);
  const last = values.at(-1);
  const level = (value: number) => svg`
    <path class="grid" d="M${plot.left} ${y(value)}H${plot.right}" />
    <text x=${plot.left - 6} y=${y(value) + 4} text-anchor="end">${format(value)}</text>`;
  const line = (end: number) => svg`${[...new Set([low, high])].map(level)}
    <polyline points=${values.map((value, pass) => `${x(pass)},${y(value)}`).join(" ")} />
    <circle cx=${x(values.length - 1)} cy=${y(end)} r="3.5" />
    <text x=${plot.left} y="125">pass 1</text>
    <text x=${plot.right} y="125" text-anchor="end">${slots}</text>`;
  return html`<div class="curve">
    <p><span class="hint">${title}</span> <b>${last === undefined ? "" : format(last)}</b></p>
    <svg viewBox="0 0 320 130" role="img" aria-label="${title}, pass by pass">
      ${last === undefined ? nothing : line(last)}
    </svg>
  </div>`;
}

export function curves(passes: readonly Pass[], epochs: number, hasSpans: boolean): TemplateResult {
  // L-BFGS may have thousands of passes, and needs few of them.
  const slots = Math.min(epochs, Math.max(50, passes.length));
  const losses = passes.map(({ loss }) => loss);
  const scores = passes.flatMap(({ score }) => score ?? []);
  const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  return html`<trellis-figure name="training-curves">
    <div class="curves">
      ${curve("Training loss", losses, slots, (loss) => brief.format(loss))}
      ${curve(hasSpans ? "Held-out F1" : "Held-out accuracy", scores, slots, points)}
    </div>
  </trellis-figure>`;
}

const mostTallies = 60;

export function statistics({ labels, types, tokens }: CorpusStats): TemplateResult {
  const widest = labels[0]?.count ?? 1;
  const names = types.map(({ name }) => name);
  const row = ({ name, count: amount, example }: Tally) =>
    html`<tr>
      <th scope="row" class="words">${chip(name, names)}</th>
      <td>${amount.toLocaleString("en")}</td>
      <td>${points(amount / tokens)}%</td>
      <td>
        <svg width="120" height="10" aria-hidden="true">
          <rect width=${Math.ceil((120 * amount) / widest)} height="10" />
        </svg>
      </td>
      <td class="words wide"><bdi>${shorten(example.text)}</bdi></td>
      <td class="words wide hint">${describeLabel(name)}</td>
    </tr>`;
  const rest = labels.length - mostTallies;
  return html`<trellis-figure name="label-counts">
    <div class="scroll" tabindex="0">
      <table class="sums tallies">
        <thead>
          <tr>
            <th class="words">Label</th>
            <th>tokens</th>
            <th>share</th>
            <td></td>
            <th class="words wide">such as</th>
            <th class="words wide">meaning</th>
          </tr>
        </thead>
        ${labels.slice(0, mostTallies).map(row)}
      </table>
    </div>
    ${rest > 0 ? html`<p class="hint">And ${count(rest, "rarer label")}.</p>` : nothing}
  </trellis-figure>`;
}
