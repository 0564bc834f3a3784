// An exercise's tables on the screen, with a control in each blank and the marks beside them.
import { css, html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

import type { Blank, Exercise, ExerciseTable, BlankMark } from "../../api/engine.ts";
import { valueOf } from "../base/events.ts";
import type { Typed } from "./attempts.ts";

export const tableStyles = css`
  table {
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  caption {
    padding-bottom: 0.2em;
    font-size: 0.875em;
    font-weight: 600;
    text-align: start;
  }
  th,
  td {
    padding: 0.15em 0.7em 0.15em 0;
    font-weight: inherit;
    text-align: start;
  }
  th {
    color: var(--faint);
    font-size: 0.9em;
  }
  .list th {
    color: inherit;
    font-size: 1em;
  }
  .given {
    padding: 0.8em 1em;
    border-radius: var(--radius);
    background: var(--panel);
  }
  .given thead > tr > * {
    border-bottom: 1px solid var(--line);
  }
  .blank {
    display: flex;
    align-items: center;
    gap: 0.2em;
  }
  .blank input {
    width: 6.2em;
    padding-inline: 0.4em;
  }
  .blank input.integer {
    width: 3.6em;
  }
  .blank :is(input, select) {
    border-color: var(--tint, color-mix(in srgb, var(--ink) 45%, var(--paper)));
  }
  .sign {
    flex: 0 0 1em;
    color: var(--tint);
    font-weight: 700;
  }
  .right {
    --tint: var(--good);
  }
  .follows {
    --tint: var(--accent);
  }
  .wrong,
  .unreadable {
    --tint: var(--bad);
  }
  .notes {
    contain: inline-size;
    margin: 0.3em 0 0;
    padding: 0;
    font-size: 0.875em;
    list-style: none;
  }
  .notes li {
    margin-top: 0.25em;
    padding-inline-start: 0.6em;
    border-inline-start: 3px solid var(--tint);
  }
  .part {
    min-width: min(100%, 19em);
  }
  @container (min-width: 30.01em) {
    caption {
      white-space: nowrap;
    }
  }
  /* The blanks share the width, and each sign sits on its blank's corner. */
  @container (max-width: 30em) {
    .part,
    .part table,
    .given table {
      width: 100%;
    }
    .part :is(th, td) {
      padding-inline-end: 0.35em;
    }
    .part table:not(.list) {
      table-layout: fixed;
    }
    .part thead td {
      width: 3.8em;
    }
    .part .blank :is(input, select) {
      width: 100%;
      min-width: 3em;
      padding-inline: 0.2em;
    }
    .blank {
      position: relative;
    }
    .sign {
      position: absolute;
      top: -0.45em;
      right: -0.3em;
      border-radius: 50%;
      background: var(--paper);
      line-height: 1;
    }
  }
`;

export interface Filling {
  exercise: Exercise;
  typed: Typed;
  /** Only of the blanks that still hold what was checked. */
  marks: Partial<Record<string, BlankMark>>;
  type: (id: string, text: string) => void;
}

const signs = { right: "✓", follows: "→", wrong: "✗", unreadable: "?", empty: "" };

function noteOn({ verdict, advice }: BlankMark, { type }: Blank): string {
  const numbers = type === "integer" ? "a whole number" : "a number such as 0.25, 1/4 or 25%";
  return {
    right: "Right.",
    empty: "",
    follows: "Follows from your earlier entries, so it earns its point.",
    wrong: advice ?? "Not right. Work it through again.",
    unreadable: `This cannot be read. Write ${numbers}.`,
  }[verdict];
}

function control(blank: Blank, { typed, marks, type }: Filling): TemplateResult {
  const { id, name, choices } = blank;
  const [text, mark] = [typed[id] ?? "", marks[id]];
  const verdict = mark?.verdict ?? "empty";
  const isWrong = verdict === "wrong" || verdict === "unreadable";
  const set = (event: Event) => type(id, valueOf(event));
  const option = (choice: string) =>
    html`<option value=${choice} .selected=${live(choice === text)}>${choice}</option>`;
  const field =
    choices.length > 0
      ? html`<select
          name=${id}
          aria-label=${name}
          aria-invalid=${isWrong}
          aria-describedby="mark-${id}"
          @change=${set}
        >
          ${["", ...choices].map(option)}
        </select>`
      : html`<input
          name=${id}
          class=${blank.type}
          aria-label=${name}
          aria-invalid=${isWrong}
          aria-describedby="mark-${id}"
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          maxlength="100"
          .value=${live(text)}
          @input=${set}
        />`;
  return html`<div class="blank ${verdict}">
    ${field}<span class="sign" aria-hidden="true">${signs[verdict]}</span>
    <span id="mark-${id}" hidden>${mark && noteOn(mark, blank)}</span>
  </div>`;
}

function drawTable(
  { caption, columns, rows }: ExerciseTable,
  draw: (id: string) => unknown,
): TemplateResult {
  const head = html`<thead>
    <tr>
      <td></td>
      ${columns.map((column) => html`<th scope="col">${column}</th>`)}
    </tr>
  </thead>`;
  const row = ({ heading, cells }: ExerciseTable["rows"][number]) =>
    html`<tr>
      <th scope="row">${heading}</th>
      ${cells.map((cell) => html`<td>${typeof cell === "string" ? cell : draw(cell.blank)}</td>`)}
    </tr>`;
  return html`<table class=${columns.length === 0 ? "list" : ""}>
    <caption>
      ${caption}
    </caption>
    ${columns.length > 0 ? head : nothing}
    <tbody>
      ${rows.map(row)}
    </tbody>
  </table>`;
}

export function givenTables({ given }: Exercise): TemplateResult {
  return html`<div class="abreast given">${given.map((table) => drawTable(table, () => ""))}</div>`;
}

/** Blanks with the same thing to be said of them share a line. */
function notes(blanks: readonly Blank[], { marks }: Filling): unknown {
  const lines = new Map<string, { verdict: string; names: string[] }>();
  for (const blank of blanks) {
    const mark = marks[blank.id];
    if (!mark || mark.verdict === "right" || mark.verdict === "empty") continue;
    const note = noteOn(mark, blank);
    lines.set(note, { ...mark, names: [...(lines.get(note)?.names ?? []), blank.name] });
  }
  if (lines.size === 0) return nothing;
  return html`<ul class="notes">
    ${[...lines].map(
      ([note, { verdict, names }]) =>
        html`<li class=${verdict}><b>${names.join("; ")}:</b> ${note}</li>`,
    )}
  </ul>`;
}

export function askedTables(filling: Filling): TemplateResult {
  const { asked, blanks } = filling.exercise;
  const draw = (table: ExerciseTable) => {
    const cells = table.rows.flatMap((row) => row.cells);
    const ids = cells.flatMap((cell) => (typeof cell === "string" ? [] : cell.blank));
    const own = blanks.filter(({ id }) => ids.includes(id));
    const drawBlank = (id: string) =>
      control(
        own.find((blank) => blank.id === id)!,
        filling,
      );
    return html`<div class="part">
      <div class="scroll">${drawTable(table, drawBlank)}</div>
      ${notes(own, filling)}
    </div>`;
  };
  return html`<div class="abreast">${asked.map(draw)}</div>`;
}
