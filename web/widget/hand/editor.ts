import "../parts/figure.ts";

import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { live } from "lit/directives/live.js";

import { define } from "../base/define.ts";
import { tell, valueOf } from "../base/events.ts";
import { base } from "../base/theme.ts";
import { tick } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { chip, quote, shorten } from "../parts/marks.ts";
import { headedCells } from "../parts/table.ts";
import { isValid, shownCell } from "./cells.ts";
import { type OddSum, oddSums } from "./checks.ts";
import { withPasted } from "./paste.ts";
import {
  columnsOf,
  type Place,
  type Sheet,
  type TableName,
  tableNames,
  withCell,
  withNames,
  withStop,
} from "./sheet.ts";

/** The detail of `trellis-sheet`. */
export interface Edit {
  sheet: Sheet;
  /** What was done, unless it was only typing in a cell. */
  action?: string;
  problem?: string;
}

export const captions: Record<TableName, string> = {
  start: "Start",
  transitions: "Transitions, from row to column",
  emissions: "Emissions of each word",
  stop: "Stop",
};

const styles = css`
  table {
    border-spacing: 3px;
  }
  .abreast {
    gap: 0.5em 1.5em;
  }
  caption {
    color: var(--faint);
    font-size: 0.85em;
    text-align: start;
    white-space: nowrap;
  }
  th,
  td {
    padding: 0;
    font-weight: inherit;
    white-space: nowrap;
  }
  thead {
    height: 1.9em;
  }
  /* Here the tables stand one below another, and their rows need not line up. */
  @container (max-width: 24em) {
    thead {
      height: auto;
    }
  }
  th[scope="row"] {
    padding-inline-end: 0.2em;
    text-align: end;
  }
  table input[aria-invalid] {
    min-width: 4em;
    max-width: none;
    padding-inline: 0.2em;
    font-size: 0.9em;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
  table input[aria-invalid="true"] {
    border: 2px dashed var(--bad);
  }
  table input.unfilled {
    border: 1px dashed var(--faint);
    background: color-mix(in srgb, var(--greedy) 14%, var(--paper));
  }
  @container (max-width: 24em) {
    table input[aria-invalid] {
      min-width: 3em;
    }
  }
  td.sum {
    padding-inline: 0.3em;
    color: var(--faint);
    font-size: 0.8em;
    text-align: center;
  }
  td.over {
    color: var(--bad);
    font-weight: 600;
  }
  th button {
    min-height: 0;
    padding: 0 0.4em;
  }
`;

/** The four tables, to type in. Fires `trellis-sheet` with an Edit. */
@define("trellis-sheet-editor")
export class SheetEditor extends LitElement {
  static override styles = [base, layout, styles];

  @property({ attribute: false }) sheet!: Sheet;
  @property({ type: Number }) digits = 4;
  @property({ type: Boolean }) readonly = false;
  /** Marks the rows that do not sum to 1. */
  @property({ type: Boolean }) checksSums = false;

  #tell(edit: Edit): void {
    tell(this, "trellis-sheet", edit);
  }

  #paste(event: ClipboardEvent, place: Place): void {
    const text = event.clipboardData?.getData("text") ?? "";
    if (this.readonly || text === "") return;
    event.preventDefault();
    this.#tell({ ...withPasted(this.sheet, place, text), action: "Pasted" });
  }

  /** Enter and the arrows go down and up a column, as in a spreadsheet. */
  #onKey(event: KeyboardEvent, [table, row, column]: Place): void {
    const step = { ArrowUp: -1, ArrowDown: 1, Enter: event.shiftKey ? -1 : 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = this.renderRoot.querySelector<HTMLInputElement>(
      `#${table}-${row + step}-${column}`,
    );
    next?.focus();
    next?.select();
  }

  #cell(cell: string, place: Place): TemplateResult {
    const { sheet, digits } = this;
    const [table, row, column] = place;
    const shown = (one: string) => shownCell(one, { unit: sheet.unit, digits });
    const longest = Math.max(...sheet[table].map((cells) => shown(cells[column]!).length));
    return html`<td>
      <input
        id=${place.join("-")}
        class=${cell === "" ? "unfilled" : ""}
        aria-label="${table}: ${sheet.labels[row]}, ${columnsOf(sheet, table)[column]}"
        aria-invalid=${!isValid(cell, sheet.unit)}
        autocomplete="off"
        ?readonly=${this.readonly}
        .style=${`width: ${longest + 2}ch`}
        .value=${live(shown(cell))}
        @input=${(event: Event) => this.#tell({ sheet: withCell(sheet, place, valueOf(event)) })}
        @paste=${(event: ClipboardEvent) => this.#paste(event, place)}
        @keydown=${(event: KeyboardEvent) => this.#onKey(event, place)}
      />
    </td>`;
  }

  #word(word: string): TemplateResult {
    const { labels, words, sentence } = this.sheet;
    const others = words.filter((other) => other !== word);
    return html`<bdi>${shorten(word)}</bdi
      ><button
        class="quiet unsaved"
        aria-label="Remove the word ${word}"
        ?hidden=${this.readonly || sentence.includes(word)}
        @click=${() => this.#tell({ sheet: withNames(this.sheet, labels, others), action: `Removed ${quote(word)}` })}
      >
        ×
      </button>`;
  }

  #table(table: TableName, sums: readonly OddSum[]): unknown {
    const columns = columnsOf(this.sheet, table);
    if (columns.length === 0) return nothing;
    const heading = (name: string) => {
      if (table === "emissions") return this.#word(name);
      return table === "transitions" ? chip(name) : html`<span class="hidden">${name}</span>`;
    };
    const sumOf = (row?: number) => {
      const odd = sums.find((one) => one.table === table && one.row === row);
      return odd && html`<td class="sum unsaved ${odd.isOver ? "over" : ""}">Σ ${odd.sum}</td>`;
    };
    const rows = this.sheet[table].map((cells, row) => ({
      heading: chip(this.sheet.labels[row]!),
      cells: [...cells.map((cell, column) => this.#cell(cell, [table, row, column])), sumOf(row)],
    }));
    return html`<div class="scroll">
      <table part=${table}>
        <caption>
          ${captions[table]}
        </caption>
        ${headedCells(columns.map(heading), rows)}
        ${
          sumOf() &&
          html`<tfoot>
            <tr>
              <td></td>
              ${sumOf()}
            </tr>
          </tfoot>`
        }
      </table>
    </div>`;
  }

  override render(): TemplateResult {
    const hasStop = columnsOf(this.sheet, "stop").length > 0;
    const sums = this.checksSums ? oddSums(this.sheet) : [];
    const setStop = (isOn: boolean) =>
      this.#tell({
        sheet: withStop(this.sheet, isOn),
        action: `${isOn ? "Added" : "Removed"} the stop weights`,
      });
    return html`<trellis-figure name="tables">
      <div class="abreast">${tableNames.map((table) => this.#table(table, sums))}</div>
      <slot name="problem"></slot>
      <span slot="controls" part="stop-switch" ?hidden=${this.readonly}>
        ${tick("Stop weights", hasStop, setStop)}
      </span>
      <slot slot="controls"></slot>
    </trellis-figure>`;
  }
}
