// DistilBERT, RoBERTa and XLM-R, and the ways in which their folders come.
import { rmSync } from "node:fs";
import { describe, expect } from "vitest";

import type { Sentence } from "../../web/api/index.ts";
import { safetensors, tinyTensors, writeTinyBert } from "../support/tiny-bert.ts";
import {
  characterMap,
  families,
  type Family,
  tinyBytePairs,
  tinyMerges,
  tinyTokenizer,
  writeTinyCheckpoint,
} from "../support/tiny-families.ts";
import { type Sandbox, test } from "./sandbox.ts";

const importing = ["import", "bert", "-o", "bert.trellis"];
const corpus = "Ana B-PER\nmet O\nZorp B-PER\n\nBo B-PER\nin O\nOslo B-CITY\n\n".repeat(20);

function imported(sandbox: Sandbox): Buffer {
  sandbox.succeed(importing);
  return sandbox.bytes("bert.trellis");
}

function confidences(sandbox: Sandbox, text: string): (number | undefined)[] {
  const options = ["--output", "json", "--no-constraints", "--confidence"];
  const printed = sandbox.succeed(["tag", "bert.trellis", ...options], text);
  return (JSON.parse(printed) as Sentence).tokens.map(({ confidence }) => confidence);
}

// From tests/peers/transformers_reference.py.
const reference: Record<Family, number[]> = {
  distilbert: [0.85228, 0.62549, 0.70793, 0.84472, 0.8958, 0.65057],
  roberta: [0.58078, 0.50546, 0.44357, 0.46139, 0.37442, 0.5241],
  "xlm-roberta": [0.8762, 0.92645, 0.95314, 0.82804, 0.9435, 0.907],
};

describe.for(families)("%s", (family) => {
  test("gives the probabilities that transformers gives", ({ sandbox }) => {
    writeTinyCheckpoint(sandbox, family);
    imported(sandbox);
    expect(confidences(sandbox, "Ａna met Zorp in Oslo.")).toEqual(
      reference[family].map((share) => expect.closeTo(share, 3) as number),
    );
    expect(confidences(sandbox, "in Oslo ".repeat(100))).toHaveLength(200);
  });

  test("learns labels by fine-tuning, and they last in int8", ({ sandbox }) => {
    writeTinyCheckpoint(sandbox, family, { architectures: ["ForMaskedLM"] });
    imported(sandbox);
    sandbox.write("train.conll", corpus);
    const options = ["--encoder", "bert", "--init", "bert.trellis", "--rate", "0.01"];
    sandbox.succeed(["train", "train.conll", ...options, "-o", "tuned"]);
    sandbox.succeed(["compress", "tuned", "-o", "small"]);
    for (const model of ["tuned", "small"]) {
      expect(sandbox.succeed(["tag", model, "--output", "slash"], "Bo in Oslo")).toBe(
        "Bo/B-PER in/O Oslo/B-CITY\n",
      );
    }
  });

  test("serves as a base, and the result as a teacher", ({ sandbox }) => {
    writeTinyCheckpoint(sandbox, family, { architectures: ["ForMaskedLM"] });
    imported(sandbox);
    sandbox.write("train.conll", corpus);
    sandbox.write(
      "raw.txt",
      "Bo in Oslo\n\nAna met Zorp\n\nAna in Oslo\n\nBo met Ana\n\n".repeat(10),
    );
    sandbox.succeed(["train", "train.conll", "--base", "bert.trellis", "-o", "teacher"]);
    sandbox.succeed(["distil", "teacher", "raw.txt", "--model", "crf", "-o", "student"]);
    for (const model of ["teacher", "student"]) {
      expect(sandbox.succeed(["tag", model, "--output", "slash"], "Bo in Oslo")).toBe(
        "Bo/B-PER in/O Oslo/B-CITY\n",
      );
    }
  });
});

test.for(["roberta", "xlm-roberta"] as const)("--pieces refuses %s", (family, { sandbox }) => {
  writeTinyCheckpoint(sandbox, family);
  imported(sandbox);
  sandbox.write("train.conll", corpus);
  const options = ["--encoder", "lstm", "--pieces", "bert.trellis", "-o", "out"];
  expect(sandbox.fail(["train", "train.conll", ...options])).toContain("RoBERTa");
});

test("RoBERTa is the same from every way of saving its merges", ({ sandbox }) => {
  writeTinyCheckpoint(sandbox, "roberta");
  const usual = imported(sandbox);
  const model = { vocab: tinyBytePairs, merges: tinyMerges.map((pair) => pair.split(" ")) };
  sandbox.write("bert/tokenizer.json", JSON.stringify({ ...tinyTokenizer("roberta"), model }));
  expect(imported(sandbox).equals(usual)).toBe(true);

  rmSync(sandbox.path("bert/tokenizer.json"));
  sandbox.write("bert/merges.txt", ["\ufeff#version: 0.2", ...tinyMerges, ""].join("\r\n"));
  expect(sandbox.fail(importing)).toContain("no vocab.json");
  sandbox.write("bert/vocab.json", JSON.stringify(tinyBytePairs));
  expect(imported(sandbox).equals(usual)).toBe(true);
});

test("shards make the model that one file makes", ({ sandbox }) => {
  writeTinyBert(sandbox);
  const usual = imported(sandbox);
  rmSync(sandbox.path("bert/model.safetensors"));
  const tensors = Object.entries(tinyTensors());
  const shardOf = (index: number) => `model-${index % 3}.safetensors`;
  const writeIndex = (file: (index: number) => string) => {
    const weight_map = Object.fromEntries(tensors.map(([name], index) => [name, file(index)]));
    sandbox.write("bert/model.safetensors.index.json", JSON.stringify({ weight_map }));
  };
  writeIndex(shardOf);
  for (const shard of [0, 1, 2]) {
    expect(sandbox.fail(importing)).toContain(`"${shardOf(shard)}" is missing`);
    const own = Object.fromEntries(tensors.filter((_, index) => index % 3 === shard));
    sandbox.write(`bert/${shardOf(shard)}`, safetensors(own, "F32"));
  }
  expect(imported(sandbox).equals(usual)).toBe(true);

  sandbox.write(`bert/${shardOf(1)}`, "version https://git-lfs.github.com/spec/v1\n");
  expect(sandbox.fail(importing)).toContain(`${shardOf(1)} is damaged`);
  writeIndex((index) => `../bert/${shardOf(index)}`);
  expect(sandbox.fail(importing)).toContain("not a file beside it");
});

test("the model's type is checked before any other file is asked for", ({ sandbox }) => {
  sandbox.write("bert/config.json", JSON.stringify({ model_type: "deberta-v2" }));
  expect(sandbox.fail(importing)).toMatch(/"deberta-v2".*bert, distilbert, roberta, xlm-roberta/);
});

test("a folder with only SentencePiece's own file is told how to convert it", ({ sandbox }) => {
  writeTinyCheckpoint(sandbox, "xlm-roberta");
  rmSync(sandbox.path("bert/tokenizer.json"));
  rmSync(sandbox.path("bert/model.safetensors"));
  expect(sandbox.fail(importing)).toContain("write tokenizer.json");
});

const precompiled = (map: string) => ({ type: "Precompiled", precompiled_charsmap: map });

test.for([
  ['normalizer "NFC"', "roberta", { normalizer: { type: "NFC" } }],
  ['reads only "ByteLevel"', "roberta", { pre_tokenizer: { type: "Whitespace" } }],
  ["not over bytes", "roberta", { pre_tokenizer: null }],
  ['piece "ab"', "roberta", { model: { vocab: tinyBytePairs, merges: ["a b"] } }],
  ["not two pieces", "roberta", { model: { vocab: tinyBytePairs, merges: ["ab"] } }],
  ['model "WordLevel"', "roberta", { model: { type: "WordLevel" } }],
  [
    'normalizer "Lowercase"',
    "xlm-roberta",
    { normalizer: { type: "Sequence", normalizers: [{ type: "Strip" }, { type: "Lowercase" }] } },
  ],
  ["not base64", "xlm-roberta", { normalizer: precompiled("???") }],
  ["damaged", "xlm-roberta", { normalizer: precompiled(characterMap({ a: "b" }).slice(0, 99)) }],
  ["byte_fallback", "xlm-roberta", { model: { type: "Unigram", byte_fallback: true } }],
  ['lacks the piece "<unk>"', "xlm-roberta", { model: { type: "Unigram", vocab: [] } }],
] as const)("a tokenizer is refused with: %s", ([cause, family, changes], { sandbox }) => {
  writeTinyCheckpoint(sandbox, family);
  sandbox.write("bert/tokenizer.json", JSON.stringify({ ...tinyTokenizer(family), ...changes }));
  expect(sandbox.fail(importing)).toContain(cause);
});
