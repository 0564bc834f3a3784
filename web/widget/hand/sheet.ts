// The tables as the user typed them, and how they go into a state and into the engine.
import type { Tables } from "../../api/engine.ts";
import { wordsOf } from "../base/format.ts";
import type { Unit } from "../base/numbers.ts";
import type { State } from "../base/state.ts";

export const tableNames = ["start", "transitions", "emissions", "stop"] as const;
export type TableName = (typeof tableNames)[number];

/** Each table has a row for each label. `start` has one column, and `stop` one or none. */
export interface Sheet extends Record<TableName, string[][]> {
  unit: Unit;
  labels: string[];
  /** The columns of `emissions`, which include every word of the sentence. */
  words: string[];
  sentence: string[];
}

/** What fits on a blackboard. */
export const most = { labels: 12, words: 40 };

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
  const listed = wordsOf(state.words ?? "").slice(0, 5 * most.words);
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
    columnsOf(sheet, name).length > 0 ? sheet[name].map((row) => row.join(" ")).join(";") : "";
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

/** Writes a block of cells, such as one pasted from a spreadsheet, from a cell down and rightward. */
export function withCells(
  sheet: Sheet,
  [table, top, left]: readonly [TableName, number, number],
  block: readonly (readonly string[])[],
): Sheet {
  return mapCells(sheet, (cell, name, row, column) => {
    const given = name === table ? block[row - top]?.[column - left] : undefined;
    return given?.replace(/[\s;]/g, "") ?? cell;
  });
}

/** Numbers follow their labels and words by name, or by place where one was only renamed. */
export function withNames(sheet: Sheet, labels: string[], words: string[]): Sheet {
  const sourcesOf = (names: string[], old: string[]) =>
    names.map((name, index) => {
      const isRenamed = names.length === old.length && !names.includes(old[index]!);
      return old.includes(name) || !isRenamed ? old.indexOf(name) : index;
    });
  const rows = sourcesOf(labels, sheet.labels);
  const pick = (table: string[][], columns: number[]) =>
    rows.map((row) => columns.map((column) => table[row]?.[column] ?? neutral(sheet.unit)));
  return {
    ...{ ...sheet, labels, words },
    start: pick(sheet.start, [0]),
    transitions: pick(sheet.transitions, rows),
    emissions: pick(sheet.emissions, sourcesOf(words, sheet.words)),
    stop: pick(sheet.stop, sheet.stop[0]?.length ? [0] : []),
  };
}

export function withStop(sheet: Sheet, hasStop: boolean): Sheet {
  return { ...sheet, stop: sheet.labels.map(() => (hasStop ? [neutral(sheet.unit)] : [])) };
}

/** Reads 0.25, 0,25, 1/4, 25%, 2.5e-1 and -inf. An empty cell is 0, and anything else NaN. */
export function parseCell(cell: string): number {
  const text = cell.replace(/[−–]/g, "-").replaceAll(",", ".");
  if (text === "") return 0;
  if (/^-(inf|infinity|∞)$/i.test(text)) return -Infinity;
  const number = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
  const match = new RegExp(`^(${number})(?:/(${number})|(%))?$`, "i").exec(text);
  if (!match) return NaN;
  const value = Number(match[1]) / Number(match[2] ?? (match[3] ? 100 : 1));
  return Number.isFinite(value) ? value : NaN;
}

export function isValid(cell: string, unit: Unit): boolean {
  return parseCell(cell) >= (unit === "log" ? -Infinity : 0);
}

export function spell(value: number, digits = 5): string {
  return value === -Infinity ? "-inf" : String(Number(value.toPrecision(digits)));
}

/** The same model, in the other unit. */
export function inUnit(sheet: Sheet, unit: Unit): Sheet {
  if (unit === sheet.unit) return sheet;
  const convert = (value: number) =>
    unit === "log" ? spell(Math.log(value), 7) : spell(Math.exp(value));
  const converted = (cell: string) => (isValid(cell, sheet.unit) ? convert(parseCell(cell)) : cell);
  return { ...mapCells(sheet, converted), unit };
}

/** Throws at a cell that holds no fitting number. */
export function toTables(sheet: Sheet): Tables {
  const { unit, labels, words } = sheet;
  const numbers = (table: TableName) =>
    sheet[table].map((cells, row) =>
      cells.map((cell) => {
        if (isValid(cell, unit)) return parseCell(cell);
        const remedy = Number.isNaN(parseCell(cell))
          ? "is not a number. Write it as 0.25, 1/4 or 25%"
          : "is negative. If these numbers are logarithms, choose “Logs”";
        throw new Error(`In ${table}, row ${labels[row]!}: “${cell}” ${remedy}.`);
      }),
    );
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
    const value = spell(typeof entry === "number" ? entry : entry[column]!);
    return value === spell(parseCell(cell)) ? cell : value;
  });
}
