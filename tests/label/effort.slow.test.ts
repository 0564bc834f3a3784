// How much work the guesses save. The queue was tuned on snips's dev set, and never on these tests.
import { readFileSync } from "node:fs";
import { expect, test, type TestContext } from "vitest";

import { type Example, readExamples } from "../../web/api/index.ts";
import { corpus } from "../support/corpora.ts";
import { type Outcome, race, type Race, shuffled } from "./simulated-user.ts";

async function snips(skip: TestContext["skip"], part: string): Promise<Example[]> {
  const [texts, labels] = ["in", "out"].map((side) =>
    readFileSync(corpus(skip, `snips/${part}.seq.${side}`), "utf8")
      .trim()
      .split("\n"),
  );
  const content = texts!.map((text, at) => `${text.trim()}\t${labels![at]!.trim()}`).join("\n");
  return (await readExamples({ name: "snips.tsv", content })).examples;
}

/** The mean of three samples. */
async function meanLead(name: string, given: Omit<Race, "seed">): Promise<number> {
  const outcomes: Outcome[] = [];
  for (const seed of [11, 12, 13]) outcomes.push(await race({ ...given, seed }));
  for (const { plain, user } of outcomes) {
    expect(3 * user.actions).toBeLessThanOrEqual(plain.actions);
    console.log(
      `${name}: the plain CRF has ${plain.score.toFixed(1)} for ${plain.actions} actions; the user ` +
        `${user.score.toFixed(1)} for ${user.actions}, in ${user.examples} examples`,
    );
  }
  return outcomes.reduce((sum, { plain, user }) => sum + user.score - plain.score, 0) / 3;
}

test("on snips, a third of the actions reaches the plain CRF of 300 examples", async ({ skip }) => {
  const [pool, test] = [await snips(skip, "train"), await snips(skip, "test")];
  expect(await meanLead("snips", { pool, test, task: "spans" })).toBeGreaterThanOrEqual(0);
});

test("on usaddress, a third of the actions reaches the plain CRF of 300 examples", async ({
  skip,
}) => {
  const content = readFileSync(corpus(skip, "usaddress/labeled.xml"));
  const { examples } = await readExamples({ name: "labeled.xml", content });
  // The corpus has no test set, so one is drawn from its distinct addresses.
  const distinct = shuffled(
    [...new Map(examples.map((each) => [each.text.toLowerCase(), each])).values()],
    1,
  );
  const [test, pool] = [distinct.slice(0, 400), distinct.slice(400)];
  expect(await meanLead("usaddress", { pool, test, task: "tokens" })).toBeGreaterThanOrEqual(0);
});
