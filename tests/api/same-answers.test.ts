// Each operation, with the same options, through the command line, JavaScript and Python.
import { readFileSync } from "node:fs";
import { expect } from "vitest";

import { renamed } from "../../web/api/options.ts";
import { type Sandbox, test } from "../cli/sandbox.ts";
import { projectPath } from "../support/paths.ts";
import { runPython } from "../support/python-package.ts";
import { trellis } from "./package.ts";

const travels = readFileSync(projectPath("tests/fixtures/travels.conll"), "utf8");
const gold = "Ana B-PER\nZed I-PER\nsaw O\nOslo B-LOC\n\nOslo B-PER\nmet O\nBo B-ORG\nCo I-ORG\n";
const text = "Ana Zed flew from Oslo to meet Oslo Bo.";
// The counts of an HMM, unlike a sum of gradients, come out the same under any compiler.
const training = { model: "hmm", tokenizer: "whitespace", card: { terms: "Free" } } as const;

function flagsOf(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]: [string, unknown]) => {
    const name =
      Object.keys(renamed).find((flag) => renamed[flag] === key) ??
      key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    if (typeof value === "boolean") return value ? `--${name}` : `--no-${name}`;
    const isPairs = typeof value === "object" && !Array.isArray(value);
    const values = isPairs ? Object.entries(value!).map((pair) => pair.join("=")) : [value].flat();
    return values.map((one) => `--${name}=${String(one)}`);
  });
}

/** Without timings, and to the digits that do not depend on the order of a sum. */
function rounded(answer: unknown): object {
  const json = typeof answer === "string" ? answer : JSON.stringify(answer);
  return JSON.parse(json, (key, value: unknown) => {
    if (key === "tokens_per_second") return undefined;
    return typeof value === "number" ? Number(value.toFixed(3)) + 0 : value;
  }) as object;
}

async function prepare(sandbox: Sandbox) {
  sandbox.write("travels", travels);
  sandbox.write("gold", gold);
  sandbox.succeed(["train", "travels", "-o", "m", ...flagsOf(training)]);
  const run = (args: string, options: object, input?: string) =>
    sandbox.succeed([...args.split(" "), ...flagsOf(options)], input);
  const python = (call: string, args: unknown[], options: object) => {
    const script = projectPath("tests/python/same_answers.py");
    return runPython([script, JSON.stringify([call, args, options])], sandbox.root);
  };
  return { run, python, tagger: await trellis.loadTagger(sandbox.bytes("m")) };
}

test("train and compress", async ({ sandbox }) => {
  const { run, python, tagger } = await prepare(sandbox);
  const { model } = await trellis.train({ content: travels, name: "travels" }, training);
  const again = await trellis.loadTagger(model);
  expect(again.info).toEqual(tagger.info);
  expect(rounded(again.tag(text))).toEqual(rounded(tagger.tag(text)));
  python("train", ["travels", "from-python"], training);
  expect(sandbox.bytes("from-python").equals(sandbox.bytes("m"))).toBe(true);

  const options = { vocabulary: false, card: { credit: "Us" } };
  run("compress m -o small --dev gold", options);
  const dev = { content: gold, name: "gold" };
  const small = await trellis.compressModel(sandbox.bytes("m"), { ...options, dev });
  expect(Buffer.from(small).equals(sandbox.bytes("small"))).toBe(true);
  python("compress", ["from-python"], { ...options, dev: "gold" });
  expect(sandbox.bytes("from-python").equals(sandbox.bytes("small"))).toBe(true);

  const scored = await trellis.train({ content: travels }, { dev });
  const { card } = (await trellis.loadTagger(await trellis.compressModel(scored.model))).info;
  expect(card).not.toHaveProperty(["held-out score"]);
  expect(card["held-out score before compression"]).toContain("on gold");
});

test("tag", async ({ sandbox }) => {
  const { run, python, tagger } = await prepare(sandbox);
  for (const options of [
    {},
    { output: "conllu", decoder: "greedy", tokenizer: "ud" },
    { output: "slash", beam: 2, pins: { 1: "I-LOC" }, constraints: false },
    { output: "slash", nbest: 3 },
    { output: "table", rules: ["same-type", "at-least:3:PER"], decoder: "bp" },
  ] as const) {
    const written = run("tag m", options, text);
    expect(await tagger.write(text, options)).toBe(written);
    expect(JSON.parse(python("write", [text], options))).toBe(written);
  }
  const options = { confidence: true, decoder: "posterior" } as const;
  const tagged = rounded(run("tag m --output json", options, text));
  expect(rounded(tagger.tag(text, options)[0])).toEqual(tagged);
  expect(rounded(python("tag", [text], options))).toEqual(tagged);
  // Python labels a text under rules and pins by a path of its own.
  for (const others of [
    { rules: ["same-type", "at-least:3:PER"], patterns: ["en-values"] },
    { beam: 2, pins: { 1: "I-LOC" }, constraints: false, tokenizer: "ud" },
  ]) {
    expect(rounded(python("tag", [text], others))).toEqual(
      rounded(run("tag m --output json", others, text)),
    );
  }
});

test("explain", async ({ sandbox }) => {
  const { run, python, tagger } = await prepare(sandbox);
  const options = { rival: "B-PER", pins: { 3: "O" }, constraints: false };
  const { path, rival, reasons } = await tagger.explain(text.split(" "), 4, options);
  const explained = rounded(run("explain m --json --token 4", options, text));
  expect(explained).toMatchObject(rounded(python("explain", [text.split(" "), 4], options)));
  expect(explained).toMatchObject(
    rounded({
      ...path,
      rival_labels: rival!.labels,
      rival_score: rival!.score,
      reasons: reasons.map(({ name, score, rivalScore }) => ({
        name,
        score,
        rival_score: rivalScore,
      })),
    }),
  );
});

test("eval, also where the model's tokenizer must cut the text", async ({ sandbox }) => {
  const { run, python, tagger } = await prepare(sandbox);
  const spans = JSON.stringify({ text: "Ana saw Oslo too.", label: [[8, 12, "LOC"]] });
  for (const [content, options] of [
    [gold, { errors: 1, strict: true, normalise: true, beam: 2 }],
    [gold, { gold: "B-*", guess: "B-LOC", manyToOne: true }],
    [gold, { errors: 0, rules: ["same-type"] }],
    [spans, { errors: 5 }],
  ] as const) {
    sandbox.write("gold", content);
    const report = rounded(run("eval m gold --json", options));
    expect(rounded(await tagger.evaluate({ content, name: "gold" }, options))).toMatchObject(
      report,
    );
    expect(rounded(python("evaluate", ["gold"], options))).toEqual(report);
  }
});

test("score, which takes the scheme from gold", async ({ sandbox }) => {
  const { run, python } = await prepare(sandbox);
  const content = gold.replaceAll("B-", "I-");
  sandbox.write("guess", content);
  for (const [options, f1] of [
    [{ strict: true, errors: 3 }, 0],
    [{ strict: true, errors: 3, predictedScheme: "iob1" }, 1],
  ] as const) {
    const found = await trellis.score({ content: gold, name: "gold" }, { content }, options);
    const report = rounded(run("score gold guess --json", options));
    expect(rounded(found)).toMatchObject(report);
    expect(rounded(python("score", ["gold", "guess"], options))).toEqual(report);
    expect(found.f1).toBe(f1);
  }
});

test("compare", async ({ sandbox }) => {
  const { run, python } = await prepare(sandbox);
  const [models, corpus] = [{ m: sandbox.bytes("m") }, { content: gold, name: "gold" }];
  for (const options of [
    { decoder: ["greedy", "posterior"], beam: [1, 3], differences: 2, strict: true },
    { rules: ["same-type"] },
  ]) {
    const report = rounded(run("compare m gold --json", options));
    expect(rounded(await trellis.compareModels(models, corpus, options))).toMatchObject(report);
    expect(rounded(python("compare", ["gold"], options))).toEqual(report);
  }
});
