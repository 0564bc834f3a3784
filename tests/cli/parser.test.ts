import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

import { type Sandbox, test } from "./sandbox.ts";

/** CoNLL-U for words written as FORM/UPOS/HEAD/DEPREL. */
function conllu(sentence: string): string {
  const row = (word: string, index: number) => {
    const [form, tag, head = "_", relation = "_"] = word.split("/");
    return `${[index + 1, form, "_", tag, "_", "_", head, relation, "_", "_"].join("\t")}\n`;
  };
  return `${sentence.split(" ").map(row).join("")}\n`;
}

const treebank = [
  "the/DET/2/det dog/NOUN/3/nsubj barks/VERB/0/root",
  "cats/NOUN/2/nsubj chase/VERB/0/root a/DET/4/det mouse/NOUN/2/obj",
  "a/DET/2/det cow/NOUN/3/nsubj eats/VERB/0/root grass/NOUN/3/obj",
]
  .map(conllu)
  .join("");
const parsing = ["parser", "parse", "parser.trellis"];

function train(sandbox: Sandbox, ...options: string[]): Buffer {
  sandbox.write("train.conllu", treebank);
  sandbox.succeed(["parser", "train", "train.conllu", "-o", "parser.trellis", ...options]);
  return readFileSync(join(sandbox.root, "parser.trellis"));
}

for (const kind of ["perceptron", "ssvm"]) {
  test(`a parser trained as ${kind} learns its trees, the same each time`, ({ sandbox }) => {
    expect(train(sandbox, "--model", kind)).toEqual(train(sandbox, "--model", kind));
    const bare = treebank.replace(/\t\d\t[a-z]+\t_\t_\n/g, "\t_\t_\t_\t_\n");
    expect(bare).not.toContain("root");
    expect(sandbox.succeed(parsing, bare)).toBe(treebank);
  });
}

test("parsing new words keeps every other line and column", ({ sandbox }) => {
  train(sandbox);
  const file = (first: string, second: string, third: string) =>
    "# sent_id = 1\n1-2\tthefox\t_\t_\t_\t_\t_\t_\t_\t_\n" +
    `1\tthe\tthe\tDET\tDT\tA=b\t${first}\t_\t_\n` +
    `2\tfox\tfox\tNOUN\tNN\t_\t${second}\t_\tSpaceAfter=No\n` +
    "2.1\t_\t_\t_\t_\t_\t_\t_\t3:dep\t_\n" +
    `3\tsings\tsing\tVERB\tVBZ\t_\t${third}\t_\t_\n\n`;
  const parsed = file("2\tdet", "3\tnsubj", "0\troot");
  const given = file("0\troot", "1\tdep", "_\t_");
  expect(sandbox.succeed(parsing, given)).toBe(parsed);
  expect(sandbox.succeed(parsing, `\ufeff${given.replaceAll("\n", "\r\n")}`)).toBe(parsed);
});

test("eval counts heads, and relations without their subtypes", ({ sandbox }) => {
  train(sandbox);
  const gold = "cats/NOUN/2/nsubj:x chase/VERB/0/root a/DET/2/det mouse/NOUN/2/obl";
  sandbox.write("test.conllu", conllu(gold));
  const report = sandbox.succeed(["parser", "eval", "parser.trellis", "test.conllu", "--json"]);
  expect(JSON.parse(report)).toEqual({ sentences: 1, tokens: 4, uas: 0.75, las: 0.5 });
});

test("what is not a tagged tree is refused, with its line", ({ sandbox }) => {
  const refusal = (sentence: string, ...options: string[]) => {
    sandbox.write("bad.conllu", conllu(sentence));
    return sandbox.fail(["parser", "train", "bad.conllu", "-o", "bad.trellis", ...options]);
  };
  expect(refusal("a/DET/0/root b/NOUN/3/dep")).toMatch(/bad.conllu:2: the head is .3./);
  expect(refusal("a/DET/0/root b/NOUN")).toMatch(/bad.conllu:2: the head is ._./);
  expect(refusal("a/DET/0/root b/X/3/dep c/X/2/dep")).toMatch(/:2: .*lead back/);
  expect(refusal("a/DET/0/root b/_/1/dep")).toMatch(/:2: .*no part-of-speech tag/);
  expect(refusal("a/X/0/root" + " b/X/1/dep".repeat(1000))).toContain("at most 1000 words");
  expect(refusal("a/X/0/root", "--model", "crf")).toContain("perceptron or ssvm");
});

test("a parser and a tagger are told apart, and a damaged file is refused", ({ sandbox }) => {
  const bytes = train(sandbox);
  sandbox.succeed(["train", "train.conllu", "-o", "tagger.trellis"]);
  expect(sandbox.fail(["tag", "parser.trellis"], "a")).toContain("a parser, not a tagger");
  expect(sandbox.fail(["parser", "parse", "tagger.trellis"])).toContain("a tagger, not a parser");
  const tagged = sandbox.succeed(["tag", "tagger.trellis", "--output", "conllu"], "the dog barks");
  expect(sandbox.succeed(parsing, tagged)).toContain("3\tnsubj");
  sandbox.write("parser.trellis", bytes.subarray(0, -9));
  expect(sandbox.fail(parsing, treebank)).toContain("damaged");
});
