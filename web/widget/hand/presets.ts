// Tables to start from, as states. What each note claims is checked by a test.
import type { State } from "../base/state.ts";

export interface Preset {
  id: string;
  name: string;
  note: string;
  state: State;
}

export const presets: readonly Preset[] = [
  {
    id: "hmm",
    name: "A small HMM",
    note: "Greedy takes “old” for an adjective, and is then stuck with an unlikely step.",
    state: {
      labels: "Det Adj Noun Verb",
      sentence: "the old man the boats",
      words: "the old man boats",
      start: "0.7;0.1;0.2;0",
      transitions: "0 0.4 0.6 0;0 0.1 0.9 0;0.05 0.05 0.2 0.7;0.7 0.1 0.2 0",
      emissions: "1 0 0 0;0 1 0 0;0 0.2 0.4 0.4;0 0 0.8 0.2",
      gold: "Det Noun Verb Det Noun",
    },
  },
  {
    id: "weights",
    name: "Two labels, four paths",
    note: "Weights need not sum to 1. Here the paths weigh 36, 30, 24 and 4.",
    state: {
      labels: "A B",
      sentence: "one two",
      start: "6;4",
      transitions: "5 4;1 9",
      emissions: "1 1;1 1",
      gold: "A B",
    },
  },
  {
    id: "label-bias",
    name: "Label bias",
    note: "The second word speaks for a place. Only global normalisation lets it be heard.",
    state: {
      labels: "B-PER I-PER B-LOC I-LOC",
      sentence: "Thomas Hall",
      start: "3;0;1;0",
      transitions: "0 1 0 0;1 1 1 0;0 0 0 1;1 0 1 1",
      emissions: "1 1;1 1;1 1;1 20",
      gold: "B-LOC I-LOC",
      panel: "normalisation",
    },
  },
  {
    id: "perceptron",
    name: "A perceptron’s first steps",
    note: "All weights start at 0. Keep each step’s numbers, until the guess is right.",
    state: {
      unit: "log",
      labels: "Noun Verb",
      sentence: "dogs chase cats",
      start: "0;0",
      transitions: "0 0;0 0",
      emissions: "0 0 0;0 0 0",
      gold: "Noun Verb Noun",
      panel: "learning",
      learner: "perceptron",
    },
  },
];
