// Holds the architecture's order: a folder, of the C++ or of the web, uses only those on rows before its own.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

import { projectPath } from "./support/paths.ts";

const rows = [
  ["base"],
  ["text", "lattice", "storage"],
  ["labels"],
  ["corpus"],
  ["features", "patterns", "graph"],
  ["neural"],
  ["encoders"],
  ["model"],
  ["eval"],
  ["train"],
  ["parser", "exercises"],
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

test("only the files named system* include the operating system's headers", () => {
  const systemHeader =
    /^#include <(sys\/.*|(dlfcn|fcntl|iconv|io|poll|pthread|unistd|windows)\.h)>/m;
  const callers = readdirSync(projectPath("core"), { recursive: true, encoding: "utf8" }).filter(
    (name) =>
      /\.[ch]pp$/.test(name) && systemHeader.test(readFileSync(projectPath("core", name), "utf8")),
  );
  expect(callers.sort()).toEqual([
    "cli/files/system_posix.cpp",
    "cli/files/system_windows.cpp",
    "trellis/base/system.cpp",
  ]);
});

/** "widget" is the element itself, whose files lie beside the folders that it is made of. */
const webRows = [
  ["api"],
  ["widget/base"],
  ["widget/parts"],
  ["widget/models"],
  ["widget/figures"],
  ["widget/tag"],
  ["widget/compare", "widget/hand", "widget/train"],
  ["widget/label", "widget/exercise"],
  ["widget/learn"],
  ["widget/embed"],
  ["widget"],
  ["site"],
];

function webLayerOf(name: string): string {
  return /^widget\/[^/]+(?=\/)|^[^/]+/.exec(name)![0];
}

function webRowOf(name: string): number {
  return webRows.findIndex((row) => row.includes(webLayerOf(name)));
}

/** Each file of web/, with those that it imports: for their code or types, at once or on demand. */
const webImports = new Map(
  readdirSync(projectPath("web"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => {
      const text = readFileSync(projectPath("web", name), "utf8");
      const imported = [...text.matchAll(/(?:from |import[ (])"(\.[^"]+)"/g)]
        .map((match) => join(dirname(name), match[1]!))
        .filter((path) => !path.startsWith(".."))
        .map((path) => path.replace(/\.js$/, path.includes("wasm/") ? ".d.ts" : ".ts"));
      return [name, imported];
    }),
);

test("every folder of the web has its row", () => {
  expect(webImports.get("site/page.ts")).toContain("widget/element.ts");
  expect([...webImports.keys()].filter((name) => webRowOf(name) < 0)).toEqual([]);
});

test("a folder of the web imports only itself and earlier rows", () => {
  const wrong = [...webImports].flatMap(([name, imported]) =>
    imported
      .filter((path) => webLayerOf(path) !== webLayerOf(name) && webRowOf(path) >= webRowOf(name))
      .map((path) => `${name} imports ${path}`),
  );
  expect(wrong).toEqual([]);
});

test("no file of the web imports itself by way of others", () => {
  const circles: string[] = [];
  const visited = new Set<string>();
  const visit = (name: string, trail: string[]) => {
    if (trail.includes(name)) circles.push([...trail.slice(trail.indexOf(name)), name].join(" > "));
    if (visited.has(name)) return;
    visited.add(name);
    for (const path of webImports.get(name) ?? []) visit(path, [...trail, name]);
  };
  for (const name of webImports.keys()) visit(name, []);
  expect(circles).toEqual([]);
});
