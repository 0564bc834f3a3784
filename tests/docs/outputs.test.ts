// These pages open with commands that need no files, and then show what those print.
import { execFileSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { expect } from "vitest";

import { test, trellisProgram } from "../cli/sandbox.ts";
import { blocksOf } from "./manual.ts";

test.for(["cli", "options", "scoring", "limits", "beyond-the-chain"])(
  "docs/%s.md opens with what its commands print",
  (name, { sandbox }) => {
    const [commands, shown] = ["sh", "text"].map((kind) => blocksOf(`docs/${name}.md`, kind)[0]!);
    const env = { PATH: `${dirname(trellisProgram)}${delimiter}${process.env.PATH ?? ""}` };
    const options = { cwd: sandbox.root, env, encoding: "utf8", stdio: "pipe" } as const;
    expect(execFileSync("bash", ["-ec", commands!], options)).toContain(shown);
  },
);
