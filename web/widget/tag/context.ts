import "../parts/loading.ts";

import { type Task, TaskStatus } from "@lit/task";
import { html } from "lit";

import type { Store } from "../base/storage.ts";
import { quote } from "../parts/marks.ts";
import { problem } from "../parts/problem.ts";
import type { Focus, Result } from "./result.ts";
import type { Session } from "./session.ts";
import { type Change, type Settings, writePins } from "./settings.ts";
import { wordAt } from "./tagged-text.ts";

/** What each piece of the tagging view is drawn from. */
export interface Context {
  settings: Settings;
  session: Session;
  store: Store;
  readonly: boolean;
  /** Whether to explain each term where it first stands. */
  guided: boolean;
  shows: (panel: string) => boolean;
  /** @param destroys names an edit that loses something, which can then be undone */
  change: (change: Change, destroys?: string) => void;
  /** Where the user last set a pin, which is where a refusal belongs. */
  pinPlace: string;
  pin: (token: number, label: string | undefined, place: string) => void;
}

/** The same, once there is a sentence to show. */
export interface Shown extends Context {
  result: Result;
  focus: Focus;
}

export function withPanel({ open }: Settings, panel: string, isOpen: boolean): Change {
  const panels = [...open.filter((name) => name !== panel), ...(isOpen ? [panel] : [])];
  return { open: panels.length > 0 ? panels.join() : undefined };
}

/** Pins a token, counted through the whole text; or, with no label, frees it. */
export function withPin({ pins }: Settings, token: number, label?: string): Change {
  const place = String(token);
  const others = Object.entries(pins).filter(([pinned]) => pinned !== place);
  return { pins: writePins(Object.fromEntries(label ? [...others, [place, label]] : others)) };
}

export function toSentence(sentence: number): Change {
  return { sentence: sentence || undefined, token: undefined, step: undefined, cell: undefined };
}

/** What stands in for a panel until it is ready, or why it never will be. */
export function waiting(task: Pick<Task, "status" | "error"> & { run(): unknown }): unknown {
  return task.status === TaskStatus.ERROR
    ? problem(task.error, { label: "Try again", mend: () => task.run() })
    : html`<trellis-loading></trellis-loading>`;
}

/** The pins that cannot hold, if `place` is where they were set. */
export function refusals(context: Context, place: string): unknown {
  const { settings, session, readonly, change, pinPlace } = context;
  const { result } = session;
  if (place !== (settings.open.includes(pinPlace) ? pinPlace : "overrides")) return undefined;
  const unpin = (token: number) => {
    const word = wordAt(result!, token);
    const label = word ? `Unpin ${quote(word.text)}` : "Remove that pin";
    return { label, mend: () => change(withPin(settings, token)) };
  };
  const relax = { label: "Switch the constraints off", mend: () => change({ constraints: "off" }) };
  return result?.refusals.map(({ message, tokens, isIllegal }) =>
    problem(message, ...(readonly ? [] : [...tokens.map(unpin), isIllegal && relax])),
  );
}
