import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "vitest";

import type { Evaluation, Sentence } from "../../web/api/types/index.ts";
import { corpus } from "../support/corpora.ts";
import { projectPath } from "../support/paths.ts";
import { test } from "./sandbox.ts";
import { solversOf } from "./solvers.ts";

test("on conll2000, ilp, bp and dual return Viterbi's scores", ({ sandbox, skip }) => {
  const all = corpus(skip, "conll2000/test.txt");
  sandbox.succeed(["train", corpus(skip, "conll2000/train.txt"), "--epochs=2", "-o", "model"]);
  sandbox.write("some.txt", readFileSync(all, "utf8").split("\n\n").slice(0, 100).join("\n\n"));
  const scores = (file: string, decoder: string) =>
    sandbox
      .succeed(["tag", "model", file, "--input=columns", "--output=json", "--decoder", decoder])
      .trim()
      .split("\n")
      .map((line) => (JSON.parse(line) as Sentence).score);
  const exact = scores(all, "viterbi");
  for (const decoder of solversOf(sandbox, "model")) {
    const found = scores(decoder === "ilp" ? "some.txt" : all, decoder);
    expect(found).toHaveLength(decoder === "ilp" ? 100 : 2012);
    expect(found.filter((score, index) => Math.abs(score - exact[index]!) > 1e-3)).toEqual([]);
  }
});

test("on UNER's documents, dual certifies, and ilp's score lies in its gap", ({
  sandbox,
  skip,
}) => {
  const training = corpus(skip, "uner-english-ewt/en_ewt-ud-train.PRERELEASE-2022.iob2");
  const dev = corpus(skip, "uner-english-ewt/en_ewt-ud-dev.iob2");
  sandbox.succeed(["convert", training, "--keep", "PER,ORG,LOC", "-o", "train.iob2"]);
  sandbox.succeed(["train", "train.iob2", "--epochs=3", "-o", "model"]);
  const report = (decoder: string) => {
    const args = ["eval", "model", dev, "--json", "--rule", "same-type", "--decoder", decoder];
    return (JSON.parse(sandbox.succeed(args)) as Evaluation).solver!;
  };
  const dual = report("dual");
  expect(dual.problems).toBeGreaterThan(10);
  expect(dual.certified / dual.problems).toBeGreaterThan(0.9);
  for (const decoder of solversOf(sandbox, "model")) {
    const { broken_after, score } = report(decoder);
    expect(broken_after).toBe(0);
    expect(score).toBeLessThan(dual.bound! + 0.01);
    if (decoder === "ilp") expect(score).toBeGreaterThan(dual.score - 0.01);
  }
});

test("the parser attaches 82% of EWT's test words", ({ sandbox, skip }) => {
  const part = (name: string) => corpus(skip, `ud-english-ewt/en_ewt-ud-${name}.conllu`);
  sandbox.succeed(["parser", "train", part("train"), "--epochs=1", "-o", "model"]);
  const report = sandbox.succeed(["parser", "eval", "model", part("test"), "--json"]);
  expect((JSON.parse(report) as { uas: number }).uas).toBeGreaterThan(0.82);
});

test("the Chinese recipe turns raw text into words", ({ sandbox, skip }) => {
  for (const part of ["dev", "test"])
    corpus(skip, `ud-chinese-gsdsimp/zh_gsdsimp-ud-${part}.conllu`);
  const env = { ...process.env, TRELLIS_MODELS: sandbox.root };
  execFileSync("sh", [projectPath("models/recipes/zh-words.sh")], { env, stdio: "pipe" });
  const input = sandbox.succeed(
    ["tag", "zh-words.trellis"],
    "他在大学学习历史。这个城市的人口很多。",
  );
  const words = execFileSync("awk", ["-f", projectPath("models/recipes/join-words.awk")], {
    input,
  });
  expect(words.toString()).toBe("他 在 大学 学习 历史 。\n这 个 城市 的 人口 很多 。\n");
});
