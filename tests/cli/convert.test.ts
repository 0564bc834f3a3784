import { chmodSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { expect } from "vitest";

import { test } from "./sandbox.ts";

const columns = "Ana\tB-PER\nLee\tI-PER\nleft\tO\nOslo\tB-LOC\n\nGo\tO\n\n";

test("the output's extension chooses its format, and each comes back the same", ({ sandbox }) => {
  sandbox.write("in.txt", columns);
  const starts = {
    "a.csv": "sentence,word",
    "B.CSV": "sentence,word",
    "a.jsonl": '{"tokens"',
    "a.conllu": "# sent_id = 1\n# text",
  };
  for (const [name, start] of Object.entries(starts)) {
    sandbox.succeed(["convert", "in.txt", "-o", name]);
    expect(sandbox.read(name).slice(0, start.length)).toBe(start);
    expect(sandbox.succeed(["convert", name, "--to", "columns", "--words-only"])).toBe(columns);
  }
});

test("files of different formats merge, with their types mapped", ({ sandbox }) => {
  sandbox.write("a.txt", "# sent_id = 1\n1\tOslo\tB-gpe\t-\tkim\n2\tFest\tB-OTH\n");
  sandbox.write("b.csv", "word;tag\nRome;B-LOC\n");
  const args = ["convert", "a.txt", "--map", "gpe=LOC", "--keep", "LOC", "b.csv"];
  const { stdout, stderr } = sandbox.run([...args, "--to-scheme", "iobes"]);
  expect(stdout).toBe("# sent_id = 1\nOslo\tS-LOC\nFest\tO\n\nRome\tS-LOC\n\n");
  expect(stderr).toContain('"OTH" dropped: 1');
  expect(stderr).toContain("not carried over");
});

test("a split writes each part to its file", ({ sandbox }) => {
  sandbox.write("in.txt", columns);
  const split = ["convert", "in.txt", "--split", "1,1", "-o", "a"];
  sandbox.succeed([...split, "-o", "b"]);
  expect(sandbox.read("a") + sandbox.read("b")).toBe(columns);
  expect(sandbox.read("b")).toBe("Go\tO\n\n");
  expect(sandbox.fail(split)).toContain("a share for each -o");
  expect(sandbox.fail([...split, "-o", "./a"])).toContain("two parts");
  symlinkSync("a", sandbox.path("link"));
  expect(sandbox.fail([...split, "-o", "link"])).toContain("two parts");
});

test("raw text and unlabelled columns convert on request", ({ sandbox }) => {
  expect(sandbox.succeed(["convert", "-", "--input", "text"], "Go on.")).toBe("Go\non\n.\n\n");
  expect(sandbox.fail(["convert", "-"], "Go\non\n")).toContain("no column of labels");
  const args = ["convert", "-", "--unlabelled", "--to", "huggingface"];
  expect(sandbox.succeed(args, "Go\non\n")).toBe('{"tokens":["Go","on"]}\n');
});

test("another encoding is an error that names the option, and right with it", ({ sandbox }) => {
  const text = "un\tO\n".repeat(20_000) + "café\tO\n\n";
  sandbox.write("latin.txt", Buffer.from(text, "latin1"));
  sandbox.write("wide.txt", Buffer.from("\ufeff" + text, "utf16le"));
  expect(sandbox.fail(["convert", "latin.txt"])).toMatch(/latin.txt:20001: .*--encoding/);
  expect(sandbox.fail(["convert", "wide.txt"])).toMatch(/wide.txt:1: .*--encoding utf-16/);
  expect(sandbox.succeed(["convert", "latin.txt", "--encoding", "latin1"])).toBe(text);
  expect(sandbox.succeed(["convert", "wide.txt", "--encoding", "utf-16"])).toBe(text);
  expect(sandbox.fail(["convert", "latin.txt", "--encoding", "ascii"])).toContain(":20001:");
  expect(sandbox.fail(["convert", "latin.txt", "--encoding", "runes"])).toContain("unknown");
});

test("a failed run leaves the output as it was, and nothing beside it", ({ sandbox }) => {
  sandbox.write("bad.txt", "a DT O\nb O\n");
  sandbox.write("out.txt", "precious");
  expect(sandbox.fail(["convert", "bad.txt", "-o", "out.txt"])).toContain("bad.txt:2:");
  expect(sandbox.read("out.txt")).toBe("precious");
  expect(readdirSync(sandbox.root).sort()).toEqual(["bad.txt", "out.txt"]);
});

test("a file is replaced through its link, and keeps its permissions", ({ sandbox }) => {
  chmodSync(sandbox.write("private.txt", "Ana B-PER"), 0o600);
  symlinkSync("private.txt", sandbox.path("link.txt"));
  sandbox.succeed(["convert", "link.txt", "-o", "link.txt"]);
  expect(sandbox.read("private.txt")).toBe("Ana\tB-PER\n\n");
  expect(statSync(sandbox.path("private.txt")).mode & 0o777).toBe(0o600);
});

test("an input is never replaced by less", ({ sandbox }) => {
  const record = '{"tokens":["Ana"],"pos":["NNP"],"tags":["B-PER"]}\n';
  sandbox.write("x", columns);
  sandbox.write("y", record);
  expect(sandbox.fail(["convert", "x", "--keep", "per", "-o", "x"])).toContain('labelled "per"');
  for (const loss of [
    ["--keep", "PER"],
    ["--map", "PER=LOC"],
    ["--to-scheme", "none", "--words-only"],
    ["--split", "1,1", "-o", "other"],
  ]) {
    expect(sandbox.fail(["convert", "x", ...loss, "-o", "x"])).toContain("an input too");
  }
  expect(sandbox.fail(["convert", "y", "-o", "y"])).toContain("an input too");
  expect(sandbox.read("x") + sandbox.read("y")).toBe(columns + record);
  expect(readdirSync(sandbox.root).sort()).toEqual(["x", "y"]);
  sandbox.succeed(["convert", "x", "--to-scheme", "iobes", "--map", "LOC=GPE", "-o", "x"]);
  expect(sandbox.read("x")).toContain("S-GPE");
});

test("held-out data is whole records", ({ sandbox }) => {
  const record = { text: "Ana ran. She sat. It was late.", label: [[0, 3, "PER"]] };
  sandbox.write("in.jsonl", `${JSON.stringify(record)}\n`.repeat(4));
  const train = ["train", "in.jsonl", "--epochs", "1"];
  const { stderr } = sandbox.run([...train, "--hold-out-last", "2", "-o", "model"]);
  expect(stderr).toContain("holding out 3 sentences in place of 2");
  expect(sandbox.succeed([...train, "--folds", "3"])).toMatch(/^1 +3 .*\n2 +6 .*\n3 +3 /m);
});

test("/dev/stdout is written through", ({ sandbox }) => {
  expect(sandbox.succeed(["convert", "-", "-o", "/dev/stdout"], columns)).toBe(columns);
});

test("a path that cannot be used is named", ({ sandbox }) => {
  sandbox.write("folder/in.txt", columns);
  expect(sandbox.fail(["convert", "absent.txt"])).toContain("absent.txt: cannot read");
  expect(sandbox.fail(["convert", "folder"])).toContain("folder: cannot read");
  expect(sandbox.fail(["convert", "folder/in.txt", "-o", "folder"])).toContain("is a folder");
  expect(sandbox.fail(["convert", "folder/in.txt", "-o", "no/out"])).toContain("cannot write");
});
