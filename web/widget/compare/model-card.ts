import "../figures/heat-map.ts";
import "../parts/figure.ts";

import { Task } from "@lit/task";
import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import type { RemoteTagger, Table } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { points } from "../base/format.ts";
import { base } from "../base/theme.ts";
import type { Grid, HeatCell } from "../figures/heat-map.ts";
import { kindOf, kinds } from "../models/kinds.ts";
import { tick } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { problem } from "../parts/problem.ts";
import { pending } from "../parts/view.ts";
import { type Anatomy, anatomyOf, anatomyStyles, factorGraph, formula } from "./anatomy.ts";
import type { Example } from "./examples.ts";

/** The most labels that a card has room for, until all are asked for. */
const mostLabels = 7;

interface Insides {
  anatomy: Anatomy;
  /** Transition scores, with -Infinity where the scheme forbids the step. */
  pairs?: Table;
}

async function insidesOf(tagger: RemoteTagger): Promise<Insides> {
  const inspection = await tagger.inspect({ top: 1 });
  // Only a lattice knows the scheme's constraints. Any two words will do.
  const allowed = (await tagger.analyse(["a", "a"])).transitions[1]!;
  const pairs = inspection.transitions?.pairs.map((row, from) =>
    row.map((score, to) => (allowed[from]![to] === -Infinity ? -Infinity : score)),
  );
  return { anatomy: anatomyOf(tagger.info, inspection), pairs };
}

function oneDecimal(score: number): string {
  return (Math.round(score * 10) / 10 + 0).toFixed(1).replace("-", "−");
}

/** One model: its structure, its transitions and its measured score. The slot is for a link. */
@define("trellis-model-card")
export class ModelCard extends LitElement {
  static override styles = [
    base,
    layout,
    anatomyStyles,
    css`
      .card {
        display: flex;
        flex-wrap: wrap;
        gap: 0.5em 2em;
      }
      .card > * {
        flex: 1 1 14em;
        gap: 0.4em;
      }
      /* Room for the most labels that it shows at first. */
      .card > trellis-figure {
        flex-basis: 26em;
      }
      .card > .whole {
        flex-basis: 100%;
      }
    `,
  ];

  @property() name = "";
  @property({ attribute: false }) tagger!: RemoteTagger;
  /** The labels that matter to the text on show, the most telling first. */
  @property({ attribute: false }) labels: readonly string[] = [];
  @property({ attribute: false }) marked: Example["transitions"];
  @state() private showsAll = false;

  readonly #insides = new Task(this, {
    args: () => [this.tagger] as const,
    task: ([tagger]) => insidesOf(tagger),
  });

  #transitions(pairs: Table): Grid {
    const { labels: all, normalisation } = this.tagger.info;
    const few = this.labels.filter((label) => all.includes(label)).slice(0, mostLabels);
    const shown = (this.showsAll || all.length <= mostLabels ? all : few).toSorted();
    const isProbability = normalisation === "joint";
    const finite = pairs.flat().filter(Number.isFinite);
    const widest = finite.reduce((most, score) => Math.max(most, Math.abs(score)), 1e-9);
    const shade = (score: number): HeatCell => {
      if (score === -Infinity) return { text: "×" };
      if (!isProbability) return { text: oneDecimal(score), heat: score / widest };
      const share = Math.exp(score);
      return { text: points(share, share < 0.1 ? 1 : 0), heat: Math.sqrt(share) };
    };
    const unit = isProbability ? "in %" : "as weights";
    const forbidden = finite.length < all.length ** 2 ? "; × is forbidden" : "";
    return {
      caption: `Transitions from row to column, ${unit}${forbidden}`,
      rows: shown,
      columns: shown,
      cell: (row, column) => {
        const [from, to] = [shown[row]!, shown[column]!];
        const marked = this.marked?.some((pair) => pair[0] === from && pair[1] === to);
        return { ...shade(pairs[all.indexOf(from)]![all.indexOf(to)]!), marked };
      },
    };
  }

  #heatMap(pairs: Table): TemplateResult {
    const { length } = this.tagger.info.labels;
    const toggle = tick(`All ${length} labels`, this.showsAll, (isOn) => (this.showsAll = isOn));
    return html`<trellis-figure
      name="${this.name}-transitions"
      class=${this.showsAll ? "whole" : ""}
    >
      <trellis-heat-map .grid=${this.#transitions(pairs)}></trellis-heat-map>
      <span slot="controls">${length > mostLabels ? toggle : nothing}</span>
    </trellis-figure>`;
  }

  override render(): TemplateResult {
    const { kind, card } = this.tagger.info;
    const { name, summary } = kinds[kindOf(kind)];
    const { value, error } = this.#insides;
    const [score, data] = card["held-out score"]?.split(/ on (.*)/) ?? [];
    const structure = ({ anatomy }: Insides) =>
      html`<trellis-figure name="${this.name}-factor-graph">
        ${factorGraph(anatomy)} ${formula(anatomy)}
        <slot slot="controls"></slot>
      </trellis-figure>`;
    return html`<div class="card">
      <div class="stack">
        <h3>${this.name}</h3>
        <p class="hint"><b>${name}.</b> ${summary}</p>
        <p class="hint" ?hidden=${!value || Boolean(value.pairs)}>
          It has no transitions: no label affects another.
        </p>
        ${score && html`<p class="hint"><b>${score}</b> on held-out data${data && ` (${data})`}.</p>`}
        ${problem(error)} ${value ? structure(value) : pending(error)}
      </div>
      ${value?.pairs && this.#heatMap(value.pairs)}
    </div>`;
  }
}
