// What annotation tools and corpora really look like, through the command line.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";

import { type Counted, countsOf, exportCounts, exportPath } from "../support/exports.ts";
import { projectPath } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

function count(sandbox: Sandbox, ...args: string[]): number[] {
  return countsOf(JSON.parse(sandbox.succeed(["stats", "--json", ...args])) as Counted);
}

for (const [name, format, ...counts] of exportCounts) {
  test(`${name} is read as ${format}, however it was saved`, ({ sandbox }) => {
    expect(sandbox.run(["stats", exportPath(name)]).stderr).toContain(`${name} as ${format}`);
    expect(count(sandbox, exportPath(name))).toEqual(counts);
    const text = readFileSync(exportPath(name), "utf8");
    sandbox.write("brat.txt", readFileSync(exportPath("brat.txt")));
    for (const saved of [`\uFEFF${text.replaceAll("\n", "\r\n")}`, text.replaceAll("\n", "\r")]) {
      expect(count(sandbox, sandbox.write(name, saved))).toEqual(counts);
    }
  });
}

test("a key of CoNLL-U's MISC is read, learnt and written back", ({ sandbox }) => {
  const path = exportPath("name.conllu");
  expect(count(sandbox, path, "--label-column", "name")).toEqual([1, 4, 2]);
  sandbox.succeed(["train", path, "--label-column", "name", "-o", "m"]);
  expect(sandbox.succeed(["tag", "m", path, "--output", "conllu"])).toBe(
    readFileSync(path, "utf8"),
  );
});

test("stats, train, eval and convert each say what they read", ({ sandbox }) => {
  sandbox.write("n.tsv", readFileSync(exportPath("nested.tsv")));
  const line =
    "trellis: read n.tsv as columns: words from column 1, labels from column 2 (could also be 3); " +
    "scheme iob2; 2 sentences, 7 tokens, 4 spans\n";
  for (const command of [["stats"], ["train", "-o", "m"], ["eval", "m"], ["convert"]]) {
    expect(sandbox.run([...command, "n.tsv"]).stderr).toContain(line);
  }
  expect(sandbox.run(["train", "n.tsv", "-o", "m", "--quiet"]).stderr).not.toContain("read n.tsv");
});

test("a corpus in which every label is O gives no model", ({ sandbox }) => {
  expect(sandbox.fail(["train", exportPath("all-o.conll"), "-o", "m"])).toContain(
    "every label is O",
  );
});

test("Prodigy's yes-or-no answers train as partial labels, unasked", ({ sandbox }) => {
  const known = projectPath("tests/fixtures/travels.conll");
  sandbox.succeed(["train", exportPath("prodigy-teach.jsonl"), known, "-o", "m"]);
  expect(sandbox.succeed(["tag", "m"], "Ana met Bo in Oslo")).not.toContain("?");
  expect(sandbox.succeed(["inspect", "m"])).not.toContain("?");
});

test("a compressed file is refused by name", ({ sandbox }) => {
  sandbox.write("a.gz", gzipSync("Ana B-PER\n"));
  expect(sandbox.fail(["stats", "a.gz"])).toMatch(/gzip.*gunzip/);
});

test("a folder of brat documents is one corpus, with one tokenizer", ({ sandbox }) => {
  const files = {
    "a.txt": "Mira left.",
    "a.ann": "T1\tPER 0 4\tMira\n",
    "more/b.txt": "200g flour",
    "more/b.ann": "T1\tQTY 0 3\t200\n",
    "new.txt": "No one has read this.",
    "new.ann": "",
    "._a.ann": "\0",
  };
  for (const [name, text] of Object.entries(files)) sandbox.write(`brat/${name}`, text);
  expect(count(sandbox, "brat")).toEqual([2, 6, 2]);
  expect(sandbox.run(["stats", "brat"]).stderr).toMatch(/new\.ann: documents left out/);
  expect(count(sandbox, "brat", "--keep-empty")).toEqual([3, 12, 2]);
  expect(count(sandbox, "brat/a.txt")).toEqual([1, 3, 1]);
  expect(count(sandbox, "brat/a.txt", "brat/a.ann")).toEqual([1, 3, 1]);
  expect(sandbox.fail(["convert", "brat/a.ann", "-o", "brat/a.txt"])).toContain("an input too");
});

test("a doccano record is written back whole, with its id, in UTF-16 units", ({ sandbox }) => {
  const text = " 😀😀 Maria left.\n\nShe saw Oslo. ";
  const place = (word: string, type: string) => [
    text.indexOf(word),
    text.indexOf(word) + word.length,
    type,
  ];
  const record = {
    id: 7,
    text,
    source: { page: 2 },
    label: [place("Maria", "PER"), place("Oslo", "LOC")],
  };
  const written = sandbox.succeed(["convert", "-", "--to", "doccano"], JSON.stringify(record));
  expect(JSON.parse(written)).toEqual(record);
  const fromColumns = sandbox.succeed(
    ["convert", "-", "--to", "doccano"],
    "😀😀\tO\nMaria\tB-PER\n",
  );
  expect(JSON.parse(fromColumns)).toEqual({ text: "😀😀 Maria", label: [[5, 10, "PER"]] });
});

test("a CSV file has the byte order mark that Excel needs", ({ sandbox }) => {
  sandbox.succeed(["convert", "-", "-o", "a.csv"], "Go\tO\n\nJosé\tB-PER\n");
  sandbox.succeed(["tag", "en-ner", "--output", "table", "-o", "b.csv"], "Go on. José left.");
  sandbox.succeed(["tag", "en-ner", "a.csv", "-o", "c.csv"]);
  for (const name of ["a.csv", "b.csv", "c.csv"])
    expect(sandbox.read(name)).toMatch(/^\uFEFFsentence,/);
});
