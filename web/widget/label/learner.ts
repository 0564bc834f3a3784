// The models behind the guesses: a quick one after each answer, and a careful one to take away.
import {
  type Guess,
  guessExamples,
  loadTagger,
  type ModelInfo,
  spellExamples,
  train,
  type TrainOptions,
} from "../../api/engine.ts";
import { cutTokens, edgesOf, type Task } from "./marks.ts";
import type { Item, Project } from "./project.ts";
import type { Guesser } from "./queue.ts";

/** Gives the file of a model that a project can start from. */
export type FetchModel = (name: string) => Promise<Uint8Array>;

export interface Starter {
  name: string;
  file: Uint8Array;
  info: ModelInfo;
  task: Task;
  types: readonly string[];
}

export interface Disagreement {
  item: Item;
  guess: Guess;
}

/** A model of fewer examples guesses so badly that it only makes work. */
export const fewestExamples = 3;

/** Guesses come from no more examples than this, so that training keeps up with the user. */
const mostForGuessing = 2000;

const folds = 4;

export async function openStarter(name: string, fetchModel: FetchModel): Promise<Starter> {
  const file = await fetchModel(name);
  const tagger = await loadTagger(file);
  const { info } = tagger;
  tagger.dispose();
  const task = info.scheme === "none" ? "tokens" : "spans";
  return { name, file, info, task, types: task === "spans" ? info.types : info.labels };
}

export class Learner {
  /** The latest model; or nothing, while there is nothing to guess from. */
  guesser?: Guesser;
  readonly #project: Project;
  readonly #fetchModel: FetchModel;
  #starter?: Starter;
  #revision = -1;

  constructor(project: Project, fetchModel: FetchModel) {
    this.#project = project;
    this.#fetchModel = fetchModel;
  }

  get isStale(): boolean {
    return this.#revision !== this.#project.revision;
  }

  /** A model goes on only with all of its own types, and these have been renamed or removed. */
  get droppedTypes(): string[] {
    const names = this.#project.typeNames;
    return this.#starter?.types.filter((type) => !names.includes(type)) ?? [];
  }

  async #findStarter(): Promise<void> {
    const { start } = this.#project.settings;
    if (start === this.#starter?.name) return;
    this.#starter = start === undefined ? undefined : await openStarter(start, this.#fetchModel);
  }

  /** All that every training of this project is told. */
  #options(): TrainOptions {
    const { settings, sources } = this.#project;
    const rules = new Set(sources.map(([, source]) => source.sentences));
    const init = this.droppedTypes.length === 0 ? this.#starter?.file : undefined;
    const sentences = rules.size === 1 ? [...rules][0] : undefined;
    return { tokenizer: settings.tokenizer, sentences, init };
  }

  /** Nothing, if the examples have nothing to teach. */
  async #train(items: readonly Item[], options: TrainOptions): Promise<Uint8Array | undefined> {
    const project = this.#project;
    const { scheme, settings } = project;
    const examples = items.map((item) => project.exampleOf(item));
    const hasMarks = examples.some(({ marks }) => marks!.length > 0);
    if (!hasMarks) return options.init;
    const content = await spellExamples(examples, scheme);
    return (await train({ name: settings.name, content, scheme }, options)).model;
  }

  async retrain(): Promise<void> {
    const project = this.#project;
    const { revision } = project;
    await this.#findStarter();
    const answered = project.shown.filter((item) => project.isLabelled(item)).reverse();
    const items = [...new Set([...answered, ...project.labelled])].slice(0, mostForGuessing);
    const options = { ...this.#options(), calibration: false };
    const isEnough = items.length >= fewestExamples;
    const trained = isEnough ? await this.#train(items.reverse(), options) : undefined;
    const model = trained ?? this.#starter?.file;
    const unmarked = (item: Item) => ({
      text: item.example.text,
      tokens: edgesOf(cutTokens(item.edges(), [])),
    });
    this.#revision = revision;
    this.guesser = model && {
      trainedOn: trained ? items.length : 0,
      guess: (asked) => guessExamples(model, asked.map(unmarked)),
    };
  }

  /** The model to take away: from every labelled example, and with calibrated confidences. */
  async finalModel(): Promise<Uint8Array> {
    await this.#findStarter();
    const model = await this.#train(this.#project.labelled, this.#options());
    if (!model) throw new Error("Accept an example with something marked in it first.");
    return model;
  }

  /**
   * The labelled examples that the model would label otherwise, the surest first. A model agrees
   * with what it has learnt, so each is judged by one that was trained without it.
   */
  async disagreements(): Promise<Disagreement[]> {
    const project = this.#project;
    await this.#findStarter();
    const { labelled } = project;
    const found: Disagreement[] = [];
    for (let fold = 0; fold < folds; ++fold) {
      // Repeats share a fold, or each would vouch for the other.
      const isHeldOut = (item: Item) => item.repeatKey % folds === fold;
      const heldOut = labelled.filter(isHeldOut);
      const rest = labelled.filter((item) => !isHeldOut(item));
      if (heldOut.length === 0) continue;
      const model = await this.#train(rest, { ...this.#options(), calibration: false });
      if (!model) continue;
      const guesses = await guessExamples(
        model,
        heldOut.map((item) => project.exampleOf(item)),
      );
      heldOut.forEach((item, at) => found.push({ item, guess: guesses[at]! }));
    }
    return found
      .filter(({ guess }) => guess.disagreement > 0)
      .sort((one, other) => other.guess.disagreement - one.guess.disagreement);
  }
}
