// Holds the architecture's order: a folder of the C++ includes only those on rows before its own.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { projectPath } from "./support/paths.ts";

const rows = [
  ["base"],
  ["text", "lattice", "storage"],
  ["labels"],
  ["corpus"],
  ["features", "graph"],
  ["neural"],
  ["encoders"],
  ["model"],
  ["eval"],
  ["train"],
  ["parser"],
  ["api"],
];

function rowOf(layer: string): number {
  return rows.findIndex((row) => row.includes(layer));
}

const files = readdirSync(projectPath("core/trellis"), { recursive: true, encoding: "utf8" })
  .filter((name) => /\/.*\.[ch]pp$/.test(name))
  .map((name) => {
    const text = readFileSync(projectPath("core/trellis", name), "utf8");
    const includes = [...text.matchAll(/^#include [<"](.+)[>"]/gm)].map((match) => match[1]!);
    return { name, layer: name.split("/")[0]!, includes };
  });

/** "file includes header" for each inclusion that `isWrong` picks out. */
function inclusions(isWrong: (header: string, layer: string) => boolean): string[] {
  return files.flatMap(({ name, layer, includes }) =>
    includes
      .filter((header) => isWrong(header, layer))
      .map((header) => `${name} includes ${header}`),
  );
}

test("every folder of the library has its row", () => {
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter(({ layer }) => rowOf(layer) < 0).map(({ name }) => name)).toEqual([]);
});

test("a folder includes only itself and earlier rows", () => {
  const breaksOrder = (header: string, layer: string) => {
    const [top, included = ""] = header.split("/");
    if (top === "..") return true;
    return top === "trellis" && included !== layer && rowOf(included) >= rowOf(layer);
  };
  expect(inclusions(breaksOrder)).toEqual([]);
});

test("the library has no way to print, to touch a file or to know its host", () => {
  const forbidden = /^(iostream|fstream|filesystem|unistd\.h|CLI\/.*|emscripten.*)$/;
  expect(inclusions((header) => forbidden.test(header))).toEqual([]);
});
