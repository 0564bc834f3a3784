import "../parts/figure.ts";
import "./rows.ts";

import { html, LitElement, nothing } from "lit";
import { property } from "lit/decorators.js";

import type { Analysis, Path } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { formatScore, modelNotation, percent } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { pathCells } from "./decoder-rows.ts";

/** The best paths of an analysis, each marked where it leaves the first. */
@define("trellis-nbest")
export class Nbest extends LitElement {
  static override styles = base;

  @property({ attribute: false }) analysis?: Analysis;
  @property({ attribute: false }) words: readonly string[] = [];
  @property({ attribute: false }) types: readonly string[] = [];
  @property({ attribute: false }) notation = modelNotation;

  #score({ score, probability }: Path): string {
    const shown = formatScore(score, this.notation);
    return probability === undefined ? shown : `${shown} (${percent(probability)})`;
  }

  override render(): unknown {
    const { analysis } = this;
    if (!analysis) return nothing;
    const rows = analysis.nbest.map((path, rank) => ({
      name: `${rank + 1}.`,
      cells: pathCells(analysis, path),
      score: this.#score(path),
    }));
    return html`<trellis-figure name="best-paths">
      <trellis-rows .words=${this.words} .rows=${rows} .types=${this.types}></trellis-rows>
      <slot slot="controls"></slot>
    </trellis-figure>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-nbest": Nbest;
  }
}
