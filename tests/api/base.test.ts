import { readFileSync } from "node:fs";
import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { shippedModel } from "../support/paths.ts";
import { animals } from "../support/small-corpora.ts";
import { type TrainOptions, trellis } from "./package.ts";

const text = "We saw the leopard there. We saw the sofa there.";

async function learn(options: TrainOptions) {
  const { model, notices } = await trellis.train({ content: animals }, options);
  const tagger = await trellis.loadTagger(model);
  const found = tagger.tag(text).flatMap(({ spans }) => spans.map((span) => span.text));
  return { found, notices: notices.join("\n"), size: model.length };
}

test("train finds en-base by itself, and says that it chose it", async () => {
  const { found, notices } = await learn({});
  expect(found).toEqual(["leopard"]);
  expect(notices).toContain("chose `base` en-base");
});

test("a base can be named, given as bytes, or refused", async () => {
  for (const base of ["en-base", readFileSync(shippedModel("en-base"))] as const) {
    expect((await learn({ base })).found).toEqual(["leopard"]);
  }
  expect((await learn({ base: "none" })).size).toBeLessThan(100_000);
  await expect(learn({ base: "big" as "none" })).rejects.toThrow(/auto, none or en-base/);
});

test("a run that is stopped while it chooses still gives a model", async () => {
  const { model } = await trellis.train({ content: animals }, {}, { signal: AbortSignal.abort() });
  expect((await trellis.loadTagger(model)).info.labels).toContain("B-ANIMAL");
});
