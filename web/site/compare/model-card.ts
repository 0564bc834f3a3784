import "../../widget/parts/figure.ts";
import "../parts/heat-map.ts";

import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import type { Inspection, RemoteTagger } from "../../api/engine.ts";
import { define } from "../../widget/define.ts";
import { formatScore } from "../../widget/numbers.ts";
import { Task } from "../../widget/tag/task.ts";
import { base } from "../../widget/theme.ts";
import { tick } from "../parts/controls.ts";
import type { Grid } from "../parts/heat-map.ts";
import { kindOf, kinds } from "../parts/kinds.ts";
import { failure, layout } from "../parts/view.ts";
import { anatomyOf, anatomyStyles, factorGraph, formula } from "./anatomy.ts";
import type { Example } from "./examples.ts";

/** The most labels that a card has room for, until all are asked for. */
const mostLabels = 7;

/** One model: its structure, its transitions and its measured score. The slot is for a link. */
@define("trellis-model-card")
export class ModelCard extends LitElement {
  static override styles = [
    base,
    layout,
    anatomyStyles,
    css`
      .card {
        height: 100%;
        gap: 0.4em;
      }
      header {
        justify-content: space-between;
      }
    `,
  ];

  @property() name = "";
  @property({ attribute: false }) tagger!: RemoteTagger;
  /** The labels that matter to the text on show, the most telling first. */
  @property({ attribute: false }) labels: readonly string[] = [];
  @property({ attribute: false }) marked: Example["transitions"];
  /** Shows the transitions of all labels, for which the card needs the page's width. */
  @property({ type: Boolean, reflect: true }) whole = false;

  readonly #inspection = new Task<Inspection>(() => this.requestUpdate());

  protected override willUpdate(): void {
    this.#inspection.run([this.tagger], () => this.tagger.inspect({ top: 1 }));
  }

  #transitions(pairs: number[][]): Grid {
    const { labels: all, normalisation } = this.tagger.info;
    const few = this.labels.filter((label) => all.includes(label)).slice(0, mostLabels);
    const shown = (this.whole || all.length <= mostLabels ? all : few).toSorted();
    const isProbability = normalisation === "joint";
    const widest = Math.max(...pairs.flat().filter(Number.isFinite).map(Math.abs), 1e-9);
    const what = isProbability ? "Chance" : "Weight";
    return {
      caption: `${what} of going from a row’s label to a column’s${isProbability ? ", in %" : ""}`,
      rows: shown,
      columns: shown,
      cell: (row, column) => {
        const [from, to] = [shown[row]!, shown[column]!];
        const score = pairs[all.indexOf(from)]![all.indexOf(to)]!;
        const marked = this.marked?.some((pair) => pair[0] === from && pair[1] === to);
        if (!isProbability) {
          return {
            text: formatScore(score).replace(/(\.\d)\d$/, "$1"),
            heat: score / widest,
            marked,
          };
        }
        const share = Math.exp(score);
        const text = (100 * share).toFixed(share < 0.1 && share >= 0.0005 ? 1 : 0);
        return { text, heat: Math.sqrt(share), marked };
      },
    };
  }

  #heatMap({ transitions }: Inspection): TemplateResult {
    if (!transitions) return html`<p class="hint">It has no transitions.</p>`;
    const { length } = this.tagger.info.labels;
    const toggle = tick(`All ${length} labels`, this.whole, (isOn) => (this.whole = isOn));
    return html`<trellis-figure name="${this.name}-transitions">
      <trellis-heat-map .grid=${this.#transitions(transitions.pairs)}></trellis-heat-map>
      <span slot="controls">${length > mostLabels ? toggle : nothing}</span>
    </trellis-figure>`;
  }

  #structure(inspection: Inspection): TemplateResult {
    const anatomy = anatomyOf(this.tagger.info, inspection);
    return html`<trellis-figure name="${this.name}-factor-graph">
        ${factorGraph(anatomy)} ${formula(anatomy)}
      </trellis-figure>
      ${this.#heatMap(inspection)}`;
  }

  override render(): TemplateResult {
    const { kind, card } = this.tagger.info;
    const { name, summary } = kinds[kindOf(kind)];
    const { value: inspection, error } = this.#inspection;
    const measured = card["held-out score"];
    return html`<div class="card stack">
      <header class="bar">
        <h3>${this.name}</h3>
        <slot></slot>
      </header>
      <p class="hint"><b>${name}.</b> ${summary}</p>
      ${failure(error)} ${inspection && this.#structure(inspection)}
      ${measured && html`<p class="hint"><b>Measured:</b> ${measured}.</p>`}
    </div>`;
  }
}
