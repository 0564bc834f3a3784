import { expect } from "vitest";

import { writeTinyBert } from "../support/tiny-bert.ts";
import { type Sandbox, test } from "./sandbox.ts";

const names = "Ana\tB-PER\nleft\tO\nOslo\tB-LOC\n\nwe\tO\nmet\tO\nBo\tB-PER\nLund\tI-PER\n\n";

function accuracyWith(sandbox: Sandbox, ...options: string[]): number {
  sandbox.write("names.conll", names);
  sandbox.succeed(["train", "names.conll", "-o", "floats", ...options]);
  sandbox.succeed(["compress", "floats", "-o", "int8"]);
  const printed = sandbox.succeed(["eval", "int8", "names.conll", "--json"]);
  return (JSON.parse(printed) as { accuracy: number }).accuracy;
}

for (const cell of ["lstm", "gru", "rnn"]) {
  test(`--encoder ${cell} needs no other option`, ({ sandbox }) => {
    expect(accuracyWith(sandbox, "--encoder", cell)).toBe(1);
    expect(sandbox.succeed(["inspect", "int8"])).toContain(`--encoder ${cell} --direction both`);
  });
}

test("a network starts from vectors, clusters and a BERT's pieces", ({ sandbox }) => {
  writeTinyBert(sandbox);
  sandbox.succeed(["import", "bert", "-o", "bert.trellis"]);
  sandbox.write("vectors.txt", "ana 0.1 0.2\nparis 0.3 -1\n");
  sandbox.write("clusters.txt", "01\tAna\n10\tOslo\n");
  const options =
    "--encoder lstm --vectors vectors.txt --clusters clusters.txt --pieces bert.trellis";
  expect(accuracyWith(sandbox, ...options.split(" "), "--piece-size", "8")).toBe(1);

  const again = ["train", "names.conll", "-o", "other", "--encoder", "lstm", "--pieces"];
  expect(sandbox.fail([...again, "bert.trellis", "--piece-size", "512"])).toContain(
    "lower --piece-size",
  );
  expect(sandbox.fail([...again, "floats"])).toContain("--pieces needs a BERT");
});

test("compress can forget the training words", ({ sandbox }) => {
  accuracyWith(sandbox, "--encoder", "gru");
  sandbox.succeed(["compress", "floats", "-o", "bare", "--no-vocabulary"]);
  sandbox.write("new.conll", "Zorp\tB-PER\nleft\tO\n");
  expect(sandbox.succeed(["eval", "int8", "new.conll"])).toMatch(/unknown/i);
  expect(sandbox.succeed(["eval", "bare", "new.conll"])).not.toMatch(/unknown/i);
});

test("augment writes varied copies, and never over its input", ({ sandbox }) => {
  sandbox.write("names.conll", names);
  const lower = names.replace(/^\w+/gm, (word) => word.toLowerCase());
  const command = ["augment", "names.conll"];
  expect(sandbox.succeed([...command, "--lower-case", "1", "--copies", "2"])).toBe(lower + lower);
  expect(sandbox.fail(command)).toContain("say what to vary");
  expect(sandbox.fail([...command, "--swap-names", "30"])).toContain("from 0 to 1");
  sandbox.fail([...command, "--lower-case", "1", "-o", "names.conll"]);
  expect(sandbox.read("names.conll")).toBe(names);
});
