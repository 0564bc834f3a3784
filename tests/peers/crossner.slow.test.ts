import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { corpus } from "../support/corpora.ts";
import { pythonWith } from "../support/python.ts";

test("on 100 to 200 sentences the default CRF is on average as good as CRFsuite", ({
  sandbox,
  skip,
}) => {
  const python = pythonWith(skip, "pycrfsuite, seqeval", sandbox.root);
  let lead = 0;
  for (const domain of ["ai", "literature", "music", "politics", "science"]) {
    const [train = "", held = ""] = ["train", "test"].map((part) =>
      corpus(skip, `crossner/${domain}/${part}.txt`),
    );
    sandbox.succeed(["train", train, "--base", "none", "-o", "model"]);
    const { f1 } = JSON.parse(sandbox.succeed(["eval", "model", held, "--json"])) as { f1: number };
    const { score } = python("bench/peers/crfsuite_peer.py", train, held) as { score: number };
    process.stdout.write(
      `CrossNER ${domain}: ${(100 * f1).toFixed(2)}, CRFsuite ${score.toFixed(2)}\n`,
    );
    lead += 100 * f1 - score;
  }
  expect(lead).toBeGreaterThanOrEqual(0);
});
