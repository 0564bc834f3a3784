// The package in an app that has its bundler's default settings.
import { promisify } from "node:util";
import * as vite from "vite";
import { afterAll, expect, onTestFinished, test } from "vitest";
import webpack from "webpack";

import { runPackage } from "../../scripts/lib/packages.js";
import { launchChromium } from "../support/chromium.ts";
import { serve } from "../support/server.ts";
import { appWithPackage } from "./app.ts";

const script = `
import { loadTagger } from "trellis-tagger";
import * as engine from "trellis-tagger/engine";

async function main() {
  const model = new URL("trellis-tagger/models/en-ner.trellis", import.meta.url);
  const text = "Maria Lopez moved to Oslo.";
  const here = await loadTagger(model);
  const there = await engine.loadTagger(model);
  return [
    here.tag(text)[0]?.spans[0]?.text,
    (await there.tag(text))[0]?.spans[1]?.text,
    (await here.analyse(["Oslo"])).node.length,
    (await there.analyse(["Oslo"])).node.length,
    await engine.runsInWorker(),
  ].join();
}
main().catch(String).then((result) => document.body.innerHTML = "<output>" + result + "</output>");
`;

const app = appWithPackage();
app.write("src/index.js", script);
app.write("index.html", '<script type="module" src="/src/index.js"></script>');

const browser = await launchChromium();
afterAll(async () => {
  await browser.close();
  app.remove();
});

async function expectToWork(address: string): Promise<void> {
  const page = await browser.newPage();
  await page.goto(address);
  expect(await page.textContent("output")).toBe("Maria Lopez,Oslo,1,1,true");
}

async function expectFolderToWork(folder: string): Promise<void> {
  const server = await serve({ folder });
  onTestFinished(server.close);
  await expectToWork(server.origin);
}

test("Vite's development server", async () => {
  const server = await vite.createServer({
    root: app.root,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  await expectToWork(server.resolvedUrls!.local[0]!);
});

test("Vite's build, with no warning", async () => {
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  await vite.build({
    root: app.root,
    logLevel: "warn",
    customLogger: { ...vite.createLogger("error"), warn, warnOnce: warn },
  });
  expect(warnings).toEqual([]);
  await expectFolderToWork(app.path("dist"));
});

test("webpack's build", async () => {
  const compiler = webpack({
    context: app.root,
    mode: "production",
    output: { path: app.path("packed") },
  });
  const stats = await promisify(compiler.run.bind(compiler))();
  expect(stats?.compilation.errors.map(String)).toEqual([]);
  app.write("packed/index.html", '<script defer src="main.js"></script>');
  await expectFolderToWork(app.path("packed"));
});

test.for(["bundler", "nodenext"])("its types hold under %s resolution", async (resolution) => {
  app.write(
    "typed.ts",
    `${script}\n// @ts-expect-error\nloadTagger("").then((it) => it.tag("", { decoder: "?" }));`,
  );
  const module = resolution === "bundler" ? "esnext" : resolution;
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: "es2022",
    module,
    moduleResolution: resolution,
  };
  const config = app.write(
    "tsconfig.json",
    JSON.stringify({ compilerOptions, files: ["typed.ts"] }),
  );
  await expect(runPackage("tsc", ["--project", config])).resolves.toBeUndefined();
});
