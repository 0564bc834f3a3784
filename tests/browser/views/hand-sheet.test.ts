// The tables of the by-hand view, as people type and change them.
import { expect, test } from "vitest";

import { analyseTables } from "../../../web/api/engine.ts";
import { formatScore } from "../../../web/widget/base/numbers.ts";
import { parseCell } from "../../../web/widget/hand/cells.ts";
import { tablesProblem } from "../../../web/widget/hand/checks.ts";
import { withPasted } from "../../../web/widget/hand/paste.ts";
import { presets } from "../../../web/widget/hand/presets.ts";
import {
  inUnit,
  readSheet,
  type Sheet,
  toTables,
  withCell,
  withNames,
  withSentence,
  withStop,
  writeSheet,
} from "../../../web/widget/hand/sheet.ts";

const preset = (id: string) => readSheet(presets.find((one) => one.id === id)!.state);
const analyse = (sheet: Sheet) =>
  analyseTables(toTables(sheet), sheet.sentence, { textbook: true });

test("a number may be written as on a blackboard", () => {
  for (const cell of ["0.25", ".25", "0,25", "1/4", "25%", "2.5E-1", "+0.25"]) {
    expect(parseCell(cell), cell).toBe(0.25);
  }
  expect(["", "−2", "-inf", "−∞"].map(parseCell)).toEqual([0, -2, -Infinity, -Infinity]);
  for (const cell of ["x", "1/0", "1.2.3", "0x10", "inf"]) expect(parseCell(cell), cell).toBeNaN();
});

test("a bad cell is named, with a remedy", () => {
  const marred = (cell: string) => withCell(preset("weights"), ["transitions", 1, 0], cell);
  expect(tablesProblem(marred("abc"))).toContain("In transitions, row B: “abc” is not a number");
  expect(tablesProblem(marred("-1"))).toContain("logarithms");
});

test("a sheet survives the address, with empty cells and stop weights", () => {
  const { sheet } = withPasted(withStop(preset("hmm"), true), ["emissions", 0, 0], "\t1/3\n\t");
  const single = withCell(withNames(sheet, ["Det"], sheet.words), ["stop", 0, 0], "");
  for (const one of [sheet, single]) expect(readSheet(writeSheet(one))).toEqual(one);
});

test("numbers follow their labels when those are reordered, renamed or added", () => {
  const sheet = preset("weights");
  const transitions = (...labels: string[]) =>
    writeSheet(withNames(sheet, labels, sheet.words)).transitions;
  expect(transitions("B", "A")).toBe("9 1;4 5");
  expect(transitions("A", "Z")).toBe("5 4;1 9");
  expect(transitions("A", "C", "B")).toBe("5  4;  ;1  9");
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

test.for([
  [1.4467e-5, 4, "1.447e−5"],
  [0.2254999, 4, "0.2255"],
  [0.22544999, 4, "0.2254"],
  [0.2254999, 7, "0.2254999"],
  [0.12345, 4, "0.1235"],
  [0.99996, 4, "1"],
  [9.99996e-5, 4, "0.0001"],
  [123456, 4, "123456"],
  [1234567, 4, "1.235e6"],
] as const)("the weight %d is rounded once, to %d digits", ([weight, digits, text]) => {
  expect(formatScore(Math.log(weight), { unit: "probability", digits })).toBe(text);
});

test("a weight too small for a double is still printed, and no zero has a sign", () => {
  expect(formatScore(40 * Math.log(2e-10), { unit: "probability", digits: 4 })).toBe("1.1e−388");
  expect([-0.001, -1.005, 10].map((score) => formatScore(score))).toEqual([
    "0.00",
    "−1.01",
    "10.00",
  ]);
  expect(formatScore(10, { unit: "log", digits: 4 })).toBe("10");
});

test("a new sentence keeps the columns that the user filled, after its own", () => {
  const hmm = preset("hmm");
  const first = withSentence(hmm, ["the", "dog", "barks"], hmm);
  expect(writeSheet(first)).toMatchObject({ words: "the dog barks", emissions: "1  ;0  ;0  ;0  " });
  const second = withSentence(withCell(first, ["emissions", 2, 1], "0.5"), ["cats"], hmm);
  expect(second.words).toEqual(["cats", "dog"]);
  expect(withSentence(inUnit(hmm, "log"), ["cats"], hmm).words).toEqual(["cats"]);
});

test.for([
  ["transitions", "1\t2\r\n3\t4\r\n", { transitions: "1 2;3 4" }],
  ["transitions", "0,1 0,2\n0,3 0,4", { transitions: "0,1 0,2;0,3 0,4" }],
  ["transitions", "0.1,0.2\n1 / 4,30 %", { transitions: "0.1 0.2;1/4 30%" }],
  ["transitions", "\t7", { transitions: " 7;1 9" }],
  ["transitions", "\tB\tA\nB\t1\t2\nA\t3\t4", { transitions: "4 3;2 1" }],
  ["transitions", "from\\to\ta\tb\na\t1\t2\nb\t3\t4", { labels: "A B", transitions: "1 2;3 4" }],
  ["transitions", "A B\nA 1 2\nB 3 4", { transitions: "1 2;3 4" }],
  ["transitions", "A\tB\n1\t2\n3\t4", { transitions: "1 2;3 4" }],
  ["transitions", "B\t7\t8", { transitions: "5 4;7 8" }],
  [
    "transitions",
    "\tHot\tCold\t</s>\n<s>\t.8\t.2\t\nHot\t.6\t.3\t.1\nCold\t.4\t.5\t.1",
    { labels: "Hot Cold", start: ".8;.2", transitions: ".6 .3;.4 .5", stop: ".1;.1" },
  ],
  ["start", "0.3\t0.7\n", { start: "0.3;0.7" }],
  ["start", "B\tA\n0.3\t0.7\n", { start: "0.7;0.3" }],
  ["start", "\tP(start)\nB\t0.3\nA\t0.7\n", { start: "0.7;0.3" }],
  ["emissions", "\tA\tB\ntwo\t1\t2\none\t3\t4", { emissions: "3 1;4 2" }],
  ["emissions", "\t1\t2\nA\t5\t6\nB\t7\t8", { words: "one two 1 2", emissions: "1 1 5 6;1 1 7 8" }],
] as const)("%s takes the pasted block %j", ([table, text, expected]) => {
  const { sheet, problem } = withPasted(preset("weights"), [table, 0, 0], text);
  expect(writeSheet(sheet)).toMatchObject(expected);
  expect(problem).toBeUndefined();
});

test("pasted numbers that fall outside the table are counted", () => {
  const { problem } = withPasted(preset("weights"), ["transitions", 1, 1], "1\t2\n3\t4");
  expect(problem).toContain("no room for 3 pasted numbers");
});
