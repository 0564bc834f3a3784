import { describe, expect, test } from "vitest";

import { type Path, type Scores, type Tables, trellis } from "./package.ts";

/** Its paths weigh BB 36, AA 30, AB 24 and BA 4: 94 in all. */
const lattice: Scores = {
  labels: ["A", "B"],
  unit: "probability",
  start: [6, 4],
  transitions: [
    [5, 4],
    [1, 9],
  ],
  node: [
    [1, 1],
    [1, 1],
  ],
};

const spell = (path: Path) => path.labels.map((label) => lattice.labels[label]).join("");
const near = (value: number) => expect.closeTo(value, 4) as number;
const logs = (rows: number[][]) => rows.map((row) => row.map((weight) => near(Math.log(weight))));

describe("a lattice typed by hand", () => {
  test("is decoded by each decoder in its own way", async () => {
    const found = await trellis.analyseScores(lattice, { beam: 2, nbest: 10 });
    expect([found.greedy, found.beam, found.viterbi, found.posterior].map(spell)).toEqual([
      "AA",
      "BB",
      "BB",
      "AB",
    ]);
    expect(found.nbest.map(spell)).toEqual(["BB", "AA", "AB", "BA"]);
    expect(found.viterbi.probability).toBeCloseTo(36 / 94, 5);
    expect(found.disagreement).toEqual({ greedyLeftAt: 0, beamLostAt: null, leastWidth: 2 });
  });

  test("shows the tables that one would fill in", async () => {
    const found = await trellis.analyseScores(lattice);
    expect(found.viterbi.best).toEqual(
      logs([
        [6, 4],
        [30, 36],
      ]),
    );
    expect(found.viterbi.backPointers).toEqual([
      [-1, -1],
      [0, 1],
    ]);
    expect(found.forward).toEqual(
      logs([
        [6, 4],
        [34, 60],
      ]),
    );
    expect(found.backward).toEqual(
      logs([
        [9, 10],
        [1, 1],
      ]),
    );
    expect(found.logPartition).toBeCloseTo(Math.log(94), 5);
    expect(found.marginals[0]).toEqual([near(54 / 94), near(40 / 94)]);
  });

  test("shows where the best path falls below the cut", async () => {
    const { greedy } = await trellis.analyseScores(lattice);
    expect(greedy.steps[0]).toMatchObject([
      { parent: -1, label: 0, kept: true, leadsToResult: true, leadsToBest: false },
      { parent: -1, label: 1, kept: false, leadsToResult: false, leadsToBest: true },
    ]);
  });

  test("follows a pin", async () => {
    const { viterbi } = await trellis.analyseScores(lattice, { pins: { 0: "A" } });
    expect(spell(viterbi)).toBe("AA");
    expect(viterbi.probability).toBeCloseTo(30 / 54, 5);
  });

  test("can be normalised at each step", async () => {
    const found = await trellis.analyseScores(lattice, { normalisation: "local" });
    expect(found.logPartition).toBeCloseTo(0, 5);
    expect(found.viterbi.probability).toBeCloseTo(0.4 * 0.9, 5);
  });

  test("tells search errors from model errors", async () => {
    const found = await trellis.analyseScores(lattice, { gold: ["B", "A"] });
    expect(found.greedy.againstGold).toMatchObject({ accuracy: 0.5, mistakes: ["search", null] });
    expect(found.viterbi.againstGold?.mistakes).toEqual([null, "model"]);
    expect(found.gold?.probability).toBeCloseTo(4 / 94, 5);
  });

  test("keeps to a scheme, unless the constraints are off", async () => {
    const scores = {
      labels: ["O", "B-PER", "I-PER"],
      transitions: [
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
      ],
      node: [
        [3, 0, 0],
        [0, 1, 2],
      ],
    };
    const legal = await trellis.analyseScores(scores, { scheme: "iob2" });
    expect(legal.viterbi).toMatchObject({ labels: [0, 1], illegal: [] });
    const free = await trellis.analyseScores(scores, { scheme: "iob2", constraints: false });
    expect(free.viterbi).toMatchObject({ labels: [0, 2], illegal: [1] });
  });

  test("may have no tokens", async () => {
    expect((await trellis.analyseScores({ ...lattice, node: [] })).viterbi.labels).toEqual([]);
  });

  test.for([
    [{ start: [1] }, "start must have 2 numbers"],
    [{ start: [-1, 1] }, "negative probability"],
    [{ start: [NaN, 1] }, "not NaN"],
    [{ start: [0, 0] }, "no label sequence is possible"],
    [{ node: [[1]] }, "each row of node"],
    [{ labels: ["A", "A"] }, "listed twice"],
  ] as const)("with %j is refused", async ([change, message]) => {
    await expect(trellis.analyseScores({ ...lattice, ...change })).rejects.toThrow(message);
  });
});

describe("one step of learning", () => {
  const hmm: Tables = {
    labels: ["hot", "cold"],
    words: ["ice", "tea"],
    unit: "probability",
    start: [0.6, 0.4],
    transitions: [
      [0.7, 0.3],
      [0.4, 0.6],
    ],
    emissions: [
      [0.9, 0.1],
      [0.2, 0.8],
    ],
  };

  test("by Baum-Welch gives probabilities back, and a greater likelihood", async () => {
    const step = await trellis.baumWelchStep(hmm, [["ice"]]);
    expect(step.logLikelihoodBefore).toBeCloseTo(Math.log(0.54 + 0.08), 5);
    expect(step.tables.start).toEqual([near(0.54 / 0.62), near(0.08 / 0.62)]);
    expect(step.logLikelihoodAfter).toBeCloseTo(0, 5);
  });

  test("by the perceptron moves scores from its guess to gold", async () => {
    const zeros = [
      [0, 0],
      [0, 0],
    ];
    const tables = { labels: hmm.labels, words: hmm.words, transitions: zeros, emissions: zeros };
    const step = await trellis.perceptronStep(tables, ["ice", "tea"], ["hot", "cold"]);
    expect(step.predicted).toEqual(["hot", "hot"]);
    expect(step.tables.emissions).toEqual([
      [0, -1],
      [0, 1],
    ]);
  });

  test("names a word that the tables lack", async () => {
    await expect(trellis.analyseTables(hmm, ["soup"])).rejects.toThrow("soup");
  });
});
