// The kinds of model, in words.
import type { ModelKind } from "../../api/engine.ts";

export const kinds: Record<ModelKind, { name: string; summary: string }> = {
  crf: {
    name: "CRF",
    summary: "Scores whole label sequences, and normalises once, over all of them.",
  },
  hmm: {
    name: "HMM",
    summary: "Tells how the sentence came about: each label picks the next, and emits a word.",
  },
  local: {
    name: "Local classifier",
    summary: "Labels each token on its own, without a look at the other labels.",
  },
  memm: {
    name: "MEMM",
    summary: "A classifier that also sees the label before. It normalises at every step.",
  },
  perceptron: {
    name: "Perceptron",
    summary: "Scores sequences as a CRF does, but learns only from its mistakes.",
  },
  ssvm: {
    name: "Structured SVM",
    summary: "Learns to put the right sequence ahead of each wrong one by a margin.",
  },
  search: {
    name: "Learning to search",
    summary: "Learns each next label after its own earlier choices, mistakes included.",
  },
};

/** A file may name a kind that this page has not heard of. */
export function kindOf(name: string): ModelKind {
  return Object.hasOwn(kinds, name) ? (name as ModelKind) : "crf";
}
