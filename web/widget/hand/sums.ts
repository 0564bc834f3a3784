import "../figures/heat-map.ts";
import "../parts/figure.ts";

import { css, html, LitElement, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import type { Analysis } from "../../api/engine.ts";
import { define } from "../base/define.ts";
import { formatScore, percent, type Unit } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import type { Place } from "../figures/heat-map.ts";
import { layout } from "../parts/layout.ts";
import { quote } from "../parts/marks.ts";

const tables = {
  forward: "Forward α: all the ways to get here",
  backward: "Backward β: all the ways to go on",
  marginals: "α × β / Z: the chance of each label",
};

type TableName = keyof typeof tables;

/** The first cell of the forward table that sums the most terms, which shows the rule best. */
function richestCell({ forward, transitions }: Analysis): Place {
  let richest = { terms: 0, place: [0, 0] as Place };
  forward.forEach((column, token) =>
    column.forEach((alpha, label) => {
      const terms = (forward[token - 1] ?? []).filter(
        (before, from) => alpha + before + transitions[token]![from]![label]! > -Infinity,
      ).length;
      if (terms > richest.terms) richest = { terms, place: [label, token] };
    }),
  );
  return richest.place;
}

/** The forward and backward tables, and the arithmetic of the cell that was chosen. */
@define("trellis-sums")
export class Sums extends LitElement {
  static override styles = [
    base,
    layout,
    css`
      .working {
        padding: 0.6em 0.9em;
        border-radius: var(--radius);
        background: var(--panel);
        font-variant-numeric: tabular-nums;
      }
      .working p {
        margin: 0.2em 0;
      }
    `,
  ];

  /** Under global normalisation, so that it has no `leave`. */
  @property({ attribute: false }) analysis!: Analysis;
  @property({ attribute: false }) words: readonly string[] = [];
  @property() unit: Unit = "probability";
  @state() private picked?: [TableName, ...Place];

  get #cell(): [table: TableName, label: number, token: number] {
    const [table, label, token] = this.picked ?? ["forward", ...richestCell(this.analysis)];
    const { length } = this.analysis.labels;
    return [table, Math.min(label, length - 1), Math.min(token, this.words.length - 1)];
  }

  /** The product of some weights, in this unit. */
  #product(...scores: number[]): string {
    const shown = scores.map((score) => formatScore(score, this.unit));
    return this.unit === "log" ? shown.join(" + ").replaceAll("+ −", "− ") : shown.join(" × ");
  }

  /** A sum of products, less those that are 0. */
  #sum(products: number[][]): string {
    const terms = products
      .filter((scores) => !scores.includes(-Infinity))
      .map((scores) => this.#product(...scores));
    if (terms.length === 0) return this.#product(-Infinity);
    if (this.unit !== "log") return terms.join(" + ");
    return `log(${terms.map((term) => `exp(${term})`).join(" + ")})`;
  }

  /** How the chosen cell comes about: in words, and in numbers. */
  #working(): [rule: string, numbers: string] {
    const { labels, start, node, transitions, stop, forward, backward, marginals, logPartition } =
      this.analysis;
    const [table, label, token] = this.#cell;
    const [times, over] = this.unit === "log" ? ["+", "−"] : ["×", "/"];
    const emission = node[token]![label]!;
    const [alpha, beta] = [forward[token]![label]!, backward[token]![label]!];
    if (table === "marginals") {
      const ratio = `(${this.#product(alpha, beta)}) ${over} (${this.#product(logPartition)})`;
      const share = percent(marginals[token]![label]!);
      return [
        "the paths through this cell, as a share of all paths",
        `${this.unit === "log" ? `exp(${ratio})` : ratio} = ${share}`,
      ];
    }
    const result = ` = ${this.#product(table === "forward" ? alpha : beta)}`;
    if (table === "forward") {
      if (token === 0) {
        return [`start ${times} emission`, this.#product(start[label]!, emission) + result];
      }
      const terms = labels.map((_, from) => [
        forward[token - 1]![from]!,
        transitions[token]![from]![label]!,
      ]);
      return [
        `α ${times} transition, summed over the labels before; then ${times} emission`,
        `(${this.#sum(terms)}) ${times} ${this.#product(emission)}${result}`,
      ];
    }
    const next = token + 1;
    if (next === this.words.length) return ["only stopping is left", this.#product(stop[label]!)];
    const terms = labels.map((_, to) => [
      transitions[next]![label]![to]!,
      node[next]![to]!,
      backward[next]![to]!,
    ]);
    return [
      `transition ${times} emission ${times} β, summed over the next labels`,
      this.#sum(terms) + result,
    ];
  }

  #table(table: TableName): TemplateResult {
    const { labels } = this.analysis;
    const cell = (label: number, token: number) => {
      const column = this.analysis[table][token]!;
      const value = column[label]!;
      const isShare = table === "marginals";
      return {
        text: isShare ? percent(value) : formatScore(value, this.unit),
        heat: 0.8 * (isShare ? value : Math.exp(value - Math.max(...column)) || 0),
        action: "Show its arithmetic",
        marked: this.#cell.join() === [table, label, token].join(),
      };
    };
    return html`<trellis-heat-map
      roomy
      .grid=${{ caption: tables[table], rows: labels, columns: this.words, cell }}
      @trellis-cell=${({ detail }: CustomEvent<Place>) => (this.picked = [table, ...detail])}
    ></trellis-heat-map>`;
  }

  override render(): TemplateResult {
    const { labels, logPartition } = this.analysis;
    const [table, label, token] = this.#cell;
    const [rule, numbers] = this.#working();
    const symbol = { forward: "α", backward: "β", marginals: "The chance" }[table];
    return html`<trellis-figure name="forward-backward">
      <div class="stack">
        <p class="prose">
          All paths together weigh <b>Z = ${formatScore(logPartition, "probability")}</b>, and log Z
          = ${formatScore(logPartition)}. If the tables are an HMM’s, that is the likelihood of the
          sentence. Choose a cell to see its arithmetic.
        </p>
        <div class="working" role="status">
          <p class="hint">${symbol} of ${labels[label]} at ${quote(this.words[token]!)}: ${rule}</p>
          <p>${numbers}</p>
        </div>
        <div class="abreast">
          ${(Object.keys(tables) as TableName[]).map((name) => this.#table(name))}
        </div>
      </div>
    </trellis-figure>`;
  }
}
