import { expect } from "vitest";

import { tinyTensors, writeTinyBert } from "../support/tiny-bert.ts";
import { type Sandbox, test } from "./sandbox.ts";

const people = ["Maria", "Ahmed", "Chen", "Olga", "Peter", "Amina"];
const places = ["Oslo", "Lima", "Cairo", "Paris", "Tokyo"];
const text = people
  .flatMap((person) => places.map((place) => `${person} flew to ${place} with Microsoft.\n`))
  .join("");
const labelled = "Ana B-PER\nleft O\nRome B-LOC\n. O\n\n";

function distil(sandbox: Sandbox, ...options: string[]) {
  sandbox.write("raw.txt", text);
  return sandbox.run(["distil", "en-ner", "raw.txt", ...options, "-o", "m"]);
}

const pretty = (sandbox: Sandbox, model: string, input: string) =>
  sandbox.succeed(["tag", model, "--output", "pretty"], input).trimEnd();

const cardOf = (sandbox: Sandbox, model: string) =>
  (JSON.parse(sandbox.succeed(["inspect", model, "--json"])) as { card: Record<string, string> })
    .card;

test.for([
  ["4MB", 4e6, true],
  ["20KB", 2e4, false],
] as const)(
  "a student within %s labels as its teacher does",
  ([size, bytes, hasBase], { sandbox }) => {
    const { status, stderr } = distil(sandbox, "--max-size", size, "--epochs", "20");
    expect(status, stderr).toBe(0);
    expect(sandbox.bytes("m").length).toBeLessThanOrEqual(bytes);
    expect(pretty(sandbox, "m", "Olga flew to Lima with Microsoft.")).toBe(
      "[Olga PER] flew to [Lima LOC] with [Microsoft ORG].",
    );
    const card = cardOf(sandbox, "m");
    expect(card.training!.includes("--base en-base --tune all")).toBe(hasBase);
    expect(card.teacher).toBe("en-ner");
    expect(card.data).toMatch(/^raw.txt: 30 sentences, .* model-labelled$/);
    expect(card.terms).toContain(cardOf(sandbox, "en-ner").terms);
  },
);

test("the real labels say which types there are, in whatever scheme they come", ({ sandbox }) => {
  sandbox.write("a.conll", labelled.replaceAll("B-", "S-"));
  const { stderr } = distil(sandbox, "--labelled", "a.conll", "--base", "none");
  expect(stderr).toContain("--labelled never marks ORG");
  expect(pretty(sandbox, "m", "Ana flew to Oslo with Microsoft.")).toBe(
    "[Ana PER] flew to [Oslo LOC] with Microsoft.",
  );
  sandbox.write("a.conll", `${labelled}today B-DATE\n`);
  expect(distil(sandbox, "--labelled", "a.conll").stderr).toContain("does not know DATE");
  sandbox.write("a.conll", "Ana PROPN\nleft VERB\n");
  expect(distil(sandbox, "--labelled", "a.conll").stderr).toContain("does not suit the teacher");
});

test("held-out sentences are kept from the student, and score the compressed one", ({
  sandbox,
}) => {
  sandbox.write(
    "dev.conll",
    "Chen B-PER\nflew O\nto O\nOslo B-LOC\nwith O\nMicrosoft B-ORG\n. O\n",
  );
  const { stderr } = distil(sandbox, "--dev", "dev.conll", "--base", "none");
  expect(stderr).toContain("left out 1 sentence");
  expect(cardOf(sandbox, "m")["held-out score"]).toContain("100.00 F1 on dev.conll");
  sandbox.write("same.txt", "Chen flew to Oslo with Microsoft.");
  expect(sandbox.fail(["distil", "en-ner", "same.txt", "--dev", "dev.conll", "-o", "m"])).toContain(
    "labelled already",
  );
});

test("any tagger can teach, from JSON Lines too, and a student can teach again", ({ sandbox }) => {
  const rows = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.stringify({ text: line }));
  sandbox.write("raw.jsonl", rows.join("\n"));
  for (const teacher of ["gmb-pos-hmm", "gmb-pos-perceptron", "gmb-pos-memm"]) {
    sandbox.succeed(["distil", teacher, "raw.jsonl", "--model", "crf", "-o", "m"]);
    sandbox.succeed(["distil", "m", "raw.jsonl", "--model", "perceptron", "-o", "next"]);
    const sentence = "Olga flew to Lima with Microsoft.";
    expect(pretty(sandbox, "next", sentence)).toBe(pretty(sandbox, teacher, sentence));
  }
});

test("a teacher with no labels gives a base", ({ sandbox }) => {
  const tensors = Object.fromEntries(
    Object.entries(tinyTensors(66)).filter(([name]) => !name.startsWith("classifier")),
  );
  writeTinyBert(sandbox, { width: 66, config: { architectures: ["BertModel"] }, tensors });
  sandbox.write("raw.txt", "Ana met Bo in Oslo. Bo met Ana.\n".repeat(5));
  sandbox.write("a.conll", "Ana B-PER\nin O\nOslo B-LOC\n");
  sandbox.succeed(["import", "bert", "-o", "teacher"]);
  sandbox.succeed(["distil", "teacher", "raw.txt", "--epochs", "3", "-o", "base"]);
  sandbox.succeed(["train", "a.conll", "--base", "base", "-o", "m"]);
  expect(pretty(sandbox, "m", "Ana in Oslo")).toBe("[Ana PER] in [Oslo LOC]");
  const failure = (...options: string[]) =>
    sandbox.fail(["distil", "teacher", "raw.txt", ...options, "-o", "other"]);
  expect(failure("--labelled", "a.conll")).toContain("no labels to teach");
  expect(failure("--max-size", "1KB")).toContain("raise --max-size");
});
