// What to train: reads a state as the options of train().
import { featureTemplate, type TrainOptions } from "../../api/engine.ts";
import { readList, type State } from "../base/state.ts";
import { kindOf, kinds } from "../models/kinds.ts";
import { countIn, penaltyIn } from "./fields.ts";

/** Each picks lines of the core's own templates, by their names. */
export const featureGroups = [
  { id: "word", name: "the word", lines: /^Uword:/ },
  { id: "lower", name: "lower-cased", lines: /^Ulower:/ },
  { id: "capital", name: "has a capital", lines: /^Ucapital:/ },
  { id: "shape", name: "shape (Xx, 99)", lines: /^Ushape:/ },
  { id: "prefixes", name: "prefixes", lines: /^Uprefix\d:/ },
  { id: "suffixes", name: "suffixes", lines: /^Usuffix\d:/ },
  { id: "neighbours", name: "neighbours", lines: /^U\w+[-+]\d:/ },
  { id: "pairs", name: "word pairs", lines: /^U(left|right|shapes):/ },
];

/** Those of the default preset. */
const usualFeatures = featureGroups.map(({ id }) => id).filter((id) => id !== "capital");

/** Enough for the curve to level off, and few enough to try one idea after another. */
export function usualPasses(state: State): number | undefined {
  if (usesLbfgs(state)) return undefined;
  return usesNetwork(state) ? 15 : 5;
}

export function tickedFeatures({ features }: State): string[] {
  return features === undefined ? usualFeatures : readList(features);
}

export async function templateOf(ticked: readonly string[]): Promise<string> {
  const presets = await Promise.all([featureTemplate("default"), featureTemplate("word-case")]);
  const lines = [...new Set(presets.flatMap((preset) => preset.split("\n")))];
  const picked = featureGroups
    .filter(({ id }) => ticked.includes(id))
    .flatMap((group) => lines.filter((line) => group.lines.test(line)));
  return ["Ubias", ...picked, "B", ""].join("\n");
}

type Setting = "learning" | "features" | "optimizer" | "balanced" | "partial";

/** Which settings make sense for a state's kind of model. An HMM only counts. */
export function settingsOf(state: State): Record<Setting, boolean> {
  const kind = kindOf(state.kind ?? "");
  const features = kind !== "hmm" && state.encoder !== "lstm";
  return {
    learning: kind !== "hmm",
    features,
    optimizer: features && ["crf", "local", "memm"].includes(kind),
    balanced: kind === "local",
    partial: kind === "crf" || kind === "local",
  };
}

export function usesNetwork(state: State): boolean {
  return settingsOf(state).learning && state.encoder === "lstm";
}

export function usesLbfgs(state: State): boolean {
  return settingsOf(state).optimizer && state.optimizer === "lbfgs";
}

/** What is wrong with the numbers that were typed. */
export function recipeProblem(state: State): string | undefined {
  if (!settingsOf(state).learning) return undefined;
  if (Number.isNaN(countIn(state, "passes"))) {
    return `Passes must be a whole number from 1 up, not “${state.passes!}”.`;
  }
  const isBad = Number.isNaN(penaltyIn(state));
  return isBad ? `The L2 penalty must be a number from 0 up, not “${state.l2!}”.` : undefined;
}

/** The template to train with, or undefined for the default preset. */
export async function chosenTemplate(state: State): Promise<string | undefined> {
  if (state.template !== undefined) return state.template;
  const ticked = tickedFeatures(state);
  // The default preset also covers the features that some corpora bring with them.
  return ticked.join() === usualFeatures.join() ? undefined : templateOf(ticked);
}

export async function optionsOf(state: State): Promise<TrainOptions> {
  const has = settingsOf(state);
  // The model is always named, since train() may otherwise start from a pretrained base.
  const common = { model: kindOf(state.kind ?? ""), constraints: state.constraints !== "off" };
  if (!has.learning) return common;
  return {
    ...common,
    ...(usesNetwork(state) ? { encoder: "lstm" } : { template: await chosenTemplate(state) }),
    optimizer: usesLbfgs(state) ? "lbfgs" : undefined,
    epochs: countIn(state, "passes") ?? usualPasses(state),
    l2: penaltyIn(state),
    balanced: has.balanced && state.balanced === "on" ? true : undefined,
    partial: has.partial && state.partial === "on" ? true : undefined,
    // Keeping the best pass would tune the model on the sentences that then score it.
    patience: 0,
  };
}

function describeFeatures(state: State): string {
  if (state.template !== undefined) return "own template";
  const ticked = tickedFeatures(state);
  const missing = usualFeatures.filter((id) => !ticked.includes(id));
  if (ticked.includes("capital") || missing.length > 2) return ticked.join(" + ") || "no features";
  return missing.length > 0 ? `without ${missing.join(" and ")}` : "usual features";
}

/**
 * A run's name, and what sets it apart from the defaults.
 * @param passes how many it made, if it ran to its end
 */
export function describeRecipe(state: State, passes?: number): { name: string; details: string } {
  const has = settingsOf(state);
  const details = [
    has.features && describeFeatures(state),
    usesNetwork(state) && "on a BiLSTM",
    has.balanced && state.balanced === "on" && "balanced",
    usesLbfgs(state) && "L-BFGS",
    has.learning && state.l2 && `L2 ${penaltyIn(state)!}`,
    has.partial && state.partial === "on" && "partial labels",
    has.learning &&
      state.passes &&
      passes &&
      `${passes.toLocaleString("en")} ${passes === 1 ? "pass" : "passes"}`,
    state.constraints === "off" && "no constraints",
  ];
  return {
    name: kinds[kindOf(state.kind ?? "")].name,
    details: details.filter(Boolean).join(", "),
  };
}

const lectureModel = { kind: "local", optimizer: "lbfgs", l2: "0.05" };

/** A university lecture's logistic regressions on gmb-course, each with what the lecture reports. */
export const lecture: readonly { state: State; reported?: string }[] = [
  {
    state: { ...lectureModel, corpus: "gmb-pos", features: "word", balanced: "on" },
    reported: "88.72%",
  },
  { state: { ...lectureModel, corpus: "gmb-pos", features: "word" } },
  { state: { ...lectureModel, corpus: "gmb-pos", features: "lower,capital" }, reported: "90.88%" },
  {
    state: { ...lectureModel, corpus: "gmb-ner", features: "lower,capital", constraints: "off" },
    reported: "93.48%; P 72.7, R 58.9, F1 65.1",
  },
];
