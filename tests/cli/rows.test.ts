// tag --text-column: rows in, rows out.
import { once } from "node:events";
import { expect } from "vitest";

import { projectPath } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

const people = "Ana\tB-PER\nran\tO\n.\tO\n\n😀\tO\nAna\tB-PER\n.\tO\n\n".repeat(5);
const ana = (start: number) => ({ text: "Ana", start, end: start + 3, type: "PER" });
const cell = (value: unknown) => `"${JSON.stringify(value).replaceAll('"', '""')}"`;

function tagRows(sandbox: Sandbox, column = "text"): string[] {
  sandbox.succeed(["train", "-", "-o", "m"], people);
  return ["tag", "m", "--text-column", column];
}

test("each JSON record comes back once, as it was, with spans in its own text", ({ sandbox }) => {
  const lines = [
    '{"id": 12345678901234567890123, "text": "😀 Ana. Ana ran.", "at": {"b": 1.50, "a": []}}',
    '{"id": 2, "text": ""}',
    '{"id": 3, "text": null}',
  ];
  const spans = [[ana(2), ana(7)], [], []];
  expect(sandbox.succeed(tagRows(sandbox), lines.join("\r\n"))).toBe(
    lines
      .map((line, row) => `${line.slice(0, -1)},"spans":${JSON.stringify(spans[row])}}\n`)
      .join(""),
  );
});

test("a JSON list stays a list, and spans that it had are kept", ({ sandbox }) => {
  const records = [{ data: { text: "Ana ran." }, spans: [1] }, { data: { text: "" } }];
  const written = sandbox.succeed(tagRows(sandbox, "data.text"), JSON.stringify(records, null, 2));
  expect(JSON.parse(written)).toEqual([
    { ...records[0], predicted_spans: [ana(0)] },
    { ...records[1], spans: [] },
  ]);
});

test("a table keeps its separator, quotes, line ends and empty rows", ({ sandbox }) => {
  const table = '\uFEFFid;Text;note\r\n1;"ran;\r\n\r\nAna ran.";=1\r\n2;;\r\n\r\n3\r\n';
  expect(sandbox.succeed(tagRows(sandbox), table)).toBe(
    `\uFEFFid;Text;note;spans\r\n1;"ran;\r\n\r\nAna ran.";=1;${cell([ana(8)])}\r\n2;;;[]\r\n\r\n3;;;[]\r\n`,
  );
});

test("a model without spans gives tokens", ({ sandbox }) => {
  const written = sandbox.succeed(
    ["tag", "en-upos", "--text-column", "text"],
    '{"text": "Dogs bark"}',
  );
  expect(JSON.parse(written)).toMatchObject({
    tokens: [
      { text: "Dogs", start: 0, end: 4, label: "NOUN" },
      { text: "bark", start: 5, end: 9 },
    ],
  });
});

test("rows are written for doccano with their ids, in UTF-16 units", ({ sandbox }) => {
  const args = [...tagRows(sandbox, "body"), "--output", "doccano"];
  expect(JSON.parse(sandbox.succeed(args, "id,body\n7,😀 Ana.\n"))).toEqual({
    id: "7",
    text: "😀 Ana.",
    label: [[3, 6, "PER"]],
  });
});

test("many rows keep their order, on any number of threads and across files", ({ sandbox }) => {
  const rows = Array.from({ length: 9000 }, (_, id) => `${id},${"ran ".repeat(id % 7)}Ana.\n`);
  sandbox.write("a.csv", `id,text\n${rows.join("")}`);
  const args = [...tagRows(sandbox), "a.csv", "a.csv"];
  const lines = sandbox
    .succeed([...args, "--threads", "3"])
    .trimEnd()
    .split("\n");
  expect(lines.map((line) => line.split(",")[0])).toEqual([
    "id",
    ...[...rows, ...rows].map((row) => row.split(",")[0]),
  ]);
  expect(sandbox.succeed([...args, "--threads", "1"])).toBe(`${lines.join("\n")}\n`);
});

test("a row on a pipe is answered before the next is sent", async ({ sandbox }) => {
  const program = sandbox.start(tagRows(sandbox));
  program.stdin.write('{"text": "Ana ran."}\n');
  const [answer] = (await once(program.stdout, "data")) as [Buffer];
  program.stdin.end();
  expect(JSON.parse(answer.toString())).toMatchObject({ spans: [ana(0)] });
});

test("a wrong column, a broken row or a conflicting option is named", ({ sandbox }) => {
  const args = tagRows(sandbox);
  expect(sandbox.fail(args, "id,body\n1,Ana\n")).toContain('give --text-column "id" or "body"');
  expect(sandbox.fail(args, '{"text": ""}\n{"body": "Ana"}')).toMatch(/:2: .*"body"/);
  expect(sandbox.fail(args, "id,text\n1,Ana, Bo\n")).toMatch(/:2: this row has 3 cells/);
  expect(sandbox.fail([...args, "--nbest", "2"], "text\nAna\n")).toContain("--nbest");
  expect(sandbox.fail([...args, projectPath("tests/fixtures/travels.conll")])).toContain(
    "no column",
  );
});

test("without the option, tag names it", ({ sandbox }) => {
  sandbox.write("a.csv", "id,text\n1,Ana left Oslo.\n");
  sandbox.write("a.jsonl", '{"id": 1, "text": "Ana left Oslo."}\n');
  expect(sandbox.fail(["tag", "en-ner", "a.csv"])).toContain('--text-column "text"');
  expect(sandbox.run(["tag", "en-ner", "a.jsonl"]).stderr).toContain('--text-column "text"');
});
