// Reads an exercise as a student does, from its printed tables alone, and solves it by listing
// every path. It shares no code with the library.
import type { Entry, Exercise, ExerciseTable } from "./package.ts";

export type Answers = Record<string, Entry>;

function numbersOf({ rows }: ExerciseTable): number[][] {
  return rows.map(({ cells }) => cells.map((cell) => Number((cell as string).replace("−", "-"))));
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The three tables of a decoding or perceptron exercise. */
export class Model {
  readonly labels: string[];
  readonly start: number[];
  readonly transitions: number[][];
  readonly emissions: number[][];

  constructor({ given }: Exercise) {
    this.labels = given[0]!.columns;
    this.start = numbersOf(given[0]!)[0]!;
    this.transitions = numbersOf(given[1]!);
    this.emissions = numbersOf(given[2]!);
  }

  paths(length: number): number[][] {
    if (length === 0) return [[]];
    return this.paths(length - 1).flatMap((path) => this.extensions(path));
  }

  extensions(path: readonly number[]): number[][] {
    return this.labels.map((_, label) => [...path, label]);
  }

  parts(path: readonly number[]): number[] {
    return path.flatMap((label, token) => [
      (token === 0 ? this.start : this.transitions[path[token - 1]!]!)[label]!,
      this.emissions[label]![token]!,
    ]);
  }

  probability(path: readonly number[]): number {
    return this.parts(path).reduce((product, part) => product * part, 1);
  }

  /** The likeliest `count`, in order. Throws unless each is a tenth above the next. */
  top(paths: readonly number[][], count = 1): number[][] {
    const ranked = paths.toSorted((one, other) => this.probability(other) - this.probability(one));
    for (let rank = 0; rank < count && rank + 1 < ranked.length; ++rank) {
      const [above, below] = [ranked[rank]!, ranked[rank + 1]!];
      if (this.probability(above) < 1.1 * this.probability(below)) throw new Error("a near tie");
    }
    return ranked.slice(0, count);
  }

  greedy(): number[] {
    return [0, 1, 2].reduce<number[]>((path) => this.top(this.extensions(path))[0]!, []);
  }

  name(path: readonly number[]): string {
    return path.map((label) => this.labels[label]).join(" ");
  }
}

function endingIn(model: Model, length: number, label: number): number[][] {
  return model.paths(length).filter((path) => path.at(-1) === label);
}

export interface Solution {
  answers: Answers;
  makesItsPoint: boolean;
}

function viterbi(exercise: Exercise): Solution {
  const model = new Model(exercise);
  const answers: Answers = {};
  for (const length of [1, 2, 3]) {
    model.labels.forEach((name, label) => {
      const best = model.top(endingIn(model, length, label))[0]!;
      answers[`cell-${length}-${name}`] = model.probability(best);
      if (length > 1) answers[`back-${length}-${name}`] = model.labels[best.at(-2)!]!;
    });
  }
  answers["best-path"] = model.name(model.top(model.paths(3))[0]!);
  answers["greedy-path"] = model.name(model.greedy());
  return { answers, makesItsPoint: answers["best-path"] !== answers["greedy-path"] };
}

function forward(exercise: Exercise): Solution {
  const model = new Model(exercise);
  const totalOf = (paths: number[][]) => sum(paths.map((path) => model.probability(path)));
  const best = model.top(model.paths(3))[0]!;
  const [total, joint] = [totalOf(model.paths(3)), model.probability(best)];
  const answers: Answers = { total, joint, share: joint / total };
  for (const length of [1, 2, 3]) {
    model.labels.forEach((name, label) => {
      answers[`cell-${length}-${name}`] = totalOf(endingIn(model, length, label));
    });
  }
  const namesIt = exercise.task.join().includes(`path is ${model.name(best)}:`);
  return { answers, makesItsPoint: namesIt && joint < total / 2 };
}

function beam(exercise: Exercise): Solution {
  const model = new Model(exercise);
  const answers: Answers = {};
  let kept: number[][] = [[]];
  for (const length of [1, 2, 3]) {
    kept.forEach((parent, rank) => {
      for (const path of model.extensions(parent)) {
        answers[`cell-${length}-${rank + 1}-${model.labels[path.at(-1)!]!}`] =
          model.probability(path);
      }
    });
    kept = model.top(
      kept.flatMap((path) => model.extensions(path)),
      length < 3 ? 2 : 1,
    );
    kept.forEach((path, rank) => (answers[`kept-${length}-${rank + 1}`] = model.name(path)));
  }
  const best = model.name(model.top(model.paths(3))[0]!);
  const makesItsPoint = answers["kept-3-1"] === best && model.name(model.greedy()) !== best;
  return { answers, makesItsPoint };
}

function perceptron(exercise: Exercise): Solution {
  const model = new Model(exercise);
  const score = (path: number[]) => sum(model.parts(path));
  const best = () => {
    const [first, second] = model.paths(3).sort((one, other) => score(other) - score(one));
    if (score(first!) === score(second!)) throw new Error("a tie");
    return first!;
  };
  const gold = model
    .paths(3)
    .find((path) => exercise.task[0]!.includes(`are ${model.name(path)}.`))!;
  const guess = best();
  const answers: Answers = {
    guess: model.name(guess),
    "guess-score": score(guess),
    "gold-score": score(gold),
  };
  for (const [path, amount] of [
    [gold, 1],
    [guess, -1],
  ] as const) {
    path.forEach((label, token) => {
      (token === 0 ? model.start : model.transitions[path[token - 1]!]!)[label]! += amount;
      model.emissions[label]![token]! += amount;
    });
  }
  const tables = { start: [model.start], transition: model.transitions, word: model.emissions };
  for (const [name, rows] of Object.entries(tables)) {
    rows.forEach((row, at) =>
      row.forEach((weight, column) => (answers[`${name}-${at + 1}-${column + 1}`] = weight)),
    );
  }
  answers["new-gold-score"] = score(gold);
  const isMended =
    model.name(guess) !== model.name(gold) && model.name(best()) === model.name(gold);
  return { answers, makesItsPoint: isMended && gold.some((label, at) => label === guess[at]) };
}

function hmmCounts(exercise: Exercise): Solution {
  const read = (text: string) =>
    text.split(" ").map((token) => token.split("/") as [string, string]);
  const stepsOf = (sentence: [string, string][]) => {
    const labels = ["start", ...sentence.map(([, label]) => label), "end"];
    return labels.slice(1).map((label, at) => [labels[at]!, label] as const);
  };
  const corpus = exercise.given[0]!.rows.map(({ cells }) => read(cells[0] as string));
  const [steps, emitted] = [
    corpus.flatMap(stepsOf),
    corpus.flat().map(([word, label]) => [label, word] as const),
  ];
  const share = (pairs: typeof steps, condition: string, outcome: string) => {
    const possible = pairs.filter(([first]) => first === condition);
    return possible.filter(([, second]) => second === outcome).length / possible.length;
  };
  const fresh = read(exercise.blanks.at(-1)!.name.slice(2, -1));
  const factors = [
    ...stepsOf(fresh).map(([from, to]) => share(steps, from, to)),
    ...fresh.map(([word, label]) => share(emitted, label, word)),
  ];
  const answerOf = (id: string) => {
    const [first, second, third] = id.split("-") as [string, string, string];
    if (first === "new") return factors.reduce((product, factor) => product * factor);
    if (first === "count") return emitted.filter(([label]) => label === second).length;
    return first === "emit" ? share(emitted, second, third) : share(steps, first, second);
  };
  const answers = Object.fromEntries(exercise.blanks.map(({ id }) => [id, answerOf(id)]));
  if (new Set(["Det", "Noun", "Verb"].map((label) => answers[`count-${label}`])).size < 3) {
    throw new Error("a tie");
  }
  return { answers, makesItsPoint: factors.filter((factor) => factor === 0).length === 1 };
}

function iob({ given }: Exercise): Solution {
  const pieces = [...(given[0]!.rows[0]!.cells[0] as string).matchAll(/\[(\w+) ([^\]]+)\]|\S+/g)];
  const labels = pieces.flatMap(([, type, name]) =>
    type ? name!.split(" ").map((_, at) => `${at === 0 ? "B" : "I"}-${type}`) : "O",
  );
  const types = labels.map((label) => label.slice(2));
  const runs = types.filter((type, at) => type && type !== types[at - 1]).length;
  const answers = Object.fromEntries(labels.map((label, at) => [`token-${at + 1}`, label]));
  return {
    answers: { ...answers, "bare-spans": runs },
    makesItsPoint: runs === labels.filter((label) => label.startsWith("B")).length - 1,
  };
}

function scores({ given }: Exercise): Solution {
  const rows = given.flatMap((table) => table.rows.map(({ cells }) => cells as string[]));
  // Every stretch of tokens is tried.
  const spansOf = (labels: string[]) =>
    labels.flatMap((first, begin) =>
      labels.flatMap((_, last) => {
        const inside = first.replace("B-", "I-");
        const isSpan =
          first.startsWith("B-") &&
          last >= begin &&
          labels.slice(begin + 1, last + 1).every((label) => label === inside) &&
          labels[last + 1] !== inside;
        return isSpan ? { first, begin, last } : [];
      }),
    );
  const [gold, predicted] = [0, 1].map((column) => spansOf(rows.map((row) => row[column]!)));
  const isGold = (span: object) =>
    gold!.some((one) => JSON.stringify(one) === JSON.stringify(span));
  const correct = predicted!.filter(isGold).length;
  const [precision, recall] = [correct / predicted!.length, correct / gold!.length];
  const f1 = 2 / (1 / precision + 1 / recall);
  const right = rows.filter(([one, other]) => one === other).length;
  if (f1.toFixed(2) === ((precision + recall) / 2).toFixed(2)) throw new Error("a tie");
  const hasNearMiss = predicted!.some(
    (span) =>
      !isGold(span) &&
      gold!.some(({ first, begin }) => first === span.first && begin === span.begin),
  );
  const counts = { gold: gold!.length, predicted: predicted!.length, correct };
  return {
    answers: {
      ...counts,
      precision,
      recall,
      f1,
      "right-tokens": right,
      accuracy: right / rows.length,
    },
    makesItsPoint: hasNearMiss && right / rows.length > f1 + 0.15,
  };
}

export const solvers = { viterbi, forward, beam, "hmm-counts": hmmCounts, perceptron, iob, scores };
