import { expect } from "vitest";

import { test } from "./sandbox.ts";

const rows = "Ana B-PER\nsaw O\nNew B-LOC\nYork I-LOC\n\nBo B-PER\nran O\n";

test("stats lists span types, or labels, with a histogram and an example", ({ sandbox }) => {
  sandbox.write("data.txt", rows);
  const printed = sandbox.succeed(["stats", "data.txt", "--svg", "counts.svg"]);
  expect(printed).toContain("2 sentences, 6 tokens");
  expect(printed).toMatch(/PER +2 +66.67 +2 +█{20} +\[Ana\] saw New York/);
  expect(printed).toMatch(/LOC +1 +33.33 +1 +█{10} +Ana saw \[New York\]/);
  expect(sandbox.read("counts.svg")).toContain(">PER</text>");
  expect(sandbox.succeed(["stats", "data.txt", "--labels"])).toMatch(/^I-LOC +1 /m);
});

test("stats counts several files together, as JSON", ({ sandbox }) => {
  sandbox.write("data.txt", rows);
  expect(JSON.parse(sandbox.succeed(["stats", "data.txt", "-", "--json"], rows))).toMatchObject({
    sentences: 4,
    tokens: 12,
    scheme: "iob2",
    types: [
      { name: "PER", count: 4, distinct: 2 },
      { name: "LOC", count: 2, example: { file: "data.txt", line: 3, text: "New York" } },
    ],
  });
});

test("--svg never replaces a corpus", ({ sandbox }) => {
  sandbox.write("data.txt", rows);
  expect(sandbox.fail(["stats", "--svg", "data.txt", "-"], rows)).toContain("ends in .svg");
  expect(sandbox.read("data.txt")).toBe(rows);
});
