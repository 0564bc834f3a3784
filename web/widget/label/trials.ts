// The learning curve. A trial is an example that was drawn at random, with the guess that was shown
// before the user touched it. No model had seen it, so scoring those guesses flatters none.
import { type Example, score, spellExamples } from "../../api/engine.ts";
import { edgesOf, markEachToken } from "./marks.ts";
import type { Item, Project } from "./project.ts";

export interface CurvePoint {
  /** The mean number of examples that the guessing models had learnt from. */
  trainedOn: number;
  trials: number;
  /** Span F1, or the accuracy where labels make no spans; and its 95% bootstrap interval. */
  score: number;
  low: number;
  high: number;
}

interface Trial {
  gold: Example;
  guessed: Example;
  trainedOn: number;
}

export const fewestTrials = 5;

/** A point scores the latest third of the trials up to it, and at least this many if there are. */
const leastWindow = 20;

function trialOf(project: Project, item: Item): Trial[] {
  const { status, trial } = project.answer(item)!;
  if (!trial || status !== "accepted") return [];
  const guess = project.named(trial.marks);
  const { tokens, marks } = project.contentOf(item, edgesOf(guess));
  const shared = { text: item.example.text, tokens: edgesOf(tokens) };
  const guessed = project.settings.task === "spans" ? guess : markEachToken(guess, tokens);
  const { trainedOn } = trial;
  return [{ gold: { ...shared, marks }, guessed: { ...shared, marks: guessed }, trainedOn }];
}

/** After how many trials there is a point: after each five, later more sparsely, and after the last. */
function pointEnds(count: number): number[] {
  const ends: number[] = [];
  for (let end = fewestTrials; end < count; end += Math.max(fewestTrials, Math.floor(end / 6))) {
    ends.push(end);
  }
  return count < fewestTrials ? [] : [...ends, count];
}

export class Curve {
  points: readonly CurvePoint[] = [];
  trials = 0;
  readonly #project: Project;
  #revision = -1;
  /** By the trials that it scores. Nothing, where those have no span and no guess. */
  #known = new Map<string, CurvePoint | undefined>();

  constructor(project: Project) {
    this.#project = project;
  }

  async update(): Promise<void> {
    const project = this.#project;
    if (this.#revision === project.revision) return;
    this.#revision = project.revision;
    const trials = project.shown.flatMap((item) => trialOf(project, item));
    const known = new Map<string, CurvePoint | undefined>();
    for (const end of pointEnds(trials.length)) {
      const window = trials.slice(0, end).slice(-Math.max(leastWindow, Math.ceil(end / 3)));
      const key = JSON.stringify(window);
      known.set(key, this.#known.has(key) ? this.#known.get(key) : await this.#score(window));
    }
    this.#known = known;
    this.trials = trials.length;
    this.points = [...known.values()].flatMap((point) => point ?? []);
  }

  async #score(trials: readonly Trial[]): Promise<CurvePoint | undefined> {
    const { scheme } = this.#project;
    const corpusOf = async (side: "gold" | "guessed") => {
      const examples = trials.map((trial) => trial[side]);
      return { content: await spellExamples(examples, scheme), scheme };
    };
    if (trials.every(({ gold, guessed }) => gold.marks!.length + guessed.marks!.length === 0))
      return;
    const { f1, accuracy, interval } = await score(
      await corpusOf("gold"),
      await corpusOf("guessed"),
    );
    const trainedOn = trials.reduce((sum, trial) => sum + trial.trainedOn, 0) / trials.length;
    const { low, high } = interval;
    return { trainedOn, trials: trials.length, score: f1 ?? accuracy, low, high };
  }
}
