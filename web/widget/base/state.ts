// All that a view shows, as names and values that fit in an address.

export type State = Record<string, string>;

/** New values for some of a state's names. Undefined removes one, which gives it its default. */
export type Changes = Record<string, string | number | undefined>;

/** The names in a state that are also attributes of the element. */
export const shorthands = [
  "model",
  "text",
  "gold",
  "beam",
  "patterns",
  "view",
  "exercise",
  "seed",
] as const;

/** Browsers and the sites that carry links refuse addresses not much longer than this. */
export const longestInLink = 20_000;

/** What counts the text's tokens, and so means nothing without it. */
const tiedToText = ["pins", "gold", "sentence", "token", "cell", "step"];

export function viewOf(state: State): string {
  return state.view ?? (state.exercise ? "exercise" : "tag");
}

/** As much of a state as a link can hold. Its `omitted` lists the names of the values left out. */
export function forLink(state: State): State {
  const omitted = Object.keys(state).filter((name) => state[name]!.length > longestInLink);
  if (omitted.length === 0) return state;
  const hasText = !omitted.includes("text");
  const dropped = [...omitted, ...(hasText ? [] : tiedToText)];
  return changed(state, {
    ...Object.fromEntries(dropped.map((name) => [name, undefined])),
    // With no text at all, a view would show its own example as if that had been sent.
    ...(!hasText && { text: "" }),
    omitted: omitted.join(),
  });
}

export function encodeState(state: State): string {
  return new URLSearchParams(state).toString();
}

/** Takes an encoded state, alone or as the fragment of an address. */
export function decodeState(encoded: string): State {
  return Object.fromEntries(new URLSearchParams(encoded.replace(/^[^#]*#/, "")));
}

export function changed(state: State, changes: Changes): State {
  const entries = Object.entries({ ...state, ...changes });
  return Object.fromEntries(
    entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
}

/** Reads a value whose items are parted by spaces or commas. */
export function readList(list: string): string[] {
  return list.split(/[\s,]+/).filter(Boolean);
}
