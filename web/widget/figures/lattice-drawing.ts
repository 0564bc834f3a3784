// The trellis as a picture: a column for each token, a row for each label, and paths as curves
// from the right edge of one cell to the left edge of the next, so that they cover no number.
import { css, html, nothing, svg, type TemplateResult } from "lit";

import type { Analysis } from "../../api/engine.ts";
import { describeLabel } from "../base/glossary.ts";
import { formatScore, percent, type Notation } from "../base/numbers.ts";
import { shorten, type Tone } from "../parts/marks.ts";
import { tones } from "./decoder-rows.ts";
import { candidatePath, type Place, viterbiPath } from "./traces.ts";

export type Show = "paths" | Tone;

/** One moment of a trellis. */
export interface Scene {
  analysis: Analysis;
  words: readonly string[];
  notation: Notation;
  show: Show;
  /** The token that is being decoded; for Viterbi, one more is the tracing back. */
  step: number;
  chosen?: Place;
  /** The tokens whose labels are pinned. Their probability is 1 for want of a choice. */
  pinned: readonly number[];
  /** Likewise, those that a pattern matched. */
  matched: readonly number[];
}

const rowHeight = 28;
const headHeight = 32;
const cellHeight = 21;
const letterWidth = 7.4;
const digitWidth = 7;

export const drawingStyles = css`
  svg {
    flex: none;
  }
  text {
    fill: var(--ink);
    font-size: 11px;
    font-variant-numeric: tabular-nums;
    text-anchor: middle;
    dominant-baseline: central;
  }
  text.word {
    font-size: 14px;
  }
  text.later {
    fill: var(--faint);
  }
  text.label {
    font-size: 12.5px;
    text-anchor: end;
  }
  .now {
    fill: var(--panel);
  }
  .place {
    cursor: pointer;
  }
  .box {
    fill: var(--paper);
    stroke: var(--line);
  }
  .heat {
    fill: var(--heat);
  }
  .on > .box {
    stroke: var(--tone);
    stroke-width: 1.75;
  }
  .cut > .box {
    stroke: var(--faint);
    stroke-dasharray: 2 3;
  }
  .cut > text {
    fill: var(--faint);
  }
  .chosen > .box {
    stroke: var(--ink);
    stroke-dasharray: none;
    stroke-width: 2.25;
  }
  .thread {
    fill: none;
    stroke: var(--faint);
    stroke-opacity: 0.55;
  }
`;

/** What a cell shows, and how strongly: from 0 to 1. */
interface Look {
  text?: string;
  heat?: number;
  role?: "on" | "cut";
}

/** In characters, over all the steps, so that the cells keep their width from one to the next. */
function longestNumber({ analysis, notation, show }: Scene): number {
  let scores = analysis.probabilistic ? [] : analysis.node.flat();
  if (show === "viterbi") scores = analysis.viterbi.best.flat();
  else if (show !== "paths") scores = analysis[show].steps.flat().map(({ score }) => score);
  return scores.reduce((most, score) => Math.max(most, formatScore(score, notation).length), 0);
}

export class Drawing {
  readonly #scene: Scene;
  readonly #rows: readonly number[];
  readonly #cellWidth: number;
  /** The middle of each column. */
  readonly centres: number[] = [];
  readonly width: number;
  readonly height: number;

  /**
   * @param rows the labels to draw, from the top
   * @param room the width to spread over, if it is more than is needed
   */
  constructor(scene: Scene, rows: readonly number[], room: number) {
    this.#scene = scene;
    this.#rows = rows;
    this.#cellWidth = Math.max(42, Math.ceil(longestNumber(scene) * digitWidth) + 8);
    const share = Math.min(130, Math.floor((room - this.labelsWidth) / scene.words.length));
    let left = 0;
    for (const word of scene.words) {
      const needed = Math.max(this.#cellWidth + 26, shorten(word, 12).length * letterWidth + 10);
      const width = Math.max(needed, share - 4);
      this.centres.push(left + width / 2);
      left += width;
    }
    this.width = left;
    this.height = headHeight + rows.length * rowHeight + 2;
  }

  get labelsWidth(): number {
    const { labels } = this.#scene.analysis;
    const lengths = this.#rows.map((label) => shorten(labels[label]!, 14).length);
    return Math.ceil(Math.max(...lengths) * 8.2) + 6;
  }

  labels(): TemplateResult {
    const width = this.labelsWidth;
    return html`<svg width=${width} height=${this.height} aria-hidden="true">
      ${this.#rows.map((label) => {
        const name = this.#scene.analysis.labels[label]!;
        return svg`<text class="label" x=${width - 4} y=${this.#y(label)}>
          <title>${describeLabel(name)}</title>${shorten(name, 14)}</text>`;
      })}
    </svg>`;
  }

  grid(choose: (place: Place) => void): TemplateResult {
    const { words, show, step } = this.#scene;
    const now = show === "paths" ? undefined : this.centres[step];
    const half = this.#cellWidth / 2 + 10;
    return html`<svg class=${show} width=${this.width} height=${this.height} aria-hidden="true">
      ${
        now === undefined
          ? nothing
          : svg`<rect class="now" x=${now - half} width=${2 * half} height=${this.height} rx="6" />`
      }
      ${words.map(
        (word, token) => svg`<text class="word ${show !== "paths" && token > step ? "later" : ""}"
          x=${this.centres[token]!} y=${headHeight / 2}>${shorten(word, 12)}</text>`,
      )}
      ${this.#curves()}
      ${words.map((_, token) => {
        const lookOf = this.#looks(token);
        return this.#rows.map((label) => this.#cell({ token, label }, lookOf(label), choose));
      })}
    </svg>`;
  }

  #y(label: number): number {
    return headHeight + (this.#rows.indexOf(label) + 0.5) * rowHeight;
  }

  /** Where the step from `previous` into a place starts and ends; nothing if a row is left out. */
  #ends(previous: number, { token, label }: Place, shift = 0) {
    if (!this.#rows.includes(previous) || !this.#rows.includes(label)) return undefined;
    const half = this.#cellWidth / 2;
    return {
      from: [this.centres[token - 1]! + half, this.#y(previous) + shift] as const,
      to: [this.centres[token]! - half, this.#y(label) + shift] as const,
    };
  }

  #curve(previous: number, place: Place, shift = 0): string {
    const ends = this.#ends(previous, place, shift);
    if (!ends) return "";
    const { from, to } = ends;
    const middle = (from[0] + to[0]) / 2 + shift * Math.sign(from[1] - to[1]);
    return `M${from.join()}C${middle},${from[1]} ${middle},${to[1]} ${to.join()}`;
  }

  #backPointer(place: Place): string {
    const { backPointers, best } = this.#scene.analysis.viterbi;
    if (best[place.token]![place.label] === -Infinity) return "";
    const previous = backPointers[place.token]![place.label]!;
    const tip = this.#ends(previous, place)?.from;
    return tip ? `${this.#curve(previous, place)}M${tip.join()}m5,-3l-5,3l5,3` : "";
  }

  #path(labels: readonly number[], shift = 0): string {
    const step = (label: number, token: number) =>
      token === 0 ? "" : this.#curve(labels[token - 1]!, { token, label }, shift);
    return labels.map(step).join("");
  }

  #curves(): unknown {
    const { analysis, words, show, step, chosen } = this.#scene;
    if (show === "paths") {
      return tones.map(
        (tone, index) =>
          svg`<path class="trail ${tone}" d=${this.#path(analysis[tone].labels, 5 * index - 5)} />`,
      );
    }
    const threads: string[] = [];
    const trails: string[] = [];
    if (show === "viterbi") {
      for (let token = 1; token <= Math.min(step, words.length - 1); ++token) {
        threads.push(...this.#rows.map((label) => this.#backPointer({ token, label })));
      }
      if (chosen) trails.push(this.#path(viterbiPath(analysis, chosen)));
    } else {
      const { steps } = analysis[show];
      steps.slice(0, step + 1).forEach((candidates, token) => {
        candidates.forEach(({ kept, parent, label }, rank) => {
          if (token === 0 || (!kept && token < step)) return;
          threads.push(this.#curve(steps[token - 1]![parent]!.label, { token, label }));
          if (kept && token === step) trails.push(this.#path(candidatePath(steps, token, rank)));
        });
      });
    }
    return svg`<path class="thread" d=${threads.join("")} />
      <path class="trail" d=${trails.join("")} />`;
  }

  #looks(token: number): (label: number) => Look {
    const { analysis, notation, show, step, chosen, pinned, matched } = this.#scene;
    if (show === "paths") {
      const text = pinned.includes(token) ? "pinned" : matched.includes(token) && "pattern";
      if (text) return (label) => (label === analysis.viterbi.labels[token] ? { text } : {});
      if (!analysis.probabilistic) {
        return (label) => ({ text: formatScore(analysis.node[token]![label]!, notation) });
      }
      return (label) => {
        const heat = analysis.marginals[token]![label]!;
        return heat < 0.005 ? {} : { heat, text: percent(heat) };
      };
    }
    if (token > step) return () => ({});
    if (show === "viterbi") {
      const onPath = chosen && viterbiPath(analysis, chosen)[token];
      return (label) => ({
        text: formatScore(analysis.viterbi.best[token]![label]!, notation),
        role: label === onPath ? "on" : undefined,
      });
    }
    return (label) => {
      const found = analysis[show].steps[token]!.find((candidate) => candidate.label === label);
      if (!found || (!found.kept && token < step)) return {};
      return { text: formatScore(found.score, notation), role: found.kept ? "on" : "cut" };
    };
  }

  #cell(place: Place, look: Look, choose: (place: Place) => void): TemplateResult {
    const { chosen } = this.#scene;
    const isChosen = chosen?.token === place.token && chosen.label === place.label;
    const width = this.#cellWidth;
    const [x, y] = [this.centres[place.token]!, this.#y(place.label)];
    const [left, top] = [x - width / 2, y - cellHeight / 2];
    return svg`<g class="place ${look.role ?? ""} ${isChosen ? "chosen" : ""}"
      @click=${() => choose(place)}>
      <rect class="box" x=${left} y=${top} width=${width} height=${cellHeight} rx="5" />
      ${
        look.heat === undefined
          ? nothing
          : svg`<rect class="heat" x=${left + 1} y=${top + 1} width=${width - 2}
              height=${cellHeight - 2} rx="4" fill-opacity=${look.heat} />`
      }
      ${look.text === undefined ? nothing : svg`<text x=${x} y=${y}>${look.text}</text>`}
    </g>`;
  }
}
