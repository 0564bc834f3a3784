// Puts a block from a spreadsheet, or from a table in a slide, into the tables.
import { count } from "../base/numbers.ts";
import { parseCell, tidyCell } from "./cells.ts";
import { columnsOf, most, type Place, type Sheet, withCell, withNames, withStop } from "./sheet.ts";

export interface Pasted {
  sheet: Sheet;
  /** What could not be placed. */
  problem?: string;
}

interface Block {
  cells: string[][];
  rowNames?: string[];
  columnNames?: string[];
}

/** How textbooks head the row of starts and the column of stops in a table of transitions. */
const startName = /^(<s>|start|bos|π|pi)$/i;
const stopName = /^(<\/s>|stop|end|eos)$/i;

/** Tabs part cells, and keep the empty ones. Text without tabs is parted by spaces. */
function splitBlock(text: string): string[][] {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  if (text.includes("\t")) return lines.map((line) => line.split("\t").map((cell) => cell.trim()));
  const cellsOf = (line: string) =>
    line
      .trim()
      .replace(/\s*\/\s*/g, "/")
      .replace(/\s+%/g, "%")
      // A comma may be a decimal one, unless the numbers have points.
      .split(text.includes(".") ? /\s*[,;]\s*|\s+/ : /\s*;\s*|,?\s+/);
  return lines.map(cellsOf);
}

function isName(cell = ""): boolean {
  return /\p{L}/u.test(cell) && Number.isNaN(parseCell(tidyCell(cell)));
}

/** Takes the headings off. Words may be numbers, so a row over named rows is a heading if it has no name. */
function readBlock(lines: string[][]): Block {
  const [head = [], ...body] = lines;
  const isNamed = (rows: string[][]) => rows.every((row) => row.length > 1 && isName(row[0]));
  const hasNamedBody = body.length > 0 && isNamed(body);
  const hasHead =
    body.length > 0 &&
    (hasNamedBody ? !isName(head[0]) || head.slice(1).some(isName) : head.some(isName));
  const rows = hasHead ? body : lines;
  const cells = isNamed(rows) ? rows.map((row) => row.slice(1)) : rows;
  return {
    cells,
    rowNames: isNamed(rows) ? rows.map((row) => tidyCell(row[0]!)) : undefined,
    columnNames: hasHead ? head.slice(-cells[0]!.length).map(tidyCell) : undefined,
  };
}

function transposed({ cells, rowNames, columnNames }: Block): Block {
  const turned = cells[0]!.map((_, column) => cells.map((row) => row[column] ?? ""));
  return { cells: turned, rowNames: columnNames, columnNames: rowNames };
}

/** A heading finds its label or word in another case too. */
function indexOf(names: readonly string[], name: string): number {
  const folded = names.findIndex((one) => one.toLowerCase() === name.toLowerCase());
  return names.includes(name) ? names.indexOf(name) : folded;
}

/** Books print starts as a row, and emissions either way round. */
function upright(block: Block, sheet: Sheet, [table]: Place): Block {
  const hits = (names: readonly string[] = [], among: readonly string[]) =>
    names.filter((name) => indexOf(among, name) >= 0).length;
  const { cells, rowNames, columnNames } = block;
  const { labels, words } = sheet;
  const isTurned =
    table === "emissions"
      ? hits(rowNames, words) + hits(columnNames, labels) >
        hits(rowNames, labels) + hits(columnNames, words)
      : table !== "transitions" && cells.length === 1 && cells[0]!.length > 1;
  return isTurned ? transposed(block) : block;
}

/** Makes room for the labels and words in the headings. If all its labels are new, they replace the old. */
function withHeadings(
  sheet: Sheet,
  { rowNames = [], columnNames = [] }: Block,
  [table]: Place,
): Sheet {
  const unknown = (names: string[], known: readonly string[]) =>
    [...new Set(names)].filter((name) => name !== "" && indexOf(known, name) < 0);
  const isEdge = (name: string) => startName.test(name) || stopName.test(name);
  const named = [...rowNames, ...(table === "transitions" ? columnNames : [])].filter(
    (name) => table === "emissions" || !isEdge(name),
  );
  const added = unknown(named, sheet.labels);
  const isNew = added.length > 1 && named.every((name) => indexOf(sheet.labels, name) < 0);
  const labels = [...(isNew ? [] : sheet.labels), ...added].slice(0, most.labels);
  const words = [
    ...sheet.words,
    ...(table === "emissions" ? unknown(columnNames, sheet.words) : []),
  ];
  const bringsStop = table === "transitions" && columnNames.some((name) => stopName.test(name));
  const renamed = withNames(sheet, labels, words.slice(0, most.columns));
  const lacksStop =
    columnsOf(sheet, "stop").length === 0 && !labels.some((one) => stopName.test(one));
  return bringsStop && lacksStop ? withStop(renamed, true) : renamed;
}

/** Where a cell of the block belongs: by its headings, and else by counting from the cell pasted into. */
function placeOf(
  sheet: Sheet,
  block: Block,
  [table, top, left]: Place,
  down: number,
  across: number,
): Place {
  const isVector = table === "start" || table === "stop";
  const [rowName, columnName] = [block.rowNames?.[down], block.columnNames?.[across]];
  const row = rowName === undefined ? top + down : indexOf(sheet.labels, rowName);
  const column =
    columnName === undefined || isVector
      ? left + across
      : indexOf(columnsOf(sheet, table), columnName);
  if (table === "transitions" && row < 0 && startName.test(rowName!)) return ["start", column, 0];
  if (table === "transitions" && column < 0 && stopName.test(columnName!)) return ["stop", row, 0];
  return [table, row, column];
}

/** Each pasted cell replaces a whole cell, an empty one too. */
export function withPasted(before: Sheet, place: Place, text: string): Pasted {
  const block = upright(readBlock(splitBlock(text)), before, place);
  let sheet = withHeadings(before, block, place);
  let spilt = 0;
  block.cells.forEach((cells, down) =>
    cells.forEach((cell, across) => {
      const target = placeOf(sheet, block, place, down, across);
      const [table, row, column] = target;
      if (sheet[table][row]?.[column] !== undefined) sheet = withCell(sheet, target, cell);
      else if (cell !== "") spilt += 1;
    }),
  );
  const problem = `The table has no room for ${count(spilt, "pasted number")}. Paste into its first cell, or add the labels or words first.`;
  return { sheet, ...(spilt > 0 && { problem }) };
}
