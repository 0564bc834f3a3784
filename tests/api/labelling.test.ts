// Finding examples in files as people save them, and writing them out again.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { projectPath } from "../support/paths.ts";
import { type Example, type ExampleReading, trellis } from "./package.ts";

const read = (name: string, content: string, options?: ExampleReading) =>
  trellis.readExamples({ name, content }, options);

function marked({ text, marks, hints }: Example): string {
  const shown = (marks ?? hints ?? []).map(
    (mark) => `${text.slice(mark.start, mark.end)}=${mark.type}`,
  );
  return `${marks ? "labelled" : "unlabelled"}: ${shown.join(" ")}`.trim();
}

const streets = ["12 Main St, Ely MN", "9 Oak Ave, Troy NY", "450 Elm Rd, Bath ME"];
const quoted = streets.map((street) => `"${street}"`);
const json = (record: (text: string, id: number) => unknown) =>
  streets.map((text, id) => JSON.stringify(record(text, id))).join("\n");

test.for([
  ["a.txt", streets.join("\n")],
  ["a.txt", `\ufeff${streets.join("\r\n\r\n")}\r\n \r\n`],
  ["a.txt", streets.join("\r")],
  ["a.csv", streets.join("\n")],
  ["a.csv", quoted.join("\n")],
  ["a.csv", `address\n${quoted.join("\n")}\n`],
  [
    "a.csv",
    `\ufeffid,Address\r\n${quoted.map((cell, id) => `${id},${cell}`).join("\r\n")}\r\n,\r\n`,
  ],
  [
    "a.CSV",
    `Addresses of 2024\n\nid;address\n${streets.map((cell, id) => `${id};${cell}`).join("\n")}`,
  ],
  ["a.csv", quoted.map((cell, id) => `${id},${cell}`).join("\n")],
  ["a.csv", `Report,\n,\nid,address\n${quoted.map((cell, id) => `${id},${cell}`).join("\n")}`],
  ["a.csv", `,address\n${quoted.map((cell, id) => `${id},${cell}`).join("\n")}`],
  ["pasted", streets.map((cell, id) => `${id}\t${cell}\tyes`).join("\n")],
  ["pasted", `id\ttext\n${streets.map((cell, id) => `${id}\t${cell}`).join("\n")}`],
  ["a.jsonl", json((text) => ({ text }))],
  ["a.jsonl", json((address, id) => ({ id: `r${id}`, address }))],
  ["a.jsonl", json((address) => ({ address, topics: ["mail"] }))],
  ["a.jsonl", json((text) => ({ text, label: [] }))],
  ["a.jsonl", json((text) => ({ text, label: "urgent" }))],
  ["a.jsonl", json((text) => ({ data: { text } }))],
  [
    "a.json",
    JSON.stringify(
      streets.map((text) => ({ text })),
      null,
      2,
    ),
  ],
  ["a.json", JSON.stringify(streets)],
])("raw texts are found in %s: %j", async ([name, content]) => {
  const { examples } = await read(name!, content!);
  expect(examples.map(({ text }) => text)).toEqual(streets);
  expect(examples.map(marked)).toEqual(streets.map(() => "unlabelled:"));
});

test.for([
  "12 Main St\n9 Oak Ave\n450 Elm Rd\n7 Bay St",
  "Ely MN\nTroy NY\nBath ME",
  "flour\nsugar\nsalt\nrice\noats\nmilk",
  "1/2 cup\n3/4 cup\n1/3 cup",
  "[INFO] disk full\n[WARN] fan slow",
])("lines that would pass for a corpus are lines: %j", async (content) => {
  const { examples, unit } = await read("a.txt", content);
  expect([unit, examples.map(({ text }) => text).join("\n")]).toEqual(["lines", content]);
});

test("another column can be named, and a wrong name gets the right ones", async () => {
  const table = "title,body\nA b c,D e f g h\n";
  expect((await read("a.csv", table)).examples[0]).toMatchObject({ text: "D e f g h" });
  const { examples, columns } = await read("a.csv", table, { textColumn: "title" });
  expect([examples[0]!.text, columns]).toEqual(["A b c", ["title", "body"]]);
  await expect(read("a.csv", table, { textColumn: "name" })).rejects.toThrow('"title" or "body"');
});

test("a long line is cut into its sentences, and so is prose when that is asked for", async () => {
  const long = await read("a.txt", `Short one. Kept whole.\n${"It rained all day. ".repeat(60)}`);
  expect(long.examples.map(({ text }) => text).slice(0, 2)).toEqual([
    "Short one. Kept whole.",
    "It rained all day.",
  ]);
  expect([long.examples.length, long.sentences, long.notices.length]).toEqual([61, "auto", 1]);
  const prose = await read("a.txt", "One went. Two came.", { unit: "sentences" });
  expect(prose.examples).toEqual([{ text: "One went." }, { text: "Two came." }]);
});

test("a broken corpus or an empty file is an error, and not raw text", async () => {
  await expect(read("a.txt", "Ana B-PER\nran O\n\nBo B-PER\nsat\nup O\n")).rejects.toThrow(
    "a.txt:5",
  );
  await expect(read("a.jsonl", '{"text": "Ana ran", "label": [[0, 30, "PER"]]}')).rejects.toThrow(
    "a.jsonl:1",
  );
  await expect(read("a.txt", " \n\n")).rejects.toThrow("no text to label");
});

test("of a tool's export, what no one has annotated is still to be labelled", async () => {
  const fixture = (name: string) =>
    read(name, readFileSync(projectPath("tests/fixtures/exports", name), "utf8"));
  const records = [
    { text: "😀 Ana left. Bo stayed.", label: [[3, 6, "PER"]] },
    { text: "Nobody has seen this.", label: [] },
  ];
  const { examples } = await read(
    "a.jsonl",
    records.map((each) => JSON.stringify(each)).join("\n"),
  );
  expect(examples.map(({ text }) => text)).toEqual(records.map(({ text }) => text));
  expect(examples.map(marked)).toEqual(["labelled: Ana=PER", "unlabelled:"]);
  const partial = (await fixture("prodigy-teach.jsonl")).examples;
  expect(partial.filter(({ marks }) => marks)).toEqual([]);
  expect(partial.filter(({ hints }) => hints)).not.toEqual([]);
  const tasks = (await fixture("label-studio-predictions.json")).examples;
  expect(tasks.map(marked)).toEqual(["labelled: Bo=PER", "unlabelled:"]);
});

test("repeats share a key, and words that differ in their digits share one", async () => {
  const texts = ["Flat 12, It’s", "flat  12 , it's", "Flat 34, It’s"];
  const { keys, words, ends } = await trellis.tokenizeExamples(
    texts.map((text) => ({ text })),
    "ud",
  );
  expect([keys[0] === keys[1], keys[0] === keys[2]]).toEqual([true, false]);
  expect(words.slice(ends[1])).toEqual(words.slice(0, ends[0]));
  expect(new Set(words).size).toBe(ends[0]);
});

const example = {
  text: " 😀 Ana Lee,  =1+1",
  tokens: [1, 3, 4, 7, 8, 11, 11, 12, 14, 18],
  marks: [{ start: 4, end: 11, type: "PER" }],
};

test.for(["columns", "conllu", "table", "json", "slash", "huggingface", "doccano"] as const)(
  "labels that are written as %s open again as the same spans",
  async (output) => {
    const { file } = await trellis.writeExamples([example, example], "iob2", output);
    const labelColumn = output === "conllu" ? "ner" : undefined;
    const { examples } = await trellis.readExamples({ name: "out", content: file, labelColumn });
    expect(examples.map(marked)).toEqual(["labelled: Ana Lee=PER", "labelled: Ana Lee=PER"]);
  },
);

test("marks that do not fit their text are refused", async () => {
  const spell = (start: number, end: number) =>
    trellis.spellExamples(
      [{ ...example, marks: [...example.marks, { start, end, type: "X" }] }],
      "iob2",
    );
  await expect(spell(8, 12)).rejects.toThrow("overlaps another");
  await expect(spell(14, 99)).rejects.toThrow("no part of its text");
});

test("doubt and disagreement are what the lattice says", async () => {
  const content = "Ana/B-PER ran/O\nOslo/B-LOC froze/O\nBo/B-PER sat/O\n";
  const { model } = await trellis.train({ content, format: "slash" }, { model: "crf", l2: 1 });
  const given = {
    text: "Ana froze",
    tokens: [0, 3, 4, 9],
    marks: [{ start: 4, end: 9, type: "LOC" }],
  };
  const [guess] = await trellis.guessExamples(model, [given]);
  const { viterbi, marginals, labels } = await (
    await trellis.loadTagger(model)
  ).analyse(["Ana", "froze"]);
  const gaps = ["O", "B-LOC"].map(
    (label, at) => marginals[at]![viterbi.labels[at]!]! - marginals[at]![labels.indexOf(label)]!,
  );
  expect(guess!.doubt).toBeGreaterThan(0.01);
  expect(guess!.doubt).toBeCloseTo(1 - viterbi.probability!, 4);
  expect(guess!.disagreement).toBeCloseTo(Math.max(...gaps), 4);
});
