// A user who knows the right labels, and corrects each guess that the Label view's own code shows.
import { readFile } from "node:fs/promises";

import * as trellis from "../../web/api/index.ts";
import { isSameMark, type Mark, overlaps, type Task } from "../../web/widget/label/marks.ts";
import {
  Project,
  projectVersion,
  type Settings,
  settingsKey,
} from "../../web/widget/label/project.ts";
import { Session } from "../../web/widget/label/session.ts";
import { shippedModel } from "../support/paths.ts";

export interface Gold {
  text: string;
  marks: readonly Mark[];
}

export async function sessionOn(
  examples: readonly trellis.Example[],
  types: readonly string[],
  changes: Partial<Settings> = {},
): Promise<Session> {
  const settings: Settings = {
    ...{ version: projectVersion, name: "test", task: "spans", types: [] },
    ...{ tokenizer: "whitespace", seed: 1, ...changes },
  };
  const project = new Project("test", [[settingsKey, settings]]);
  project.addTypes(types);
  project.addSource({ name: "lines", examples, sentences: "lines" });
  await project.ready;
  const session = new Session(project, (name) => readFile(shippedModel(name)));
  await session.settled();
  return session;
}

/**
 * An action marks, changes or removes a span. A wrong guess that overlaps a missing span is changed
 * into it; each guess serves so only once, though the view would replace several at a stroke.
 */
export function actionsToCorrect(guessed: readonly Mark[], gold: readonly Mark[]): number {
  const missing = gold.filter((mark) => !guessed.some((guess) => isSameMark(guess, mark)));
  const wrong = new Set(guessed.filter((guess) => !gold.some((mark) => isSameMark(guess, mark))));
  for (const mark of missing) wrong.delete([...wrong].find((guess) => overlaps(guess, mark))!);
  return missing.length + wrong.size;
}

/** Corrects and accepts the current example, unless that takes too many actions. Returns how many. */
export async function correct(
  session: Session,
  gold: ReadonlyMap<string, readonly Mark[]>,
  allowed = Infinity,
  waits = true,
): Promise<number | undefined> {
  const item = session.current;
  if (!item) return undefined;
  const right = gold.get(item.example.text)!;
  const actions = actionsToCorrect(session.project.contentOf(item).marks, right);
  if (actions > allowed) return undefined;
  session.edit(right);
  session.accept();
  if (waits) await session.settled();
  if (session.error) throw session.error as Error;
  return actions;
}

export function shuffled<Item>(items: readonly Item[], seed: number): Item[] {
  let state = seed * 7919;
  const next = () => (state = (state * 48271) % 0x7fffffff);
  return items
    .map((item) => ({ item, lot: next() }))
    .sort((one, other) => one.lot - other.lot)
    .map(({ item }) => item);
}

export interface Race {
  pool: readonly trellis.Example[];
  test: readonly trellis.Example[];
  task: Task;
  seed: number;
}

export interface Outcome {
  /** The plain CRF on 300 random examples, and the actions that labelling those takes. */
  plain: { score: number; actions: number };
  /** The model that the user has with a third of those actions, or when they stop at 300 examples. */
  user: { score: number; actions: number; examples: number; curve?: number };
}

export async function race({ pool, test, task, seed }: Race): Promise<Outcome> {
  const scheme = task === "spans" ? "iob2" : "none";
  const corpusOf = async (examples: readonly trellis.Example[]) =>
    ({ content: await trellis.spellExamples(examples, scheme), scheme }) as const;
  // Where each token is a span of its own, F1 is the accuracy.
  const scoreOf = async (model: Uint8Array) => {
    const { f1, accuracy } = await (await trellis.loadTagger(model)).evaluate(await corpusOf(test));
    return 100 * (f1 ?? accuracy);
  };
  const random = shuffled(pool, seed).slice(0, 300);
  const { model } = await trellis.train(await corpusOf(random), { model: "crf", base: "none" });
  const plain = {
    score: await scoreOf(model),
    actions: random.flatMap((each) => each.marks!).length,
  };

  const gold = new Map(pool.map(({ text, marks }) => [text, marks!]));
  const types = [...new Set(pool.flatMap(({ marks }) => marks!.map(({ type }) => type)))];
  const lines = pool.map(({ text }) => ({ text }));
  const session = await sessionOn(lines, types, { task, seed });
  let [actions, examples] = [0, 0];
  for (; examples < random.length; ++examples) {
    // After the first twenty, this user is so quick that the model catches up only at every fourth.
    const waits = examples < 20 || examples % 4 === 0;
    const taken = await correct(session, gold, plain.actions / 3 - actions, waits);
    if (taken === undefined) break;
    actions += taken;
  }
  await session.settled();
  const score = await scoreOf(await session.learner.finalModel());
  return { plain, user: { score, actions, examples, curve: session.curve.points.at(-1)?.score } };
}
