// A cell of a table is the text that the user typed, or a number that the page worked out.
import { formatScore, type Notation, type Unit } from "../base/numbers.ts";

/** Marks a number that was worked out. It is kept in full, and shown rounded, as in a spreadsheet. */
const workedOut = "~";

const number = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const cellPattern = new RegExp(`^${workedOut}?(${number})(?:/(${number})|(%))?$`, "i");

/** Reads 0.25, 0,25, 1/4, 25%, 2.5e-1 and -inf. An empty cell is 0, and anything else NaN. */
export function parseCell(cell: string): number {
  const text = cell.replace(/[−–]/g, "-").replaceAll(",", ".");
  if (text === "") return 0;
  if (/^-(inf|infinity|∞)$/i.test(text)) return -Infinity;
  const match = cellPattern.exec(text);
  if (!match) return NaN;
  const value = Number(match[1]) / Number(match[2] ?? (match[3] ? 100 : 1));
  return Number.isFinite(value) ? value : NaN;
}

/** In an address, spaces part cells and semicolons part rows. */
export function tidyCell(text: string): string {
  return text.replace(/[\s;]/g, "");
}

export function isValid(cell: string, unit: Unit): boolean {
  return parseCell(cell) >= (unit === "log" ? -Infinity : 0);
}

/** A cell for a result, so that nothing is rounded between one step and the next. */
export function cellOf(value: number): string {
  if (value === -Infinity) return "-inf";
  const clean = Math.abs(value - Math.round(value)) < 1e-12 && Math.abs(value) > 0.5;
  const short = clean ? Math.round(value) : Number(value.toPrecision(4));
  const isShort = Math.abs(short - value) <= 1e-12 * Math.abs(value);
  return isShort ? String(short) : workedOut + String(Number(value.toPrecision(14)));
}

/** A value in the unit of `notation`, rounded once. */
export function formatValue(value: number, notation: Notation): string {
  return formatScore(notation.unit === "log" ? value : Math.log(value), notation);
}

/** What stands in a cell's box. */
export function shownCell(cell: string, notation: Notation): string {
  const isRounded = cell.startsWith(workedOut) && isValid(cell, notation.unit);
  return isRounded ? formatValue(parseCell(cell), notation).replace("−", "-") : cell;
}
