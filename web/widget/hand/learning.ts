// One step of Baum-Welch or of the perceptron, and what it changed.
import "../figures/heat-map.ts";
import "../parts/figure.ts";

import { html, nothing, type TemplateResult } from "lit";

import { baumWelchStep, perceptronStep } from "../../api/engine.ts";
import { formatScore } from "../base/numbers.ts";
import { formatValue, parseCell } from "./cells.ts";
import { captions } from "./editor.ts";
import {
  columnsOf,
  inUnit,
  isSame,
  type Sheet,
  type TableName,
  tableNames,
  toTables,
  withTables,
} from "./sheet.ts";

export interface Step {
  before: Sheet;
  after: Sheet;
  account: string;
}

export async function baumWelch(before: Sheet, digits: number): Promise<Step> {
  const step = await baumWelchStep(toTables(before), [before.sentence]);
  const [from, to] = [step.logLikelihoodBefore, step.logLikelihoodAfter].map((score) =>
    formatScore(score, { unit: before.unit, digits }),
  );
  return {
    before,
    after: withTables(before, step.tables),
    account:
      "Baum-Welch needs no labels. It counts how often it expects each cell to be used in this " +
      `sentence, and makes those counts the new probabilities. The ${
        before.unit === "log" ? "log " : ""
      }likelihood goes from ${from!} to ${to!}.` +
      (step.logLikelihoodAfter < step.logLikelihoodBefore - 1e-9
        ? " It falls only because the old numbers summed past 1, and so were no probabilities."
        : ""),
  };
}

/** The perceptron adds to logarithms, so its step is shown in those. */
export async function perceptron(sheet: Sheet, gold: readonly string[]): Promise<Step> {
  const { sentence } = sheet;
  const before = inUnit(sheet, "log");
  const { tables, predicted } = await perceptronStep(toTables(before), sentence, gold);
  const guess = `Viterbi guesses ${predicted.join(" ")}`;
  return {
    before,
    after: withTables(before, tables),
    account:
      predicted.join() === gold.join()
        ? `${guess}, which is right, so the perceptron changes nothing.`
        : `${guess}, but ${gold.join(" ")} is right. Each part of the right path gains 1, and ` +
          "each part of the guess loses 1. These numbers are logs.",
  };
}

function changes({ before, after }: Step, table: TableName, digits: number): unknown {
  const columns = columnsOf(before, table);
  if (columns.length === 0) return nothing;
  const cell = (row: number, column: number) => {
    const [was, is] = [before, after].map((sheet) => parseCell(sheet[table][row]![column]!));
    const [from, to] = [was!, is!].map((value) =>
      formatValue(value, { unit: before.unit, digits }),
    );
    if (isSame(was!, is!, before.unit)) return { text: to!, note: "as before" };
    const rose = is! > was!;
    return { text: `${to!} ${rose ? "▲" : "▼"}`, note: `was ${from!}`, heat: rose ? 0.55 : -0.55 };
  };
  const grid = { caption: captions[table], rows: before.labels, columns, cell };
  return html`<trellis-heat-map roomy .grid=${grid}></trellis-heat-map>`;
}

/** @param keep what to do with the new numbers; if absent, they cannot be kept */
export function learningPanel(
  step: Step,
  digits: number,
  keep?: (sheet: Sheet) => void,
): TemplateResult {
  return html`<trellis-figure name="learning-step">
    <div class="stack">
      <p class="prose" role="status">${step.account}</p>
      <div class="abreast">${tableNames.map((table) => changes(step, table, digits))}</div>
    </div>
    <button slot="controls" class="primary" ?hidden=${!keep} @click=${() => keep?.(step.after)}>
      Keep these numbers, and step again
    </button>
  </trellis-figure>`;
}
