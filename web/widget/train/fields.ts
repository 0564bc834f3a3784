// The forms' fields: what each is called in a state, on the page, and by the engine.
import { renameOptions } from "../../api/engine.ts";
import { messageOf } from "../../api/source.ts";
import type { State } from "../base/state.ts";

/** How to read the user's file. Each holds for one file only. */
export const readingFields = {
  "label-column": { label: "Label column", option: "labelColumn" },
  "word-column": { label: "Word column", option: "wordColumn" },
  encoding: { label: "Encoding", option: "encoding" },
  format: { label: "Format", option: "format" },
  scheme: { label: "Scheme", option: "scheme" },
  "label-names": { label: "Label names", option: "labelNames" },
  tokenizer: { label: "Tokenizer", option: "tokenizer" },
  "span-offsets": { label: "Offsets count", option: "spanOffsets" },
  "repair-spans": { label: "Repair spans", option: "repairSpans" },
  "keep-empty": { label: "Keep unannotated texts", option: "keepEmpty" },
};

export const fields = {
  ...readingFields,
  "held-out": { label: "Last sentences held out for testing", option: "dev" },
  kind: { label: "Model", option: "model" },
  encoder: { label: "What reads the words", option: "encoder" },
  template: { label: "Feature template", option: "template" },
  passes: { label: "Passes", option: "epochs" },
  l2: { label: "L2 penalty", option: "l2" },
  optimizer: { label: "Optimiser", option: "optimizer" },
  balanced: { label: "Weigh rare labels up", option: "balanced" },
  partial: { label: "Read ? as an unknown label", option: "partial" },
  constraints: { label: "Forbid illegal label sequences", option: "constraints" },
};

export type FieldKey = keyof typeof fields;

export const readingKeys = Object.keys(readingFields) as (keyof typeof readingFields)[];

/** An error or a notice of the engine's, with each option called by its field's label. */
export function inFormWords(error: unknown): string | undefined {
  if (!error) return undefined;
  return renameOptions(messageOf(error), (option, isOff) => {
    const label = Object.values(fields).find((field) => field.option === option)?.label;
    if (label) return `“${label}”${isOff ? " unticked" : ""}`;
    const words = option.replace(/[A-Z]/g, " $&").toLowerCase();
    return `the command-line program’s setting for ${isOff ? "no " : ""}${words}`;
  });
}

/** Reads 1000, 1,000, 1.000 and 1 000 alike. Anything but a whole number from 1 up gives NaN. */
export function countIn(state: State, key: "passes" | "held-out"): number | undefined {
  const text = state[key]?.trim();
  if (!text) return undefined;
  const value = Number(/^[1-9]\d{0,2}([,.'\s]\d{3})+$/.test(text) ? text.replace(/\D/g, "") : text);
  return Number.isSafeInteger(value) && value > 0 ? value : NaN;
}

/** Reads 0.5 and 0,5 alike. Anything but a number from 0 up gives NaN. */
export function penaltyIn({ l2 = "" }: State): number | undefined {
  if (!l2.trim()) return undefined;
  const value = Number(l2.replace(",", "."));
  return Number.isFinite(value) && value >= 0 ? value : NaN;
}
