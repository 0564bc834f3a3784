// The tagging view's state, read. An address may hold anything, so each value has a fallback.
import { clamp } from "../base/numbers.ts";
import { readList, type State } from "../base/state.ts";
import type { Show } from "../figures/lattice-drawing.ts";
import { opening } from "../models/opening.ts";

/** The label that a token must have, by the token's index in the whole text. */
export type Pins = Record<number, string>;

export interface Settings {
  model: string;
  text: string;
  /** As given: see pattern-list.ts. */
  patterns: string;
  /** Whether they are on only because the page starts so. */
  isSuggested: boolean;
  beam: number;
  constraints: boolean;
  pins: Pins;
  /** As typed: see gold.ts. */
  gold: string;
  sentence: number;
  /** The index, in its sentence, of the token to explain. */
  token?: number;
  /** The panels that are unfolded. */
  open: string[];
  show: Show;
  step: number;
  /** The trellis's chosen cell, such as "3:B-PER". */
  cell?: string;
}

/** New values for some of a state's names. Undefined removes one. */
export type Change = Partial<Record<keyof Settings, string | number | undefined>>;

export const shippedPatterns = "en-values";

const widestBeam = 1000;

function wholeNumber(text?: string): number | undefined {
  return text !== undefined && /^\s*\d+\s*$/.test(text) ? Number(text) : undefined;
}

/** Pins are written "0:B-PER,4:O". A label may itself hold commas and colons. */
function readPins(pins: string): Pins {
  const found = pins.matchAll(/(\d+):(.+?)(?=,\d+:|$)/g);
  return Object.fromEntries(Array.from(found, ([, token, label]) => [Number(token), label!]));
}

export function writePins(pins: Pins): string | undefined {
  const written = Object.entries(pins).map((pin) => pin.join(":"));
  return written.length > 0 ? written.join(",") : undefined;
}

/** @param suggests whether the opening model has the shipped patterns, unless the state says not */
export function readSettings(state: State, suggests = false): Settings {
  const named = state.model?.trim() ?? "";
  const model = named === "" ? opening.model : named;
  const isSuggested = suggests && state.patterns === undefined && model === opening.model;
  return {
    model,
    patterns: isSuggested ? shippedPatterns : (state.patterns ?? ""),
    isSuggested,
    text: state.text ?? opening.text,
    beam: clamp(wholeNumber(state.beam) ?? opening.beam, 1, widestBeam),
    constraints: state.constraints !== "off",
    pins: readPins(state.pins ?? ""),
    gold: state.gold ?? "",
    sentence: wholeNumber(state.sentence) ?? 0,
    token: wholeNumber(state.token),
    open: readList(state.open ?? ""),
    show: (state.show ?? "paths") as Show,
    step: wholeNumber(state.step) ?? 0,
    cell: state.cell,
  };
}
