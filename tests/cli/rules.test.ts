import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect } from "vitest";

import type { Evaluation, Sentence } from "../../web/api/types/index.ts";
import { corpus } from "../support/corpora.ts";
import { type Sandbox, test } from "./sandbox.ts";
import { solversOf } from "./solvers.ts";

// "Jordan" is surely a person after "Mr", and narrowly a place elsewhere.
const training =
  "Mr O\nJordan B-PER\nran O\n\n".repeat(20) +
  "see O\nJordan B-LOC\n\n".repeat(12) +
  "see O\nJordan B-PER\n\n".repeat(8) +
  "see O\nOslo B-LOC\n\nAna B-PER\nLee I-PER\nran O\n\n".repeat(20);
const text = "Mr Jordan ran\nsee Jordan\n";
const tagging = ["tag", "model.trellis", "--sentences", "lines", "--output", "json"];

function train(sandbox: Sandbox): void {
  sandbox.write("train.txt", training);
  sandbox.succeed(["train", "train.txt", "-o", "model.trellis", "--optimizer", "lbfgs"]);
}

function typesIn(output: string): string[] {
  const lines = output.trim().split("\n");
  return lines.map((line) => (JSON.parse(line) as Sentence).spans.map(({ type }) => type).join());
}

test("same-type carries a word's type through a document, under each decoder", ({ sandbox }) => {
  train(sandbox);
  expect(typesIn(sandbox.succeed(tagging, text))).toEqual(["PER", "LOC"]);
  const promises = { ilp: "1 certified optimal", dual: "1 certified optimal", bp: "1 converged" };
  for (const decoder of solversOf(sandbox, "model.trellis")) {
    const ruled = sandbox.run([...tagging, "--rule", "same-type", "--decoder", decoder], text);
    expect(typesIn(ruled.stdout)).toEqual(["PER", "PER"]);
    expect(ruled.stderr).toContain("1 label changed");
    expect(ruled.stderr).toContain(promises[decoder]);
  }
});

test("a penalty is paid where that costs less than meeting the rule", ({ sandbox }) => {
  train(sandbox);
  const types = (rule: string) => typesIn(sandbox.succeed([...tagging, "--rule", rule], text));
  expect(types("same-type@0.01")).toEqual(["PER", "LOC"]);
  expect(types("same-type@5")).toEqual(["PER", "PER"]);
  expect(types("at-least:9:LOC@0.01")).toEqual(["PER", "LOC"]);
});

test("no link crosses into another document or file", ({ sandbox }) => {
  train(sandbox);
  const [first, second] = ["Mr O\nJordan B-PER\nran O\n\n", "see O\nJordan B-PER\n\n"];
  sandbox.write("one.conll", first + second);
  sandbox.write("two.conll", `${first}-DOCSTART- O\n\n${second}`);
  sandbox.write("first.conll", first);
  sandbox.write("second.conll", second);
  for (const files of [["one.conll"], ["two.conll"], ["first.conll", "second.conll"]]) {
    const isLinked = files[0] === "one.conll";
    const ruled = ["model.trellis", ...files, "--rule", "same-type"];
    const tagged = sandbox.succeed(["tag", ...ruled, "--output", "json"]);
    expect(typesIn(tagged)).toEqual(["PER", isLinked ? "PER" : "LOC"]);
    const { f1, solver } = JSON.parse(sandbox.succeed(["eval", ...ruled, "--json"])) as Evaluation;
    expect([f1, solver?.factors]).toEqual(isLinked ? [1, 1] : [0.5, 0]);
  }
});

test("a count holds in each sentence, and counts spans whole", ({ sandbox }) => {
  train(sandbox);
  for (const decoder of solversOf(sandbox, "model.trellis")) {
    const types = (rule: string, input: string) =>
      typesIn(sandbox.succeed([...tagging, "--rule", rule, "--decoder", decoder], input));
    expect(types("at-least:1:PER", text)).toEqual(["PER", "PER"]);
    expect(types("at-most:0:PER,LOC", text)).toEqual(["", ""]);
    expect(types("at-most:1:PER", "Ana Lee ran\n")).toEqual(["PER"]);
    expect(types("at-least:2:PER", "Ana Lee\n")).toEqual(["PER,PER"]);
  }
});

test("rules keep pins, and scores and confidences stay the model's own", ({ sandbox }) => {
  train(sandbox);
  const both = (...options: string[]) =>
    sandbox.succeed([...tagging, "--confidence", ...options], "see Jordan\n");
  const ruled = JSON.parse(both("--rule", "at-least:1:PER")) as Sentence;
  expect(ruled.score).toBe((JSON.parse(both("--pin", "1=B-PER")) as Sentence).score);
  expect(ruled.spans[0]!.confidence).toBeCloseTo(0.4, 1);
  expect(typesIn(both("--rule", "at-least:1:PER", "--pin", "1=B-LOC"))).toEqual(["PER,LOC"]);
});

test("a rule that cannot be met is named, with its line", ({ sandbox }) => {
  train(sandbox);
  sandbox.write("text.txt", text);
  for (const decoder of solversOf(sandbox, "model.trellis")) {
    const run = (...rules: string[]) =>
      sandbox.run([
        ...tagging,
        "text.txt",
        `--decoder=${decoder}`,
        ...rules.map((rule) => `--rule=${rule}`),
      ]);
    const alone = run("at-most:5:LOC", "at-least:3:PER");
    expect(alone.status).toBe(1);
    expect(alone.stderr).toMatch(/text.txt:2: the rule .at-least:3:PER. cannot be met/);
    expect(typesIn(alone.stdout)).toEqual(["PER,PER,PER"]);
    expect(run("at-least:1:PER", "at-most:0:PER").stderr).toMatch(/at-least.*at-most.*together/);
  }
});

test("a decoder that cannot honour a rule refuses it", ({ sandbox }) => {
  train(sandbox);
  const rule = ["--rule", "same-type"];
  for (const decoder of ["viterbi", "greedy", "beam", "posterior"]) {
    for (const command of ["tag", "eval", "compare"]) {
      const args = [command, "model.trellis", "train.txt", ...rule, "--decoder", decoder];
      expect(sandbox.fail(args)).toMatch(/cannot honour the rule .same-type/);
    }
  }
  expect(sandbox.fail([...tagging, ...rule, "--beam", "2"])).toContain("cannot honour");
  expect(sandbox.fail([...tagging, ...rule, "--nbest", "2"])).toContain("takes no rule");
  expect(sandbox.fail([...tagging, "--rule", "at-most:1:CITY"])).toMatch(/CITY.*LOC or PER/);
});

test("compare sets the solvers side by side under a rule", ({ sandbox }) => {
  train(sandbox);
  const report = sandbox.succeed(["compare", "model.trellis", "train.txt", "--rule", "same-type"]);
  expect(report).toMatch(/bp: 1 problem.*converged/);
  expect(report).toMatch(/dual: 1 problem.*bound/);
});

test("under a count, a pipe is answered sentence by sentence", async ({ sandbox }) => {
  train(sandbox);
  const child = sandbox.start([...tagging, "--rule", "at-least:1:PER"]);
  child.stdin.write("see Jordan\n");
  const [answer] = (await once(child.stdout, "data")) as [Buffer];
  child.stdin.end();
  await once(child, "close");
  expect(typesIn(answer.toString())).toEqual(["PER"]);
});

test("dual stops on a document of 100,000 tokens once its gap is negligible", ({
  sandbox,
  skip,
}) => {
  const treebank = readFileSync(corpus(skip, "ud-english-ewt/en_ewt-ud-train.conllu"), "utf8");
  sandbox.write(
    "a.conllu",
    treebank
      .replace(/^#.*\n/gm, "")
      .split("\n\n", 6600)
      .join("\n\n"),
  );
  const args = ["eval", "en-upos", "a.conllu", "--rule", "same-type", "--json"];
  const { tokens, solver } = JSON.parse(sandbox.succeed(args)) as Evaluation;
  expect(tokens).toBeGreaterThan(90_000);
  expect(solver).toMatchObject({ broken_after: 0, converged: solver!.problems });
  expect(solver!.iterations).toBeLessThan(1000);
  expect(solver!.bound! - solver!.score).toBeLessThan(tokens / 1000);
});
