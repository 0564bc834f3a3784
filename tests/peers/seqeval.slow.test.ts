import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { pythonWith } from "../support/python.ts";

// Lenient seqeval misreads BILOU, so it is no oracle for that.
const readings = [
  ...["IOB1", "IOB2", "IOBES"].map((scheme) => ({ scheme, mode: "lenient" })),
  ...["IOB1", "IOB2", "IOBES", "BILOU"].map((scheme) => ({ scheme, mode: "strict" })),
];

for (const { scheme, mode } of readings) {
  test(`score agrees with seqeval on 10,000 sequences: ${scheme}, ${mode}`, ({ sandbox, skip }) => {
    const python = pythonWith(skip, "seqeval", sandbox.root);
    const expected = python("peers/seqeval_counts.py", scheme, mode, "labels.txt") as object;
    const options = mode === "strict" ? ["--strict", "--scheme", scheme] : [];
    const printed = sandbox.succeed(["score", "labels.txt", "--json", ...options]);
    const { types } = JSON.parse(printed) as { types: Record<string, object> };
    expect(Object.keys(types)).toHaveLength(200);
    expect(types).toMatchObject(expected);
  });
}
