// The models that the menus offer: the shipped ones, or those that `trellis embed` was given.
import { shippedModels } from "virtual:trellis-shipped";

import type { State } from "../base/state.ts";
import type { Choice } from "../parts/controls.ts";
import { kinds } from "./kinds.ts";
import { manifest } from "./manifest.ts";
import { providedModels } from "./models.ts";

const english = {
  ner: "Named entities",
  upos: "Universal parts of speech",
  pos: "Penn parts of speech",
  chunk: "Chunks",
};

/** From the simplest model up. */
const lineUp = {
  word: "Local: word",
  "word-case": "Local: word and case",
  hmm: kinds.hmm.name,
  memm: kinds.memm.name,
  crf: kinds.crf.name,
  perceptron: kinds.perceptron.name,
  ssvm: kinds.ssvm.name,
  search: kinds.search.name,
  bilstm: "BiLSTM",
  "bilstm-crf": "BiLSTM-CRF",
};

function family(prefix: string, names: Record<string, string>, group: string): Choice[] {
  return Object.entries(names).map(([ending, name]) => ({ id: prefix + ending, name, group }));
}

const known = [
  ...family("en-", english, "English"),
  ...family("gmb-ner-", lineUp, "English news, for comparing learners: named entities"),
  ...family("gmb-pos-", lineUp, "English news, for comparing learners: parts of speech"),
];

/** The models that come with the page. It opens with the first. */
export const includedModels: readonly Choice[] = manifest?.models.map((id) => ({
  id,
  name: id,
})) ?? [
  ...known.filter(({ id }) => shippedModels.includes(id)),
  ...shippedModels
    .filter((name) => !known.some(({ id }) => id === name))
    .map((id) => ({ id, name: id, group: "Others" })),
];

/** An export's own defaults go into a tagging state, so that a snippet made from it holds them too. */
export function withExportDefaults(state: State): State {
  if (!manifest || (state.view ?? "tag") !== "tag") return state;
  return { model: includedModels[0]!.id, ...(manifest.text && { text: manifest.text }), ...state };
}

/** For a menu: the included models, those opened or trained here, and any others `inUse`. */
export function modelChoices(...inUse: string[]): Choice[] {
  const others = [...new Set([...providedModels(), ...inUse])]
    .filter((model) => !includedModels.some(({ id }) => id === model))
    .map((id) => ({ id, name: id, group: "In this page" }));
  // A closed menu does not show the group, which tells the language, and tells two CRFs apart.
  const spelt = includedModels.map((choice) =>
    known.includes(choice) ? { ...choice, name: `${choice.name}, English (${choice.id})` } : choice,
  );
  return [...spelt, ...others];
}
