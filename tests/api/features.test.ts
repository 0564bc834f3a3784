// A token's features by name, and the transforms that only the larger module has.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { projectPath } from "../support/paths.ts";
import { modules, trellis } from "./package.ts";

async function namesOf(words: string[], template?: string): Promise<string[][]> {
  const features = await trellis.listFeatures(words, template);
  return features.map((ofToken) => ofToken.map(({ name }) => name));
}

test("features are listed by name, those of a B line from the second token on", async () => {
  expect(await namesOf(["Ana", "ran"], "Ubias\nUnext:%x[1,0]\nB\nBlong:%x[0,0|length]")).toEqual([
    ["Ubias", "Unext:ran"],
    ["Ubias", "Unext:_B+1", "Blong:3"],
  ]);
  expect((await namesOf(["Oslo"]))[0]).toContain("Usuffix2:lo");
  await expect(namesOf(["Oslo"], "Ubias\nU:%x[0,3]")).rejects.toThrow(/^template:2: .*column/);
});

test.each([
  ["length", "10"],
  ['lower|count("aeiou")', "2"],
  ['matches("^Mc[A-Z]")', "yes"],
  ['find("[A-Z][a-z]{2,}")', "Donald"],
  ['find("\'(.*)")', "s"],
])("%s makes %s of McDonald's, as the manual says", async (transform, text) => {
  expect(await namesOf(["McDonald's"], `U%x[0,0|${transform}]`)).toEqual([[`U${text}`]]);
  const manual = readFileSync(projectPath("docs/features.md"), "utf8");
  expect(manual).toContain(`${transform.split("|").at(-1)!}\` | \`${text}\``);
});

test("a model with a regular expression tags, in the module that has the engine", async () => {
  const content = "a1/CODE ab/WORD\ncd/WORD 7z/CODE\n".repeat(5);
  const trained = async (template: string) =>
    (await trellis.train({ content, format: "slash" }, { model: "crf", template })).model;
  const small = await modules.tagModule();
  const plain = small.loadModel(await trained("U%x[0,0|shape]"));
  expect(plain).not.toBeNull();
  plain!.delete();

  const model = await trained('U%x[0,0|matches("[0-9]|#")]');
  for (const bytes of [model, await trellis.compressModel(model)]) {
    expect(small.loadModel(bytes)).toBeNull();
    const { tokens } = (await trellis.loadTagger(bytes)).tagTokens(["new", "x#y", "42"]);
    expect(tokens.map(({ label }) => label)).toEqual(["WORD", "CODE", "CODE"]);
  }
  const holdsEngine = (name: string) =>
    readFileSync(projectPath("dist/wasm", name)).includes("is not a regular expression");
  expect([holdsEngine("tag.wasm"), holdsEngine("lab.wasm")]).toEqual([false, true]);
});

test("countHeldOut keeps documents whole", async () => {
  const document = `-DOCSTART- O\n\n${"Ana B-PER\nran O\n\n".repeat(4)}`;
  expect(await trellis.countHeldOut({ content: document.repeat(5) }, 7)).toBe(8);
  expect(await trellis.countHeldOut({ content: "Ana B-PER\nran O\n\n".repeat(20) }, 7)).toBe(7);
});
