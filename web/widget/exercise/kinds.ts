import type { ExerciseKind } from "../../api/engine.ts";

export const kinds: readonly { id: ExerciseKind; name: string; group: string }[] = [
  { id: "viterbi", name: "Viterbi", group: "Decoding" },
  { id: "forward", name: "The forward algorithm", group: "Decoding" },
  { id: "beam", name: "Beam search", group: "Decoding" },
  { id: "hmm-counts", name: "An HMM by counting", group: "Learning" },
  { id: "perceptron", name: "A perceptron step", group: "Learning" },
  { id: "iob", name: "Spans as IOB labels", group: "Labels and scores" },
  { id: "scores", name: "Precision, recall and F1", group: "Labels and scores" },
];

export function kindOf(name = "viterbi"): ExerciseKind | undefined {
  return kinds.find(({ id }) => id === name.trim().toLowerCase())?.id;
}
