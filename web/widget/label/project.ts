// A labelling project: its settings, the files that were opened, and an answer for each example
// that has been shown. Each of those is a part, which is replaced whole and never changed. So
// storing, undoing and keeping two tabs in step all come down to setting parts.
import {
  type CorpusSource,
  type Example,
  type SentenceRule,
  type TokenizedExamples,
  tokenizeExamples,
  type Tokenizer,
} from "../../api/engine.ts";
import {
  asLabels,
  cutTokens,
  edgesOf,
  type Mark,
  markEachToken,
  type Stretch,
  type Task,
} from "./marks.ts";

/** Of what is stored and exported. When a part changes its shape, raise this and convert the old. */
export const projectVersion = 1;

/** Stored marks name a type by its id. So to rename, merge or remove one touches no mark. */
export interface TypeEntry {
  id: string;
  name: string;
  isRemoved?: boolean;
}

export interface Settings {
  version: number;
  name: string;
  task: Task;
  types: readonly TypeEntry[];
  tokenizer: Tokenizer;
  /** Whether the user or the starting model chose it, so that it must not change by itself. */
  isTokenizerFixed?: boolean;
  /** Of the random draws. */
  seed: number;
  /** The name of the model to start from. */
  start?: string;
  /** As `train` takes them: each a shipped set's name, or a file's text. */
  patterns?: readonly string[];
  /** What cross-validation last chose, and on how many examples. */
  base?: { name: "en-base" | "none"; examples: number };
}

export interface Source {
  name: string;
  addedAt: number;
  examples: readonly Example[];
  sentences?: SentenceRule;
  /** A corpus of tokens as it was opened, whose other columns an export keeps. */
  original?: CorpusSource & { content: string };
}

export interface Answer {
  /** An open example has been shown, and its marks are a draft. */
  status: "open" | "accepted" | "skipped";
  marks: readonly Mark[];
  /** Where the user has split tokens. */
  splits?: readonly number[];
  shownAt: number;
  /** Whether it was shown before any guess was ready, and is still untouched. */
  awaitsGuess?: boolean;
  /** For an example that was drawn at random: the guess as it was first shown. */
  trial?: { marks: readonly Mark[]; trainedOn: number };
}

export type Part = Settings | Source | Answer;

export interface PartChange {
  key: string;
  before?: Part;
  after?: Part;
  /** Whether another tab made it. */
  isRemote: boolean;
}

/** An example in its project. */
export interface Item {
  /** The key of its answer. */
  key: string;
  example: Example;
  source: Source;
  /** Equal for repeats. */
  repeatKey: number;
  /** The tokenizer's tokens, as their edges and as keys of their words. */
  edges: () => Uint32Array;
  words: () => Uint32Array;
}

export const settingsKey = "settings";
export const sourcePrefix = "source/";
export const answerPrefix = "answer/";

export function newId(): string {
  return Math.random().toString(36).slice(2, 8).padEnd(6, "0");
}

function itemsOf(id: string, source: Source, tokenized: TokenizedExamples): Item[] {
  const { edges, words, ends, keys } = tokenized;
  return source.examples.map((example, index) => {
    const [first, end] = [ends[index - 1] ?? 0, ends[index]!];
    return {
      key: `${answerPrefix}${id}/${index}`,
      example,
      source,
      repeatKey: keys[index]!,
      edges: () => edges.subarray(2 * first, 2 * end),
      words: () => words.subarray(first, end),
    };
  });
}

/** Fires `part`, with a PartChange, and `items` when those have been found anew. */
export class Project extends EventTarget {
  readonly id: string;
  items: readonly Item[] = [];
  /** Settles when `items` fits the sources and the tokenizer. */
  ready: Promise<void>;
  /** Rises whenever what a model would learn from may have changed. */
  revision = 0;
  readonly #parts: Map<string, Part>;
  #byKey = new Map<string, Item>();
  #shown?: readonly Item[];
  #labelled?: { revision: number; items: readonly Item[] };
  readonly #cut = new WeakMap<Source, { tokenizer: Tokenizer; items: Item[] }>();

  constructor(id: string, parts: Iterable<readonly [string, Part]>) {
    super();
    this.id = id;
    this.#parts = new Map(parts);
    if (this.settings.version > projectVersion) {
      throw new Error("A newer Trellis made this project. Open it there, or reload the page.");
    }
    this.ready = this.#findItems();
  }

  get parts(): ReadonlyMap<string, Part> {
    return this.#parts;
  }

  get settings(): Settings {
    return this.#parts.get(settingsKey) as Settings;
  }

  /** By id, the oldest first. */
  get sources(): [string, Source][] {
    return [...this.#parts]
      .filter(([key]) => key.startsWith(sourcePrefix))
      .map(([key, part]): [string, Source] => [key.slice(sourcePrefix.length), part as Source])
      .sort(([, one], [, other]) => one.addedAt - other.addedAt);
  }

  set(key: string, after: Part | undefined, isRemote = false): void {
    const before = this.#parts.get(key);
    const { tokenizer } = this.settings;
    if (after) this.#parts.set(key, after);
    else this.#parts.delete(key);
    if (!before || !after) this.#shown = undefined;
    const isAccepted = [before, after].some(
      (part) => (part as Answer | undefined)?.status === "accepted",
    );
    if (!key.startsWith(answerPrefix) || isAccepted || this.#byKey.get(key)?.example.marks) {
      ++this.revision;
    }
    if (key.startsWith(sourcePrefix) || tokenizer !== this.settings.tokenizer) {
      this.ready = this.ready.catch(() => undefined).then(() => this.#findItems());
    }
    const detail: PartChange = { key, before, after, isRemote };
    this.dispatchEvent(new CustomEvent("part", { detail }));
  }

  configure(changes: Partial<Settings>): void {
    this.set(settingsKey, { ...this.settings, ...changes });
  }

  async #findItems(): Promise<void> {
    const { tokenizer } = this.settings;
    const lists = this.sources.map(async ([id, source]) => {
      if (this.#cut.get(source)?.tokenizer !== tokenizer) {
        const bare = source.examples.map(({ text, tokens }) => ({ text, tokens }));
        const items = itemsOf(id, source, await tokenizeExamples(bare, tokenizer));
        this.#cut.set(source, { tokenizer, items });
      }
      return this.#cut.get(source)!.items;
    });
    this.items = (await Promise.all(lists)).flat().filter((item) => item.edges().length > 0);
    this.#byKey = new Map(this.items.map((item) => [item.key, item]));
    this.#shown = undefined;
    ++this.revision;
    this.dispatchEvent(new Event("items"));
  }

  /** In the order of their keys on the keyboard. */
  get typeNames(): string[] {
    return [...new Set(this.settings.types.flatMap((type) => (type.isRemoved ? [] : type.name)))];
  }

  addTypes(names: readonly string[]): void {
    const known = new Set(this.typeNames);
    const types = [...this.settings.types];
    for (const name of new Set(names)) {
      if (known.has(name)) continue;
      types.push({ id: types.some(({ id }) => id === name) ? `${name} ${newId()}` : name, name });
    }
    if (types.length > this.settings.types.length) this.configure({ types });
  }

  /** A name that another type has merges the two. */
  renameType(from: string, name: string): void {
    this.#changeType(from, { name });
  }

  removeType(name: string): void {
    this.#changeType(name, { isRemoved: true });
  }

  #changeType(name: string, change: Partial<TypeEntry>): void {
    const { types } = this.settings;
    this.configure({
      types: types.map((type) => (type.name === name ? { ...type, ...change } : type)),
    });
  }

  /** Stored marks with their types' names, less those whose type was removed. */
  named(marks: readonly Mark[]): Mark[] {
    return this.#retyped(marks, "id", "name");
  }

  /** The reverse. */
  stored(marks: readonly Mark[]): Mark[] {
    return this.#retyped(marks, "name", "id");
  }

  #retyped(marks: readonly Mark[], from: "id" | "name", to: "id" | "name"): Mark[] {
    return marks.flatMap((mark) => {
      const type = this.settings.types.find((each) => !each.isRemoved && each[from] === mark.type);
      return type ? { ...mark, type: type[to] } : [];
    });
  }

  /** Adds a file's examples, and any types that they have. */
  addSource(source: Omit<Source, "addedAt">): void {
    const marksOf = ({ marks, hints }: Example) => marks ?? hints ?? [];
    this.addTypes(source.examples.flatMap((example) => marksOf(example).map(({ type }) => type)));
    const examples = source.examples.map((example) =>
      marksOf(example).length === 0
        ? example
        : { ...example, [example.marks ? "marks" : "hints"]: this.stored(marksOf(example)) },
    );
    const addedAt = Math.max(Date.now(), (this.sources.at(-1)?.[1].addedAt ?? 0) + 1);
    this.set(sourcePrefix + newId(), { ...source, examples, addedAt });
  }

  item(key: string): Item | undefined {
    return this.#byKey.get(key);
  }

  answer({ key }: Item): Answer | undefined {
    return this.#parts.get(key) as Answer | undefined;
  }

  /** The examples that have been shown, in that order. */
  get shown(): readonly Item[] {
    return (this.#shown ??= [...this.#parts.keys()]
      .flatMap((key) => this.#byKey.get(key) ?? [])
      .sort((one, other) => this.answer(one)!.shownAt - this.answer(other)!.shownAt));
  }

  /** A file's own labels count from the start. Any others count once they are accepted. */
  isLabelled(item: Item): boolean {
    return item.example.marks !== undefined || this.answer(item)?.status === "accepted";
  }

  /** In the order of their files. */
  get labelled(): readonly Item[] {
    const { revision } = this;
    if (this.#labelled?.revision !== revision) {
      this.#labelled = { revision, items: this.items.filter((item) => this.isLabelled(item)) };
    }
    return this.#labelled.items;
  }

  /** An example as it stands. A token is also cut where a mark ends inside it, or at `cuts`. */
  contentOf(item: Item, cuts: readonly number[] = []): { tokens: Stretch[]; marks: Mark[] } {
    const answer = this.answer(item);
    const marks = this.named(answer?.marks ?? item.example.marks ?? []);
    const tokens = cutTokens(item.edges(), [...(answer?.splits ?? []), ...edgesOf(marks), ...cuts]);
    return { tokens, marks: this.settings.task === "spans" ? marks : markEachToken(marks, tokens) };
  }

  /** A labelled example, as the engine takes it. */
  exampleOf(item: Item): Example {
    const { tokens, marks } = this.contentOf(item);
    return { text: item.example.text, tokens: edgesOf(tokens), marks: asLabels(marks) };
  }

  get scheme(): "iob2" | "none" {
    return this.settings.task === "spans" ? "iob2" : "none";
  }
}
