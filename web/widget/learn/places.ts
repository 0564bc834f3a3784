// The addresses within Learn, and the part of a state that belongs to one figure.
import { type Changes, encodeState, type State } from "../base/state.ts";
import { manifest } from "../models/manifest.ts";

// Written apart, since a bundler takes `new URL(..., import.meta.url)` for a file of its own.
const script = import.meta.url;

/** The site that this script is from, which in a widget is not the page around it. */
export const site = manifest?.files ? "" : new URL("./", script).href;

export function isOnSite(): boolean {
  return location.href.replace(/#.*/, "") === site;
}

export function addressOf(place: State): string {
  return `${site}#${encodeState({ view: "learn", ...place })}`;
}

/** In a state, a figure's name `text` is written `ID.text`. */
export function prefixed(figure: string, changes: Changes): Changes {
  const entries = Object.entries(changes);
  return Object.fromEntries(entries.map(([name, value]) => [`${figure}.${name}`, value]));
}

export function editsOf(figure: string, state: State): State {
  const own = Object.entries(state).filter(([name]) => name.startsWith(`${figure}.`));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(figure.length + 1), value]));
}

/** What the reader has changed in any figure. It goes with them from chapter to chapter. */
export function allEdits(state: State): State {
  return Object.fromEntries(Object.entries(state).filter(([name]) => name.includes(".")));
}
