import { rmSync } from "node:fs";
import { describe, expect } from "vitest";

import type { Sentence } from "../../web/api/index.ts";
import {
  type Tensors,
  type TinyBert,
  tinyPieces,
  tinyTensors,
  writeTinyBert,
} from "../support/tiny-bert.ts";
import { type Sandbox, test } from "./sandbox.ts";

const importing = ["import", "bert", "-o", "bert.trellis"];

function importTiny(sandbox: Sandbox, changes?: TinyBert): Buffer {
  writeTinyBert(sandbox, changes);
  return importFolder(sandbox);
}

function importFolder(sandbox: Sandbox): Buffer {
  sandbox.succeed(importing);
  return sandbox.bytes("bert.trellis");
}

function tagged(sandbox: Sandbox, text: string, ...options: string[]): Sentence {
  const printed = sandbox.succeed(["tag", "bert.trellis", "--output", "json", ...options], text);
  return JSON.parse(printed) as Sentence;
}

function renamed(rename: (name: string) => string): Tensors {
  return Object.fromEntries(
    Object.entries(tinyTensors()).map(([name, tensor]) => [rename(name), tensor]),
  );
}

describe("an imported BERT", () => {
  test("gives the probabilities that transformers gives", ({ sandbox }) => {
    importTiny(sandbox);
    const { tokens } = tagged(
      sandbox,
      "Ana met Zorp in Bergen.",
      "--no-constraints",
      "--confidence",
    );
    // From tests/peers/transformers_reference.py.
    const expected = [
      ["B-LOC", 0.68618],
      ["B-LOC", 0.64023],
      ["B-LOC", 0.65571],
      ["B-LOC", 0.81401],
      ["B-PER", 0.45418],
      ["B-LOC", 0.50135],
    ] as const;
    expect(tokens).toMatchObject(
      expected.map(([label, share]) => ({ label, confidence: expect.closeTo(share, 3) as number })),
    );
  });

  test("labels every word of a text longer than its window", ({ sandbox }) => {
    importTiny(sandbox);
    const { tokens } = tagged(sandbox, `${"the ".repeat(600)}Oslo`);
    expect(tokens).toHaveLength(601);
    // The last window has the last 30 pieces, so it reads as that text would alone.
    const last = (text: string) =>
      tagged(sandbox, text, "--no-constraints", "--confidence").tokens.at(-1)?.confidence;
    expect(last(`${"the ".repeat(600)}Oslo`)).toBeCloseTo(last(`${"the ".repeat(29)}Oslo`)!, 3);
  });

  test("labels whole words, and keeps neighbouring names apart", ({ sandbox }) => {
    const alwaysPerson = { shape: [5], values: [0, 50, 0, 0, 0] };
    importTiny(sandbox, { tensors: { ...tinyTensors(), "classifier.bias": alwaysPerson } });
    expect(tagged(sandbox, "Zorp Ana").spans).toEqual([
      { text: "Zorp", start: 0, end: 4, type: "PER" },
      { text: "Ana", start: 5, end: 8, type: "PER" },
    ]);
  });

  test("is the same from every way of saving the folder", ({ sandbox }) => {
    const usual = importTiny(sandbox);
    const older = renamed((name) =>
      name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"),
    );
    const bare = renamed((name) => name.replace("bert.", ""));
    for (const changes of [
      { dtype: "F16" },
      { dtype: "BF16" },
      { tensors: older },
      { tensors: bare },
    ] as const) {
      expect(importTiny(sandbox, changes).equals(usual)).toBe(true);
    }
    sandbox.write("bert/vocab.txt", `\ufeff${tinyPieces.join(" \r\n")}`);
    expect(importFolder(sandbox).equals(usual)).toBe(true);

    rmSync(sandbox.path("bert/vocab.txt"));
    const vocab = Object.fromEntries(tinyPieces.map((piece, number) => [piece, number]));
    sandbox.write("bert/tokenizer.json", JSON.stringify({ model: { vocab } }));
    expect(importFolder(sandbox).equals(usual)).toBe(true);
  });

  test("gives a piece that is listed twice its later number", ({ sandbox }) => {
    const tokensWith = (earlier: string) => {
      writeTinyBert(sandbox);
      sandbox.write("bert/vocab.txt", [...tinyPieces.slice(0, -2), earlier, "Twice"].join("\n"));
      importFolder(sandbox);
      return tagged(sandbox, "Twice", "--confidence").tokens;
    };
    expect(tokensWith("Twice")).toEqual(tokensWith("Once"));
  });

  test.for([
    ["iob2", "O B-X I-X B-Y I-Y"],
    ["iobes", "O B-X I-X E-X S-X"],
    ["bilou", "O B-X I-X L-X U-X"],
    ["io", "O I-W I-X I-Y I-Z"],
    ["none", "NOUN VERB ADJ DET X"],
  ] as const)("takes the scheme %s from its labels", ([scheme, labels], { sandbox }) => {
    importTiny(sandbox, { config: { id2label: Object.fromEntries(labels.split(" ").entries()) } });
    expect(JSON.parse(sandbox.succeed(["inspect", "bert.trellis", "--json"]))).toMatchObject({
      scheme,
    });
  });
});

describe("import refuses, and says why", () => {
  const notFinite = { shape: [5], values: [0, NaN, 0, 0, 0] };

  test.for<[string, TinyBert]>([
    ['model_type "electra"', { config: { model_type: "electra" } }],
    ['hidden_act "relu"', { config: { hidden_act: "relu" } }],
    ["does not give hidden_size", { config: { hidden_size: null } }],
    ["wrong kind of value for hidden_size", { config: { hidden_size: -12 } }],
    ["5 heads cannot share", { config: { num_attention_heads: 5 } }],
    ["number of layers is 1000000000", { config: { num_hidden_layers: 1e9 } }],
    ["lacks the tensor encoder.layer.2", { config: { num_hidden_layers: 3 } }],
    [
      "word_embeddings.weight is not of the size",
      { config: { vocab_size: 1e6, hidden_size: 3072 } },
    ],
    ['"O" twice', { config: { id2label: { 0: "O", 1: "O" } } }],
    ["not a number", { tensors: { ...tinyTensors(), "classifier.bias": notFinite } }],
  ])("%s", ([cause, changes], { sandbox }) => {
    writeTinyBert(sandbox, changes);
    expect(sandbox.fail(importing)).toContain(cause);
    expect(sandbox.has("bert.trellis")).toBe(false);
  });

  test.for([
    ["model.safetensors", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"],
    ["config.json", "[".repeat(1e5) + "]".repeat(1e5), "config.json is not valid JSON"],
    ["config.json", `[${"{},".repeat(500_000)}{}]`, "does not give vocab_size"],
    ["tokenizer.json", '{"model": {"continuing_subword_prefix": "@@"}}', 'reads only "##"'],
    ["vocab.txt", "[UNK]\n[SEP]\n", 'lacks the piece "[CLS]"'],
    ["vocab.txt", `${tinyPieces.join("\n")}\nmore\n`, "only 14 have embeddings"],
  ] as const)("a bad %s", ([file, content, cause], { sandbox }) => {
    writeTinyBert(sandbox);
    sandbox.write(`bert/${file}`, content);
    expect(sandbox.fail(importing)).toContain(cause);
  });

  test("a missing folder or file, and writing over the checkpoint", ({ sandbox }) => {
    expect(sandbox.fail(importing)).toContain("no such folder");
    writeTinyBert(sandbox);
    expect(sandbox.fail(["import", "bert", "-o", "bert/model.safetensors"])).toContain("input");
    rmSync(sandbox.path("bert/model.safetensors"));
    expect(sandbox.fail(importing)).toContain("there is no model.safetensors");
  });
});

describe("fine-tuning", () => {
  const corpus = "Ana B-PER\nmet O\nZorp B-PER\n\nBo B-PER\nin O\nOslo B-CITY\n\n".repeat(20);
  const training = ["train", "train.conll", "--encoder", "bert", "-o", "tuned.trellis"];

  test.for([
    ["--model", "crf"],
    ["--model", "local"],
    ["--features", "word"],
  ])(
    "with %s %s teaches labels to a BERT that has none, and they last in int8",
    (options, { sandbox }) => {
      importTiny(sandbox, { config: { architectures: ["BertForSequenceClassification"] } });
      expect(sandbox.fail(["tag", "bert.trellis"], "Ana")).toContain("--encoder bert --init");
      sandbox.write("train.conll", corpus);
      sandbox.succeed([...training, "--init", "bert.trellis", "--rate", "0.01", ...options]);
      sandbox.succeed(["compress", "tuned.trellis", "-o", "small.trellis"]);
      for (const model of ["tuned.trellis", "small.trellis"]) {
        expect(sandbox.succeed(["tag", model, "--output", "slash"], "Bo in Oslo")).toBe(
          "Bo/B-PER in/O Oslo/B-CITY\n",
        );
      }
    },
  );

  test("needs a BERT to start from, and Adam", ({ sandbox }) => {
    importTiny(sandbox);
    sandbox.write("train.conll", corpus);
    sandbox.succeed(["train", "train.conll", "-o", "linear.trellis"]);
    expect(sandbox.fail(training)).toContain("trellis import");
    expect(sandbox.fail([...training, "--init", "linear.trellis"])).toContain("trellis import");
    expect(sandbox.fail([...training, "--init", "bert.trellis", "--optimizer", "lbfgs"])).toContain(
      "adam",
    );
  });
});
