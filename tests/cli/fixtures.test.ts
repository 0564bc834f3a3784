// Files that a release saved must open, and mean the same, in every later one. So a fixture is never
// made again: a new kind of model, or a new format version, gets a new one beside it.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";

import { projectPath } from "../support/paths.ts";
import { test } from "./sandbox.ts";

const folder = projectPath("tests/fixtures/models");

/** The JSON, with room for another processor's rounding in each number. */
function roughly(json: string): unknown {
  return JSON.parse(json, (_key, value: unknown): unknown =>
    typeof value === "number" ? expect.closeTo(value, 2) : value,
  );
}

for (const file of readdirSync(folder).filter((name) => name.endsWith(".trellis"))) {
  test(`${file} gives the output that it gave when it was saved`, ({ sandbox }) => {
    const expected = (ending: string) =>
      readFileSync(`${folder}/${file.replace(/trellis$/, ending)}`, "utf8");
    if (file.startsWith("parser")) {
      const parsed = sandbox.succeed([
        "parser",
        "parse",
        `${folder}/${file}`,
        `${folder}/input.conllu`,
      ]);
      expect(parsed).toBe(expected("conllu"));
      return;
    }
    const tagged = sandbox.succeed([
      "tag",
      `${folder}/${file}`,
      `${folder}/input.conll`,
      "--output",
      "json",
      "--confidence",
    ]);
    expect(JSON.parse(tagged)).toEqual(roughly(expected("json")));
  });
}
