import { describe, expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import {
  type CorpusSource,
  type TokenInput,
  type TrainOptions,
  type TrainProgress,
  trellis,
} from "./package.ts";

const content = "the D\ndog N\nruns V\n\na D\ncat N\nsleeps V\n\ndogs N\nrun V\n\n".repeat(10);

async function trainTagger(options: TrainOptions, corpus: CorpusSource = { content }) {
  return trellis.loadTagger((await trellis.train(corpus, options)).model);
}

async function labelsAfter(options: TrainOptions, tokens: TokenInput, corpus?: CorpusSource) {
  const tagger = await trainTagger(options, corpus);
  return tagger
    .tagTokens(tokens)
    .tokens.map(({ label }) => label)
    .join(" ");
}

describe("every kind of model", () => {
  const kinds = ["crf", "hmm", "local", "memm", "perceptron", "ssvm", "search"] as const;

  test.for(kinds)("%s learns a small corpus, and can be looked into", async (model) => {
    const tagger = await trainTagger({ model });
    expect(tagger.info.kind).toBe(model);
    expect((await tagger.evaluate({ content })).accuracy).toBe(1);
    const { viterbi, leave, probabilistic } = await tagger.analyse(["a", "dog", "sleeps"]);
    expect(viterbi.labels.map((label) => tagger.info.labels[label])).toEqual(["D", "N", "V"]);
    expect(probabilistic).toBe(tagger.info.probabilistic);
    expect(leave !== undefined).toBe(tagger.info.normalisation === "local");
  });

  test("a recurrent encoder takes its sizes and vectors", async () => {
    const options = { encoder: "gru", hiddenSize: 16, vectors: "dog 1 0\ncat 1 0.1\n" } as const;
    expect(await labelsAfter(options, ["a", "dog", "sleeps"])).toBe("D N V");
    await expect(trainTagger({ ...options, vectors: "dog x" })).rejects.toThrow("vectors:1");
  });

  test("gives a file that the native program reads", async ({ sandbox }) => {
    sandbox.write("model.trellis", (await trellis.train({ content })).model);
    expect(sandbox.succeed(["tag", "model.trellis", "--output", "slash"], "a dog runs")).toBe(
      "a/D dog/N runs/V\n",
    );
  });
});

test("progress rises to 1, with a held-out score for each pass", async () => {
  const seen: TrainProgress[] = [];
  const options = { holdOutLast: 3, epochs: 4, patience: 0 };
  const { passes } = await trellis.train({ content }, options, {
    onProgress: (it) => seen.push(it),
  });
  expect(seen.at(-1)).toEqual({ fraction: 1, epochs: 4, passes });
  expect(passes).toHaveLength(4);
  expect(passes[3]?.score).toBe(1);
  expect(passes[3]?.loss).toBeLessThan(passes[0]!.loss);
});

test("the same seed gives the same bytes", async () => {
  const bytesFor = async (seed: number) => (await trellis.train({ content }, { seed })).model;
  expect(await bytesFor(5)).toEqual(await bytesFor(5));
  expect(await bytesFor(5)).not.toEqual(await bytesFor(6));
});

test("a preset, given back as a template, makes the same model", async () => {
  const template = await trellis.featureTemplate("word-case");
  const [preset, edited] = await Promise.all([
    trainTagger({ features: "word-case" }),
    trainTagger({ template }),
  ]);
  expect(await edited.inspect()).toEqual(await preset.inspect());
  expect((await edited.inspect({ top: 2 })).topFeatures.map((list) => list.length)).toEqual([
    2, 2, 2,
  ]);
});

test("a program can supply each token's features, named or real-valued", async () => {
  const sentence = {
    words: ["", ""],
    features: [["bright"], { height: -2 }],
    labels: ["DAY", "NIGHT"],
  };
  const tokens: TokenInput = { words: ["", ""], features: [{ height: -1 }, { bright: 1 }] };
  const options = { model: "local", epochs: 20 } as const;
  expect(await labelsAfter(options, tokens, { content: [sentence] })).toBe("NIGHT DAY");
});

test("a template can read further columns, which tagging then needs", async () => {
  const corpus = { content: "x p A\nx q B\n\nx q B\nx p A\n" };
  const options = { template: "U:%x[0,1]\n" };
  expect(await labelsAfter(options, { words: ["y", "y"], columns: [["q", "q"]] }, corpus)).toBe(
    "B B",
  );
  await expect(labelsAfter(options, ["y"], corpus)).rejects.toThrow("columns");
});

test("an HMM gives a sentence's likelihood", async () => {
  const corpus = { content: "a X\n\nb X\n\nb X\n\nb X\n" };
  const tagger = await trainTagger({ model: "hmm", smoothing: false }, corpus);
  expect(Math.exp(await tagger.logLikelihood(["b"]))).toBeCloseTo(0.75, 5);
});

test("Baum-Welch learns from raw text, and its loss never rises", async () => {
  const text = { content: "The dog runs. A cat sleeps. The cat runs.", format: "text" } as const;
  const { passes } = await trellis.train(text, { model: "hmm", states: 3, epochs: 5 });
  expect(passes.length).toBeGreaterThan(1);
  passes
    .slice(1)
    .forEach(({ loss }, index) => expect(loss).toBeLessThanOrEqual(passes[index]!.loss + 1e-3));
});

test("a compressed model is smaller, and keeps its card", async () => {
  const { model } = await trellis.train({ content }, { card: { terms: "Free to use" } });
  const small = await trellis.compressModel(model);
  expect(small.length).toBeLessThan(model.length);
  expect((await trellis.loadTagger(small)).info.card.terms).toBe("Free to use");
});

test.for([
  [{ epochs: 0 }, "epochs"],
  [{ epoch: 3 }, 'unknown option "epoch"'],
  [{ holdOutLast: 30 }, "hold out"],
  [{ holdOutLast: 3, dev: { content } }, "not both"],
  [{ template: "U:%x[0,0]\nZ\n" }, "template:2"],
] as const)("%j is refused", async ([options, message]) => {
  await expect(trellis.train({ content }, options as TrainOptions)).rejects.toThrow(message);
});
