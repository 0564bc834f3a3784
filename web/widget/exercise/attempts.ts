// What a student has typed, for each exercise and seed. It is kept out of the address, so that a
// link never carries an answer, and the teacher's link finds the student's own work again.
import type { Entry, Exercise, ExerciseKind } from "../../api/engine.ts";
import type { Store } from "../base/storage.ts";
import { parseCell, tidyCell } from "../hand/cells.ts";

/** By the id of each blank. */
export type Typed = Readonly<Record<string, string>>;

export interface Attempt {
  version: 1;
  typed: Typed;
  /** What stood there at the last check. */
  checked?: Typed;
  checks: number;
  sawKey: boolean;
}

/** Reads a number as parseCell() does, and also at the end of a line of working: "2/3 = 0.67". */
export function readNumber(text: string): number {
  const last = text.split(/[=≈]/).at(-1)!.normalize("NFKC").replaceAll("⁄", "/").trim();
  // Two numbers with a space between them are not one.
  if (last === "" || /\d\s+\d/.test(last)) return NaN;
  return parseCell(tidyCell(last).replace(/[×x*·]10\^?\(?([-−–]\d+)\)?$/i, "e$1"));
}

export function entriesOf({ blanks }: Exercise, typed: Typed): Record<string, Entry> {
  return Object.fromEntries(
    blanks.flatMap(({ id, type }) => {
      const text = typed[id]?.trim();
      return text ? [[id, type === "choice" ? text : readNumber(text)]] : [];
    }),
  );
}

export class Attempts {
  readonly #store: Store;
  /** For a widget that stores nothing. */
  readonly #inMemory = new Map<string, Attempt>();

  constructor(store: Store) {
    this.#store = store;
  }

  async load(kind: ExerciseKind, { seed }: Exercise): Promise<Attempt> {
    const key = `exercise/${kind}/${seed}`;
    const kept = (await this.#store.load<Attempt>(key)) ?? this.#inMemory.get(key);
    return kept ?? { version: 1, typed: {}, checks: 0, sawKey: false };
  }

  save(kind: ExerciseKind, { seed, title }: Exercise, attempt: Attempt): void {
    const key = `exercise/${kind}/${seed}`;
    this.#inMemory.set(key, attempt);
    this.#store.save(key, `Your entries in “${title}”${seed && `, seed ${seed}`}`, attempt);
  }
}

const ofWidget = new WeakMap<Node, Attempts>();

/** Those of the widget that holds `view`. They outlast a visit to another view. */
export function attemptsOf(view: Element, store: Store): Attempts {
  const widget = view.getRootNode();
  if (!ofWidget.has(widget)) ofWidget.set(widget, new Attempts(store));
  return ofWidget.get(widget)!;
}
