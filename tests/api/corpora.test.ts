import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { corpus } from "../support/corpora.ts";
import { countsOf, exportCounts, exportPath } from "../support/exports.ts";
import { trellis } from "./package.ts";

const columns = "Zoë\tB-PER\nLund\tI-PER\nsang\tO\n\nOslo\tB-LOC\nslept\tO\n";

test("a corpus is read from text or from bytes, and its format recognised", async () => {
  const read = await trellis.readCorpus({ content: columns });
  expect(read).toMatchObject({ format: "columns", scheme: "iob2", notices: [] });
  expect(read.sentences).toEqual([
    { words: ["Zoë", "Lund", "sang"], labels: ["B-PER", "I-PER", "O"] },
    { words: ["Oslo", "slept"], labels: ["B-LOC", "O"] },
  ]);
  const saved = new TextEncoder().encode(`\uFEFF${columns.replaceAll("\n", "\r\n")}`);
  expect(await trellis.readCorpus({ content: saved.buffer })).toEqual(read);
});

test("bytes that are not UTF-8 need their encoding", async () => {
  const source = { content: Buffer.from(columns, "latin1"), name: "old.txt" };
  await expect(trellis.readCorpus(source)).rejects.toThrow(/old\.txt:1.*encoding/);
  const read = await trellis.readCorpus({ ...source, encoding: "latin1" });
  expect(read.sentences[0]?.words[0]).toBe("Zoë");
});

test("a column is chosen by number, and a slice keeps some sentences", async () => {
  const content = "a X P\n\nb Y Q\n\nc Z R\n";
  const labelsOf = async (slice: [number, number?]) => {
    const { sentences } = await trellis.readCorpus({ content, labelColumn: 1, slice });
    return sentences.flatMap((sentence) => sentence.labels);
  };
  expect(await labelsOf([-2])).toEqual(["Y", "Z"]);
  expect(await labelsOf([0, -2])).toEqual(["X"]);
  await expect(labelsOf([2, 1])).rejects.toThrow("no sentences");
});

test("a corpus is converted to another format and scheme", async () => {
  const options = { output: "slash", scheme: "iobes", rename: { LOC: "GPE" } } as const;
  const { text } = await trellis.convertCorpus({ content: columns }, options);
  expect(text).toBe("Zoë/B-PER Lund/E-PER sang/O\nOslo/S-GPE slept/O\n");
});

test("statistics count each type, with an example and a histogram", async () => {
  const stats = await trellis.corpusStats({ content: columns });
  expect(stats).toMatchObject({ sentences: 2, tokens: 5, distinct_words: 5 });
  expect(stats.types.find(({ name }) => name === "PER")?.example.text).toBe("Zoë Lund");
  expect(stats.svg).toContain("<svg");
});

test("a program's own labels are scored, leniently or strictly", async () => {
  const words = ["the", "Ana", "Lund"];
  const gold = { content: [{ words, labels: ["O", "B-X", "I-X"] }] };
  const predicted = { content: [{ words, labels: ["O", "I-X", "I-X"] }], scheme: "iob2" } as const;
  const lenient = await trellis.score(gold, predicted);
  expect(lenient.f1).toBe(1);
  expect(lenient.errors).toMatchObject([{ text: "Ana", gold: "B-X", predicted: "I-X" }]);
  expect((await trellis.score(gold, predicted, { strict: true })).f1).toBe(0);
});

test("the course's table is read whole", async ({ skip }) => {
  const content = readFileSync(corpus(skip, "gmb-course/GMB_dataset_utf8.txt"));
  expect((await trellis.corpusStats({ content })).sentences).toBe(2999);
});

test.for(exportCounts)(
  "%s is read as %s, and one line says so",
  async ([name, format, ...counts]) => {
    const fileOf = (file: string) => ({ name: file, content: readFileSync(exportPath(file)) });
    const otherFiles = format === "brat" ? [fileOf("brat.txt")] : [];
    const stats = await trellis.corpusStats({ ...fileOf(name), otherFiles });
    expect(countsOf(stats)).toEqual(counts);
    expect(stats.reading).toContain(`read ${name} as ${format}`);
  },
);
