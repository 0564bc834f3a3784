import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { writeTinyBert } from "../support/tiny-bert.ts";
import { families, writeTinyCheckpoint } from "../support/tiny-families.ts";
import { type Sentence, trellis } from "./package.ts";

const text = `Ana met Zorp in ${"the ".repeat(40)}Oslo.`;

test.for(["floats", "int8"])(
  "BERT in %s tags as the native program does",
  async (kind, { sandbox }) => {
    writeTinyBert(sandbox);
    sandbox.succeed(["import", "bert", "-o", "floats"]);
    sandbox.succeed(["compress", "floats", "-o", "int8"]);
    const native = JSON.parse(sandbox.succeed(["tag", kind, "--output", "json"], text)) as Sentence;
    const [sentence] = (await trellis.loadTagger(sandbox.bytes(kind))).tag(text);
    expect(sentence?.tokens).toEqual(native.tokens);
    expect(sentence?.score).toBeCloseTo(native.score, 1);
  },
);

test.for(families)("%s in int8 tags as the native program does", async (family, { sandbox }) => {
  writeTinyCheckpoint(sandbox, family);
  sandbox.succeed(["import", "bert", "-o", "floats"]);
  sandbox.succeed(["compress", "floats", "-o", "int8"]);
  const varied = "Ａna's cafe\u0301 in 北京 met Zorp.";
  const printed = sandbox.succeed(["tag", "int8", "--output", "json"], varied);
  const native = JSON.parse(printed) as Sentence;
  const [sentence] = (await trellis.loadTagger(sandbox.bytes("int8"))).tag(varied);
  expect(sentence?.tokens).toEqual(native.tokens);
  expect(sentence?.score).toBeCloseTo(native.score, 1);
});

test("BERT can be fine-tuned from JavaScript", async ({ sandbox }) => {
  writeTinyBert(sandbox);
  sandbox.succeed(["import", "bert", "-o", "bert.trellis"]);
  const content = "Ana N\nmet V\nZorp N\n\n".repeat(20);
  const { model } = await trellis.train(
    { content },
    { encoder: "bert", init: sandbox.bytes("bert.trellis"), rate: 0.01 },
  );
  expect((await (await trellis.loadTagger(model)).evaluate({ content })).accuracy).toBe(1);
});
