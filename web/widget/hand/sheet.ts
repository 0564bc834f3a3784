// The tables as the user typed them, and how they go into a state and into the engine.
import type { Tables } from "../../api/engine.ts";
import { wordsOf } from "../base/format.ts";
import type { Unit } from "../base/numbers.ts";
import type { State } from "../base/state.ts";
import { cellOf, isValid, parseCell, tidyCell } from "./cells.ts";

export const tableNames = ["start", "transitions", "emissions", "stop"] as const;
export type TableName = (typeof tableNames)[number];
export type Place = readonly [table: TableName, row: number, column: number];

/** Each table has a row for each label. `start` has one column, and `stop` one or none. */
export interface Sheet extends Record<TableName, string[][]> {
  unit: Unit;
  labels: string[];
  /** The columns of `emissions`, which include every word of the sentence. */
  words: string[];
  sentence: string[];
}

/** What fits on a blackboard. */
export const most = { labels: 12, words: 40, columns: 200 };

export function columnsOf(sheet: Sheet, table: TableName): readonly string[] {
  if (table === "transitions") return sheet.labels;
  if (table === "emissions") return sheet.words;
  return table === "start" || sheet.stop[0]?.length ? [table] : [];
}

/** A number that changes no path's score. */
function neutral(unit: Unit): string {
  return unit === "log" ? "0" : "1";
}

export function readSheet(state: State): Sheet {
  const unit = state.unit === "log" ? "log" : "probability";
  // One more than the most is enough to refuse them.
  const labels = [...new Set(wordsOf(state.labels ?? ""))].slice(0, most.labels + 1);
  const sentence = wordsOf(state.sentence ?? "").slice(0, most.words + 1);
  const listed = wordsOf(state.words ?? "").slice(0, most.columns);
  const words = [...new Set([...listed, ...sentence])];
  const table = (name: TableName, columns: number) => {
    const rows = (state[name] ?? "").split(";").map((row) => row.split(" "));
    const cell = (row: number, column: number) => rows[row]?.[column] ?? neutral(unit);
    return labels.map((_, row) => Array.from({ length: columns }, (_, at) => cell(row, at)));
  };
  return {
    ...{ unit, labels, words, sentence },
    start: table("start", 1),
    transitions: table("transitions", labels.length),
    emissions: table("emissions", words.length),
    stop: table("stop", state.stop ? 1 : 0),
  };
}

export function writeSheet(sheet: Sheet): State {
  const { unit, labels, words, sentence } = sheet;
  const table = (name: TableName) =>
    // The last semicolon tells one empty stop weight from none.
    columnsOf(sheet, name).length > 0
      ? sheet[name].map((row) => row.join(" ")).join(";") || ";"
      : "";
  return {
    unit,
    labels: labels.join(" "),
    words: words.join(" "),
    sentence: sentence.join(" "),
    ...Object.fromEntries(tableNames.map((name) => [name, table(name)])),
  };
}

function mapCells(
  sheet: Sheet,
  change: (cell: string, table: TableName, row: number, column: number) => string,
): Sheet {
  const tables = tableNames.map((name) => [
    name,
    sheet[name].map((cells, row) => cells.map((cell, at) => change(cell, name, row, at))),
  ]);
  return { ...sheet, ...(Object.fromEntries(tables) as Partial<Sheet>) };
}

export function withCell(sheet: Sheet, [table, row, column]: Place, text: string): Sheet {
  return {
    ...sheet,
    [table]: sheet[table].with(row, sheet[table][row]!.with(column, tidyCell(text))),
  };
}

/** Numbers follow their labels and words by name, or by place where a label was only renamed. */
export function withNames(sheet: Sheet, labels: string[], words: string[]): Sheet {
  const old = sheet.labels;
  const rows = labels.map((label, index) => {
    const isRenamed = labels.length === old.length && !labels.includes(old[index]!);
    return old.includes(label) || !isRenamed ? old.indexOf(label) : index;
  });
  // A new cell is left empty, so that it is marked as unfilled.
  const pick = (table: string[][], columns: number[]) =>
    rows.map((row) => columns.map((column) => table[row]?.[column] ?? ""));
  return {
    ...{ ...sheet, labels, words },
    start: pick(sheet.start, [0]),
    transitions: pick(sheet.transitions, rows),
    emissions: pick(
      sheet.emissions,
      words.map((word) => sheet.words.indexOf(word)),
    ),
    stop: pick(sheet.stop, sheet.stop[0]?.length ? [0] : []),
  };
}

export function withStop(sheet: Sheet, hasStop: boolean): Sheet {
  return { ...sheet, stop: sheet.labels.map(() => (hasStop ? [neutral(sheet.unit)] : [])) };
}

/**
 * The sentence's words become the first columns. Another word keeps its column only if the user has
 * put numbers there, since an exam may ask for a second sentence under the same tables.
 */
export function withSentence(sheet: Sheet, sentence: string[], preset: Sheet): Sheet {
  const given = inUnit(preset, sheet.unit);
  const isUsers = (word: string, column: number) => {
    const ofPreset = given.emissions.map((row) => row[given.words.indexOf(word)]);
    return sheet.emissions.some((row) => row[column] !== "" && !ofPreset.includes(row[column]));
  };
  const words = [...new Set([...sentence, ...sheet.words.filter(isUsers)])].slice(0, most.columns);
  return { ...withNames(sheet, sheet.labels, words), sentence };
}

/** The same model, in the other unit. */
export function inUnit(sheet: Sheet, unit: Unit): Sheet {
  if (unit === sheet.unit) return sheet;
  const convert = unit === "log" ? Math.log : Math.exp;
  const converted = (cell: string) =>
    isValid(cell, sheet.unit) ? cellOf(convert(parseCell(cell))) : cell;
  return { ...mapCells(sheet, converted), unit };
}

/** Every cell must be valid. */
export function toTables(sheet: Sheet): Tables {
  const { unit, labels, words } = sheet;
  const numbers = (table: TableName) => sheet[table].map((cells) => cells.map(parseCell));
  const stop = numbers("stop").flat();
  return {
    ...{ unit, labels, words },
    start: numbers("start").flat(),
    transitions: numbers("transitions"),
    emissions: numbers("emissions"),
    ...(stop.length > 0 && { stop }),
  };
}

/** The sheet with an engine's numbers. A cell that has kept its value keeps its spelling. */
export function withTables(sheet: Sheet, tables: Tables): Sheet {
  return mapCells(sheet, (cell, name, row, column) => {
    const entry = tables[name]![row]!;
    const value = typeof entry === "number" ? entry : entry[column]!;
    return isSame(value, parseCell(cell), sheet.unit) ? cell : cellOf(value);
  });
}

/** Whether two values differ by no more than the noise of arithmetic. */
export function isSame(one: number, other: number, unit: Unit): boolean {
  return one === other || Math.abs(unit === "log" ? one - other : Math.log(one / other)) < 1e-12;
}
