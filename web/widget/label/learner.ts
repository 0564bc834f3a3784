// The models behind the guesses: a quick one after each answer, and a careful one to take away.
import {
  type Guess,
  guessExamples,
  loadTagger,
  spellExamples,
  train,
  type TrainOptions,
} from "../../api/engine.ts";
import type { Item, Project } from "./project.ts";
import type { Guesser } from "./queue.ts";
import { type FetchModel, guessAtStart, openStarter, type Starter } from "./starter.ts";

export interface Disagreement {
  item: Item;
  guess: Guess;
}

/** A model of fewer examples guesses so badly that it only makes work. */
export const fewestExamples = 3;

/** Guesses come from no more examples than this, so that training keeps up with the user. */
const mostForGuessing = 2000;

/** Cross-validation is first asked about the base at so many examples, and again as they grow. */
const baseTrials = { first: 14, growth: 1.5 };

const folds = 4;

export class Learner {
  /** The latest model; or nothing, while there is nothing to guess from. */
  guesser?: Guesser;
  readonly #project: Project;
  readonly #fetchModel: FetchModel;
  #starter: Starter = {};
  #starterKey = "";
  #revision = -1;

  constructor(project: Project, fetchModel: FetchModel) {
    this.#project = project;
    this.#fetchModel = fetchModel;
  }

  get isStale(): boolean {
    return this.#revision !== this.#project.revision;
  }

  /** The types of the starting model, or of the patterns, that have been renamed or removed. */
  droppedTypes(part: keyof Starter): string[] {
    const names = this.#project.typeNames;
    return this.#starter[part]?.types.filter((type) => !names.includes(type)) ?? [];
  }

  async #findStarter(): Promise<void> {
    const { start, patterns } = this.#project.settings;
    const key = JSON.stringify([start, patterns]);
    if (key === this.#starterKey) return;
    this.#starter = await openStarter({ start, patterns }, this.#fetchModel);
    this.#starterKey = key;
  }

  /** What every training is told. No model may give a type that the project does not have. */
  #options(): TrainOptions {
    const { settings, sources } = this.#project;
    const rules = new Set(sources.map(([, source]) => source.sentences));
    const { model, patterns } = this.#starter;
    return {
      tokenizer: settings.tokenizer,
      sentences: rules.size === 1 ? [...rules][0] : undefined,
      init: this.droppedTypes("model").length === 0 ? model?.file : undefined,
      patterns: this.droppedTypes("patterns").length === 0 ? patterns?.texts : undefined,
    };
  }

  /** Without the cross-validation that chooses a base and calibrates. */
  async #trainQuickly(items: readonly Item[]): Promise<Uint8Array | undefined> {
    const options = { ...this.#options(), calibration: false };
    if (options.init) return this.#train(items, options);
    const plain = () => this.#train(items, { ...options, base: "none" });
    if (this.#project.settings.base?.name !== "en-base") return plain();
    // The base may be out of reach, as it is offline. Any other fault comes up again without it.
    return this.#train(items, { ...options, base: "en-base" }).catch(plain);
  }

  /** Nothing, if the examples have nothing to teach. */
  async #train(items: readonly Item[], options: TrainOptions): Promise<Uint8Array | undefined> {
    const project = this.#project;
    const { scheme, settings } = project;
    const examples = items.map((item) => project.exampleOf(item));
    const hasMarks = examples.some(({ marks }) => marks!.length > 0);
    if (!hasMarks && (!options.init || items.length === 0)) return undefined;
    const content = await spellExamples(examples, scheme);
    return (await train({ name: settings.name, content, scheme }, options)).model;
  }

  /** The labelled examples, with the user's latest answers last. */
  #latest(): Item[] {
    const project = this.#project;
    const answered = project.shown.filter((item) => project.isLabelled(item)).reverse();
    return [...new Set([...answered, ...project.labelled])].slice(0, mostForGuessing).reverse();
  }

  async retrain(): Promise<void> {
    const { revision } = this.#project;
    await this.#findStarter();
    const [items, starter] = [this.#latest(), this.#starter];
    const isEnough = items.length >= fewestExamples;
    const model = isEnough ? await this.#trainQuickly(items) : undefined;
    const guess = (asked: readonly Item[]) => {
      const examples = asked.map(({ example, edges }) => ({
        text: example.text,
        tokens: [...edges()],
      }));
      return model ? guessExamples(model, examples) : guessAtStart(starter, examples);
    };
    const canGuess = (model ?? starter.model ?? starter.patterns) !== undefined;
    this.guesser = canGuess ? { trainedOn: model ? items.length : 0, guess } : undefined;
    this.#revision = revision;
  }

  get isBaseDue(): boolean {
    const { labelled, settings } = this.#project;
    const due = Math.max(baseTrials.first, baseTrials.growth * (settings.base?.examples ?? 0));
    const isTrained = (this.guesser?.trainedOn ?? 0) > 0;
    return isTrained && Math.min(labelled.length, mostForGuessing) >= due && !this.#options().init;
  }

  /** Lets `train` choose for the quick models. Naming the model keeps the base frozen, as theirs is. */
  async chooseBase(): Promise<void> {
    const items = this.#latest();
    const trial = { model: "crf", base: "auto", calibration: false } as const;
    const model = await this.#train(items, { ...this.#options(), ...trial });
    const tagger = model && (await loadTagger(model));
    tagger?.dispose();
    const name = tagger?.info.card.base?.startsWith("en-base") ? "en-base" : "none";
    this.#project.configure({ base: { name, examples: items.length } });
  }

  /** The model to take away: what `train` makes, by default, of every labelled example. */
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
      const model = heldOut.length > 0 && (await this.#trainQuickly(rest));
      if (!model) continue;
      const examples = heldOut.map((item) => project.exampleOf(item));
      const guesses = await guessExamples(model, examples);
      heldOut.forEach((item, at) => found.push({ item, guess: guesses[at]! }));
    }
    return found
      .filter(({ guess }) => guess.disagreement > 0)
      .sort((one, other) => other.guess.disagreement - one.guess.disagreement);
  }
}
