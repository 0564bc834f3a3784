// All that a view shows, as names and values that fit in an address.

export type State = Record<string, string>;

export function encodeState(state: State): string {
  return new URLSearchParams(state).toString();
}

/** Takes an encoded state, alone or as the fragment of an address. */
export function decodeState(encoded: string): State {
  return Object.fromEntries(new URLSearchParams(encoded.replace(/^[^#]*#/, "")));
}

/** Tells the elements above a view, up to its shadow root, that the user has changed it. */
export function announceState(view: Element, state: State): void {
  view.dispatchEvent(new CustomEvent("trellis-state", { detail: state, bubbles: true }));
}
