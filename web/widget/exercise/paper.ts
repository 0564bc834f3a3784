// Exercises as HTML text: sheets to print, and their key. Moodle's questions use the same tables.
import type { Blank, Exercise, ExerciseTable } from "../../api/engine.ts";
import { type Markup, markup, paperPage } from "../base/markup.ts";
import type { Student } from "./seeds.ts";

export interface Sheet extends Student {
  exercise: Exercise;
}

export function hasDecimals({ blanks }: Exercise): boolean {
  return blanks.some(({ type }) => type === "probability" || type === "score");
}

/** What stands between a blank's working and its answer. */
export function linkOf({ type, key, answer }: Blank): string {
  if (type === "choice") return ", so";
  return Math.abs(Number(answer.replace("−", "-")) - Number(key)) < 1e-12 ? " =" : " ≈";
}

/** @param fill gives the whole cell of a blank */
export function paperTables(
  exercise: Exercise,
  part: "given" | "asked",
  fill: (blank: Blank) => Markup = () => markup`<td class="blank"></td>`,
): Markup {
  const cell = (one: ExerciseTable["rows"][number]["cells"][number]) =>
    typeof one === "string"
      ? markup`<td>${one}</td>`
      : fill(exercise.blanks.find(({ id }) => id === one.blank)!);
  const table = ({ caption, columns, rows }: ExerciseTable) => {
    const headings = columns.map((column) => markup`<th scope="col">${column}</th>`);
    const head = columns.length > 0 && markup`<thead><tr><td></td>${headings}</tr></thead>`;
    const body = rows.map(
      ({ heading, cells }) => markup`<tr><th scope="row">${heading}</th>${cells.map(cell)}</tr>\n`,
    );
    return markup`<table class="generaltable"><caption>${caption}</caption>${head}<tbody>${body}</tbody></table>\n`;
  };
  return markup`<div class="abreast">${exercise[part].map(table)}</div>`;
}

export function paperTask(exercise: Exercise): Markup {
  const paragraphs = exercise.task.map((paragraph) => markup`<p>${paragraph}</p>\n`);
  return markup`${paragraphs}${paperTables(exercise, "given")}`;
}

export function paperWorking({ blanks, point }: Exercise): Markup {
  const line = (blank: Blank) =>
    markup`<li>${blank.name}: ${blank.working}${linkOf(blank)} <b>${blank.answer}</b></li>\n`;
  return markup`<ol>${blanks.map(line)}</ol><p>${point}</p>`;
}

function page(title: string, { seed, about }: Sheet, body: Markup): Markup {
  return markup`<section class="page"><h1>${title}</h1>
<p>Seed: <b>${seed}</b>${about && ` (${about})`}</p>
${body}</section>\n`;
}

export function printableSheets(sheets: readonly Sheet[]): string {
  const draw = (sheet: Sheet) => {
    const { exercise } = sheet;
    const how = hasDecimals(exercise) && " Give fractions, or at least two significant digits.";
    const body = markup`${paperTask(exercise)}<h2>Your answers</h2>
<p>Each blank is worth one point, of ${exercise.blanks.length}.${how}</p>${paperTables(exercise, "asked")}`;
    return page(exercise.title, sheet, body);
  };
  return paperPage("Exercise sheets", sheets.map(draw));
}

export function printableKey(sheets: readonly Sheet[]): string {
  const draw = (sheet: Sheet) => {
    const { exercise } = sheet;
    const answers = paperTables(
      exercise,
      "asked",
      ({ answer }) => markup`<td><b>${answer}</b></td>`,
    );
    const body = markup`${answers}<h2>Working</h2>${paperWorking(exercise)}`;
    return page(`Key: ${exercise.title}`, sheet, body);
  };
  return paperPage("Key to the exercise sheets", sheets.map(draw));
}
