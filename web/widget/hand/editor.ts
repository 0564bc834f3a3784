import "../parts/figure.ts";

import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { live } from "lit/directives/live.js";

import { define } from "../base/define.ts";
import { tell, valueOf } from "../base/events.ts";
import { base } from "../base/theme.ts";
import { tick } from "../parts/controls.ts";
import { layout } from "../parts/layout.ts";
import { chip, shorten } from "../parts/marks.ts";
import { headedCells } from "../parts/table.ts";
import {
  columnsOf,
  isValid,
  type Sheet,
  type TableName,
  tableNames,
  withCells,
  withNames,
  withStop,
} from "./sheet.ts";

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
  th[scope="row"] {
    padding-inline-end: 0.2em;
    text-align: end;
  }
  table input[aria-invalid] {
    width: 4em;
    max-width: none;
    padding-inline: 0.2em;
    font-size: 0.9em;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
  table input[aria-invalid="true"] {
    border: 2px dashed var(--bad);
  }
  th button {
    min-height: 0;
    padding: 0 0.4em;
  }
`;

/** The four tables, to type in. Fires `trellis-sheet` with the changed sheet. */
@define("trellis-sheet-editor")
export class SheetEditor extends LitElement {
  static override styles = [base, layout, styles];

  @property({ attribute: false }) sheet!: Sheet;
  @property({ type: Boolean }) readonly = false;

  #tell(sheet: Sheet): void {
    tell(this, "trellis-sheet", sheet);
  }

  #paste(event: ClipboardEvent, place: [TableName, number, number]): void {
    const text = event.clipboardData?.getData("text").replace(/[\r\n]+$/, "") ?? "";
    if (this.readonly || !/\S\s+\S/.test(text)) return;
    event.preventDefault();
    const cellsOf = (line: string) =>
      line.includes("\t") ? line.split("\t") : line.trim().split(/[,;]?\s+/);
    this.#tell(withCells(this.sheet, place, text.split(/\r?\n/).map(cellsOf)));
  }

  #cell(cell: string, place: [TableName, number, number]): TemplateResult {
    const { sheet } = this;
    const [table, row, column] = place;
    return html`<td>
      <input
        aria-label="${table}: ${sheet.labels[row]}, ${columnsOf(sheet, table)[column]}"
        aria-invalid=${!isValid(cell, sheet.unit)}
        ?readonly=${this.readonly}
        .value=${live(cell)}
        @input=${(event: Event) => this.#tell(withCells(sheet, place, [[valueOf(event)]]))}
        @paste=${(event: ClipboardEvent) => this.#paste(event, place)}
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
        @click=${() => this.#tell(withNames(this.sheet, labels, others))}
      >
        ×
      </button>`;
  }

  #table(table: TableName): unknown {
    const columns = columnsOf(this.sheet, table);
    if (columns.length === 0) return nothing;
    const heading = (name: string) => {
      if (table === "emissions") return this.#word(name);
      return table === "transitions" ? chip(name) : html`<span class="hidden">${name}</span>`;
    };
    const rows = this.sheet[table].map((cells, row) => ({
      heading: chip(this.sheet.labels[row]!),
      cells: cells.map((cell, column) => this.#cell(cell, [table, row, column])),
    }));
    return html`<div class="scroll">
      <table>
        <caption>
          ${captions[table]}
        </caption>
        ${headedCells(columns.map(heading), rows)}
      </table>
    </div>`;
  }

  override render(): TemplateResult {
    const hasStop = columnsOf(this.sheet, "stop").length > 0;
    return html`<trellis-figure name="tables">
      <div class="abreast">${tableNames.map((table) => this.#table(table))}</div>
      <span slot="controls" ?hidden=${this.readonly}>
        ${tick("Stop weights", hasStop, (isOn) => this.#tell(withStop(this.sheet, isOn)))}
      </span>
      <slot slot="controls"></slot>
    </trellis-figure>`;
  }
}
