// What import makes of a checkpoint's labels and tokenizer files.
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { describe, expect } from "vitest";

import type { Sentence } from "../../web/api/index.ts";
import { tinyPieces, tinyTensors, writeTinyBert } from "../support/tiny-bert.ts";
import { type Sandbox, test } from "./sandbox.ts";

const importing = ["import", "bert", "-o", "bert.trellis"];
const width = 12;

/**
 * Writes a checkpoint that gives each listed word its label, and any other word the first label.
 * Its layers add nothing, and a word's embedding points at its label's row of the classifier.
 */
function writeTagger(sandbox: Sandbox, names: string, labelOf: Record<string, string>): void {
  const labels = names.split(" ");
  const tensors = tinyTensors();
  for (const [name, tensor] of Object.entries(tensors)) {
    tensor.values.fill(name.endsWith("LayerNorm.weight") ? 1 : 0);
  }
  const pointing = (columns: number[], size: number) => ({
    shape: [columns.length, width],
    values: columns.flatMap((column) =>
      Array.from({ length: width }, (_, index) => (index === column ? size : 0)),
    ),
  });
  const columns = tinyPieces.map((piece) => Math.max(0, labels.indexOf(labelOf[piece] ?? "")));
  tensors["bert.embeddings.word_embeddings.weight"] = pointing(columns, 1);
  tensors["classifier.weight"] = pointing([...labels.keys()], 3);
  tensors["classifier.bias"] = { shape: [labels.length], values: labels.map(() => 0) };
  writeTinyBert(sandbox, { tensors, config: { id2label: Object.fromEntries(labels.entries()) } });
}

function spansIn(sandbox: Sandbox, text: string): string[] {
  const printed = sandbox.succeed(["tag", "bert.trellis", "--output", "json"], text);
  const { spans = [] } = JSON.parse(printed) as Partial<Sentence>;
  return spans.map((span) => `${span.text} ${span.type}`);
}

function inspected(sandbox: Sandbox): { scheme: string; card: Record<string, string> } {
  return JSON.parse(sandbox.succeed(["inspect", "bert.trellis", "--json"])) as never;
}

describe("an imported checkpoint finds its entities", () => {
  test.for([
    ["in IOB2", "iob2", "O B-PER I-PER B-LOC I-LOC", "B-PER I-PER B-LOC"],
    ["if it opens them with I-", "iob1", "O B-PER I-PER B-LOC I-LOC", "I-PER I-PER I-LOC"],
    ["if it has no B-PER at all", "iob1", "O I-PER B-LOC I-LOC", "I-PER I-PER I-LOC"],
    ["beside [PAD]", "iob2", "O [PAD] B-PER I-PER B-LOC I-LOC", "B-PER I-PER B-LOC"],
    ["beside X and <pad>", "iob2", "O X <pad> [CLS] [SEP] B-PER I-PER B-LOC", "B-PER I-PER B-LOC"],
    ["beside [PAD], opened by I-", "iob1", "O [PAD] B-PER I-PER I-LOC", "I-PER I-PER I-LOC"],
    ["as PER-B", "iob2", "O PER-B PER-I LOC-B LOC-I", "PER-B PER-I LOC-B"],
    ["as PER_B, with ends", "iobes", "O PER_B PER_E LOC_S [PAD]", "PER_B PER_E LOC_S"],
    ["as PER-I alone", "io", "O PER-I LOC-I", "PER-I PER-I LOC-I"],
    ["with no prefixes", "io", "O PER LOC", "PER PER LOC"],
    ["if one type has no prefix", "iob2", "O B-PER I-PER B-ORG LOC", "B-PER I-PER LOC"],
    ["if outside is not called O", "iob2", "Other B-PER I-PER B-LOC", "B-PER I-PER B-LOC"],
  ] as const)("%s", ([, scheme, labels, given], { sandbox }) => {
    const [Ana = "", Bo = "", Oslo = ""] = given.split(" ");
    writeTagger(sandbox, labels, { Ana, Bo, Oslo });
    sandbox.succeed(importing);
    expect(inspected(sandbox).scheme).toBe(scheme);
    expect(spansIn(sandbox, "Ana Bo met in Oslo")).toEqual(["Ana Bo PER", "Oslo LOC"]);
  });

  test("under the scheme that --scheme names", ({ sandbox }) => {
    writeTagger(sandbox, "O B-PER I-PER", { Ana: "I-PER" });
    sandbox.succeed([...importing, "--scheme", "iob2"]);
    expect(inspected(sandbox).scheme).toBe("iob2");
  });
});

test.for(["NOUN VERB X [PAD]", "N V O S PUNCT DET", "VB-S NN DT JJ"])(
  "the parts of speech %s spell no spans, and keep their names",
  (labels, { sandbox }) => {
    const [first] = labels.split(" ");
    writeTagger(sandbox, labels, {});
    sandbox.succeed(importing);
    expect(inspected(sandbox).scheme).toBe("none");
    expect(sandbox.succeed(["tag", "bert.trellis", "--output", "slash"], "met")).toBe(
      `met/${first!}\n`,
    );
  },
);

describe("case is lowered just where transformers 5.27 lowers it", () => {
  const vocab = Object.fromEntries(tinyPieces.map((piece, number) => [piece, number]));
  const generic = { tokenizer_class: "PreTrainedTokenizerFast" };

  test.for<[string, object | undefined, boolean | undefined, boolean]>([
    ["no file says", undefined, undefined, true],
    ["the config does not say", {}, undefined, true],
    ["the config says no", { do_lower_case: false }, undefined, false],
    ["only tokenizer.json says no", undefined, false, true],
    ["the config says no, and tokenizer.json yes", { do_lower_case: false }, true, false],
    ["a generic tokenizer's own file says no", { ...generic, do_lower_case: true }, false, false],
    ["a generic tokenizer's own file says yes", generic, true, true],
  ])("%s", ([, config, lowercase, isLowered], { sandbox }) => {
    writeTagger(sandbox, "O B-PER B-LOC", { Ana: "B-PER", met: "B-LOC" });
    rmSync(sandbox.path("bert/tokenizer_config.json"));
    if (config) sandbox.write("bert/tokenizer_config.json", JSON.stringify(config));
    if (lowercase !== undefined) {
      const normalizer = { type: "BertNormalizer", lowercase };
      sandbox.write("bert/tokenizer.json", JSON.stringify({ model: { vocab }, normalizer }));
    }
    const { stderr } = sandbox.run(importing);
    expect(spansIn(sandbox, "Ana in MET")).toEqual(isLowered ? ["MET LOC"] : ["Ana PER"]);
    expect(stderr.includes("do_lower_case")).toBe(isLowered && lowercase !== true);
  });
});

test.for([
  ["added_tokens.json", { Zorblat: 13 }],
  ["tokenizer.json", { added_tokens: [{ id: 13, content: "Zorblat" }] }],
  ["tokenizer_config.json", { added_tokens_decoder: { 13: { content: "Zorblat" } } }],
] as const)("a word that %s adds has its own embedding", ([file, content], { sandbox }) => {
  writeTagger(sandbox, "O B-PER", { [tinyPieces[13]!]: "B-PER" });
  sandbox.write("bert/vocab.txt", tinyPieces.slice(0, 13).join("\n"));
  const options = (lowers: boolean) =>
    file === "tokenizer_config.json" ? { do_lower_case: lowers } : {};
  for (const lowers of [false, true]) {
    sandbox.write("bert/tokenizer_config.json", JSON.stringify({ do_lower_case: lowers }));
    sandbox.write(`bert/${file}`, JSON.stringify({ ...content, ...options(lowers) }));
    sandbox.succeed(importing);
    expect(spansIn(sandbox, "Zorblat met Bo")).toEqual(["Zorblat PER"]);
  }
});

test.for([
  ["private/client/ner/", "ner"],
  ["cache/models--owner--ner/snapshots/0a1b2c", "owner/ner"],
] as const)("the card names the checkpoint in %s as %s", ([folder, name], { sandbox }) => {
  writeTinyBert(sandbox, { config: { _name_or_path: sandbox.root } });
  mkdirSync(sandbox.path(folder), { recursive: true });
  renameSync(sandbox.path("bert"), sandbox.path(folder));
  sandbox.succeed(["import", sandbox.path(folder), "-o", "bert.trellis", "--card", "terms=MIT"]);
  expect(inspected(sandbox).card).toEqual({ pretrained: name, terms: "MIT" });
  expect(sandbox.bytes("bert.trellis").includes(sandbox.root)).toBe(false);
});
