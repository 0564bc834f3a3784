// What core/cli/files/system.hpp promises, through the program. These need no shell, so they run
// on Windows too.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { linkSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { expect, vi } from "vitest";

import { provideTool } from "../../scripts/lib/tools.js";
import { test } from "../cli/sandbox.ts";
import { projectPath } from "../support/paths.ts";
import { emulator, isForWindows, outputOfPort, portFolder, runPort, startPort } from "./port.ts";

const travels = readFileSync(projectPath("tests/fixtures/travels.conll"), "utf8");
const story = "Ana moved to Oslo.\n\n";
const redact = ["tag", "--patterns", "en-values", "--output", "redacted"];

test("paths and arguments may hold any letters", ({ sandbox }) => {
  sandbox.write("données 日本/Ελλάδα😀.conll", travels);
  const model = "données 日本/модель.trellis";
  outputOfPort(sandbox, ["train", "données 日本/Ελλάδα😀.conll", "--base", "none", "-o", model]);
  expect(outputOfPort(sandbox, ["tag", model], "Di left Rome.")).toContain("Rome\tB-LOC");
  const page = '<script id="trellis-export" type="application/json"></script>';
  for (const name of ["index", "embed", "one-file"]) sandbox.write(`site/${name}.html`, page);
  outputOfPort(sandbox, ["embed", model, "--text", "Zoë 東京", "--site", "site", "-o", "страница"]);
  expect(sandbox.has("страница/models/модель.trellis")).toBe(true);
  expect(sandbox.read("страница/index.html")).toContain(String.raw`Zo\u00eb \u6771\u4eac`);
  expect(runPort(sandbox, ["stats", "нет.conll"]).stderr).toBe(
    "trellis: нет.conll: cannot read it: No such file or directory\n",
  );
});

test("bytes pass through the standard streams unchanged", ({ sandbox }) => {
  expect(outputOfPort(sandbox, redact, "Pay $5\r\nor \x1a $6.\n")).toBe(
    "Pay [MONEY]\r\nor \x1a [MONEY].\n",
  );
  sandbox.write("a.conll", travels);
  const model = runPort(sandbox, ["train", "a.conll", "--base", "none", "-o", "-"]).bytes;
  expect(outputOfPort(sandbox, ["tag", "-", "a.conll"], model)).toContain("Paz I-LOC I-LOC");
  expect(outputOfPort(sandbox, ["--help"])).not.toContain("\r");
});

test("an output replaces a file whole, or not at all, and never an input", ({ sandbox }) => {
  sandbox.write("good.txt", story);
  sandbox.write("bad.txt", Buffer.from(`${story}\xff\n`, "latin1"));
  sandbox.write("out", "old");
  expect(runPort(sandbox, ["tag", "en-ner", "good.txt", "bad.txt", "-o", "out"]).status).toBe(1);
  expect(sandbox.read("out")).toBe("old");
  outputOfPort(sandbox, ["tag", "en-ner", "good.txt", "-o", "out"]);
  expect(sandbox.read("out")).toContain("Oslo\tB-LOC");

  linkSync(sandbox.path("good.txt"), sandbox.path("link"));
  for (const name of ["link", isForWindows ? ".\\GOOD.TXT" : "./good.txt"]) {
    expect(runPort(sandbox, ["tag", "en-ner", "good.txt", "-o", name]).stderr).toContain(
      "an input too",
    );
  }
  expect(runPort(sandbox, ["tag", "en-ner", "good.txt", "-o", "."]).stderr).toContain("a folder");
  outputOfPort(sandbox, ["tag", "en-ner", "good.txt", "-o", isForWindows ? "NUL" : "/dev/null"]);
  expect(readdirSync(sandbox.root).sort()).toEqual(["bad.txt", "good.txt", "link", "out"]);
});

test("a pipe is answered as it arrives, and a reader that leaves ends the program in silence", async ({
  sandbox,
}) => {
  const child = startPort(sandbox, ["tag", "en-ner"]);
  child.stdin.on("error", () => undefined).write(story);
  expect(String(await once(child.stdout, "data"))).toContain("Ana\t");
  child.stdout.destroy();
  child.stdin.end(story.repeat(100));
  expect(await child.stderr.toArray()).toEqual([]);
});

const utf16 = (text: string) => Buffer.from(text, "utf16le");
const bytesOf = (text: string) => Buffer.from(text, "latin1");

// Debian's C library for ARM64 comes without most of iconv's tables.
test.skipIf(emulator[0]?.startsWith("qemu")).for([
  ["latin1", "Zoë", bytesOf],
  [
    "windows-1252",
    "Šoë€",
    (text: string) => bytesOf(text.replaceAll("Š", "\x8a").replaceAll("€", "\x80")),
  ],
  ["ISO-8859-5", "Да", (text: string) => bytesOf(text.replaceAll("Да", "\xb4\xd0"))],
  ["shift_jis", "表示", (text: string) => bytesOf(text.replaceAll("表示", "\x95\x5c\x8e\xa6"))],
  ["utf-16", "Zoë𐐷", (text: string) => utf16(`\ufeff${text}`)],
  ["utf-16", "Zoë𐐷", (text: string) => utf16(`\ufeff${text}`).swap16()],
] as const)("%s is read and written", ([encoding, word, encode], { sandbox }) => {
  // An odd length puts the ends of the pieces that are read inside characters.
  const text = `${word} paid $50.\n`.repeat(20_000);
  sandbox.write("a.txt", encode(text));
  const { bytes } = runPort(sandbox, [...redact, "a.txt", "--encoding", encoding]);
  expect(bytes).toEqual(encode(text.replaceAll("$50", "[MONEY]")));
  sandbox.write("a.conll", encode(`${word} X\n`));
  expect(
    outputOfPort(sandbox, ["convert", "a.conll", "--to", "slash", "--encoding", encoding]),
  ).toBe(`${word}/X\n`);
});

test.skipIf(emulator[0]?.startsWith("qemu"))(
  "text in another encoding than the one named is refused",
  ({ sandbox }) => {
    const refusal = (encoding: string, bytes: Buffer) =>
      runPort(sandbox, ["tag", "en-ner", "--encoding", encoding], bytes).stderr;
    expect(refusal("ascii", bytesOf("One.\nZo\xeb left.\n"))).toContain(":2: this is not ascii");
    expect(refusal("utf-16le", utf16("One.\nA \ud800 b.\n"))).toContain(":2: this is not utf-16le");
    expect(refusal("utf-16le", utf16("One.\nAb").subarray(0, -1))).toContain(":2: this is not");
    expect(refusal("klingon", bytesOf("a"))).toContain("unknown encoding");
  },
);

// Wine turns the signal into Ctrl-C. On Windows itself, Node can only kill a program.
const canInterrupt = process.platform !== "win32";

test.runIf(canInterrupt)(
  "Ctrl-C leaves the old output, and no temporary file",
  async ({ sandbox }) => {
    sandbox.write("out", "old");
    const child = startPort(sandbox, ["tag", "en-upos", "-o", "out"]);
    child.stdin.write(story);
    await vi.waitFor(() => expect(readdirSync(sandbox.root)).toHaveLength(2), 120_000);
    child.kill("SIGINT");
    await once(child, "exit");
    expect(child.exitCode ?? child.signalCode).toBe(isForWindows ? 130 : "SIGINT");
    expect(readdirSync(sandbox.root)).toEqual(["out"]);
    expect(sandbox.read("out")).toBe("old");
  },
);

test.runIf(canInterrupt)("Ctrl-C in training keeps the model so far", async ({ sandbox }) => {
  sandbox.write("a.conll", travels);
  const child = startPort(sandbox, [
    "train",
    "a.conll",
    "--base",
    "none",
    "--epochs",
    "1000000",
    "-o",
    "m",
  ]);
  let log = "";
  child.stderr.on("data", (piece: Buffer) => {
    log += piece.toString();
    if (log.includes("pass 3") && !child.killed) child.kill("SIGINT");
  });
  await once(child, "exit");
  expect(child.exitCode).toBe(130);
  expect(outputOfPort(sandbox, ["tag", "m"], "Bo flew to Oslo .")).toContain("Oslo\tB-LOC");
});

test("an installed program finds its models from its own path", async ({ sandbox }) => {
  execFileSync(await provideTool("cmake"), [
    "--install",
    portFolder,
    "--prefix",
    sandbox.path("first"),
  ]);
  renameSync(sandbox.path("first"), sandbox.path("ещё раз"));
  const models = sandbox.path("ещё раз/share/trellis/models");
  renameSync(`${models}/en-upos.trellis`, `${models}/installed.trellis`);
  const program = sandbox.path(`ещё раз/bin/trellis${isForWindows ? ".exe" : ""}`);
  expect(
    runPort(sandbox, ["tag", "installed"], "It runs.\n", [...emulator, program]).stdout,
  ).toContain("VERB");
});
