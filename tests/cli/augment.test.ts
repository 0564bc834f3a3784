import { readFileSync } from "node:fs";

import { expect } from "vitest";

import { projectPath } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

/** Each sentence on a line, with a label after each word that has one. */
function sentencesOf(columns: string): string[] {
  return columns
    .trim()
    .split("\n\n")
    .map((rows) => rows.replace(/\tO$/gm, "").replaceAll("\t", "/").replaceAll("\n", " "));
}

function fill(sandbox: Sandbox, slots: string, names: string, ...options: string[]): string[] {
  sandbox.write("slots.txt", slots);
  sandbox.write("names.txt", names);
  const command = ["augment", "--slots", "slots.txt", "--names", "names.txt", ...options];
  return sentencesOf(sandbox.succeed(command));
}

test("slots take names of their kind, and one of type O is no span", ({ sandbox }) => {
  const names = `# A remark.
[ORG/club]\nReal Madrid\n[ORG/firm]\neBay\n[LOC]\nthe {Netherlands}
[PER/given]\nAna\n[PER/surname]\nLund\n[O]\nLinux`;
  const slots = `{ORG}'s out.\n{LOC} likes {O,ORG/club}
{PER/given PER/surname} left {La Paz|LOC}\n#tag un{Oslo|LOC}ish`;
  const filled = fill(sandbox, slots, names, "--count", "200");
  expect(filled).toHaveLength(200);
  expect(new Set(filled)).toEqual(
    new Set([
      "Real/B-ORG Madrid/I-ORG 's out .",
      "eBay/B-ORG 's out .",
      "The Netherlands/B-LOC likes Linux",
      "The Netherlands/B-LOC likes Real/B-ORG Madrid/I-ORG",
      "Ana/B-PER Lund/I-PER left La/B-LOC Paz/I-LOC",
      "#tag un Oslo/B-LOC ish",
    ]),
  );
  expect(fill(sandbox, slots, names, "--count", "200")).toEqual(filled);
  expect(fill(sandbox, slots, names, "--count", "200", "--seed", "2")).not.toEqual(filled);
});

test.for([
  "Acme, Inc\tORG\n",
  '\uFEFFname,type\r\n"Acme, Inc",ORG\r\n,\r\n',
  "Phrase;Label\n\nAcme, Inc;ORG;\n",
  'Type,Remarks,Name\nORG,old,"Acme, Inc"\n',
  "[ORG]\rAcme, Inc\r",
])("a table of names may be saved as %j", (names, { sandbox }) => {
  expect(fill(sandbox, "{ORG}", names)).toEqual(["Acme/B-ORG ,/I-ORG Inc/I-ORG"]);
});

test("swaps draw from the lists as often as --listed says", ({ sandbox }) => {
  sandbox.write("a.conll", "Ana\tB-PER\nleft\tO\nOslo\tB-LOC\n\n");
  sandbox.write("names.tsv", "the {Isle of Man}\tLOC\nLinux\tO\n");
  const command = ["augment", "a.conll", "--names", "names.tsv", "--copies", "400"];
  const listed = (share: string) =>
    sentencesOf(sandbox.succeed([...command, "--swap-names", "1", "--listed", share])).filter(
      (line) => line === "Ana/B-PER left Isle/B-LOC of/I-LOC Man/I-LOC",
    ).length;
  expect([listed("0"), listed("1")]).toEqual([0, 400]);
  expect(Math.abs(listed("0.25") - 100)).toBeLessThan(30);
  expect(sandbox.fail(command)).toContain("--swap-names");
  sandbox.write("names.tsv", "Acme\tcompany\n");
  expect(sandbox.fail([...command, "--swap-names", "1"])).toContain("no list has names of a type");
});

test.for([
  ["{ORG}\n{PER} left", "Acme\tORG", /slots.txt:2: no list has names of the kind .PER/],
  ["{ORG left", "Acme\tORG", /slots.txt:1: a brace has no partner/],
  ["{} left", "Acme\tORG", /slots.txt:1: a slot needs a kind/],
  ["{Oslo|} left", "Acme\tORG", /slots.txt:1: a name in place/],
  ["{ORG}", "Acme\tORG\nOslo", /names.txt:2: .Oslo. is not a name and a type/],
  ["{ORG}", "Acme\tORG\nZed\torg", /names.txt:2: the type .org. is spelt .ORG./],
  ["{ORG}", "ORG\tAcme Inc", /names.txt:1: .Acme Inc. cannot be a type/],
  ["{ORG}", "[ORG]\nthe {Times", /names.txt:2: braces go around/],
  ["{ORG}", "[ORG]", /names.txt: there are no names/],
] as const)("%j with %j is refused", ([slots, names, message], { sandbox }) => {
  sandbox.write("slots.txt", slots);
  sandbox.write("names.txt", names);
  expect(sandbox.fail(["augment", "--slots", "slots.txt", "--names", "names.txt"])).toMatch(
    message,
  );
});

test("the lists of en-ner fill its sentences, with its three types", ({ sandbox }) => {
  const path = (name: string) => projectPath(`models/names/${name}.txt`);
  const lists = ["organisations", "people", "places", "others"].map(path);
  const slots = ["--slots", path("sentences"), "--count", "5000"];
  const filled = sandbox.succeed(["augment", ...slots, "--names", ...lists]);
  expect(new Set(filled.match(/(?<=\t[BI]-).*/g))).toEqual(new Set(["PER", "ORG", "LOC"]));
  expect(filled).not.toMatch(/[{}]/);
  const dev = sandbox.succeed(["augment", "--slots", path("dev")]);
  expect(dev.match(/\tB-/g)?.length).toBe(readFileSync(path("dev"), "utf8").match(/\{/g)?.length);
});
