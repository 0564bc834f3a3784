// What is wrong with the tables, and what is merely worth a second look.
import { count } from "../base/numbers.ts";
import { sumOf } from "../figures/equations.ts";
import { quote } from "../parts/marks.ts";
import { formatValue, isValid, parseCell } from "./cells.ts";
import { columnsOf, most, type Sheet, type TableName, tableNames } from "./sheet.ts";

/** Rounded probabilities, such as three of 0.333, may miss 1 by this much. */
const slack = 0.005;

export function labelsProblem(labels: readonly string[]): string | undefined {
  if (labels.length === 0) return "Name at least one label.";
  const twice = labels.find((label, index) => labels.indexOf(label) < index);
  if (twice) return `${quote(twice)} is listed twice.`;
  return labels.length > most.labels ? `The tables take ${most.labels} labels at most.` : undefined;
}

export function sentenceProblem({ length }: readonly string[]): string | undefined {
  if (length === 0) return "Type a sentence.";
  return length > most.words ? `The tables take ${most.words} words at most.` : undefined;
}

export function goldProblem(
  { labels, sentence }: Sheet,
  gold: readonly string[],
): string | undefined {
  const unknown = gold.find((label) => !labels.includes(label));
  if (gold.length === sentence.length && !unknown) return undefined;
  return gold.length === sentence.length
    ? `${quote(unknown!)} is not one of the labels, which are ${labels.join(", ")}.`
    : `The perceptron needs ${count(sentence.length, "gold label")}, one for each word, and has ${gold.length}.`;
}

function cellProblem(sheet: Sheet, table: TableName): string | undefined {
  for (const [row, cells] of sheet[table].entries()) {
    const cell = cells.find((one) => !isValid(one, sheet.unit));
    if (cell === undefined) continue;
    const remedy = Number.isNaN(parseCell(cell))
      ? "is not a number. Write it as 0.25, 1/4 or 25%"
      : "is negative. If these numbers are logarithms, choose “Logs”";
    return `In ${table}, row ${sheet.labels[row]!}: ${quote(cell)} ${remedy}.`;
  }
  return undefined;
}

/** Why nothing can be worked out yet. */
export function tablesProblem(sheet: Sheet): string | undefined {
  const problem = tableNames.map((table) => cellProblem(sheet, table)).find(Boolean);
  if (problem) return problem;
  const impossible = sheet.unit === "log" ? -Infinity : 0;
  const isBlocked = (table: TableName, column: number) =>
    sheet[table].every((cells) => parseCell(cells[column]!) === impossible);
  if (isBlocked("start", 0)) return "No label can start the sentence. Fill in the start table.";
  const words = [...new Set(sheet.sentence)].filter((word) =>
    isBlocked("emissions", sheet.words.indexOf(word)),
  );
  if (words.length > 0) {
    return `No label emits ${words.map(quote).join(" or ")} yet. Fill in the emissions.`;
  }
  const isEndless = columnsOf(sheet, "stop").length > 0 && isBlocked("stop", 0);
  return isEndless ? "No label can end the sentence. Fill in the stop weights." : undefined;
}

/** A row of probabilities that should sum to 1, and does not. `row` is absent for the starts. */
export interface OddSum {
  table: TableName;
  row?: number;
  sum: string;
  isOver: boolean;
}

/** Exams list only some of the words, so emissions may fall short of 1. */
export function oddSums({ unit, start, transitions, emissions, stop }: Sheet): OddSum[] {
  if (unit === "log") return [];
  const check = (table: TableName, cells: string[], row?: number): OddSum[] => {
    const sum = sumOf(cells.map(parseCell));
    const isOdd = sum > 1 + slack || (table !== "emissions" && sum >= 0 && sum < 1 - slack);
    return isOdd
      ? [{ table, row, sum: formatValue(sum, { unit, digits: 4 }), isOver: sum > 1 }]
      : [];
  };
  return [
    ...check("start", start.flat()),
    ...transitions.flatMap((cells, row) => check("transitions", [...cells, ...stop[row]!], row)),
    ...emissions.flatMap((cells, row) => check("emissions", cells, row)),
  ];
}

/** Explains the marks on the tables. */
export function marksNote(sheet: Sheet): string {
  const unfilled = tableNames.flatMap((table) => sheet[table].flat()).filter((cell) => cell === "");
  const [odd, ...others] = oddSums(sheet);
  const notes = [];
  if (unfilled.length > 0) {
    notes.push(`${count(unfilled.length, "unfilled cell")} (shaded) will count as 0.`);
  }
  if (odd) {
    const withStop = odd.table === "transitions" && sheet.stop[0]?.length ? ", with its stop," : "";
    const what = odd.row === undefined ? "starts" : `${odd.table} of ${sheet.labels[odd.row]!}`;
    notes.push(
      `The ${what}${withStop} sum to ${odd.sum}, ${odd.isOver ? "more than" : "not"} 1${others.length > 0 ? "; Σ marks the other such sums" : ""}.`,
      "The numbers are used as they stand.",
    );
  }
  return notes.join(" ");
}
