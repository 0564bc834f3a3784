// A lane is one row of the comparison: a model, and a way to decode it.
import type { RemoteTagger, Sentence, TagOptions } from "../../api/engine.ts";

export interface Method {
  id: string;
  name: string;
  options: Pick<TagOptions, "decoder" | "beam" | "constraints">;
}

const baseline: Method = { id: "always-o", name: "Always one label", options: {} };

/** The first is the default. */
export const methods: readonly Method[] = [
  { id: "viterbi", name: "Viterbi", options: {} },
  { id: "greedy", name: "Greedy", options: { decoder: "greedy" } },
  { id: "beam-2", name: "Beam 2", options: { beam: 2 } },
  { id: "beam-4", name: "Beam 4", options: { beam: 4 } },
  { id: "posterior", name: "Posterior", options: { decoder: "posterior" } },
  { id: "unconstrained", name: "No constraints", options: { constraints: false } },
  baseline,
];

export interface Lane {
  model: string;
  method: Method;
}

export const mostLanes = 8;

/** Lanes are written apart by commas, each as MODEL or MODEL:METHOD. */
export function decodeLanes(encoded: string): Lane[] {
  const decode = (lane: string): Lane => {
    const method = methods.find(({ id }) => lane.endsWith(`:${id}`));
    const model = method ? lane.slice(0, lane.lastIndexOf(":")) : lane;
    return { model: model.replaceAll("%2C", ","), method: method ?? methods[0]! };
  };
  return encoded.split(",").filter(Boolean).slice(0, mostLanes).map(decode);
}

export function encodeLanes(lanes: readonly Lane[]): string {
  const ending = (method: Method) => (method === methods[0] ? "" : `:${method.id}`);
  return lanes.map(({ model, method }) => model.replaceAll(",", "%2C") + ending(method)).join();
}

export function isBaseline({ method }: Lane): boolean {
  return method === baseline;
}

/** O, where the model has spans. Else the commonest label in gold, or failing that in its own result. */
function baselineLabel({ info }: RemoteTagger, sentences: Sentence[], gold: readonly string[]) {
  if (info.types.length > 0) return "O";
  const own = sentences.flatMap(({ tokens }) => tokens.map(({ label }) => label));
  const isGoldOwn = gold.length > 0 && gold.every((label) => info.labels.includes(label));
  const times = (label: string) => (isGoldOwn ? gold : own).filter((one) => one === label).length;
  return info.labels.reduce((most, label) => (times(label) > times(most) ? label : most));
}

export async function tagLane(
  lane: Lane,
  tagger: RemoteTagger,
  text: string,
  gold: readonly string[],
): Promise<Sentence[]> {
  const confidence = tagger.info.probabilistic;
  const sentences = await tagger.tag(text, { ...lane.method.options, confidence });
  if (!isBaseline(lane)) return sentences;
  const label = baselineLabel(tagger, sentences, gold);
  return sentences.map(({ tokens }) => ({
    tokens: tokens.map(({ text, start, end }) => ({ text, start, end, label })),
    spans: [],
    score: NaN,
  }));
}
