import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { pythonWith } from "../support/python.ts";

test("likelihoods and a Baum-Welch step agree with hmmlearn", ({ sandbox, skip }) => {
  const python = pythonWith(skip, "hmmlearn, safetensors", sandbox.root);
  let state = 1;
  const below = (count: number) => (state = (state * 48271) % 2147483647) % count;
  const lines = Array.from({ length: 40 }, () =>
    Array.from({ length: 1 + below(12) }, () => `w${below(15)}`).join(" "),
  );
  sandbox.write("text.txt", lines.join("\n"));

  const train = [
    "train",
    "text.txt",
    "--input",
    "text",
    "--sentences",
    "lines",
    "--model",
    "hmm",
    "--no-smoothing",
  ];
  sandbox.succeed([
    ...train,
    "--states",
    "4",
    "--epochs",
    "3",
    "--tokenizer",
    "whitespace",
    "-o",
    "before",
  ]);
  sandbox.succeed([...train, "--init", "before", "--epochs", "1", "-o", "after"]);
  const expected = python("peers/hmmlearn_check.py", "before", "text.txt") as Record<
    string,
    number[]
  >;
  for (const [model, likelihoods] of Object.entries(expected)) {
    const ours = sandbox
      .succeed(["likelihood", model, "text.txt"])
      .trim()
      .split("\n")
      .map(parseFloat);
    expect(ours).toEqual(likelihoods.map((value): unknown => expect.closeTo(value, 4)));
  }
  expect(expected.after).not.toEqual(expected.before);
});
