// Runs the manual's commands, page by page, in a folder that has the files they name.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { expect } from "vitest";

import { type Sandbox, test, trellisProgram } from "../cli/sandbox.ts";
import { solversOf } from "../cli/solvers.ts";
import { projectPath } from "../support/paths.ts";
import { blocksOf, builds, outputOf, pages, textOf } from "./manual.ts";
import { provideFiles, standInDownload } from "./stand-ins.ts";

function commandsOf(page: string): string[] {
  return blocksOf(page, "sh").filter((block) => !builds(block));
}

function run(sandbox: Sandbox, block: string) {
  const needsHighs =
    block.includes("--decoder ilp") && !solversOf(sandbox, "en-upos").includes("ilp");
  const script = needsHighs ? block.replaceAll("--decoder ilp", "--decoder dual") : block;
  const env = {
    ...process.env,
    PATH: `${dirname(trellisProgram)}${delimiter}${process.env.PATH ?? ""}`,
    TRELLIS: trellisProgram,
    TRELLIS_DATA: sandbox.path("data"),
  };
  const args = ["-eo", "pipefail", "-c", `${standInDownload}\n${script}`];
  return spawnSync("bash", args, { cwd: sandbox.root, env, encoding: "utf8" });
}

for (const page of pages.filter((name) => commandsOf(name).length > 0)) {
  test(`the commands of ${page} run`, ({ sandbox }) => {
    provideFiles(sandbox);
    for (const block of commandsOf(page)) {
      const { status, stdout, stderr } = run(sandbox, block);
      expect(status, block + stderr).toBe(0);
      const printed = `${stderr}${stdout}`.split("\n").map((line) => line.trimEnd());
      for (const line of outputOf(page, block)) expect(printed, block).toContain(line);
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

test("no command hides from these tests in an indented block", () => {
  const command = /\n\n {4}(\w+=\S+ )*(trellis|echo|node|np[mx]|cmake|sh|hf|build\/\S+) .*/g;
  for (const page of pages) expect(textOf(page).match(command), page).toBeNull();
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
