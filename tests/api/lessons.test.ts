// The arithmetic behind the figures of Learn, against plain ways of doing the same.
import { expect, test } from "vitest";

import { loadTagger, perceptronStep, type Tables, workLesson } from "../../web/api/engine.ts";
import { shippedModel } from "../support/paths.ts";

let last = 1;
/** Seeded, from -1 to 1. */
const random = () => (last = (last * 48_271) % 2_147_483_647) / 2 ** 30 - 1;
const randomRow = (length: number) => Array.from({ length }, random);
const randomTable = (rows: number, columns: number) =>
  Array.from({ length: rows }, () => randomRow(columns));

function randomTables(): Tables {
  const [transitions, emissions] = [randomTable(2, 2), randomTable(2, 3)];
  return {
    labels: ["A", "B"],
    words: ["x", "y", "z"],
    start: randomRow(2),
    transitions,
    emissions,
  };
}

/** Every list of this length, of numbers below `choices`. */
function everyList(length: number, choices: number): number[][] {
  if (length === 0) return [[]];
  const shorter = everyList(length - 1, choices);
  return shorter.flatMap((list) => Array.from({ length: choices }, (_, one) => [...list, one]));
}

const sentence = { words: ["x", "z", "x", "y"], labels: ["A", "B", "B", "A"] };

test("a CRF's step follows the finite differences of its log likelihood", async () => {
  const tables = randomTables();
  const { tables: after } = await workLesson("gradientStep", tables, [sentence], 1);
  for (const name of ["transitions", "emissions"] as const) {
    for (const [row, cells] of tables[name].entries()) {
      for (const [column, weight] of cells.entries()) {
        const at = async (shift: number) => {
          const moved = {
            ...tables,
            [name]: tables[name].with(row, cells.with(column, weight + shift)),
          };
          return (await workLesson("gradientStep", moved, [sentence], 0)).logProbabilities[0]!;
        };
        const slope = ((await at(1e-4)) - (await at(-1e-4))) / 2e-4;
        expect(after[name][row]![column]! - weight).toBeCloseTo(slope, 5);
      }
    }
  }
});

test("a margin's rival is the best of all paths with their bonuses, and 0 is the perceptron", async () => {
  for (let trial = 0; trial < 30; ++trial) {
    const tables = randomTables();
    const worth = (path: number[]) =>
      path.reduce((sum, label, at) => {
        const step = at === 0 ? tables.start! : tables.transitions[path[at - 1]!]!;
        const emission = tables.emissions[label]![tables.words.indexOf(sentence.words[at]!)]!;
        return (
          sum + step[label]! + emission + (tables.labels[label] === sentence.labels[at] ? 0 : 0.5)
        );
      }, 0);
    const { rival } = await workLesson("marginStep", tables, sentence, 0.5);
    const found = worth(rival.map((name) => tables.labels.indexOf(name)));
    expect(found).toBeCloseTo(Math.max(...everyList(4, 2).map(worth)), 5);
    const plain = await perceptronStep(tables, sentence.words, sentence.labels);
    expect((await workLesson("marginStep", tables, sentence, 0)).rival).toEqual(plain.predicted);
  }
});

test("the best tree is the best of all that have one root and no crossing arcs", async () => {
  const isTree = (heads: number[]) => {
    const reachesRoot = (word: number, left = heads.length): boolean =>
      word === 0 || (left > 0 && reachesRoot(heads[word - 1]!, left - 1));
    const ends = heads.map((head, at) => [Math.min(head, at + 1), Math.max(head, at + 1)] as const);
    const crosses = ends.some(([a, b]) => ends.some(([c, d]) => a < c && c < b && b < d));
    const hasOneRoot = heads.filter((head) => head === 0).length === 1;
    return hasOneRoot && !crosses && heads.every((_, at) => reachesRoot(at + 1));
  };
  const trees = everyList(4, 5).filter(isTree);
  for (let trial = 0; trial < 30; ++trial) {
    const arcs = randomTable(5, 4);
    const worth = (heads: number[]) => heads.reduce((sum, head, at) => sum + arcs[head]![at]!, 0);
    const best = trees.reduce((one, other) => (worth(other) > worth(one) ? other : one));
    expect((await workLesson("bestTree", arcs)).heads).toEqual(best);
  }
  await expect(workLesson("bestTree", [[1], []])).rejects.toThrow("a score for each word");
});

test("on one row of pixels, the beliefs are the marginals of all pictures", async () => {
  const image = { pixels: [1, 1, 0, 0, 1], width: 5, noise: 0.2, agreement: 0.8, seed: 3 };
  const { noisy, beliefs } = await workLesson("cleanImage", image);
  const weight = (pixels: number[]) =>
    pixels.reduce((product, pixel, at) => {
      const agreement = pixel === pixels[at - 1] ? Math.exp(image.agreement) : 1;
      return product * agreement * (pixel === noisy[at] ? 1 - image.noise : image.noise);
    }, 1);
  const total = (pictures: number[][]) => pictures.reduce((sum, one) => sum + weight(one), 0);
  const all = everyList(5, 2);
  expect(beliefs).toHaveLength(5);
  beliefs.forEach((belief, at) => {
    expect(belief).toBeCloseTo(total(all.filter((one) => one[at])) / total(all), 3);
  });
});

test("a look inside gives the tagger's own scores, and gates that explain its states", async () => {
  const tagger = await loadTagger(shippedModel("gmb-pos-bilstm"));
  const words = ["They", "zorbled", "the", "plan", "."];
  const inside = await tagger.lookInside(words);
  const { tokens } = await tagger.tagTokens(words);
  const best = inside.map(({ scores }) => tagger.info.labels[scores.indexOf(Math.max(...scores))]);
  expect(best).toEqual(tokens.map(({ label }) => label));

  for (const [side, order] of [inside, inside.toReversed()].entries()) {
    let cell: number[] = [];
    for (const { states } of order) {
      const { input, forget, candidate, output, hidden } = states[side]!;
      cell = hidden.map((_, at) => forget![at]! * (cell[at] ?? 0) + input![at]! * candidate![at]!);
      hidden.forEach((value, at) =>
        expect(value).toBeCloseTo(output![at]! * Math.tanh(cell[at]!), 3),
      );
    }
  }
  await expect(tagger.lookInside(Array<string>(101).fill("a"))).rejects.toThrow("at most 100");
  const linear = await loadTagger(shippedModel("gmb-pos-word"));
  await expect(linear.lookInside(words)).rejects.toThrow("no recurrent network");
});
