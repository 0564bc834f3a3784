// Where the user's work is between visits. The address holds what a link can. The store holds all
// of it: how each view was left, and under a key of its own each state that is too long for a link.
import { decodeState, encodeState, forLink, type State, viewOf } from "../widget/base/state.ts";
import type { Store } from "../widget/base/storage.ts";

/** A state, with the step of the browser's history at which it was last changed. */
interface Place {
  step: string;
  state: State;
}

const prefix = "view/";

/** Browsers allow only so many changes of the address in a minute. */
const addressDelayMilliseconds = 350;

export function fragmentOf(state: State): string {
  return encodeState(forLink(state));
}

function newStep(): string {
  return Math.random().toString(36).slice(2);
}

function wasReloaded(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload";
}

export class Places {
  /** By key, the latest last. */
  readonly #places = new Map<string, Place>();
  /** How each view was last shown in this tab, which may be as a link had it. */
  readonly #shown = new Map<string, Place>();
  readonly #store: Store;
  readonly #describe: (state: State) => string;
  #step = "";
  #unwritten?: State;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(store: Store, describe: (state: State) => string) {
    this.#store = store;
    this.#describe = describe;
  }

  async load(): Promise<void> {
    for (const { key } of await this.#store.list(prefix)) {
      const place = await this.#store.load<Place>(key);
      if (place) this.#places.set(key, place);
    }
  }

  /** How a view was last left. */
  latest(view: string): Place | undefined {
    return this.#shown.get(view) ?? this.own(view);
  }

  /** The last state of a view that the user made. */
  own(view: string): Place | undefined {
    return [...this.#places.values()].findLast(({ state }) => viewOf(state) === view);
  }

  /** What the address stands for, after a load or a move in the history. */
  arrive(): { state: State; isLink: boolean; isKept: boolean } {
    const known = (history.state as { step?: string } | null)?.step;
    const given = decodeState(location.hash);
    // An address that names only a view asks for that view as it was left. So does a reload that has
    // lost its step, as one does if the address catches up with an edit while it is under way.
    const isBare =
      Object.keys(given).every((name) => name === "view") || (this.#step === "" && wasReloaded());
    // The address lags behind typing, and omits a long text. What was kept at this step does neither.
    const kept =
      known === undefined
        ? isBare && this.latest(viewOf(given))
        : [...this.#places.values()].findLast(({ step }) => step === known);
    const state = kept ? kept.state : given;
    // A long state has no other way to be found again than by its step.
    this.#step = known ?? (kept && forLink(state) !== state ? kept.step : newStep());
    if (kept || Object.keys(given).length > 0)
      this.#shown.set(viewOf(state), { step: this.#step, state });
    this.#write(state);
    return { state, isLink: known === undefined && !isBare, isKept: Boolean(kept) };
  }

  /** Adds a step to the history, so that Back returns to the present one. */
  advance(state: State): void {
    if (this.#unwritten) this.#write(this.#unwritten);
    this.#step = newStep();
    history.pushState({ step: this.#step }, "", `#${fragmentOf(state)}`);
  }

  /** Follows a change by the user. */
  keep(state: State): void {
    // Two tabs may each have a long text, which only the store can give back.
    const [shortKey, longKey] = [prefix + viewOf(state), `${prefix}long/${this.#step}`];
    const key = forLink(state) === state ? shortKey : longKey;
    if (key === shortKey && this.#places.delete(longKey)) this.#store.remove(longKey);
    const place = { step: this.#step, state };
    this.#shown.set(viewOf(state), place);
    this.#places.delete(key);
    this.#places.set(key, place);
    this.#store.save(key, this.#describe(state), place);

    this.#unwritten = state;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.#unwritten && this.#write(this.#unwritten),
      addressDelayMilliseconds,
    );
  }

  #write(state: State): void {
    this.#unwritten = undefined;
    const fragment = fragmentOf(state);
    history.replaceState(
      { step: this.#step },
      "",
      fragment || location.hash ? `#${fragment}` : null,
    );
  }
}
