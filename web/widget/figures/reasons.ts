import "../parts/figure.ts";

import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import type { Explanation, Reason } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { count, formatScore } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { chip, quote } from "../parts/marks.ts";
import { sumOf } from "./equations.ts";

const shownAtFirst = 8;
const barRoom = 44;

/** A template's "Usuffix:ing" as "suffix: ing". A numbered line, "U02:the", has no better name. */
function readable(feature: string): string {
  return feature.replace(/^U([a-z][^:]*)(:?)/, "$1$2 ");
}

/** A row of the table. Its scores are in hundredths, as they are printed. */
interface Line {
  name: unknown;
  score: number;
  rivalScore: number;
}

function hundredths(score: number): number {
  return Math.round(score * 100);
}

function printed(amount: number): string {
  return formatScore(amount / 100);
}

/**
 * Rounds scores to hundredths that add up to `total`. Rounded one by one they would miss it by a
 * little, so those that are nearest to half way go the other way: the largest remainder method.
 */
function apportion(scores: number[], total: number): number[] {
  const rounded = scores.map(hundredths);
  const missing = total - sumOf(rounded);
  if (!Number.isFinite(missing) || scores.length === 0) return rounded;
  const remainder = (at: number) => Math.sign(missing) * (scores[at]! * 100 - rounded[at]!);
  const order = [...scores.keys()].sort((one, other) => remainder(other) - remainder(one));
  for (let moved = 0; moved < Math.abs(missing); ++moved)
    rounded[order[moved % order.length]!]! += Math.sign(missing);
  return rounded;
}

/** Why a token has its label: the terms of the best path's score against those of its rival's. */
@define("trellis-reasons")
export class Reasons extends LitElement {
  static override styles = [
    base,
    css`
      .sums .words {
        padding-inline-start: 0;
        overflow-wrap: anywhere;
        white-space: normal;
      }
      code {
        font: 0.9em var(--mono);
      }
      tfoot > tr > * {
        border-top: 1px solid var(--line);
      }
      tfoot {
        font-weight: 600;
      }
      .for {
        fill: var(--accent);
      }
      .against {
        fill: var(--greedy);
      }
      svg {
        display: block;
        stroke: var(--line);
      }
      rect {
        stroke: none;
      }
      .scroll {
        container-type: inline-size;
      }
      @container (max-width: 28em) {
        .picture {
          display: none;
        }
        .sums :is(th, td) {
          padding-inline: 0.3em;
        }
      }
    `,
  ];

  @property({ attribute: false }) explanation?: Explanation;
  @property({ attribute: false }) words: readonly string[] = [];
  @property({ attribute: false }) types: readonly string[] = [];
  @state() private showsAll = false;

  #term({ kind, token, name }: Reason, explained: number): TemplateResult {
    const word = quote(this.words[token] ?? "");
    if (kind === "feature") {
      return html`<code>${readable(name)}</code>
        ${token === explained ? nothing : html`<span class="hint">at ${word}</span>`}`;
    }
    const terms = {
      start: "starting the sentence",
      stop: "ending the sentence",
      transition: `transition into ${word}`,
      emission: `emitting ${word}`,
      token: `the network’s score for ${word}`,
      normalizer: `local normaliser at ${word}`,
    };
    return html`${terms[kind]}`;
  }

  /** The terms that are shown, then one line for those that are not, then one for the rest of the path. */
  #lines({ token, path, rival, reasons }: Explanation): Line[] {
    const scores = reasons.map(({ score }) => score);
    const shared = hundredths(path.score - sumOf(scores));
    const own = apportion(scores, hundredths(path.score) - shared);
    const rivals = apportion(
      reasons.map(({ rivalScore }) => rivalScore),
      hundredths(rival!.score) - shared,
    );
    const shown = this.showsAll ? reasons : reasons.slice(0, shownAtFirst);
    const lines: Line[] = shown.map((reason, at) => ({
      name: this.#term(reason, token),
      score: own[at]!,
      rivalScore: rivals[at]!,
    }));
    const summary = (text: string) => html`<span class="hint">${text}</span>`;
    const { length } = shown;
    if (length < reasons.length) {
      const name = summary(count(reasons.length - length, "smaller term"));
      lines.push({
        name,
        score: sumOf(own.slice(length)),
        rivalScore: sumOf(rivals.slice(length)),
      });
    }
    return [
      ...lines,
      { name: summary("all that the two paths share"), score: shared, rivalScore: shared },
    ];
  }

  #row({ name, score, rivalScore }: Line, widest: number): TemplateResult {
    const gap = score - rivalScore;
    const width = (Math.abs(gap) / widest) * barRoom || 0;
    const isFor = gap >= 0;
    return html`<tr>
      <th scope="row" class="words">${name}</th>
      <td>${printed(score)}</td>
      <td>${printed(rivalScore)}</td>
      <td>${printed(gap)}</td>
      <td class="picture">
        <svg width=${2 * barRoom} height="14" aria-hidden="true">
          <path d="M${barRoom} 0v14" />
          <rect
            class=${isFor ? "for" : "against"}
            x=${isFor ? barRoom : barRoom - width}
            y="2"
            width=${width}
            height="10"
          />
        </svg>
      </td>
    </tr>`;
  }

  override render(): unknown {
    if (!this.explanation) return nothing;
    const { token, path, rival, reasons, pattern } = this.explanation;
    const word = quote(this.words[token] ?? "");
    const label = chip(path.labels[token]!, this.types);
    if (pattern) {
      const place = pattern
        .replace(/^patterns:/, "your patterns:")
        .replace(/(.*):(\d+)$/, "line $2 of $1");
      return html`<p>
        ${word} is ${label} because it fits a pattern, on ${place}. The model had no say.
      </p>`;
    }
    if (!rival) return html`<p>${word} is ${label}: no other label is allowed here.</p>`;
    const other = chip(rival.labels[token]!, this.types);
    const [total, rivalTotal] = [hundredths(path.score), hundredths(rival.score)];
    const gap = printed(total - rivalTotal);
    const lines = this.#lines(this.explanation);
    const widest = Math.max(...lines.map(({ score, rivalScore }) => Math.abs(score - rivalScore)));
    const alsoChanged = this.words.filter(
      (_, at) => at !== token && path.labels[at] !== rival.labels[at],
    );
    const also =
      alsoChanged.length > 0 ? `, and also relabels ${alsoChanged.map(quote).join(", ")}` : "";
    return html`<trellis-figure name="reasons">
      <p>${word} is ${label}. The best path that makes it ${other} scores ${gap} less${also}.</p>
      <div class="scroll">
        <table class="sums">
          <thead>
            <tr>
              <th class="words">Term of the score</th>
              <th>${label}</th>
              <th>${other}</th>
              <th>gap</th>
              <td class="picture"></td>
            </tr>
          </thead>
          <tbody>
            ${lines.map((line) => this.#row(line, widest))}
          </tbody>
          <tfoot>
            <tr>
              <th scope="row" class="words">Whole path</th>
              <td>${printed(total)}</td>
              <td>${printed(rivalTotal)}</td>
              <td>${gap}</td>
              <td class="picture"></td>
            </tr>
          </tfoot>
        </table>
      </div>
      <button
        slot="controls"
        class="quiet hint"
        ?hidden=${reasons.length <= shownAtFirst}
        @click=${() => (this.showsAll = !this.showsAll)}
      >
        ${this.showsAll ? "Show fewer terms" : `Show all ${reasons.length} terms`}
      </button>
    </trellis-figure>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-reasons": Reasons;
  }
}
