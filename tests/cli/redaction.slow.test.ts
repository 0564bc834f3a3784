// The recall that docs/patterns.md gives, on text that people labelled.
import { execFileSync } from "node:child_process";
import { expect } from "vitest";

import { corpus } from "../support/corpora.ts";
import { projectPath } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

/** For each gold type, the percentage of its spans in which every token is marked. */
function sharesHidden(sandbox: Sandbox, file: string): Record<string, number> {
  sandbox.succeed(["convert", file, "--words-only", "--output", "columns", "-o", "gold.conll"]);
  const rows = sandbox.succeed(["tag", "en-ner", "gold.conll", "--patterns", "en-values"]);
  const spans: { type: string; isHidden: boolean }[] = [];
  for (const row of rows.split("\n")) {
    const [gold = "O", predicted] = row.split("\t").slice(1);
    if (gold.startsWith("B-")) spans.push({ type: gold.slice(2), isHidden: true });
    if (gold !== "O" && predicted === "O") spans.at(-1)!.isHidden = false;
  }
  const shareOf = (type: string) => {
    const all = spans.filter((span) => span.type === type);
    return (100 * all.filter(({ isHidden }) => isHidden).length) / all.length;
  };
  const types = [...new Set(spans.map(({ type }) => type))];
  const shares = Object.fromEntries(types.map((type) => [type, shareOf(type)]));
  console.log(file, shares);
  return shares;
}

test("most names in web text are hidden", ({ sandbox, skip }) => {
  const { PER, ORG, LOC } = sharesHidden(
    sandbox,
    corpus(skip, "uner-english-ewt/en_ewt-ud-test.iob2"),
  );
  expect(PER).toBeGreaterThan(80);
  expect(LOC).toBeGreaterThan(75);
  expect(ORG).toBeGreaterThan(50);
});

test("most dates in Wikipedia are hidden", ({ sandbox, skip }) => {
  const recipe = projectPath("models/recipes/redocred-to-columns.js");
  const args = [recipe, corpus(skip, "redocred/test_revised.json")];
  sandbox.write("wiki.conll", execFileSync(process.execPath, args, { maxBuffer: 1 << 28 }));
  expect(sharesHidden(sandbox, "wiki.conll").TIME).toBeGreaterThan(80);
});
