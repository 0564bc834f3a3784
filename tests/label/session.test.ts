// The Label view's queue, training and bookkeeping, without a page.
import { expect, test } from "vitest";

import { loadTagger } from "../../web/api/index.ts";
import { cutTokens, type Mark } from "../../web/widget/label/marks.ts";
import { readProject, writeProject } from "../../web/widget/label/project-file.ts";
import { type Item, Project } from "../../web/widget/label/project.ts";
import { actionsToCorrect, correct, sessionOn } from "./simulated-user.ts";

const foods = "rice oats flour sugar salt milk cream honey beans peas corn figs".split(" ");
const units = ["g", "ml", "cups", "tsp", "oz"];
const types = ["AMOUNT", "FOOD"];

/** Lines such as "12 g rice", with their right marks. */
const gold = new Map(
  foods.flatMap((food, at) =>
    units.map((unit, turn): [string, Mark[]] => {
      const text = `${10 + 5 * at + turn} ${unit} ${food}`;
      const last = { start: text.length - food.length, end: text.length, type: "FOOD" };
      return [text, [{ start: 0, end: 2, type: "AMOUNT" }, last]];
    }),
  ),
);
const lines = [...gold.keys()].map((text) => ({ text }));

test("an action marks, changes or removes one span", () => {
  const mark = (start: number, end: number, type = "A") => ({ start, end, type });
  const right = [mark(0, 2), mark(3, 9)];
  expect(actionsToCorrect([], right)).toBe(2);
  expect(actionsToCorrect(right, right)).toBe(0);
  expect(actionsToCorrect([mark(0, 2, "B"), mark(3, 5), mark(12, 14)], right)).toBe(3);
  expect(actionsToCorrect([mark(0, 2), mark(3, 5), mark(6, 9)], right)).toBe(2);
  expect(actionsToCorrect([mark(0, 9)], right)).toBe(2);
});

test("tokens are cut only inside themselves", () => {
  expect(
    cutTokens([0, 4, 6, 8], [7, 0, 3, 1, 5, 3, 8]).map(({ start, end }) => [start, end]),
  ).toEqual([
    [0, 1],
    [1, 3],
    [3, 4],
    [6, 7],
    [7, 8],
  ]);
});

test("every distinct line is shown once, and no guess is a label before it is accepted", async () => {
  const session = await sessionOn([...lines, { text: "10  G Rice" }], types);
  const { project } = session;
  const shown: string[] = [];
  for (let item = session.current; item; item = session.current) {
    shown.push(item.example.text);
    const { marks } = project.contentOf(item);
    expect(marks.every(({ isGuess }) => isGuess)).toBe(true);
    if (shown.length > 5) expect(marks).not.toEqual([]);
    expect(project.labelled).toHaveLength(Math.min(shown.length - 1, 8));
    if (shown.length <= 8) await correct(session, gold);
    else session.skip();
    await session.settled();
  }
  expect(shown.toSorted()).toEqual([...gold.keys()].toSorted());
  expect(session.queue.repeats).toBe(1);
});

test("the queue turns to a common kind of line that the labels lack, and then goes by doubt", async () => {
  const labelled = [...gold].slice(0, 20).map(([text, marks]) => ({ text, marks }));
  const unlike = ["basil", "limes", "mint", "sage", "dill"].map((food) => `a few ${food} to taste`);
  const examples = [...labelled, ...lines.slice(20), ...unlike.map((text) => ({ text }))];
  const { queue, project } = await sessionOn(examples, types, { seed: 2 });
  const pick = async (doubtOf: (text: string) => number) => {
    const guess = (items: readonly Item[]) =>
      Promise.resolve(
        items.map(({ example }) => ({ marks: [], doubt: doubtOf(example.text), disagreement: 0 })),
      );
    await queue.refill({ trainedOn: 20, guess });
    return queue.next()!.item.example.text;
  };
  project.set(project.shown[0]!.key, undefined);
  queue.reset();
  const first = await pick(() => 0.5);
  expect(unlike).toContain(first);
  const [doubtful] = project.items.filter(
    (item) =>
      unlike.includes(item.example.text) && item.example.text !== first && !queue.isSetAside(item),
  );
  expect(await pick((text) => (text === doubtful!.example.text ? 0.4 : 0.01))).toBe(
    doubtful!.example.text,
  );
});

test("the curve scores the first guesses, at examples that do not depend on the labels", async () => {
  const careless = new Map(
    [...gold].map(([text, marks], at) => [text, marks.slice(at % 2, 1 + (at % 2))]),
  );
  const drawn: string[][] = [];
  for (const labels of [gold, careless]) {
    const session = await sessionOn(lines, types);
    const { project } = session;
    const totals = { right: 0, marks: 0, trials: [] as string[] };
    for (let done = 0; done < 32; ++done) {
      const item = session.current!;
      if (project.answer(item)!.trial) {
        const [guessed, right] = [project.contentOf(item).marks, labels.get(item.example.text)!];
        totals.right += guessed.filter(
          (mark) => actionsToCorrect([mark], right) < right.length,
        ).length;
        totals.marks += guessed.length + right.length;
        totals.trials.push(item.key.split("/")[2]!);
      }
      await correct(session, labels);
    }
    const last = session.curve.points.at(-1)!;
    expect(last.trials).toBe(8);
    expect(last.score).toBeCloseTo((2 * totals.right) / totals.marks, 4);
    expect(last.score < 0.9).toBe(labels === careless);
    drawn.push(totals.trials);
  }
  expect(drawn[1]).toEqual(drawn[0]);
});

test("a corpus is checked in the order of the model's disagreement", async () => {
  const examples = [...gold].map(([text, marks], at) => ({
    text,
    marks: at === 41 ? marks.slice(1) : marks,
  }));
  const session = await sessionOn(examples, types);
  await session.findDisagreements();
  session.accept();
  expect(session.current!.example.text).toBe(examples[41]!.text);
});

test("a type that is removed and added again has none of its old marks", async () => {
  const session = await sessionOn(lines, types);
  const { project } = session;
  await correct(session, gold);
  const typesMarked = () => project.exampleOf(project.labelled[0]!).marks!.map(({ type }) => type);
  const { undo } = session.undoably(() => {
    project.removeType("FOOD");
    project.addTypes(["FOOD"]);
    project.renameType("AMOUNT", "FOOD");
  });
  expect([project.typeNames, typesMarked()]).toEqual([["FOOD"], ["FOOD"]]);
  undo();
  expect(typesMarked()).toEqual(types);
});

test("a project's file gives the project back, and a damaged or newer one is refused", async () => {
  const session = await sessionOn(lines, types);
  for (let done = 0; done < 5; ++done) await correct(session, gold);
  const file = writeProject(session.project);
  const open = (text: string) => readProject("p.json", new TextEncoder().encode(text));
  const copy = new Project("copy", open(file));
  await copy.ready;
  expect([copy.labelled.length, writeProject(copy)]).toEqual([5, file]);
  expect(() => open(file.replace('"version":1', '"version":2'))).toThrow("A newer Trellis");
  expect(() => open(file.replace('"end":2,', '"end":200,'))).toThrow(
    "damaged, in its part “answer/",
  );
  expect(() => open(file.replace('"task":"spans"', '"task":null'))).toThrow("“settings”");
});

test("training goes on from a model for as long as the project has all of its types", async () => {
  const texts = [
    "We pay with Stripe",
    "Zoe likes Figma",
    "They use Slack",
    "Maria Lopez moved to Oslo",
  ];
  const examples = texts.map((text, at) => {
    const mark = { start: text.lastIndexOf(" ") + 1, end: text.length, type: "TOOL" };
    return { text, marks: at < 3 ? [mark] : undefined };
  });
  const settings = { start: "en-ner", tokenizer: "ud" } as const;
  const session = await sessionOn(examples, ["PER", "ORG", "LOC", "TOOL"], settings);
  const { project, learner } = session;
  expect(learner.guesser!.trainedOn).toBe(3);
  expect(project.contentOf(session.current!).marks.map(({ type }) => type)).toEqual(["PER", "LOC"]);
  project.removeType("LOC");
  await session.settled();
  expect((await loadTagger(await learner.finalModel())).info.types).toEqual(["TOOL"]);
});
