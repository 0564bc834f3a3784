// Exercises: their keys against enumeration, and their marking.
import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";

import { type Answers, solvers } from "./exercise-reading.ts";
import { type Exercise, type ExerciseKind, trellis } from "./package.ts";

const { makeExercise, markExercise } = trellis;
const kinds = Object.keys(solvers) as ExerciseKind[];

function seeds(count: number): string[] {
  return Array.from({ length: count }, (_, at) => (at % 2 ? `s${at}` : String(2_027_000 + at)));
}

function withoutNoise(answers: Answers): Answers {
  const tidy = ([id, entry]: [string, Answers[string]]) =>
    [id, typeof entry === "number" ? Number(entry.toPrecision(11)) + 0 : entry] as const;
  return Object.fromEntries(Object.entries(answers).map(tidy));
}

function keyOf({ blanks }: Exercise): Answers {
  return withoutNoise(Object.fromEntries(blanks.map(({ id, key }) => [id, key])));
}

/** Works out a line such as "max(0.3 × 0.2, 0.1 × 0.5) × 0.4". Undefined if it is in words. */
function evaluate(working: string): number | undefined {
  const code = working.replaceAll("×", "*").replaceAll("−", "-");
  if (!/^(max|[\d\s.,()*/+-])+$/.test(code)) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- it is only arithmetic
  return (new Function("max", `return ${code}`) as (max: typeof Math.max) => number)(Math.max);
}

describe.each(kinds)("%s", (kind) => {
  test("for 1,000 seeds the key agrees with enumeration, has no tie, and makes its point", async () => {
    const variants = new Set<string>();
    for (const seed of seeds(1000)) {
      const exercise = await makeExercise(kind, seed);
      // A solver throws if it meets a tie.
      const { answers, makesItsPoint } = solvers[kind](exercise);
      expect(keyOf(exercise), seed).toEqual(withoutNoise(answers));
      expect(makesItsPoint, seed).toBe(true);
      variants.add(JSON.stringify(exercise.given));
    }
    expect(variants.size).toBeGreaterThan(850);
  });

  test("its numbers suit a pencil, and the working leads to each answer", async () => {
    for (const seed of seeds(100)) {
      const { given, blanks } = await makeExercise(kind, seed);
      const cells = given.flatMap(({ rows }) => rows.flatMap((row) => row.cells as string[]));
      expect(cells.filter((cell) => /\d/.test(cell) && !/^(0\.[1-9]|−?\d)$/.test(cell))).toEqual(
        [],
      );
      const isOff = ({ working, key }: (typeof blanks)[number]) =>
        Math.abs((evaluate(working) ?? NaN) - Number(key)) > 1e-3 * Math.abs(Number(key));
      expect(blanks.filter(isOff), seed).toEqual([]);
    }
  });

  test("a student who rounds to two digits gets every point", async () => {
    for (const seed of seeds(100)) {
      const { answers } = solvers[kind](await makeExercise(kind, seed));
      for (const [id, entry] of Object.entries(answers)) {
        if (typeof entry === "number") answers[id] = Number(entry.toPrecision(2));
      }
      const { marks } = await markExercise(kind, seed, answers);
      expect(Object.values(marks).filter(({ verdict }) => verdict !== "right")).toEqual([]);
    }
  });

  test("nothing, or zeros and the first choice throughout, earns under half", async () => {
    let [score, outOf] = [0, 0];
    for (const seed of seeds(50)) {
      const { blanks } = await makeExercise(kind, seed);
      expect((await markExercise(kind, seed, {})).score).toBe(0);
      const lazy = Object.fromEntries(blanks.map(({ id, choices }) => [id, choices[0] ?? 0]));
      const marking = await markExercise(kind, seed, lazy);
      [score, outOf] = [score + marking.score, outOf + marking.outOf];
    }
    // Some keys are 0 or O.
    expect(score / outOf).toBeLessThan(0.5);
  });
});

// Teachers keep their keys. If this fails, mend the code and leave these as they are.
test("a seed's variant never changes", async () => {
  const digests: Record<string, string> = {};
  for (const kind of kinds) {
    const hash = createHash("sha256");
    for (const seed of [...seeds(200), "", "Zoë", "学生"]) {
      const exercise = await makeExercise(kind, seed);
      const cells = exercise.given.map(({ rows }) => rows.map((row) => row.cells));
      hash.update(JSON.stringify([cells, keyOf(exercise)]));
    }
    digests[kind] = hash.digest("hex").slice(0, 12);
  }
  expect(digests).toMatchInlineSnapshot(`
    {
      "beam": "8367a40d05cf",
      "forward": "309e7cf01575",
      "hmm-counts": "6e416094b1dd",
      "iob": "3379b9ab3b97",
      "perceptron": "c958fd33cec5",
      "scores": "fa88de129be1",
      "viterbi": "e7739aa6f839",
    }
  `);
});

test("a seed is the same however it is typed, or saved by a spreadsheet", async () => {
  const variant = async (seed: string) => JSON.stringify(await makeExercise("viterbi", seed));
  expect(await variant(" S 1234\u00a0")).toBe(await variant("s1234"));
  expect(await variant("001234")).toBe(await variant("1234"));
  expect(await variant("ZOE\u0308")).toBe(await variant("zoë"));
  expect(await variant("s1234")).not.toBe(await variant("1234"));
});

async function verdictOf(kind: ExerciseKind, id: string, entries: Answers): Promise<string> {
  const { slip, verdict } = (await markExercise(kind, "s1234", entries)).marks[id]!;
  return slip ?? verdict;
}

test.each([
  [0.018144, "right"],
  [0.0181, "right"],
  [0.018, "right"],
  [0.01814, "right"],
  [0.02, "too-few-digits"],
  [0.0182, "wrong"],
  [0.019, "wrong"],
  [0.18144, "wrong"],
  [-0.018144, "wrong"],
  [NaN, "unreadable"],
  [Infinity, "unreadable"],
])("for 0.018144, the entry %d is %s", async (entry, verdict) => {
  expect(await verdictOf("viterbi", "cell-3-Verb", { "cell-3-Verb": entry })).toBe(verdict);
});

test("a decimal may be cut off after three digits, and a count must be exact", async () => {
  const cell = (entry: number) => verdictOf("viterbi", "cell-3-Noun", { "cell-3-Noun": entry });
  expect([await cell(0.004608), await cell(0.00461), await cell(0.0046)]).toEqual(
    Array(3).fill("right"),
  );
  const entries = { "cell-1-Noun": 0.719 };
  expect(await verdictOf("viterbi", "cell-1-Noun", entries)).toBe("wrong");
  const thirds = (entry: number) =>
    verdictOf("scores", "recall", { gold: 3, correct: 2, recall: entry });
  expect([await thirds(0.666), await thirds(66.7), await thirds(0.66)]).toEqual([
    "follows",
    "follows",
    "wrong",
  ]);
  expect(await verdictOf("perceptron", "gold-score", { "gold-score": 4.01 })).toBe("wrong");
});

test("one slip costs one point, though it changes the rest of the table", async () => {
  // The start is 0.9 and 0.1. Here the first emission, 0.8, is forgotten.
  const { marks, score, outOf } = await markExercise("viterbi", "s1234", {
    ...keyOf(await makeExercise("viterbi", "s1234")),
    "cell-1-Noun": 0.9,
    "cell-2-Noun": 0.9 * 0.8 * 0.1,
    "cell-2-Verb": 0.9 * 0.2 * 0.2,
    "cell-3-Noun": 0.072 * 0.8 * 0.1,
    "cell-3-Verb": 0.023,
  });
  expect(score).toBe(outOf - 1);
  expect(marks["cell-1-Noun"]).toMatchObject({ verdict: "wrong", slip: "no-emission" });
  expect(marks["cell-3-Verb"]).toEqual({ verdict: "follows" });
});

test("going on from a rounded number is right", async () => {
  const entries = { "cell-2-Verb": 0.029, "cell-3-Verb": 0.029 * 0.9 * 0.7 };
  expect(await verdictOf("viterbi", "cell-3-Verb", entries)).toBe("right");
});

test("two kept paths in each other's places cost one point", async () => {
  const exercise = await makeExercise("beam", "s1234");
  const key = keyOf(exercise);
  const other = (id: string) =>
    id.replace(
      /^(kept-1|cell-2)-([12])/,
      (_, part: string, rank: string) => `${part}-${3 - +rank}`,
    );
  const entries = Object.fromEntries(Object.keys(key).map((id) => [id, key[other(id)]!]));
  const { score, outOf, marks } = await markExercise("beam", "s1234", entries);
  expect([outOf - score, marks["kept-1-1"]!.slip]).toEqual([1, "order"]);
});

test("a wrong type, count or guess is carried forward", async () => {
  const types = { "token-1": "B-PER", "token-2": "I-PER" };
  expect(await verdictOf("iob", "token-2", types)).toBe("follows");
  const { key } = (await makeExercise("hmm-counts", "s1234")).blanks[1]!;
  const share = keyOf(await makeExercise("hmm-counts", "s1234"))["Noun-Verb"];
  const counts = { "count-Noun": 20, "Noun-Verb": (Number(share) * Number(key)) / 20 };
  expect(await verdictOf("hmm-counts", "Noun-Verb", counts)).toBe("follows");
  // The start weight of Verb is 0, and gold is Noun Verb Noun.
  const weights = { guess: "Verb Verb Verb", "start-1-2": -1 };
  expect(await verdictOf("perceptron", "start-1-2", weights)).toBe("follows");
  const copied = { guess: "Noun Verb Noun", "transition-1-1": 1 };
  expect(await verdictOf("perceptron", "transition-1-1", copied)).not.toBe("follows");
});

test("an unknown exercise, blank or choice is named", async () => {
  await expect(makeExercise("crf" as ExerciseKind, "1")).rejects.toThrow(/viterbi, forward/);
  await expect(markExercise("iob", "1", { total: 1 })).rejects.toThrow(/no blank "total"/);
  expect(await verdictOf("iob", "token-1", { "token-1": "PER" })).toBe("unreadable");
});
