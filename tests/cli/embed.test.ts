// The pages that these exports make are opened in tests/browser/site.test.ts.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";

import { shippedModel } from "../support/paths.ts";
import { test } from "./sandbox.ts";

const ner = shippedModel("gmb-ner-hmm");
const pos = shippedModel("gmb-pos-word");

function manifestOf(page: string): { files?: Record<string, string> } {
  return JSON.parse(/id="trellis-export"[^>]*>(.*?)<\/script>/s.exec(page)![1]!) as object;
}

test("a folder has the page, the widget and only the given models", ({ sandbox }) => {
  const text = "</script><b>Ana</b>";
  sandbox.succeed(["embed", ner, pos, "-o", "public/tagger", "--text", text]);
  const files = readdirSync(sandbox.path("public/tagger"));
  expect(files).toEqual(expect.arrayContaining(["embed.html", "widget.js", "tag.wasm"]));
  expect(files.filter((file) => /tsv|one-file/.test(file))).toEqual([]);
  expect(readdirSync(sandbox.path("public/tagger/models"))).toHaveLength(2);
  expect(manifestOf(sandbox.read("public/tagger/index.html"))).toMatchObject({
    models: ["gmb-ner-hmm", "gmb-pos-word"],
    text,
  });
});

test("a single file holds every byte, whatever the length modulo 3", ({ sandbox }) => {
  sandbox.succeed(["embed", ner, pos, "--single-file", "-o", "page.html"]);
  sandbox.succeed(["embed", ner, "--single-file", "-o", "folder"]);
  expect(readdirSync(sandbox.path("folder"))).toEqual(["index.html"]);
  const { files } = manifestOf(sandbox.read("page.html"));
  expect(files!["models/gmb-pos-word.trellis"] === readFileSync(pos, "base64")).toBe(true);

  sandbox.write(
    "site/one-file.html",
    '<script id="trellis-export" type="application/json"></script>',
  );
  for (const bytes of ["a", "ab", "abc"]) sandbox.write(`site/${bytes}.wasm`, bytes);
  sandbox.succeed(["embed", ner, "--single-file", "--site", "site", "-o", "page.html"]);
  expect(manifestOf(sandbox.read("page.html")).files).toMatchObject({
    "a.wasm": "YQ==",
    "ab.wasm": "YWI=",
    "abc.wasm": "YWJj",
  });
});

test("it updates its own export, and replaces nobody else's page", ({ sandbox }) => {
  sandbox.succeed(["embed", ner, "-o", "out"]);
  sandbox.succeed(["embed", pos, "-o", "out"]);
  expect(manifestOf(sandbox.read("out/index.html"))).toMatchObject({ models: ["gmb-pos-word"] });

  sandbox.write("course/index.html", "My course");
  for (const flags of [[], ["--single-file"]]) {
    expect(sandbox.fail(["embed", ner, "-o", "course", ...flags])).toContain("course/index.html");
  }
  expect(readdirSync(sandbox.path("course"))).toEqual(["index.html"]);
  expect(sandbox.read("course/index.html")).toBe("My course");
});

test("a bad model, two of one name, or no built site: an error, and nothing written", ({
  sandbox,
}) => {
  sandbox.write("hello.trellis", "hello");
  expect(sandbox.fail(["embed", ner, "hello.trellis", "-o", "out"])).toContain("hello.trellis");
  expect(sandbox.fail(["embed", ner, ner, "-o", "out"])).toContain("two models are named");
  expect(sandbox.fail(["embed", ner, "-o", "out", "--site", "."])).toContain("npm run build");
  expect(sandbox.has("out")).toBe(false);
});
