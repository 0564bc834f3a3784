import { css, html, svg, type TemplateResult } from "lit";

import { decimal } from "./lesson.ts";

export const plotStyles = css`
  .plot {
    color: var(--faint);
  }
  .plot text {
    font-size: 12px;
  }
  .plot .start {
    text-anchor: start;
  }
  .plot .end {
    text-anchor: end;
  }
  .plot path {
    stroke: var(--line);
  }
  .plot polyline {
    fill: none;
    stroke: var(--faint);
    stroke-dasharray: 3 3;
  }
  .plot polyline.chosen {
    stroke: var(--accent);
    stroke-dasharray: none;
    stroke-width: 2.5;
  }
  .plot circle {
    fill: var(--accent);
  }
`;

export interface Curves {
  title: string;
  /** Each has a value for each step, from step 0. */
  curves: readonly (readonly number[])[];
  /** The curve and the step to mark. */
  chosen: number;
  step: number;
}

/** Some quantity against the steps of learning. */
export function plot({ title, curves, chosen, step }: Curves, room: number): TemplateResult {
  const [left, right, top, bottom] = [48, Math.min(room, 560) - 8, 28, 150];
  const [low, high] = [Math.min(...curves.flat()), Math.max(...curves.flat())];
  const last = curves[0]!.length - 1;
  const x = (at: number) => left + ((right - left) * at) / last;
  const y = (value: number) => bottom - (bottom - top) * ((value - low) / (high - low) || 0);
  const level = (value: number) => svg`<path d="M${left} ${y(value)}H${right}" />
    <text class="end" x=${left - 6} y=${y(value) + 4}>${decimal(value, 1)}</text>`;
  const line = (values: readonly number[], index: number) =>
    svg`<polyline class=${index === chosen ? "chosen" : ""}
      points=${values.map((value, at) => `${x(at)},${y(value)}`).join(" ")} />`;
  const marked = curves[chosen]!;
  const name = `${title}: from ${decimal(marked[0]!, 1)} to ${decimal(marked[last]!, 1)}`;
  return html`<svg
    class="plot"
    width=${right + 8}
    height=${bottom + 22}
    role="img"
    aria-label=${name}
  >
    <text class="start" y="12">${title}</text>
    ${[low, high].map(level)} ${curves.map(line)}
    <circle cx=${x(step)} cy=${y(marked[step]!)} r="5" />
    <text class="start" x=${left} y=${bottom + 18}>step 0</text>
    <text class="end" x=${right} y=${bottom + 18}>${last}</text>
  </svg>`;
}
