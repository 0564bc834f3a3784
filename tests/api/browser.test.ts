// The package in Chromium, under the conditions of other people's pages.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";

import type * as Engine from "../../web/api/engine.ts";
import { launchChromium } from "../support/chromium.ts";
import { countsOf, exportCounts, exportPath } from "../support/exports.ts";
import { projectPath } from "../support/paths.ts";
import { type Reply, serve, type ServerOptions, type TestServer } from "../support/server.ts";

declare const trellis: typeof Engine;

const browser = await launchChromium();
afterAll(() => browser.close());

async function host(options: ServerOptions = {}): Promise<TestServer> {
  const server = await serve({ folder: projectPath(), ...options });
  onTestFinished(server.close);
  return server;
}

interface Situation extends ServerOptions {
  /** Where the package comes from; by default, the page's own origin. */
  scriptOrigin?: string;
  entry?: "engine" | "index";
  /** Runs before the page's scripts. */
  prepare?: () => void;
}

/** A page at /course/ that has the package as `trellis`. */
async function open(situation: Situation = {}): Promise<{ page: Page; server: TestServer }> {
  const { scriptOrigin = "", entry = "engine", prepare, replies, headers } = situation;
  const script = `import * as trellis from "${scriptOrigin}/dist/${entry}.js"; window.trellis = trellis;`;
  const course = {
    "/course/": { body: '<script type="module" src="page.js"></script>' },
    "/course/page.js": { body: script },
  };
  const server = await host({ headers, replies: { ...course, ...replies } });
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  if (prepare) await page.addInitScript(prepare);
  await page.goto(`${server.origin}/course/`);
  return { page, server };
}

function findNames(page: Page): Promise<string[] | undefined> {
  return page.evaluate(async () => {
    const tagger = await trellis.loadTagger("../models/en-ner.trellis");
    const [sentence] = await tagger.tag("Maria Lopez moved to Oslo.");
    return sentence?.spans.map((span) => span.text);
  });
}

const names = ["Maria Lopez", "Oslo"];
const inWorker = (page: Page) => page.evaluate(() => trellis.runsInWorker());
const policy = (rules: string) => ({ "content-security-policy": rules });
const count = (server: TestServer, ending: string) =>
  server.requests.filter((path) => path.endsWith(ending)).length;

describe.for(["index", "engine"] as const)("%s.js", (entry) => {
  test("tags without the lab module, and loads that when it is needed", async () => {
    const { page, server } = await open({ entry });
    expect(await findNames(page)).toEqual(names);
    expect(count(server, "lab.wasm")).toBe(0);
    const scores = {
      labels: ["A", "B"],
      transitions: [
        [0, 0],
        [0, 0],
      ],
      node: [[0, 1]],
    };
    const found = await page.evaluate((given) => trellis.analyseScores(given), scores);
    expect(found.viterbi.labels).toEqual([1]);
    expect(count(server, "lab.wasm")).toBe(1);
  });

  test("works under a strict policy, with the WebAssembly served as plain text", async () => {
    const replies = { "/dist/wasm/tag.wasm": { headers: { "content-type": "text/plain" } } };
    const headers = policy("default-src 'self'; script-src 'self' 'wasm-unsafe-eval'");
    expect(await findNames((await open({ entry, replies, headers })).page)).toEqual(names);
  });

  test("explains a policy that forbids WebAssembly", async () => {
    const { page } = await open({ entry, headers: policy("script-src 'self'") });
    await expect(findNames(page)).rejects.toThrow("Add 'wasm-unsafe-eval'");
  });

  test.for<[string, Reply, string]>([
    ["/dist/wasm/tag.wasm", { status: 404 }, "404"],
    ["/dist/wasm/tag.wasm", { body: "<!DOCTYPE html><title>Home</title>" }, "web page"],
    ["/models/en-ner.trellis", { status: 404 }, "404"],
    ["/models/en-ner.trellis", { body: "\n<html></html>" }, "web page"],
    ["/models/en-ner.trellis", { body: "hello" }, "model"],
  ])("names %s when it gets %j", async ([path, reply, cause]) => {
    const { page } = await open({ entry, replies: { [path]: reply } });
    await expect(findNames(page)).rejects.toThrow(
      new RegExp(`Cannot load \\S*${path}: .*${cause}`),
    );
  });

  test("takes the WebAssembly as bytes", async () => {
    const { page, server } = await open({ entry });
    await page.evaluate(async () => {
      const response = await fetch("/web/api/wasm/tag.wasm");
      trellis.setWasmSources({ tag: await response.arrayBuffer() });
    });
    expect(await findNames(page)).toEqual(names);
    expect(count(server, "/dist/wasm/tag.wasm")).toBe(0);
  });
});

test("a browser without SIMD is told so", async () => {
  const prepare = () => void (WebAssembly.validate = () => false);
  await expect(findNames((await open({ entry: "index", prepare })).page)).rejects.toThrow("SIMD");
});

describe("the engine", () => {
  test("gives ten callers one worker, one download, and progress for each", async () => {
    const { page, server } = await open();
    const finished = await page.evaluate(async () => {
      const shares: number[] = [];
      const loads = Array.from({ length: 10 }, (_, caller) =>
        trellis.loadTagger(caller % 2 ? "../models/en-ner.trellis" : "/models/en-ner.trellis", {
          onProgress: ({ loaded, total }) => (shares[caller] = loaded / total!),
        }),
      );
      await Promise.all(loads);
      return shares;
    });
    expect(finished).toEqual(Array(10).fill(1));
    expect(await inWorker(page)).toBe(true);
    expect(page.workers()).toHaveLength(1);
    expect([count(server, ".trellis"), count(server, ".wasm")]).toEqual([1, 1]);
  });

  test("tries a failed download again", async () => {
    const reply: Reply = { status: 503 };
    const { page } = await open({ replies: { "/models/en-ner.trellis": reply } });
    await expect(findNames(page)).rejects.toThrow("503");
    delete reply.status;
    expect(await findNames(page)).toEqual(names);
  });

  test("frees a model that is dropped, but not while one of its methods is kept", async () => {
    const { page } = await open();
    await inWorker(page);
    await page.workers()[0]!.evaluate(() => {
      addEventListener("message", ({ data }: MessageEvent<{ path: string[] }>) => {
        if (data.path[0] === "dispose") Object.assign(globalThis, { hasFreed: true });
      });
    });
    const kept = await page.evaluateHandle(async () => {
      const bytes = await (await fetch("/models/gmb-pos-word.trellis")).arrayBuffer();
      await trellis.loadTagger(bytes);
      return (await trellis.loadTagger(bytes)).tag;
    });
    const hasFreed = async () => {
      await page.requestGC();
      return page.workers()[0]!.evaluate(() => "hasFreed" in globalThis);
    };
    await expect.poll(hasFreed, { timeout: 60_000 }).toBe(true);
    expect(await kept.evaluate((tag) => tag("It runs."))).toHaveLength(1);
  });

  test("has a worker even when its script comes from another origin", async () => {
    const other = await host({ headers: { "access-control-allow-origin": "*" } });
    const { page } = await open({ scriptOrigin: other.origin });
    expect(await findNames(page)).toEqual(names);
    expect(await inWorker(page)).toBe(true);
  });

  test("runs on the main thread where workers are forbidden", async () => {
    const { page } = await open({ headers: policy("worker-src 'none'") });
    expect(await findNames(page)).toEqual(names);
    expect(await inWorker(page)).toBe(false);
  });

  test("passes a failure on as an Error, and carries on", async () => {
    const { page } = await open();
    const message = await page.evaluate(async () => {
      const tagger = await trellis.loadTagger("../models/en-ner.trellis");
      return tagger
        .tag("Ana", { beam: 0 })
        .catch((error: unknown) => error instanceof Error && error.message);
    });
    expect(message).toContain("`beam`");
    expect(await findNames(page)).toEqual(names);
  });

  test("trains until it is told to stop, and the model is ready for use", async () => {
    const { page } = await open();
    const { labels, passes } = await page.evaluate(async () => {
      const controller = new AbortController();
      const trained = await trellis.train(
        { content: "the D\ndog N\n\na D\ncat N\n\n".repeat(500) },
        { epochs: 1_000_000 },
        {
          signal: controller.signal,
          // How far training has come by its first report depends on the machine.
          onProgress: ({ passes }) => {
            if (passes.length > 0) controller.abort();
          },
        },
      );
      const tagger = await trellis.loadTagger(trained.model);
      const { tokens } = await tagger.tagTokens(["a", "dog"]);
      return { labels: tokens.map((token) => token.label), passes: trained.passes.length };
    });
    expect(labels).toEqual(["D", "N"]);
    expect(passes).toBeLessThan(1_000_000);
  });
});

test("every reader runs in the browser", async () => {
  const { page } = await open();
  const fileOf = (name: string) => ({ name, content: readFileSync(exportPath(name), "utf8") });
  for (const [name, format, ...counts] of exportCounts) {
    const source = { ...fileOf(name), otherFiles: format === "brat" ? [fileOf("brat.txt")] : [] };
    const stats = await page.evaluate((given) => trellis.corpusStats(given), source);
    expect(countsOf(stats), name).toEqual(counts);
  }
});
