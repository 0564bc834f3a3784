// The program for another machine gives the answers of this machine's own.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { projectPath } from "../support/paths.ts";
import { outputOfPort } from "./port.ts";

const travels = projectPath("tests/fixtures/travels.conll");
// Some thousands of words that no model was trained on.
const text = ["tutorial", "models", "teaching"]
  .map((page) => readFileSync(projectPath(`docs/${page}.md`), "utf8"))
  .join("\nMaria Lopez left São Paulo for Oslo on 3 May, and paid Acme $5.\n\n");

const taggers = readdirSync(projectPath("models"))
  .filter((name) => name.endsWith(".trellis") && name !== "en-base.trellis")
  .map((name) => name.replace(".trellis", ""));

test.for(taggers)("%s gives the same labels", (model, { sandbox }) => {
  const tag = ["tag", model, "--threads", "2"];
  expect(outputOfPort(sandbox, tag, text)).toBe(sandbox.succeed(tag, text));
});

test.for([
  "--decoder greedy",
  "--decoder beam --beam 3",
  "--decoder posterior",
  "--rule same-type",
  "--patterns en-values --output redacted",
])("en-ner gives the same labels with %s", (options, { sandbox }) => {
  const tag = ["tag", "en-ner", ...options.split(" ")];
  expect(outputOfPort(sandbox, tag, text)).toBe(sandbox.succeed(tag, text));
});

test.for([
  "--model hmm",
  "--base none",
  "--optimizer lbfgs --base none",
  "--base en-base",
  "--encoder lstm --epochs 60",
])("a model trained there with %s has learnt, and tags alike here", (options, { sandbox }) => {
  outputOfPort(sandbox, ["train", travels, ...options.split(" "), "--threads", "2", "-o", "full"]);
  outputOfPort(sandbox, ["compress", "full", "-o", "small"]);
  for (const model of ["full", "small"]) {
    const labels = outputOfPort(sandbox, ["tag", model, travels]);
    expect(labels).toContain("Paz I-LOC I-LOC");
    expect(labels).toBe(sandbox.succeed(["tag", model, travels]));
  }
});
