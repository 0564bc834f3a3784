import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { createTar } from "nanotar";
import { afterAll, afterEach, beforeEach, expect, test } from "vitest";

import { provideCorpora } from "../../scripts/lib/corpora.js";
import { Folder } from "../support/folder.ts";
import { serve } from "../support/server.ts";

const text = "Ana\tB-PER\nran\tO\n";
const bytes = Buffer.from(text);
const sha256 = createHash("sha256").update(text).digest("hex");
const bzipped = "QlpoOTFBWSZTWfAcPD8AAALXgAAwAAIyANAAIAEQACAAIpoNP1PUhA0DQpEmWBLbPi7kinChIeA4eH4=";
const readme = Buffer.from("Not the corpus");

const server = await serve({
  replies: {
    "/plain.txt": { body: text },
    "/one.gz": { body: gzipSync(text) },
    "/one.bz2": { body: Buffer.from(bzipped, "base64") },
    "/two.zip": { body: zipSync({ README: readme, "inner/name.csv": bytes }) },
    "/two.tar.gz": {
      body: gzipSync(
        createTar([
          { name: "inner" },
          { name: "README", data: readme },
          { name: "inner/name.txt", data: bytes },
        ]),
      ),
    },
    "/changed.txt": { body: "Something else" },
    "/broken.zip": { body: "Not an archive" },
  },
});
afterAll(server.close);

let folder: Folder;
beforeEach(() => {
  folder = new Folder();
  server.requests.length = 0;
});
afterEach(() => folder.remove());

function provide(paths: Record<string, string>): Promise<string[]> {
  const sources = Object.entries(paths).map(
    ([name, path]) => [name, { url: server.origin + path, sha256 }] as const,
  );
  return provideCorpora(Object.fromEntries(sources), folder.root, () => undefined);
}

test.for(["/plain.txt", "/one.gz", "/one.bz2", "/two.zip", "/two.tar.gz"])(
  "the corpus is taken from %s",
  async (path) => {
    expect(await provide({ "corpus/train.txt": path })).toEqual([]);
    expect(folder.read("corpus/train.txt")).toBe(text);
  },
);

test("a file that is there is not downloaded again", async () => {
  folder.write("a.txt", text);
  expect(await provide({ "a.txt": "/plain.txt" })).toEqual([]);
  expect(server.requests).toEqual([]);
});

test("a file that the user has changed is reported and kept", async () => {
  folder.write("a.txt", "my corrections");
  expect(await provide({ "a.txt": "/plain.txt" })).toEqual([expect.stringContaining("changed")]);
  expect(folder.read("a.txt")).toBe("my corrections");
});

test("a bad download is named, leaves no file, and does not stop the others", async () => {
  const paths = { a: "/changed.txt", b: "/missing.txt", c: "/broken.zip", d: "/plain.txt" };
  expect(await provide(paths)).toEqual([
    expect.stringMatching(/changed\.txt.*checksum/),
    expect.stringMatching(/missing\.txt.*404/),
    expect.stringContaining("broken.zip"),
  ]);
  expect(Object.keys(paths).filter((name) => folder.has(name))).toEqual(["d"]);
});
