// The forward and backward tables, and the arithmetic of the cell that was chosen.
import "../figures/heat-map.ts";
import "../parts/figure.ts";

import { css, html, nothing, type TemplateResult } from "lit";

import type { Analysis } from "../../api/engine.ts";
import { clamp, formatScore, type Notation } from "../base/numbers.ts";
import { productEquation, ratioEquation, sumEquation } from "../figures/equations.ts";
import type { Place } from "../figures/heat-map.ts";
import { hasStop } from "../figures/traces.ts";
import { quote } from "../parts/marks.ts";

const tables = {
  forward: { symbol: "α", caption: "Forward α: all the ways to get here" },
  backward: { symbol: "β", caption: "Backward β: all the ways to go on" },
  marginals: { symbol: "The chance", caption: "α × β / Z: the chance of each label" },
};

type TableName = keyof typeof tables;
type Cell = [table: TableName, label: number, token: number];

export interface Sums {
  /** By the textbook, and under global normalisation, so that it has no `leave`. */
  analysis: Analysis;
  words: readonly string[];
  notation: Notation;
  /** The chosen cell, such as "forward,2,1". */
  cell?: string;
  choose: (cell: string) => void;
  /** For a reader who has not yet met the other two tables. */
  isForwardOnly?: boolean;
}

export const sumsStyles = css`
  .working {
    padding: 0.6em 0.9em;
    border-radius: var(--radius);
    background: var(--panel);
  }
  .working p {
    margin: 0.2em 0;
  }
  .equation {
    font-variant-numeric: tabular-nums;
  }
`;

/** The first cell of the forward table that sums the most terms, which shows the rule best. */
function richestCell({ forward, transitions }: Analysis): Cell {
  let richest = { terms: 0, cell: ["forward", 0, 0] as Cell };
  forward.forEach((column, token) =>
    column.forEach((alpha, label) => {
      const terms = (forward[token - 1] ?? []).filter(
        (before, from) => alpha + before + transitions[token]![from]![label]! > -Infinity,
      ).length;
      if (terms > richest.terms) richest = { terms, cell: ["forward", label, token] };
    }),
  );
  return richest.cell;
}

function chosenCell({ analysis, words, cell = "" }: Sums): Cell {
  const [, table, label, token] = /^(forward|backward|marginals),(\d+),(\d+)$/.exec(cell) ?? [];
  if (!table) return richestCell(analysis);
  return [
    table as TableName,
    clamp(Number(label), 0, analysis.labels.length - 1),
    clamp(Number(token), 0, words.length - 1),
  ];
}

/** How a cell comes about: in words, and in numbers. */
type Working = [rule: string, equation: string];

function timesOf({ unit }: Notation): string {
  return unit === "log" ? "+" : "×";
}

function forwardWorking({ analysis, notation }: Sums, label: number, token: number): Working {
  const { start, node, transitions, forward } = analysis;
  const [times, emission, alpha] = [
    timesOf(notation),
    node[token]![label]!,
    forward[token]![label]!,
  ];
  if (token === 0) {
    return [`start ${times} emission`, productEquation([start[label]!, emission], alpha, notation)];
  }
  const terms = forward[token - 1]!.map((before, from) => [
    before,
    transitions[token]![from]![label]!,
  ]);
  return [
    `α ${times} transition, summed over the labels before; then ${times} emission`,
    sumEquation(terms, emission, alpha, notation),
  ];
}

function backwardWorking({ analysis, notation }: Sums, label: number, token: number): Working {
  const { node, transitions, backward } = analysis;
  const [times, beta, next] = [timesOf(notation), backward[token]![label]!, token + 1];
  if (next === node.length) {
    const rule = hasStop(analysis) ? "only the stop weight is left" : "nothing is left to weigh";
    return [rule, formatScore(beta, notation)];
  }
  const terms = backward[next]!.map((after, to) => [
    transitions[next]![label]![to]!,
    node[next]![to]!,
    after,
  ]);
  return [
    `transition ${times} emission ${times} β, summed over the next labels`,
    sumEquation(terms, undefined, beta, notation),
  ];
}

function chanceWorking({ analysis, notation }: Sums, label: number, token: number): Working {
  const { forward, backward, logPartition } = analysis;
  return [
    "the paths through this cell, as a share of all paths",
    ratioEquation([forward[token]![label]!, backward[token]![label]!], logPartition, notation),
  ];
}

function table(sums: Sums, name: TableName): TemplateResult {
  const { analysis, words, notation, choose } = sums;
  const { forward, backward, logPartition } = analysis;
  const marked = chosenCell(sums).join();
  const cell = (label: number, token: number) => {
    const column = analysis[name][token]!;
    const value = column[label]!;
    const isShare = name === "marginals";
    return {
      text: isShare
        ? formatScore(forward[token]![label]! + backward[token]![label]! - logPartition, {
            ...notation,
            unit: "probability",
          })
        : formatScore(value, notation),
      heat: 0.8 * (isShare ? value : Math.exp(value - Math.max(...column)) || 0),
      action: "Show its arithmetic",
      marked: marked === [name, label, token].join(),
    };
  };
  return html`<trellis-heat-map
    roomy
    .grid=${{ caption: tables[name].caption, rows: analysis.labels, columns: words, cell }}
    @trellis-cell=${({ detail }: CustomEvent<Place>) => choose([name, ...detail].join())}
  ></trellis-heat-map>`;
}

function total({ analysis, notation }: Sums): TemplateResult {
  const { forward, stop, logPartition } = analysis;
  const stops = hasStop(analysis);
  const terms = forward.at(-1)!.map((alpha, label) => (stops ? [alpha, stop[label]!] : [alpha]));
  const [weight, log] = (["probability", "log"] as const).map((unit) =>
    formatScore(logPartition, { ...notation, unit }),
  );
  const isSum = stops || terms.filter(([alpha]) => alpha! > -Infinity).length > 1;
  const working = html`<div class="working">
    <p class="hint">
      ${notation.unit === "log" ? "log Z" : "Z"}: the last word’s
      α${stops ? ` ${timesOf(notation)} stop` : ""}, summed over the labels
    </p>
    <p class="equation">${sumEquation(terms, undefined, logPartition, notation)}</p>
  </div>`;
  return html`<p class="prose">
      All paths together weigh <b>Z = ${weight}</b>, and log Z = ${log}. If the tables are an HMM’s,
      Z is the likelihood of the sentence.
    </p>
    ${isSum ? working : nothing}`;
}

export function sumsPanel(sums: Sums): TemplateResult {
  const [name, label, token] = chosenCell(sums);
  const work = { forward: forwardWorking, backward: backwardWorking, marginals: chanceWorking };
  const shown = (Object.keys(tables) as TableName[]).slice(0, sums.isForwardOnly ? 1 : undefined);
  const [rule, equation] = work[name](sums, label, token);
  return html`<trellis-figure name="forward-backward">
    <div class="stack">
      ${total(sums)}
      <div class="working" role="status">
        <p class="hint">
          ${tables[name].symbol} of ${sums.analysis.labels[label]} at ${quote(sums.words[token]!)}:
          ${rule}
        </p>
        <p class="equation">${equation}</p>
      </div>
      <div class="abreast">${shown.map((one) => table(sums, one))}</div>
    </div>
    <span slot="controls" class="hint">Choose a cell to see its arithmetic.</span>
  </trellis-figure>`;
}
