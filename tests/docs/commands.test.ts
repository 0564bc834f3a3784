// Runs the manual's commands, page by page, in a folder that has the files they name.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { expect } from "vitest";

import { type Sandbox, test, trellisProgram } from "../cli/sandbox.ts";
import { projectPath } from "../support/paths.ts";
import { writeTinyBert } from "../support/tiny-bert.ts";

const pages = [
  "README.md",
  "models/README.md",
  ...readdirSync(projectPath("docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];
const textOf = (page: string) => readFileSync(projectPath(page), "utf8");

/** Commands that build, or that need a download, are run by the tests of those things. */
const runsElsewhere = /\b(npm|cmake|node|sh|hf) |data\/|\$/;

function commandsOf(page: string): string[] {
  return [...textOf(page).matchAll(/```sh\n(.*?)```/gs)]
    .map((block) => block[1]!)
    .filter((block) => !runsElsewhere.test(block));
}

function provideFiles(sandbox: Sandbox) {
  const corpus = readFileSync(projectPath("tests/fixtures/travels.conll"));
  for (const name of ["train", "dev", "test", "mine", "a"]) sandbox.write(`${name}.conll`, corpus);
  writeTinyBert(sandbox, { width: 66 });
  renameSync(sandbox.path("bert"), sandbox.path("all-MiniLM-L6-v2"));
  for (const name of ["export.jsonl", "b.csv"]) sandbox.succeed(["convert", "a.conll", "-o", name]);
  sandbox.succeed(["tag", "en-upos", "a.conll", "--output", "conllu", "-o", "all.conllu"]);
  sandbox.write("raw.txt", "Ana flew to Oslo. Bo left Lima.\n");
  sandbox.write("cities.txt", "Oslo\nLa Paz\n");
  sandbox.write("paths.txt", "010\tOslo\t3\n011\tLima\t2\n");
  for (const name of ["ner.trellis", "pos.trellis", "teacher.trellis"])
    sandbox.succeed(["train", "train.conll", "-o", name]);
}

for (const page of pages.filter((name) => commandsOf(name).length > 0)) {
  test(`the commands of ${page} run`, ({ sandbox }) => {
    provideFiles(sandbox);
    const env = {
      ...process.env,
      PATH: `${dirname(trellisProgram)}${delimiter}${process.env.PATH ?? ""}`,
    };
    for (const block of commandsOf(page)) {
      expect(() =>
        execFileSync("sh", ["-ec", block], { cwd: sandbox.root, env, stdio: "pipe" }),
      ).not.toThrow();
    }
  });
}

test("every command's help has an example, and the manual lists the command", ({ sandbox }) => {
  const list = sandbox.succeed(["--help"]).split("SUBCOMMANDS:")[1]!.split("\n\n")[0]!;
  const commands = list.match(/(?<=^ {2})\w+/gm)!;
  expect(commands).toContain("train");
  for (const command of commands) {
    expect(sandbox.succeed([command, "--help"])).toMatch(
      new RegExp(`Examples?:[^]*trellis ${command}`),
    );
    expect(textOf("docs/cli.md")).toContain(`\`${command}`);
  }
});

test("every link within the manual leads to a file", () => {
  for (const page of pages) {
    for (const [, target] of textOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      expect(existsSync(projectPath(dirname(page), target!)), `${page}: ${target!}`).toBe(true);
    }
  }
});

test("models/README.md has the shipped models' cards", () => {
  expect(
    execFileSync(process.execPath, [projectPath("models/recipes/cards.js")], { encoding: "utf8" }),
  ).toBe(textOf("models/README.md"));
});
