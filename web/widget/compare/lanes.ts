// A lane is one row of the comparison: a model, and a way to decode it.
import type { RemoteTagger, Sentence, TagOptions } from "../../api/engine.ts";

export interface Method {
  id: string;
  name: string;
  options: Pick<TagOptions, "decoder" | "beam" | "constraints">;
}

const alwaysOutside: Method = { id: "always-o", name: "Always O", options: {} };

/** The first is the default. */
export const methods: readonly Method[] = [
  { id: "viterbi", name: "Viterbi", options: {} },
  { id: "greedy", name: "Greedy", options: { decoder: "greedy" } },
  { id: "beam-2", name: "Beam 2", options: { beam: 2 } },
  { id: "beam-4", name: "Beam 4", options: { beam: 4 } },
  { id: "posterior", name: "Posterior", options: { decoder: "posterior" } },
  { id: "unconstrained", name: "No constraints", options: { constraints: false } },
  alwaysOutside,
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
  return method === alwaysOutside;
}

export async function tagLane(lane: Lane, tagger: RemoteTagger, text: string): Promise<Sentence[]> {
  const confidence = tagger.info.probabilistic;
  const sentences = await tagger.tag(text, { ...lane.method.options, confidence });
  if (!isBaseline(lane)) return sentences;
  return sentences.map(({ tokens }) => ({
    tokens: tokens.map(({ text, start, end }) => ({ text, start, end, label: "O" })),
    spans: [],
    score: NaN,
  }));
}
