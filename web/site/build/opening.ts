// Tags the opening sentence while the site is built, so that it is on screen before any model is.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

import { projectPath } from "../../../scripts/lib/paths.js";
import { loadTagger } from "../../api/index.ts";
import { opening } from "../../widget/models/opening.ts";

const moduleName = "virtual:trellis-shipped";

/** Source code for plain data, which may hold typed arrays. */
function sourceOf(value: unknown): string {
  // The core works in single precision, so further digits would only lengthen the first screen.
  if (typeof value === "number") return String(Number(value.toPrecision(7)));
  if (value === undefined) return "undefined";
  if (Array.isArray(value)) return `[${value.map(sourceOf).join()}]`;
  if (ArrayBuffer.isView(value)) {
    return `new ${value.constructor.name}(${sourceOf([...(value as Uint8Array)])})`;
  }
  if (value?.constructor !== Object) return JSON.stringify(value);
  const fields = Object.entries(value).map(([name, field]) => `${name}: ${sourceOf(field)}`);
  return `{${fields.join()}}`;
}

async function tagOpening(model: string) {
  const tagger = await loadTagger(model);
  const { text, beam } = opening;
  const comparison = tagger.compareDecoders(text, { beam, confidence: tagger.info.probabilistic });
  const words = tagger.tag(text)[0]!.tokens.map((token) => token.text);
  // The Tag view shows neither of these tables.
  const analysis = { ...(await tagger.analyse(words, { beam })), forward: [], backward: [] };
  return { info: { ...tagger.info, card: {} }, comparison, analysis };
}

export function openingExample(): Plugin {
  return {
    name: "trellis-opening-example",
    resolveId: (id) => (id === moduleName ? `\0${id}` : null),
    async load(id) {
      if (id !== `\0${moduleName}`) return null;
      const folder = projectPath("models");
      const names = readdirSync(folder)
        .flatMap((file) => /.*(?=\.trellis$)/.exec(file) ?? [])
        .filter((name) => name !== "en-base"); // It has no labels.
      const model = join(folder, `${opening.model}.trellis`);
      return `export const shippedModels = ${sourceOf(names)};
        export const taggedOpening = ${sourceOf(existsSync(model) ? await tagOpening(model) : undefined)};`;
    },
  };
}
