// The two drawings of the rule switch: the factor graph, and the gap as it closes.
import { css, html, nothing, svg, type TemplateResult } from "lit";

import type { Place, Ruled, RuleFactor } from "../../api/engine.ts";
import { hueOf } from "../base/hues.ts";
import { count, formatScore } from "../base/numbers.ts";
import { shorten } from "../parts/marks.ts";

export const figureStyles = css`
  svg {
    display: block;
    overflow: visible;
  }
  text {
    fill: var(--faint);
    font-size: 12px;
  }
  .wire {
    fill: none;
    stroke: var(--tone, var(--faint));
    stroke-width: 1.25;
  }
  .broken {
    --tone: var(--bad);
  }
  .broken .wire {
    stroke-dasharray: 4 3;
  }
  .fan .wire {
    stroke-width: 0.75;
  }
  .factor rect {
    fill: var(--tone, var(--faint));
  }
  circle.token {
    background: none;
    fill: color-mix(in srgb, var(--hue) 70%, var(--paper));
    stroke: var(--faint);
  }
  circle.hue-none {
    fill: var(--paper);
  }
  circle.changed {
    stroke: var(--ink);
    stroke-width: 2.5;
  }
  .axis {
    stroke: var(--line);
  }
  .gap {
    fill: color-mix(in srgb, var(--accent) 15%, var(--paper));
  }
`;

/** Each sentence is a chain of dots. The rule's factors are squares, wired to their tokens. */
export function factorGraph(
  { sentences, viterbi, factors }: Ruled,
  links: boolean,
  types: readonly string[],
  room: number,
): TemplateResult {
  let places = 0;
  const starts = sentences.map(({ tokens }) => (places += tokens.length + 1) - tokens.length - 1);
  const step = Math.min(56, room / (places - 1));
  const radius = Math.min(7, step * 0.36);
  const x = ({ sentence, token }: Place) => (starts[sentence]! + token + 0.5) * step;
  const rise = ({ first, last }: RuleFactor) =>
    links ? Math.min(64, 12 + 2.5 * Math.sqrt(x(last) - x(first))) : 40;
  const line = Math.max(0, ...factors.map(rise)) + 10;

  const drawFactor = (factor: RuleFactor) => {
    const [left, right, top] = [x(factor.first), x(factor.last), line - rise(factor)];
    const middle = (left + right) / 2;
    const spokes = () =>
      sentences[factor.first.sentence]!.tokens.map(
        (_, token) => `M${middle} ${top}L${left + token * step} ${line}`,
      );
    const arc = `M${left} ${line}A${middle - left} ${line - top} 0 0 1 ${right} ${line}`;
    return svg`<g class="factor ${factor.wasMet ? "" : "broken"} ${links ? "" : "fan"}">
      <path class="wire" d=${links ? arc : spokes().join("")} />
      <rect x=${middle - 4.5} y=${top - 4.5} width="9" height="9" />
    </g>`;
  };

  // Where words would collide, only linked and changed ones are written, and only those that fit.
  let written = -Infinity;
  const drawToken = (place: Place) => {
    const { text, label } = sentences[place.sentence]!.tokens[place.token]!;
    const isChanged = label !== viterbi[place.sentence]![place.token];
    const isLinked =
      links && factors.some((one) => [one.first, one.last].map(x).includes(x(place)));
    const word = shorten(text, 12);
    const half = word.length * 3.4;
    const centre = Math.max(half, x(place));
    const isWritten = (isChanged || isLinked || (!links && step > 48)) && centre - half > written;
    if (isWritten) written = centre + half;
    return svg`<circle class="token ${hueOf(label, types)} ${isChanged ? "changed" : ""}"
        cx=${x(place)} cy=${line} r=${radius}><title>${text}: ${label}</title></circle>
      ${isWritten ? svg`<text x=${centre} y=${line + 22} text-anchor="middle">${word}</text>` : nothing}`;
  };

  const drawChain = (length: number, sentence: number) =>
    svg`<path class="wire" d="M${x({ sentence, token: 0 })} ${line}h${(length - 1) * step}" />
      ${Array.from({ length }, (_, token) => drawToken({ sentence, token }))}`;
  const name = `The factor graph: ${count(sentences.length, "chain")} and ${count(factors.length, "added factor")}`;
  return html`<svg role="img" aria-label=${name} width=${step * (places - 1)} height=${line + 28}>
    ${factors.map(drawFactor)} ${sentences.map(({ tokens }, at) => drawChain(tokens.length, at))}
  </svg>`;
}

/** The best score so far and the bound above it, iteration by iteration. */
export function gapChart({ trace }: Ruled, room: number): TemplateResult {
  const values = trace.flatMap((step) => [step.score ?? [], step.bound ?? []]).flat();
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [left, right, top, bottom] = [56, Math.min(room, 520) - 8, 20, 110];
  const x = (index: number) => left + (index / Math.max(1, trace.length - 1)) * (right - left);
  const y = (score: number) =>
    bottom - (high > low ? (score - low) / (high - low) : 0.5) * (bottom - top);
  const pointsOf = (key: "score" | "bound") =>
    trace.flatMap((step, index) => (step[key] === null ? [] : `${x(index)},${y(step[key])}`));
  const [scores, bounds] = [pointsOf("score"), pointsOf("bound")];
  const name = `The bound and the best score over ${count(trace.length, "iteration")}`;
  const scale = [...new Set([low, high])].map(
    (score) =>
      svg`<text x=${left - 8} y=${y(score) + 4} text-anchor="end">${formatScore(score)}</text>`,
  );
  return html`<svg role="img" aria-label=${name} width=${right + 8} height=${bottom + 42}>
    <polygon class="gap" points=${[...bounds, ...scores.toReversed()].join(" ")} />
    <polyline class="trail beam" points=${bounds.join(" ")} />
    <text x=${left} y=${top - 8}>bound: nothing scores more</text>
    <polyline class="trail viterbi" points=${scores.join(" ")} />
    <text x=${left} y=${y(low) + 17}>best labels so far</text>
    ${scale}
    <path class="axis" d="M${left} ${bottom + 24}H${right}" />
    <text x=${left} y=${bottom + 38}>iteration 1</text>
    <text x=${right} y=${bottom + 38} text-anchor="end">${trace.length}</text>
  </svg>`;
}
