import type { Folder } from "./folder.ts";

export const tinyPieces = "[PAD] [UNK] [CLS] [SEP] [MASK] the met in . Ana Bo Oslo Zo ##rp".split(
  " ",
);
export const tinyLabels = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"];

export type Tensors = Record<string, { shape: number[]; values: number[] }>;

const usualWidth = 12;
const innerWidth = 37;
const positions = 32;

/** Seeded weights, under the names that transformers gives them. */
export function tinyTensors(width = usualWidth, pieces = tinyPieces.length): Tensors {
  const tensors: Tensors = {};
  let state = 1;
  const add = (name: string, shape: number[], mean = 0) => {
    const values = Array.from({ length: shape.reduce((a, b) => a * b) }, () => {
      state = (state * 48271) % 0x7fffffff;
      // Sixty-fourths are exact in every type that a checkpoint may have.
      return mean + ((state % 65) - 32) / 64;
    });
    tensors[name] = { shape, values };
  };
  const dense = (name: string, outputs: number, inputs: number) => {
    add(`${name}.weight`, [outputs, inputs]);
    add(`${name}.bias`, [outputs]);
  };
  const norm = (name: string) => {
    add(`${name}.LayerNorm.weight`, [width], 1);
    add(`${name}.LayerNorm.bias`, [width]);
  };
  add("bert.embeddings.word_embeddings.weight", [pieces, width]);
  add("bert.embeddings.position_embeddings.weight", [positions, width]);
  add("bert.embeddings.token_type_embeddings.weight", [2, width]);
  norm("bert.embeddings");
  for (const layer of ["bert.encoder.layer.0", "bert.encoder.layer.1"]) {
    for (const part of ["self.query", "self.key", "self.value", "output.dense"]) {
      dense(`${layer}.attention.${part}`, width, width);
    }
    norm(`${layer}.attention.output`);
    dense(`${layer}.intermediate.dense`, innerWidth, width);
    dense(`${layer}.output.dense`, width, innerWidth);
    norm(`${layer}.output`);
  }
  dense("classifier", tinyLabels.length, width);
  return tensors;
}

type DataType = "F32" | "F16" | "BF16";

function encode(values: number[], dtype: DataType): Uint8Array {
  const bits = new Uint32Array(Float32Array.from(values).buffer);
  const half = (word: number) =>
    word << 1 === 0 ? 0 : ((word >>> 16) & 0x8000) | (((word & 0x7fffffff) >>> 13) - (112 << 10));
  if (dtype === "F32") return new Uint8Array(bits.buffer);
  return new Uint8Array(
    Uint16Array.from(bits, dtype === "F16" ? half : (word) => word >>> 16).buffer,
  );
}

export function safetensors(tensors: Tensors, dtype: DataType): Buffer {
  const header: Record<string, object> = { __metadata__: { format: "pt" } };
  let end = 0;
  const data = Object.entries(tensors).map(([name, { shape, values }]) => {
    const bytes = encode(values, dtype);
    header[name] = { dtype, shape, data_offsets: [end, end + bytes.length] };
    end += bytes.length;
    return bytes;
  });
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([
    new Uint8Array(BigUint64Array.of(BigInt(text.length)).buffer),
    text,
    ...data,
  ]);
}

export interface TinyBert {
  tensors?: Tensors;
  width?: number;
  dtype?: DataType;
  /** Changes to config.json. */
  config?: object;
}

export function tinyConfig(width = usualWidth): Record<string, unknown> {
  return {
    architectures: ["BertForTokenClassification"],
    model_type: "bert",
    vocab_size: tinyPieces.length,
    hidden_size: width,
    intermediate_size: innerWidth,
    max_position_embeddings: positions,
    num_attention_heads: 3,
    num_hidden_layers: 2,
    id2label: Object.fromEntries(tinyLabels.entries()),
  };
}

/** Writes a Hugging Face folder, "bert", of a token classifier with two layers. */
export function writeTinyBert(folder: Folder, changes: TinyBert = {}): void {
  const { width = usualWidth } = changes;
  const config = { ...tinyConfig(width), ...changes.config };
  folder.write("bert/config.json", JSON.stringify(config));
  folder.write("bert/tokenizer_config.json", JSON.stringify({ do_lower_case: false }));
  folder.write("bert/vocab.txt", `${tinyPieces.join("\n")}\n`);
  folder.write(
    "bert/model.safetensors",
    safetensors(changes.tensors ?? tinyTensors(width), changes.dtype ?? "F32"),
  );
}
