// Two readings of “Thomas Hall”, normalised at each step and, if asked for, once.
import { css, html, nothing, svg } from "lit";

import { analyseTables, type Analysis } from "../../../api/engine.ts";
import { percent } from "../../base/numbers.ts";
import { sumOf } from "../../figures/equations.ts";
import { stepTerms } from "../../figures/traces.ts";
import { type Lesson, numberIn, slider } from "../lesson.ts";

const words = ["Thomas", "Hall"];
const labels = ["B-PER", "I-PER", "B-LOC", "I-LOC"];
const prior = { name: "person", least: 1, most: 10 };
const evidence = { name: "place", least: 1, most: 100 };

/** For the person and then the place: the number on each step, and the path's probability. */
type Branches = { steps: number[]; probability: number }[];
type Both = Record<"local" | "global", Branches>;

const styles = css`
  rect {
    fill: var(--panel);
    stroke: var(--line);
  }
  .wins rect {
    stroke: var(--ink);
    stroke-width: 2;
  }
  .wins > text {
    font-weight: 700;
  }
  path {
    fill: none;
    stroke: var(--faint);
  }
  svg {
    width: 320px;
    max-width: 100%;
  }
  .abreast {
    justify-content: space-evenly;
  }
`;

function branchesOf(analysis: Analysis): Branches {
  return [0, 2].map((first) => {
    const steps = [0, 1].map((token) => {
      const terms = stepTerms(analysis, first, { token, label: first + token });
      return Math.exp(sumOf(terms.map(([, score]) => score)));
    });
    return { steps, probability: analysis.marginals[0]![first]! };
  });
}

function picture(title: string, branches: Branches) {
  const branch = ({ steps, probability }: Branches[number], index: number) => {
    const y = 48 + 52 * index;
    const box = (
      token: number,
    ) => svg`<rect x=${66 + 112 * token} y=${y - 13} width="56" height="26" rx="6" />
      <text x=${94 + 112 * token} y=${y + 4}>${labels[2 * index + token]}</text>`;
    const [first, second] = steps.map((step) => Number(step.toFixed(2)));
    return svg`<g class=${probability > 0.5001 ? "wins" : ""}>
      <path d="M4 74L66 ${y}M122 ${y}H178" /> ${box(0)} ${box(1)}
      <text class="tint-transition" x="28" y=${50 + 58 * index}>${first}</text>
      <text class="tint-emission" x="150" y=${y - 6}>${second}</text>
      <text x="280" y=${y + 4}>${percent(probability)}</text></g>`;
  };
  const outcome = `person ${percent(branches[0]!.probability)}, place ${percent(branches[1]!.probability)}`;
  return html`<div>
    <b>${title}</b>
    <svg viewBox="0 0 320 122" role="img" aria-label=${outcome}>
      <text x="94" y="20">${words[0]}</text>
      <text x="206" y="20">${words[1]}</text>
      <text x="280" y="20">probability</text>
      ${branches.map(branch)}
    </svg>
  </div>`;
}

const lesson: Lesson<Both> = {
  defaults: { person: "3", place: "20" },
  styles,
  async compute(state) {
    const start = [numberIn(state, prior), 0, 1, 0];
    // Each name can only go on as it began.
    const transitions = [1, 1, 3, 3].map((next) => labels.map((_, to) => Number(to === next)));
    const emissions = [1, 1, 1, numberIn(state, evidence)].map((weight) => [1, weight]);
    const tables = { unit: "probability", labels, words, start, transitions, emissions } as const;
    const under = async (normalisation: "local" | "global") =>
      branchesOf(await analyseTables(tables, words, { normalisation, textbook: true }));
    return { local: await under("local"), global: await under("global") };
  },
  controls: (panel) => [
    slider("“Thomas” as a person", prior, panel, "tint-transition"),
    slider("“Hall” as a place", evidence, panel, "tint-emission"),
  ],
  draw: ({ local, global }, { state }) =>
    html`<trellis-figure name="label-bias">
      <div class="abreast">
        ${picture("MEMM: each step sums to 1", local)}
        ${state.global ? picture("CRF: the whole paths sum to 1", global) : nothing}
      </div>
    </trellis-figure>`,
};

export default lesson;
