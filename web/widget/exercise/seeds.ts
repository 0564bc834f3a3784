// Reads a teacher's list of seeds: one to a line, a line of them, or a block from a spreadsheet.
import { count } from "../base/numbers.ts";

export interface Student {
  seed: string;
  /** The rest of the row, such as a name. */
  about: string;
}

export interface ClassList {
  students: Student[];
  /** A name for each column, if there are several to choose from. */
  columns: string[];
  column: number;
  /** The rows that were taken for a title or headings, or that have no seed. */
  skipped: string[];
  problem?: string;
}

export const mostSeeds = 1000;

const seedHeading = /^(seeds?|(student|user|matric\w*)?[ _-]?(ids?|numbers?|no\.?|id number))$/i;
const otherHeading = /^((first|last|full|sur|student|user)[ _-]?)?names?$|^(students?|e-?mail.*)$/i;

/** A program may have written a student's number as 2027001.0. */
function tidied(cell: string): string {
  return cell.trim().replace(/^(\d{4,})[.,]0+$/, "$1");
}

function splitRows(text: string): string[][] {
  const lines = text.split(/\r\n?|\n/).filter((line) => /[^\s,;"]/.test(line));
  // The comma of a number that a spreadsheet has shortened parts nothing.
  const unquoted = lines.map((line) => line.replace(/"[^"]*"|\b\d,\d+E\+/gi, ""));
  const isOnMostLines = (one: string) =>
    2 * unquoted.filter((line) => line.includes(one)).length >= lines.length;
  const separator = ["\t", ";", ","].find(isOnMostLines) ?? "\t";
  const cell = new RegExp(
    `(?:^|${separator})(?: *"((?:[^"]|"")*)" *(?=${separator}|$)|([^${separator}]*))`,
    "g",
  );
  const rows = lines.map((line) =>
    // The space keeps an empty first cell from being passed over.
    [...` ${line}`.matchAll(cell)].map(([, quoted, bare]) =>
      tidied(quoted?.replaceAll('""', '"') ?? bare!),
    ),
  );
  if (rows.length !== 1) return rows;
  // A single line lists seeds, and is no table.
  const [cells] = rows as [string[]];
  const isSpaced = cells.length === 1 && cells[0]!.split(/\s+/).every(hasDigit);
  return (isSpaced ? cells[0]!.split(/\s+/) : cells).filter(Boolean).map((seed) => [seed]);
}

function hasDigit(cell = ""): boolean {
  return /\d/.test(cell);
}

/** The count of rows above the first student: headings, and any title above those. */
function countHeadings(rows: readonly string[][]): number {
  const top = rows.slice(0, Math.min(6, rows.length - 1));
  const isNamed = (row: string[]) =>
    row.some((cell) => seedHeading.test(cell) || otherHeading.test(cell));
  const named = top.findLastIndex(isNamed);
  if (named >= 0) return named + 1;
  // In any language, a heading over numbers has no digit.
  const isFull = (row: string[]) =>
    row.filter(Boolean).length >= rows.at(-1)!.filter(Boolean).length;
  const last = top.findLastIndex((row) => isFull(row) && !row.some(hasDigit));
  const body = rows.slice(last + 1);
  return body.length > last + 1 && body.every((row) => row.some(hasDigit)) ? last + 1 : 0;
}

/** One that is headed as such; or else one of different numbers, which are not just 1, 2, 3. */
function likeliestColumn(headings: readonly string[], body: readonly string[][], width: number) {
  const merit = (column: number) => {
    const cells = body.flatMap((row) => (row[column] ? [row[column]] : []));
    const isCounter = cells.every((cell, at) => Number(cell) === at + 1);
    if (isCounter) return cells.length > 0 ? 0 : -1;
    const numbered = cells.every(hasDigit) ? 1 : 0;
    return (
      (seedHeading.test(headings[column] ?? "") ? 4 : 0) +
      numbered +
      (2 * new Set(cells).size) / body.length
    );
  };
  const merits = Array.from({ length: width }, (_, column) => merit(column));
  return merits.indexOf(Math.max(...merits));
}

function problemWith(students: readonly Student[]): string | undefined {
  if (students.length > mostSeeds) {
    return `This list has ${count(students.length, "seed")}. Paste at most ${mostSeeds.toLocaleString("en")} at a time.`;
  }
  const shortened = students.find(({ seed }) => /^\d([.,]\d+)?E\+\d+$/i.test(seed));
  return (
    shortened &&
    `The spreadsheet has shortened a number to “${shortened.seed}”. Show that column’s digits in full, and copy it again.`
  );
}

/** @param chosen the column of seeds, from 0, if the teacher has named one */
export function readClassList(text: string, chosen?: number): ClassList {
  const rows = splitRows(text.replace(/^\ufeff/, ""));
  const top = countHeadings(rows);
  const [headings = [], body] = [rows[top - 1], rows.slice(top)];
  const width = Math.min(
    50,
    body.reduce((most, row) => Math.max(most, row.findLastIndex(Boolean) + 1), 0),
  );
  const column =
    chosen !== undefined && chosen < width ? chosen : likeliestColumn(headings, body, width);
  const textOf = (cells: string[]) => cells.filter(Boolean).join(", ");
  const students = body.flatMap((row) =>
    row[column] ? { seed: row[column], about: textOf(row.toSpliced(column, 1)) } : [],
  );
  const nameOf = (at: number) => [headings[at], body[0]![at], "empty"].find(Boolean)!;
  return {
    students,
    column,
    columns: width > 1 ? Array.from({ length: width }, (_, at) => `${at + 1}: ${nameOf(at)}`) : [],
    skipped: [...rows.slice(0, top), ...body.filter((row) => !row[column])].map(textOf),
    problem: problemWith(students),
  };
}
