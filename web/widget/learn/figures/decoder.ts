// One decoder on the small HMM, a step at a time, beside its pseudocode.
import "../../figures/lattice.ts";

import { css, html, nothing } from "lit";

import { formatScore } from "../../base/numbers.ts";
import type { State } from "../../base/state.ts";
import type { Stepped } from "../../figures/lattice.ts";
import type { Decoded } from "../../hand/decoders.ts";
import { quote, type Tone } from "../../parts/marks.ts";
import { type Lesson, numberIn, slider } from "../lesson.ts";
import { analyseHmm, foldedHmmEditor, hmmStyles, smallHmm } from "../small-hmm.ts";

const beamWidth = { name: "beam", least: 1, most: 4 };

/** A line, and the phase in which it runs. A space at its start indents it. */
type Line = [phase: "first" | "later" | "end", text: string];

const programs: Record<Tone, Line[]> = {
  greedy: [
    ["first", "y[1] = the label ℓ with the largest start(ℓ) × emit(ℓ, x[1])"],
    ["later", "for t = 2 … T:"],
    ["later", " y[t] = the label ℓ with the largest move(y[t−1], ℓ) × emit(ℓ, x[t])"],
  ],
  beam: [
    ["first", "beam = the k labels ℓ with the largest start(ℓ) × emit(ℓ, x[1])"],
    ["later", "for t = 2 … T:"],
    ["later", " extend each path in beam by each label ℓ"],
    ["later", " score = so_far(path) × move(its last label, ℓ) × emit(ℓ, x[t])"],
    ["later", " beam = the k extended paths with the largest scores"],
  ],
  viterbi: [
    ["first", "for each label ℓ: best[1, ℓ] = start(ℓ) × emit(ℓ, x[1])"],
    ["later", "for t = 2 … T, and each label ℓ:"],
    ["later", " p = the label with the largest best[t−1, p] × move(p, ℓ)"],
    ["later", " best[t, ℓ] = best[t−1, p] × move(p, ℓ) × emit(ℓ, x[t])"],
    ["later", " back[t, ℓ] = p"],
    ["end", "y[T] = the label ℓ with the largest best[T, ℓ]"],
    ["end", "for t = T … 2: y[t−1] = back[t, y[t]]"],
  ],
};

const tintOf: Record<string, string> = {
  start: "tint-transition",
  move: "tint-transition",
  emit: "tint-emission",
  best: "tint-past",
  so_far: "tint-past",
};

const styles = css`
  ${hmmStyles}
  .program {
    margin: 0;
    padding: 0.4em 0;
    border-radius: var(--radius);
    background: var(--panel);
    font-size: clamp(0.74em, 3.4cqi, 0.85em);
    list-style: none;
  }
  .program li {
    padding: 0.1em 0.6em 0.1em 1.8em;
    border-inline-start: 3px solid transparent;
    text-indent: -1.2em;
  }
  .program li.inner {
    padding-inline-start: 3.4em;
  }
  .program li[aria-current] {
    border-color: var(--accent);
    background: color-mix(in srgb, var(--accent) 10%, var(--paper));
  }
  .program span {
    white-space: nowrap;
  }
`;

function toneOf({ decoder }: State): Tone {
  return decoder === "greedy" || decoder === "beam" ? decoder : "viterbi";
}

function tinted(line: string) {
  return line.split(/((?:start|move|emit|so_far)\([^)]*\)|best\[[^\]]*\])/).map((piece, at) => {
    return at % 2 === 0
      ? piece
      : html`<span class=${tintOf[/^\w+/.exec(piece)![0]]!}>${piece}</span>`;
  });
}

/** The values of the program's variables, at the step and cell that the trellis shows. */
function variables({ analysis, words, notation }: Decoded, tone: Tone, step: number, cell = "") {
  const named = (labels: readonly number[]) => labels.map((one) => analysis.labels[one]).join(" ");
  if (step === words.length) return `y = ${named(analysis.viterbi.labels)}`;
  const place = `t = ${step + 1}, x[t] = ${quote(words[step]!)}`;
  if (tone === "greedy") return `${place}, y = ${named(analysis.greedy.labels.slice(0, step + 1))}`;
  if (tone === "beam") return place;
  const [token, name] = cell.split(/:(.*)/);
  const chosen = Number(token) === step ? analysis.labels.indexOf(name ?? "") : -1;
  const label = chosen >= 0 ? chosen : analysis.viterbi.labels[step]!;
  const [best, before] = [analysis.viterbi.best, analysis.viterbi.backPointers].map(
    (table) => table[step]![label]!,
  );
  const pointer = step > 0 && best! > -Infinity ? `, p = ${named([before!])}` : "";
  return `${place}, ℓ = ${named([label])}${pointer}, best[t, ℓ] = ${formatScore(best!, notation)}`;
}

const lesson: Lesson<Decoded> = {
  defaults: { ...smallHmm, beam: "2" },
  drawingOnly: ["step", "cell"],
  styles,
  compute: (state) => analyseHmm(state, { beam: numberIn(state, beamWidth) }),
  controls: (panel) => [
    foldedHmmEditor(panel),
    toneOf(panel.state) === "beam" ? slider("Beam width, k", beamWidth, panel) : nothing,
  ],
  draw(decoded, { state, change }) {
    const { analysis, words, beam, notation } = decoded;
    const tone = toneOf(state);
    const most = words.length - (tone === "viterbi" ? 0 : 1);
    const step = numberIn(state, { name: "step", least: 0, most });
    const phase = { 0: "first", [words.length]: "end" }[step] ?? "later";
    const line = ([own, text]: Line) =>
      html`<li
        class=${text.startsWith(" ") ? "inner" : ""}
        aria-current=${own === phase ? "step" : nothing}
      >
        ${tinted(text)}
      </li>`;
    return html`<ol class="program code" aria-label="Pseudocode">
        ${programs[tone].map(line)}
      </ol>
      <p class="code variables">${variables(decoded, tone, step, state.cell)}</p>
      <trellis-lattice
        .analysis=${analysis}
        .words=${words}
        .beam=${beam}
        .notation=${notation}
        .show=${tone}
        .step=${step}
        .cell=${state.cell}
        @trellis-step=${({ detail }: CustomEvent<Stepped>) => change({ step: detail.step, cell: detail.cell ?? "" })}
      ></trellis-lattice>`;
  },
};

export default lesson;
