// Controls for the entries of the view's state.
import type { TemplateResult } from "lit";

import type { Changes, State } from "../base/state.ts";
import { type Choice, menuField, textField, tick } from "../parts/controls.ts";
import { type FieldKey, fields } from "./fields.ts";

export interface Form {
  state: State;
  /** @param destroys names an edit that loses something, which can then be undone */
  change: (changes: Changes, destroys?: string) => void;
}

/** @param usual what holds while it is empty */
export function entry({ state, change }: Form, key: FieldKey, usual: string): TemplateResult {
  const set = (text: string) => change({ [key]: text.trim() || undefined });
  return textField(fields[key].label, state[key] ?? "", set, usual);
}

/** A menu whose first choice leaves the matter to the engine. */
export function choice(
  { state, change }: Form,
  key: FieldKey,
  ids: readonly string[],
): TemplateResult {
  const value = state[key] ?? "";
  const choices = [...new Set(["", ...ids, value])].map((id): Choice => ({
    id,
    name: id || "automatic",
  }));
  return menuField(fields[key].label, choices, value, (id) => change({ [key]: id || undefined }));
}

export function flag({ state, change }: Form, key: FieldKey): TemplateResult {
  return tick(fields[key].label, state[key] === "on", (isOn) =>
    change({ [key]: isOn ? "on" : undefined }),
  );
}
