// What `train` chooses by itself on a small corpus: a base, and whether texts are records.
import { expect } from "vitest";

import { shippedModel } from "../support/paths.ts";
import { animals, references } from "../support/small-corpora.ts";
import { writeTinyBert } from "../support/tiny-bert.ts";
import { type Sandbox, test } from "./sandbox.ts";

function cardOf(sandbox: Sandbox, model: string) {
  const { card } = JSON.parse(sandbox.succeed(["inspect", model, "--json"])) as {
    card: Record<string, string>;
  };
  return card;
}

const pretty = (sandbox: Sandbox, model: string, text: string) =>
  sandbox.succeed(["tag", model, "--output", "pretty"], text).trimEnd();

test("a base is kept where it helps, and the model then knows words that it never saw", ({
  sandbox,
}) => {
  sandbox.write("a.conll", animals);
  const { stderr } = sandbox.run(["train", "a.conll", "-o", "m"]);
  expect(stderr).toMatch(/chose --base en-base, since in cross-validation F1 is [\d.]+ with/);
  const card = cardOf(sandbox, "m");
  expect(card.base).toMatch(/^en-base, since/);
  expect(card.training).toContain("--base en-base");
  expect(card.terms).toBe(cardOf(sandbox, "en-base").terms);

  sandbox.succeed(["compress", "m", "-o", "small"]);
  sandbox.succeed(["compress", "small", "-o", "again"]);
  expect(sandbox.bytes("again").equals(sandbox.bytes("small"))).toBe(true);
  expect(pretty(sandbox, "small", "We saw the leopard there. We saw the sofa there.")).toBe(
    "We saw the [leopard ANIMAL] there.\nWe saw the sofa there.",
  );
  expect(sandbox.fail(["compress", "m", "-o", "tiny", "--max-size", "1MB"])).toContain(
    "--base none",
  );

  sandbox.succeed(["train", "a.conll", ...card.training!.split(" "), "-o", "repeated"]);
  const confidences = (model: string) => sandbox.succeed(["tag", model, "a.conll", "--confidence"]);
  expect(confidences("repeated")).toBe(confidences("m"));
});

test("a base is dropped where it does not help, and the model is the plain one", ({ sandbox }) => {
  sandbox.write("a.conll", "We O\nmet O\nAna B-PER\n. O\n\n".repeat(12));
  expect(sandbox.run(["train", "a.conll", "-o", "m"]).stderr).toContain("chose --base none, since");
  sandbox.succeed([
    "train",
    "a.conll",
    "--card",
    `base=${cardOf(sandbox, "m").base!}`,
    "--base",
    "none",
    "-o",
    "plain",
  ]);
  expect(sandbox.bytes("m").equals(sandbox.bytes("plain"))).toBe(true);
});

test.for(["--model crf", "--features default", "--encoder features", "--base none"])(
  "a run with %s stays plain",
  (options, { sandbox }) => {
    const { stderr } = sandbox.run(["train", "-", ...options.split(" "), "-o", "m"], animals);
    expect(stderr).not.toContain("base");
    expect(sandbox.bytes("m").length).toBeLessThan(100_000);
  },
);

test("--base auto tries the base even so, and no other alphabet is tried at all", ({ sandbox }) => {
  const asked = sandbox.run(
    ["train", "-", "--model", "memm", "--base", "auto", "-o", "m"],
    animals,
  );
  expect(asked.stderr).toContain("chose --base en-base");
  const marathi = "राम B-PER\nघरी O\nगेला O\n. O\n\n".repeat(12);
  expect(sandbox.run(["train", "-", "-o", "m"], marathi).stderr).not.toContain("base");
});

test("any network can be named as the base, and what cannot be says why", ({ sandbox }) => {
  sandbox.write("a.conll", animals);
  writeTinyBert(sandbox);
  sandbox.succeed(["import", "bert", "-o", "bert.trellis"]);
  for (const base of ["bert.trellis", "en-ner", shippedModel("en-base")]) {
    sandbox.succeed(["train", "a.conll", "--base", base, "-o", "m"]);
    expect(pretty(sandbox, "m", "We saw the horse there.")).toContain("[horse ANIMAL]");
  }
  const failure = (...options: string[]) =>
    sandbox.fail(["train", "a.conll", ...options, "-o", "m"]);
  expect(failure("--base", "en-upos")).toContain("no network");
  expect(failure("--base", "en-base", "--init", "en-ner")).toContain("not with --init");
  expect(failure("--base", "nothing")).toContain("nothing");
  expect(sandbox.fail(["tag", "en-base"], "Hello")).toContain("train --base");
});

test("a run that chose a base resumes, and cross-validates with it", ({ sandbox }) => {
  sandbox.write("a.conll", animals);
  const train = (...options: string[]) => sandbox.succeed(["train", "a.conll", ...options]);
  train("--epochs", "5", "--checkpoint", "state", "-o", "half");
  train("--epochs", "9", "--resume", "state", "-o", "resumed");
  train("--epochs", "9", "-o", "unbroken");
  expect(sandbox.bytes("resumed").equals(sandbox.bytes("unbroken"))).toBe(true);
  const mean = (table: string) => Number(/mean +([\d.]+)/.exec(table)![1]);
  expect(mean(train("--folds", "3"))).toBeGreaterThan(
    mean(train("--folds", "3", "--base", "none")) + 20,
  );
});

const reference = "Moreno, T. 2019. Rivers and roads. Lima: Andes Press.";
const fields =
  "[Moreno, T. AUTHOR] [2019 YEAR]. [Rivers and roads TITLE]. [Lima PLACE]: [Andes Press PUBLISHER].";

test.for(["jsonl", "conll"])("references in %s are kept whole", (format, { sandbox }) => {
  sandbox.write("a.jsonl", references(" "));
  sandbox.succeed(["convert", "a.jsonl", "--sentences", "lines", "-o", "a.conll"]);
  const file = `a.${format}`;
  const { stderr } = sandbox.run(["train", file, "--dev", file, "--base", "none", "-o", "m"]);
  expect(stderr).toContain("these texts are records");
  expect(stderr).toMatch(/^24 sentences, [^]*F1 on \S+ 24 sentences/m);
  expect(pretty(sandbox, "m", `${reference}\n${reference}\n`)).toBe(`${fields}\n${fields}`);

  for (const options of ["--model crf", "--sentences auto --base none"]) {
    sandbox.succeed(["train", file, ...options.split(" "), "-o", "cut"]);
    expect(pretty(sandbox, "cut", reference)).toContain("\n");
  }
});

test("records of several lines end at an empty line", ({ sandbox }) => {
  sandbox.write("a.jsonl", references("\n"));
  const { stderr } = sandbox.run(["train", "a.jsonl", "--base", "none", "-o", "m"]);
  expect(stderr).toContain("--sentences paragraphs");
  const text = reference.replaceAll(". ", ".\r\n");
  const tagged = sandbox.succeed(["tag", "m", "--output", "json"], `${text}\r\n \r\n${text}`);
  expect(tagged.trimEnd().split("\n")).toHaveLength(2);
});

test("addresses with a bare label for each word are records too", ({ sandbox }) => {
  const address = "12 Number\nOak Street\nSt. Street\nApt. Unit\n4 Unit\nDover Town\n\n";
  sandbox.succeed(["train", "-", "--base", "none", "-o", "m"], address.repeat(12));
  const lines = "9 Elm St. Apt. 2 Dover\n".repeat(2);
  expect(pretty(sandbox, "m", lines).split("\n")).toEqual(
    Array(2).fill("9/Number Elm/Street St./Street Apt./Unit 2/Unit Dover/Town"),
  );
});

test("prose is not taken for records, however much of it is in spans", ({ sandbox }) => {
  const chunks = "The B-NP\ndog I-NP\nran B-VP\n. O\nIt B-NP\nfell B-VP\n. O\n\n".repeat(20);
  const headlines = "Storm O\nhits O\ncoast O\nnear O\nOslo B-LOC\n\n".repeat(20);
  const tags = "the D\ndog N\nruns V\n\n".repeat(20);
  for (const corpus of [chunks, headlines, tags, animals]) {
    const { status, stderr } = sandbox.run(["train", "-", "--base", "none", "-o", "m"], corpus);
    expect([status, stderr.includes("records")], stderr).toEqual([0, false]);
  }
});
