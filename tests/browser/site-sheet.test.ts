// The tables of the by-hand view, as people type and change them.
import { expect, test } from "vitest";

import { analyseTables } from "../../web/api/engine.ts";
import { presets } from "../../web/widget/hand/presets.ts";
import {
  inUnit,
  parseCell,
  readSheet,
  type Sheet,
  toTables,
  withCells,
  withNames,
  withStop,
  writeSheet,
} from "../../web/widget/hand/sheet.ts";

const preset = (id: string) => readSheet(presets.find((one) => one.id === id)!.state);
const analyse = (sheet: Sheet) => analyseTables(toTables(sheet), sheet.sentence);

test("a number may be written as on a blackboard", () => {
  for (const cell of ["0.25", ".25", "0,25", "1/4", "25%", "2.5E-1", "+0.25"]) {
    expect(parseCell(cell), cell).toBe(0.25);
  }
  expect(["", "−2", "-inf", "−∞"].map(parseCell)).toEqual([0, -2, -Infinity, -Infinity]);
  for (const cell of ["x", "1/0", "1.2.3", "0x10", "inf"]) expect(parseCell(cell), cell).toBeNaN();
});

test("a bad cell is named, with a remedy", () => {
  const marred = (cell: string) => withCells(preset("weights"), ["transitions", 1, 0], [[cell]]);
  expect(() => toTables(marred("abc"))).toThrow("In transitions, row B: “abc” is not a number");
  expect(() => toTables(marred("-1"))).toThrow("logarithms");
});

test("a sheet survives the address, with empty cells and stop weights", () => {
  const sheet = withCells(withStop(preset("hmm"), true), ["emissions", 0, 0], [["", "1/3"], [""]]);
  expect(readSheet(writeSheet(sheet))).toEqual(sheet);
});

test("numbers follow their labels when those are reordered, renamed or added", () => {
  const sheet = preset("weights");
  const transitions = (...labels: string[]) =>
    writeSheet(withNames(sheet, labels, sheet.words)).transitions;
  expect(transitions("B", "A")).toBe("9 1;4 5");
  expect(transitions("A", "Z")).toBe("5 4;1 9");
  expect(transitions("A", "C", "B")).toBe("5 1 4;1 1 1;1 1 9");
});

test("the other unit is the same model", async () => {
  const sheet = preset("hmm");
  const logs = inUnit(sheet, "log");
  expect((await analyse(logs)).logPartition).toBeCloseTo((await analyse(sheet)).logPartition, 5);
  expect(inUnit(logs, "probability")).toEqual(sheet);
});

test("the presets' notes are true", async () => {
  const { labels, greedy, viterbi } = await analyse(preset("hmm"));
  expect([greedy, viterbi].map((path) => labels[path.labels[1]!])).toEqual(["Adj", "Noun"]);
  const { nbest } = await analyse(preset("weights"));
  expect(nbest.map(({ score }) => Math.round(Math.exp(score)))).toEqual([36, 30, 24, 4]);
});
