// Which example comes next. Most are chosen for the model's doubt and for their variety. A
// quarter of the examples is set aside beforehand, by lot, and is only ever drawn in the order of
// those lots: the guesses at them are a fair test, since no model had a say in choosing them.
import type { Guess } from "../../api/engine.ts";
import type { Item, Project } from "./project.ts";

/** Every so manyth example is drawn at random. */
const randomEvery = 4;

/** How much of the pool a new model looks at, and how many of the last model's best are among that. */
const sample = { examples: 250, tokens: 3000, kept: 30, random: 4 };

/** How common a word is, is judged from so many examples. */
const countedExamples = 10_000;

/** What a word that never comes again is worth, where one that comes twice has about 0.8. */
const loneWord = 0.1;

export interface Choice {
  item: Item;
  guess?: Guess;
  /** How many labelled examples the model that guessed had seen. */
  trainedOn: number;
  isRandom: boolean;
}

export interface Guesser {
  trainedOn: number;
  guess(items: readonly Item[]): Promise<Guess[]>;
}

/** From 0 to 1. Repeats share one, and adding a file changes none. The mixer is MurmurHash3's. */
function lotOf({ repeatKey }: Item, seed: number): number {
  let bits = (repeatKey % 2 ** 32) ^ seed;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/**
 * Greatest where the guess is as likely right as wrong. One that is surely wrong takes many
 * corrections, and is mostly an oddity: on snips, those taught less for the work than random ones.
 */
function uncertaintyOf({ doubt }: Guess): number {
  return Math.sqrt(doubt * (1 - doubt));
}

export class Queue {
  /** How many unlabelled examples repeat another, and so are never shown. */
  repeats = 0;
  readonly #project: Project;
  /** Without repeats, and in the order of their lots. */
  #setAside: Item[] = [];
  #pool: Item[] = [];
  #place = 0;
  #guessed = new Map<Item, Pick<Choice, "guess" | "trainedOn">>();
  /** How many labelled or shown examples have each word. */
  #seen = new Map<number, number>();
  #counted = new Set<Item>();
  /** How often each word comes in a sample of the unlabelled examples. */
  #inPool = new Map<number, number>();

  constructor(project: Project) {
    this.#project = project;
    this.reset();
  }

  /** Call it when the project's items have changed. */
  reset(): void {
    const project = this.#project;
    const isFresh = (item: Item) => !item.example.marks && !project.answer(item);
    const taken = new Set(
      project.items.filter((item) => !isFresh(item)).map((item) => item.repeatKey),
    );
    const unlabelled = project.items.filter((item) => !item.example.marks);
    const distinct = unlabelled
      .filter((item) => !isFresh(item) || (!taken.has(item.repeatKey) && taken.add(item.repeatKey)))
      .map((item) => ({ item, lot: lotOf(item, project.settings.seed) }))
      .sort((one, other) => one.lot - other.lot);
    this.repeats = unlabelled.length - distinct.length;
    this.#setAside = distinct.flatMap(({ item, lot }) => (lot < 1 / randomEvery ? item : []));
    this.#pool = distinct.slice(this.#setAside.length).map(({ item }) => item);
    this.#guessed = new Map();
    this.#seen = new Map();
    this.#counted = new Set();
    this.#countWords(project.labelled);
    this.#inPool = new Map();
    for (const item of this.#pool.slice(0, countedExamples)) {
      for (const word of item.words()) this.#inPool.set(word, (this.#inPool.get(word) ?? 0) + 1);
    }
  }

  #countWords(items: readonly Item[]): void {
    for (const item of items) {
      if (this.#counted.has(item)) continue;
      this.#counted.add(item);
      for (const word of new Set(item.words()))
        this.#seen.set(word, (this.#seen.get(word) ?? 0) + 1);
    }
  }

  #isFree(item: Item): boolean {
    return !this.#project.answer(item);
  }

  /** The first `count` that are still to be shown, going round from `from`. */
  #free(list: readonly Item[], count: number, from = 0): Item[] {
    const found: Item[] = [];
    for (let step = 0; step < list.length && found.length < count; ++step) {
      const item = list[(from + step) % list.length]!;
      if (this.#isFree(item)) found.push(item);
    }
    return found;
  }

  get isEmpty(): boolean {
    return [this.#pool, this.#setAside].every((list) => this.#free(list, 1).length === 0);
  }

  /** Whether it would soon have to offer an example without a guess. */
  get runsLow(): boolean {
    const lacksGuess = (item: Item) => !this.#guessed.has(item);
    const wanted = this.#free(this.#pool, sample.kept).length;
    return this.#free(this.#setAside, 2).some(lacksGuess) || this.#ranked().length < wanted;
  }

  /** How much it has of words that are common in the pool, and still rare among the examples so far. */
  #variety(item: Item): number {
    let sum = 0;
    for (const word of new Set(item.words())) {
      const commonness = Math.log(this.#inPool.get(word) ?? 1) + loneWord;
      sum += commonness / (1 + (this.#seen.get(word) ?? 0)) ** 2;
    }
    return sum;
  }

  /** The examples of the pool that have a guess, best first. */
  #ranked(): Item[] {
    return [...this.#guessed]
      .filter(([item]) => this.#isFree(item) && !this.isSetAside(item))
      .map(([item, { guess }]) => ({ item, worth: uncertaintyOf(guess!) * this.#variety(item) }))
      .sort((one, other) => other.worth - one.worth)
      .map(({ item }) => item);
  }

  /** Has a model guess at a new sample of the pool, and at the next random draws. */
  async refill(guesser: Guesser): Promise<void> {
    const items = new Set(this.#free(this.#setAside, sample.random));
    let tokens = 0;
    const fresh = this.#free(this.#pool, sample.examples, this.#place);
    for (const item of [...this.#ranked().slice(0, sample.kept), ...fresh]) {
      if (tokens > sample.tokens && items.size > sample.kept + 2 * sample.random) break;
      tokens += item.words().length;
      items.add(item);
    }
    this.#place += sample.examples;
    const [pool, list, { trainedOn }] = [this.#pool, [...items], guesser];
    const guesses = await guesser.guess(list);
    if (pool !== this.#pool) return;
    this.#guessed = new Map(list.map((item, at) => [item, { guess: guesses[at], trainedOn }]));
  }

  /** Drops the guesses of a model that no longer applies. */
  forget(): void {
    this.#guessed = new Map();
  }

  /** The example to show now. It never waits, and so may have no guess for it. */
  next(): Choice | undefined {
    const { shown } = this.#project;
    this.#countWords(shown);
    const [drawn] = this.#free(this.#setAside, 1);
    const mostVaried = () =>
      this.#free(this.#pool, sample.kept)
        .map((item) => ({ item, variety: this.#variety(item) }))
        .sort((one, other) => other.variety - one.variety)[0]?.item;
    const isTurn = shown.length % randomEvery === randomEvery - 1;
    const item = (isTurn ? drawn : undefined) ?? this.#ranked()[0] ?? mostVaried() ?? drawn;
    return item && { item, trainedOn: 0, ...this.#guessed.get(item), isRandom: item === drawn };
  }

  /** Whether the example is among those set aside for random draws. */
  isSetAside(item: Item): boolean {
    return lotOf(item, this.#project.settings.seed) < 1 / randomEvery;
  }
}
