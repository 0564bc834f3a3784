// Needs a Python with seqeval: python3, or the one that TRELLIS_PYTHON names.
import { execFileSync, spawnSync } from "node:child_process";
import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { projectPath } from "../support/paths.ts";

const python = process.env.TRELLIS_PYTHON ?? "python3";

// Lenient seqeval misreads BILOU, so it is no oracle for that.
const readings = [
  ...["IOB1", "IOB2", "IOBES"].map((scheme) => ({ scheme, mode: "lenient" })),
  ...["IOB1", "IOB2", "IOBES", "BILOU"].map((scheme) => ({ scheme, mode: "strict" })),
];

for (const { scheme, mode } of readings) {
  test(`score agrees with seqeval on 10,000 sequences: ${scheme}, ${mode}`, ({ sandbox, skip }) => {
    if (spawnSync(python, ["-c", "import seqeval"]).status !== 0) {
      skip(`${python} has no seqeval: install it, or set TRELLIS_PYTHON`);
    }
    const script = projectPath("tests/peers/seqeval_counts.py");
    const counts = execFileSync(python, [script, scheme, mode, "labels.txt"], {
      cwd: sandbox.root,
      encoding: "utf8",
    });
    const expected = JSON.parse(counts) as Record<string, object>;
    const options = mode === "strict" ? ["--strict", "--scheme", scheme] : [];
    const printed = sandbox.succeed(["score", "labels.txt", "--json", ...options]);
    const { types } = JSON.parse(printed) as { types: Record<string, object> };
    expect(Object.keys(types)).toHaveLength(200);
    expect(types).toMatchObject(expected);
  });
}
