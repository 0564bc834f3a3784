// The tiny BERT's relatives, with the files and names that transformers gives them.
import type { Folder } from "./folder.ts";
import { safetensors, type Tensors, tinyConfig, tinyTensors, writeTinyBert } from "./tiny-bert.ts";

export const families = ["distilbert", "roberta", "xlm-roberta"] as const;
export type Family = (typeof families)[number];

const specialPieces = ["<s>", "<pad>", "</s>", "<unk>"];

/** How byte-level BPE spells each byte. */
function byteSpellings(): string[] {
  let spare = 0x100;
  return Array.from({ length: 256 }, (_, byte) =>
    String.fromCodePoint(
      (byte > 32 && byte < 127) || (byte > 160 && byte !== 173) ? byte : spare++,
    ),
  );
}

export const tinyMerges = "Ġ O,s l,sl o,ĠO slo,Ġ A,n a,ĠA na,i n,Ġ in,e t,r p,' s,Ã ©".split(",");
export const tinyBytePairs: Record<string, number> = Object.fromEntries(
  [
    ...specialPieces,
    ...byteSpellings(),
    ...tinyMerges.map((pair) => pair.replace(" ", "")),
    "<mask>",
  ].map((piece, number) => [piece, number]),
);

const tinyUnigrams = [
  ...specialPieces.map((piece) => [piece, 0]),
  ..."▁ . ▁in ▁Ana ▁Oslo ▁met ▁Zo rp ▁Zor p ▁Bo é ▁B er gen <mask>"
    .split(" ")
    .map((piece, rank) => [piece, -2 - rank / 2]),
];

/** SentencePiece's precompiled form of some replacements, with 256 units for each node of the trie. */
export function characterMap(replacements: Record<string, string>): string {
  const units = [256 << 10];
  const bases = new Map([[0, 256]]);
  let targets = "";
  for (const [source, target] of Object.entries(replacements)) {
    let node = 0;
    for (const byte of Buffer.from(source)) {
      node = bases.get(node)! ^ byte;
      if (!bases.has(node)) bases.set(node, 256 * (bases.size + 1));
      units[node] ??= ((node ^ bases.get(node)!) << 10) | byte;
    }
    units[node]! |= 0x100;
    units[bases.get(node)!] = Buffer.byteLength(targets) | 0x80000000;
    targets += `${target}\0`;
  }
  units.length = 256 * (bases.size + 1);
  const trie = Uint32Array.from([4 * units.length, ...units], (unit = 0) => unit);
  return Buffer.concat([new Uint8Array(trie.buffer), Buffer.from(targets)]).toString("base64");
}

export function tinyTokenizer(family: "roberta" | "xlm-roberta"): object {
  const common = { version: "1.0", added_tokens: [] };
  if (family === "roberta") {
    return {
      ...common,
      pre_tokenizer: { type: "ByteLevel", add_prefix_space: false, trim_offsets: true },
      model: { type: "BPE", vocab: tinyBytePairs, merges: tinyMerges },
    };
  }
  const replacements = { Ａ: "A", "e\u0301": "é", "\u200b": " " };
  return {
    ...common,
    normalizer: { type: "Precompiled", precompiled_charsmap: characterMap(replacements) },
    pre_tokenizer: { type: "Metaspace", replacement: "▁", prepend_scheme: "always" },
    model: { type: "Unigram", unk_id: 3, vocab: tinyUnigrams },
  };
}

function renamed(tensors: Tensors, renamings: Record<string, string>): Tensors {
  const rename = (name: string) =>
    Object.entries(renamings).reduce((text, [usual, own]) => text.replace(usual, own), name);
  return Object.fromEntries(Object.entries(tensors).map(([name, one]) => [rename(name), one]));
}

function writeTinyDistilBert(folder: Folder, changes: object): void {
  const tensors = renamed(tinyTensors(), {
    "bert.encoder": "bert.transformer",
    "bert.": "distilbert.",
    "self.query": "q_lin",
    "self.key": "k_lin",
    "self.value": "v_lin",
    "attention.output.dense": "attention.out_lin",
    "attention.output.LayerNorm": "sa_layer_norm",
    "intermediate.dense": "ffn.lin1",
    "output.dense": "ffn.lin2",
    "output.LayerNorm": "output_layer_norm",
  });
  delete tensors["distilbert.embeddings.token_type_embeddings.weight"];
  writeTinyBert(folder, { tensors });
  const { hidden_size, intermediate_size, num_attention_heads, num_hidden_layers, ...shared } =
    tinyConfig();
  const config = {
    ...shared,
    architectures: ["DistilBertForTokenClassification"],
    model_type: "distilbert",
    dim: hidden_size,
    hidden_dim: intermediate_size,
    n_heads: num_attention_heads,
    n_layers: num_hidden_layers,
    ...changes,
  };
  folder.write("bert/config.json", JSON.stringify(config));
}

/**
 * Writes a Hugging Face folder, "bert", of a token classifier of that family. `changes` are to
 * config.json. RoBERTa and XLM-R have two embeddings to spare, for added tokens.
 */
export function writeTinyCheckpoint(folder: Folder, family: Family, changes: object = {}): void {
  if (family === "distilbert") {
    writeTinyDistilBert(folder, changes);
    return;
  }
  const pieces = 2 + (family === "roberta" ? Object.keys(tinyBytePairs) : tinyUnigrams).length;
  const config = {
    ...tinyConfig(),
    architectures: [`${family === "roberta" ? "" : "XLM"}RobertaForTokenClassification`],
    model_type: family,
    vocab_size: pieces,
    pad_token_id: 1,
    layer_norm_eps: 1e-5,
    ...changes,
  };
  const tensors = renamed(tinyTensors(undefined, pieces), { "bert.": "roberta." });
  folder.write("bert/config.json", JSON.stringify(config));
  folder.write("bert/tokenizer.json", JSON.stringify(tinyTokenizer(family)));
  folder.write("bert/model.safetensors", safetensors(tensors, "F32"));
}
