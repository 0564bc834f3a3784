import "../parts/figure.ts";

import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import type { Explanation, Reason } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { count, formatScore } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { chip, quote } from "../parts/marks.ts";

const shownAtFirst = 8;
const barRoom = 44;

/** A template's "Usuffix:ing" as "suffix: ing". A numbered line, "U02:the", has no better name. */
function readable(feature: string): string {
  return feature.replace(/^U([a-z][^:]*)(:?)/, "$1$2 ");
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
      token: `token score of ${word}`,
      normalizer: `local normaliser at ${word}`,
    };
    return html`${terms[kind]}`;
  }

  #row(reason: Reason, explained: number, widest: number): TemplateResult {
    const width = (Math.abs(reason.gap) / widest) * barRoom || 0;
    const isFor = reason.gap >= 0;
    return html`<tr>
      <th scope="row" class="words">${this.#term(reason, explained)}</th>
      <td>${formatScore(reason.score)}</td>
      <td>${formatScore(reason.rivalScore)}</td>
      <td>${formatScore(reason.gap)}</td>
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

  /** One row for the terms that are not shown, so that the gaps still add up. */
  #rest(reasons: Reason[]): unknown {
    if (reasons.length === 0) return nothing;
    return html`<tr>
      <th scope="row" class="words hint" colspan="3">${count(reasons.length, "smaller term")}</th>
      <td>${formatScore(reasons.reduce((sum, { gap }) => sum + gap, 0))}</td>
      <td class="picture"></td>
    </tr>`;
  }

  override render(): unknown {
    if (!this.explanation) return nothing;
    const { token, path, rival, reasons } = this.explanation;
    const word = quote(this.words[token] ?? "");
    const label = chip(path.labels[token]!, this.types);
    if (!rival) return html`<p>${word} is ${label}: no other label is allowed here.</p>`;
    const other = chip(rival.labels[token]!, this.types);
    const gap = formatScore(path.score - rival.score);
    const widest = Math.max(...reasons.map((reason) => Math.abs(reason.gap)));
    const alsoChanged = this.words.filter(
      (_, at) => at !== token && path.labels[at] !== rival.labels[at],
    );
    const also =
      alsoChanged.length > 0 ? `, and also relabels ${alsoChanged.map(quote).join(", ")}` : "";
    const shown = this.showsAll ? reasons : reasons.slice(0, shownAtFirst);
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
            ${shown.map((reason) => this.#row(reason, token, widest))}
            ${this.#rest(reasons.slice(shown.length))}
          </tbody>
          <tfoot>
            <tr>
              <th scope="row" class="words">Whole path</th>
              <td>${formatScore(path.score)}</td>
              <td>${formatScore(rival.score)}</td>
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
