// Needs a Python with torch and safetensors: python3, or the one that TRELLIS_PYTHON names.
import { execFileSync, spawnSync } from "node:child_process";
import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { projectPath } from "../support/paths.ts";

const python = process.env.TRELLIS_PYTHON ?? "python3";

function columns(...sentences: string[]): string {
  const rows = sentences.map((sentence) => sentence.replaceAll(" ", "\n").replaceAll("/", "\t"));
  return `${rows.join("\n\n")}\n`;
}

const training = columns(
  "The/D old/A man/V the/D boats/N",
  "Zoë/N saw/V the/D old/A man/N",
  "Boats/N sink/V",
  "a/D man/N saw/V a/D saw/N",
);
const text = columns("THE/D quick/A Zoë/N saw/V 42/A old/A boats/N sink/V", "man/N", "a/D zorp/N");

const networks = [
  { cell: "lstm", direction: "both", isCompressed: false },
  { cell: "lstm", direction: "backward", isCompressed: true },
  { cell: "gru", direction: "both", isCompressed: false },
  { cell: "rnn", direction: "forward", isCompressed: false },
];

for (const { cell, direction, isCompressed } of networks) {
  const name = `${cell}, ${direction}, ${isCompressed ? "int8" : "floats"}`;
  test(`PyTorch gives the same scores from the same weights: ${name}`, ({ sandbox, skip }) => {
    const found =
      "import importlib.util as u; assert u.find_spec('torch') and u.find_spec('safetensors')";
    if (spawnSync(python, ["-c", found]).status !== 0) {
      skip(`${python} lacks torch or safetensors: install them, or set TRELLIS_PYTHON`);
    }
    sandbox.write("train.conll", training);
    sandbox.write("text.conll", text);
    const options = `--model local --encoder ${cell} --direction ${direction} --layers 2 --hidden-size 24 --shape-size 0 --epochs 20 --no-calibration`;
    sandbox.succeed(["train", "train.conll", ...options.split(" "), "-o", "floats"]);
    sandbox.succeed(["compress", "floats", "-o", "int8"]);
    const model = isCompressed ? "int8" : "floats";

    const script = projectPath("tests/peers/recurrent_reference.py");
    const theirs = JSON.parse(
      execFileSync(python, [script, model, "train.conll", "text.conll"], {
        cwd: sandbox.root,
        encoding: "utf8",
      }),
    ) as { score: number; confidences: number[] }[];
    const ours = sandbox
      .succeed(["tag", model, "text.conll", "--output", "json", "--confidence"])
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line) as { score: number; tokens: { confidence: number }[] })
      .map(({ score, tokens }) => [score, ...tokens.map(({ confidence }) => confidence)]);
    expect(ours).toHaveLength(3);
    const digits = isCompressed ? 2 : 3; // PyTorch does not round each layer's input to 8 bits.
    expect(ours).toEqual(
      theirs.map(({ score, confidences }) =>
        [score, ...confidences].map((value): unknown => expect.closeTo(value, digits)),
      ),
    );
  });
}
