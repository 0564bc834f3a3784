import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { tell } from "../base/events.ts";
import { clamp, count } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { chip, shorten, swatch, textWidth, type Tone } from "../parts/marks.ts";
import { Room } from "../parts/room.ts";

export interface Cell {
  label: string;
  /** How many words it lies under, 1 by default. */
  columns?: number;
  differs?: boolean;
  illegal?: boolean;
  /** A word or two under the label. */
  note?: string;
}

export interface Row {
  name: string;
  tone?: Tone;
  cells: readonly Cell[];
  score?: string;
}

/** Columns [first, end), where the one after the last word is that of the scores. */
type Block = [first: number, end: number];

/** A text with no full stops makes sentences that are slow to lay out, and that few would read. */
const mostWordsAtFirst = 100;
const narrowScale = 0.875;

const styles = css`
  .narrow {
    font-size: ${narrowScale}em;
  }
  table {
    border-collapse: collapse;
  }
  table + table {
    margin-top: 0.75em;
  }
  th,
  td {
    padding: 0.15em 0.2em;
    font-weight: inherit;
    text-align: center;
    vertical-align: baseline;
    white-space: nowrap;
  }
  thead th:not(.score, :has(button)) {
    padding-inline: 0.35em;
  }
  thead > tr > * {
    border-bottom: 1px solid var(--line);
  }
  th[scope="row"] {
    padding-inline: 0 0.6em;
    color: var(--tone, var(--ink));
    font-size: 0.9em;
    font-weight: 600;
    text-align: start;
  }
  svg {
    margin-inline-end: 0.3em;
    vertical-align: middle;
  }
  thead th > button {
    min-width: 1.6em;
    padding: 0 0.15em;
    border-color: transparent;
    background: none;
  }
  thead th > button[aria-pressed="true"] {
    border-color: var(--accent);
  }
  .cell {
    display: inline-flex;
    border: 2px solid transparent;
    border-radius: 6px;
  }
  td:not([colspan="1"]) :is(.cell, .chip) {
    width: 100%;
  }
  .differs {
    border-color: var(--tone, var(--ink));
  }
  .illegal {
    border: 2px dashed var(--bad);
  }
  small {
    display: block;
    color: var(--faint);
    font-size: 0.7em;
  }
  .illegal ~ small {
    color: var(--bad);
  }
  .score {
    padding-inline-start: 0.9em;
    color: var(--faint);
    font-size: 0.875em;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
`;

function notesOf({ illegal, note }: Cell): string[] {
  return [illegal ? "illegal" : "", note ?? ""].filter(Boolean);
}

/** Each of a row's cells, with the columns that it covers. */
function placed(row: Row): { cell: Cell; first: number; end: number }[] {
  let end = 0;
  return row.cells.map((cell) => ({ cell, first: end, end: (end += cell.columns ?? 1) }));
}

/** Rows of labels under a sentence's words, folded to fit the width as lines of music are. */
@define("trellis-rows")
export class Rows extends LitElement {
  static override styles = [base, styles];

  @property({ attribute: false }) words: readonly string[] = [];
  @property({ attribute: false }) rows: readonly Row[] = [];
  @property({ attribute: false }) types: readonly string[] = [];
  /** What stands above the rows' scores. */
  @property({ attribute: false }) scoreHeading = "score";
  /** Makes the words buttons, which fire `trellis-token` with their index. */
  @property({ type: Boolean }) selectable = false;
  @property({ attribute: false }) selected?: number;

  @state() private showsAll = false;

  readonly #room = new Room(this);

  get #shownWords(): readonly string[] {
    return this.showsAll || (this.selected ?? 0) >= mostWordsAtFirst
      ? this.words
      : this.words.slice(0, mostWordsAtFirst);
  }

  /** In ems, as `styles` will lay them out. */
  #columnWidths(): { names: number; columns: number[] } {
    const width = (text: string) => textWidth(text, `100px ${this.#room.fontFamily}`) / 100;
    const wordWidth = (word: string) =>
      this.selectable ? Math.max(1.2, width(word)) + 0.85 : width(word) + 0.7;
    const columns = this.#shownWords.map((word) => wordWidth(shorten(word)));
    for (const { cell, first } of this.rows.flatMap(placed)) {
      if (first >= this.#shownWords.length) continue;
      const notes = notesOf(cell).map((note) => width(note) * 0.7 + 0.4);
      columns[first] = Math.max(columns[first] ?? 0, width(cell.label) * 0.83 + 1.3, ...notes);
    }
    const scores = this.rows.flatMap((row) => row.score ?? []);
    if (scores.length > 0)
      columns.push(Math.max(...[this.scoreHeading, ...scores].map(width)) * 0.875 + 1);
    const names = Math.max(
      ...this.rows.map((row) => width(row.name) + (row.tone && !this.#isNarrow ? 2.2 : 0.5)),
    );
    return { names, columns };
  }

  get #isNarrow(): boolean {
    return this.#room.width > 0 && this.#room.width / this.#room.fontSize < 28;
  }

  #blocks(): Block[] {
    const { names, columns } = this.#columnWidths();
    const em = this.#room.fontSize * (this.#isNarrow ? narrowScale : 1);
    const room = this.#room.width > 0 ? this.#room.width / em - names : Infinity;
    const blocks: Block[] = [];
    let used = 0;
    columns.forEach((width, column) => {
      used += width;
      if (column === 0 || used > room) {
        // The scores take a word with them, so as not to stand alone.
        const last = blocks.at(-1);
        const takesWord = column === this.#shownWords.length && last && last[1] - last[0] > 1;
        if (takesWord) last[1] -= 1;
        blocks.push([takesWord ? column - 1 : column, column]);
        used = width;
      }
      blocks.at(-1)![1] = column + 1;
    });
    return blocks;
  }

  /** The words are one stop for the Tab key, and the arrows move among them. */
  #onKey(event: KeyboardEvent, index: number): void {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const next = clamp(index + step, 0, this.#shownWords.length - 1);
    this.renderRoot.querySelectorAll<HTMLElement>("th button")[next]?.focus();
  }

  #word(word: string, index: number): TemplateResult {
    const text = html`<bdi>${shorten(word)}</bdi>`;
    if (!this.selectable) return html`<th scope="col">${text}</th>`;
    return html`<th scope="col">
      <button
        aria-pressed=${index === this.selected}
        tabindex=${index === clamp(this.selected ?? 0, 0, this.#shownWords.length - 1) ? 0 : -1}
        title="Why this label?"
        @click=${() => tell(this, "trellis-token", index)}
        @keydown=${(event: KeyboardEvent) => this.#onKey(event, index)}
      >
        ${text}
      </button>
    </th>`;
  }

  #cell(cell: Cell, columns: number): TemplateResult {
    return html`<td colspan=${columns}>
      <span class="cell ${cell.differs ? "differs" : ""} ${cell.illegal ? "illegal" : ""}"
        >${chip(cell.label, this.types)}</span
      >${cell.differs ? html`<span class="hidden">, differs</span>` : nothing}
      ${notesOf(cell).map((note) => html`<small>${note}</small>`)}
    </td>`;
  }

  #table([first, end]: Block): TemplateResult {
    const hasScores = end > this.#shownWords.length;
    const cellsOf = (row: Row) =>
      placed(row).flatMap((place) => {
        const columns =
          Math.min(end, this.#shownWords.length, place.end) - Math.max(first, place.first);
        return columns > 0 ? this.#cell(place.cell, columns) : [];
      });
    return html`<table>
      <thead>
        <tr>
          <td></td>
          ${this.#shownWords.slice(first, end).map((word, index) => this.#word(word, first + index))}
          ${hasScores ? html`<th scope="col" class="score">${this.scoreHeading}</th>` : nothing}
        </tr>
      </thead>
      <tbody>
        ${this.rows.map(
          (row) =>
            html`<tr class=${row.tone ?? ""}>
              <th scope="row">
                ${row.tone && !this.#isNarrow ? swatch(row.tone) : nothing}${row.name}
              </th>
              ${cellsOf(row)} ${hasScores ? html`<td class="score">${row.score}</td>` : nothing}
            </tr>`,
        )}
      </tbody>
    </table>`;
  }

  override render(): TemplateResult {
    return html`<div class="scroll ${this.#isNarrow ? "narrow" : ""}">
        ${this.#blocks().map((block) => this.#table(block))}
      </div>
      <button
        class="quiet hint unsaved"
        ?hidden=${this.#shownWords.length === this.words.length}
        @click=${() => (this.showsAll = true)}
      >
        Show all ${count(this.words.length, "token")}
      </button>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-rows": Rows;
  }
}
