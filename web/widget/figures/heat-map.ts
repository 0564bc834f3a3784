import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { base } from "../base/theme.ts";
import { shorten } from "../parts/marks.ts";
import { headedCells } from "../parts/table.ts";

export interface HeatCell {
  text: string;
  /** From -1 to 1: the shade, in one colour below 0 and another above. */
  heat?: number;
  /** A line of small print under the text. */
  note?: string;
  /** Makes the cell a button, and names that. */
  action?: string;
  marked?: boolean;
}

export type Place = [row: number, column: number];

export interface Grid {
  caption: string;
  rows: readonly string[];
  columns: readonly string[];
  cell: (...place: Place) => HeatCell;
}

const arrows: Record<string, Place> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const styles = css`
  table {
    border-spacing: 2px;
    font-size: 0.8em;
    font-variant-numeric: tabular-nums;
  }
  p {
    margin: 0 0 0.2em;
  }
  th {
    padding: 0 0.25em;
    color: var(--faint);
    font: 0.95em var(--mono);
    white-space: nowrap;
  }
  th[scope="row"] {
    text-align: end;
  }
  .upright thead th {
    padding: 0.25em 0;
    text-align: end;
    writing-mode: vertical-rl;
  }
  tbody td {
    --shade: var(--heat);
    min-width: 2.2em;
    height: 2em;
    padding: 0 0.3em;
    border-radius: 3px;
    background: color-mix(in srgb, var(--shade) var(--share, 0%), var(--panel));
    text-align: center;
    white-space: nowrap;
  }
  td.negative {
    --shade: var(--warm);
  }
  td.marked {
    box-shadow: inset 0 0 0 2px var(--ink);
    font-weight: 700;
  }
  td:has(button) {
    padding: 0;
  }
  td button {
    width: 100%;
    min-width: 24px;
    min-height: 24px;
    padding: 0 0.3em;
    border-color: transparent;
    border-radius: 3px;
    background: none;
  }
  small {
    display: block;
  }
  :host([roomy]) table {
    font-size: 0.9em;
  }
  :host([roomy]) tbody td {
    min-width: 3.2em;
  }
`;

/** A table of shaded numbers. A cell with an action fires `trellis-cell` with its place. */
@define("trellis-heat-map")
export class HeatMap extends LitElement {
  static override styles = [base, styles];

  @property({ attribute: false }) grid?: Grid;

  /** The buttons are one stop for the Tab key, and the arrows move among them. */
  #onKey(event: KeyboardEvent, [row, column]: Place): void {
    const step = arrows[event.key];
    if (!step) return;
    event.preventDefault();
    const distanceTo = (button: HTMLElement) => {
      const [down, right] = [Number(button.dataset.row) - row, Number(button.dataset.at) - column];
      const ahead = down * step[0] + right * step[1];
      return ahead > 0 ? ahead + 100 * Math.abs(down * step[1] + right * step[0]) : Infinity;
    };
    const buttons = [...this.renderRoot.querySelectorAll("button")];
    const least = Math.min(...buttons.map(distanceTo));
    if (least < Infinity) buttons.find((button) => distanceTo(button) === least)?.focus();
  }

  #cell(cell: HeatCell, place: Place, isTabStop: boolean): TemplateResult {
    const { text, heat = 0, note, action, marked } = cell;
    const content = html`${text}${note && html`<small>${note}</small>`}`;
    const button = () =>
      html`<button
        title=${action}
        aria-pressed=${marked === true}
        tabindex=${isTabStop ? 0 : -1}
        data-row=${place[0]}
        data-at=${place[1]}
        @click=${() => tell(this, "trellis-cell", place)}
        @keydown=${(event: KeyboardEvent) => this.#onKey(event, place)}
      >
        ${content}
      </button>`;
    // Set as a property, which a page's Content Security Policy allows where it forbids the attribute.
    return html`<td
      class="${heat < 0 ? "negative" : ""} ${marked ? "marked" : ""}"
      .style=${`--share: ${Math.round(Math.min(1, Math.abs(heat)) * 100)}%`}
    >
      ${action ? button() : content}
    </td>`;
  }

  override render(): unknown {
    if (!this.grid) return nothing;
    const { caption, rows, columns, cell } = this.grid;
    const cells = rows.map((_, row) => columns.map((_, column) => cell(row, column)));
    const actions = cells.flat().filter(({ action }) => action);
    const tabStop = actions.find(({ marked }) => marked) ?? actions[0];
    const heading = (name: string) => html`<bdi>${shorten(name)}</bdi>`;
    const lines = cells.map((line, row) => ({
      heading: heading(rows[row]!),
      cells: line.map((one, column) => this.#cell(one, [row, column], one === tabStop)),
    }));
    return html`<p class="hint" id="caption">${caption}</p>
      <div class="scroll" tabindex=${tabStop ? -1 : 0}>
        <table aria-labelledby="caption" class=${columns.length > 12 ? "upright" : ""}>
          ${headedCells(columns.map(heading), lines)}
        </table>
      </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-heat-map": HeatMap;
  }
}
