import { readdirSync, statSync } from "node:fs";
import { expect } from "vitest";

import { projectPath, shippedModel } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

interface Tagged {
  tokens: { text: string; label: string }[];
  spans: { text: string; type: string }[];
}

const shipped = readdirSync(projectPath("models"))
  .filter((file) => file.endsWith(".trellis"))
  .map((file) => file.replace(".trellis", ""));

function tag(sandbox: Sandbox, model: string, text: string) {
  return JSON.parse(
    sandbox.succeed(["tag", shippedModel(model), "--output", "json"], text),
  ) as Tagged;
}

test("each shipped model is small, has a card with its recipe, and tags raw text", ({
  sandbox,
}) => {
  const sizes = shipped.map((name) => statSync(shippedModel(name)).size);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(4e6);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(25e6);
  expect(statSync(shippedModel("en-upos")).size).toBeLessThanOrEqual(1e6);
  for (const name of shipped) {
    const { card } = JSON.parse(sandbox.succeed(["inspect", shippedModel(name), "--json"])) as {
      card: Record<string, string>;
    };
    expect(Object.keys(card)).toEqual(
      expect.arrayContaining(["description", "data", "credit", "terms", "weaknesses"]),
    );
    expect(statSync(projectPath(card.recipe ?? "")).isFile()).toBe(true);
    if (name === "en-base") continue; // It has no labels.
    expect(card).toHaveProperty("held-out score");
    expect(tag(sandbox, name, "Police arrived in London.").tokens).toHaveLength(5);
  }
});

test("accents, curly quotes and no-break spaces change no label", ({ sandbox }) => {
  for (const name of ["en-ner", "en-upos", "en-pos", "en-chunk"]) {
    const labels = (text: string) => tag(sandbox, name, text).tokens.map(({ label }) => label);
    expect(labels("Zoe\u0308 said “I don’t like New\u00a0York.”")).toEqual(
      labels(`Zoë said "I don't like New York."`),
    );
  }
});

test("en-chunk is right on raw text with brackets, quotes and hyphens", ({ sandbox }) => {
  const { spans } = tag(
    sandbox,
    "en-chunk",
    `The state-owned bank (a large lender) said "the long-term outlook is improving."`,
  );
  expect(spans.map(({ type, text }) => `${type} ${text}`)).toEqual([
    "NP The state-owned bank",
    "NP a large lender",
    "VP said",
    "NP the long-term outlook",
    "VP is improving",
  ]);
});
