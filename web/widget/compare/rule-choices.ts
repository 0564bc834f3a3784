// The rules that the switch offers for a model. An address may name any other.
import type { ModelInfo } from "../../api/engine.ts";
import type { Choice } from "../parts/controls.ts";

export const solvers = [
  { id: "dual", name: "Dual decomposition" },
  { id: "bp", name: "Belief propagation" },
] as const;

export const penalties: readonly Choice[] = [
  { id: "", name: "Hard" },
  { id: "@4", name: "Penalty 4" },
  { id: "@1", name: "Penalty 1" },
];

/** A rule's text, before its penalty and from there on. */
export function splitRule(rule: string): [kind: string, penalty: string] {
  const penalty = /@[\d.]+$/.exec(rule)?.[0] ?? "";
  return [rule.slice(0, rule.length - penalty.length), penalty];
}

export function ruleChoices({ labels, types }: ModelInfo): Choice[] {
  const counts = (name: string): Choice[] => [
    { id: `at-least:1:${name}`, name: `At least one ${name}`, group: "In each sentence" },
    { id: `at-most:1:${name}`, name: `At most one ${name}`, group: "In each sentence" },
  ];
  if (types.length > 0) {
    const same = { id: "same-type", name: "A repeated name keeps its type" };
    return [same, ...types.toSorted().flatMap(counts)];
  }
  const pennVerbs = labels.some((label) => label.startsWith("VB")) ? "VB*" : "";
  const verbs = ["VERB", "AUX"].filter((label) => labels.includes(label)).join() || pennVerbs;
  return [
    ...(verbs ? [{ id: `at-least:1:${verbs}`, name: "A sentence has a verb" }] : []),
    { id: "same-type:all", name: "A repeated word keeps its label" },
    ...labels.toSorted().flatMap(counts),
  ];
}
