// All that a view shows, as names and values that fit in an address.

export type State = Record<string, string>;

/** New values for some of a state's names. Undefined removes one, which gives it its default. */
export type Changes = Record<string, string | number | undefined>;

/** The names in a state that are also attributes of the element. */
export const shorthands = ["model", "text", "gold", "beam"] as const;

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
