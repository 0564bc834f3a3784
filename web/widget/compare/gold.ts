// Gold labels are typed for one model's tokens. Other models may cut the text differently, so a
// label belongs to a stretch of the text, and judges only a token that covers just that stretch.
import {
  type Evaluation,
  type RemoteTagger,
  score,
  type Sentence,
  type Token,
} from "../../api/engine.ts";
import { count } from "../base/numbers.ts";

export interface Tagged {
  tagger: RemoteTagger;
  sentences: Sentence[];
}

/** Labels by the stretches of their tokens. */
export type Labelling = Map<string, string>;

export function stretchOf({ start, end }: Token): string {
  return `${start}-${end}`;
}

export function tokensOf({ sentences }: Tagged): Token[] {
  return sentences.flatMap((sentence) => sentence.tokens);
}

export function labellingOf(tagged: Tagged, labels?: readonly string[]): Labelling {
  return new Map(
    tokensOf(tagged).map((token, at) => [stretchOf(token), labels?.[at] ?? token.label]),
  );
}

export function knowsAll({ tagger }: Tagged, gold: readonly string[]): boolean {
  return gold.length > 0 && gold.every((label) => tagger.info.labels.includes(label));
}

/** The first model that has these labels, and a token for each. */
export function goldOwner<Lane extends Tagged>(
  lanes: readonly Lane[],
  gold: readonly string[],
): Lane | undefined {
  return lanes.find((lane) => knowsAll(lane, gold) && tokensOf(lane).length === gold.length);
}

/** Nothing, unless the model cuts the text just as gold does. */
export async function evaluateOn(lane: Tagged, gold: Labelling): Promise<Evaluation | undefined> {
  const tokens = tokensOf(lane);
  if (tokens.length !== gold.size || !tokens.every((token) => gold.has(stretchOf(token)))) return;
  const corpusOf = (labelOf: (token: Token) => string) => ({
    content: lane.sentences.map((sentence) => ({
      words: sentence.tokens.map(({ text }) => text),
      labels: sentence.tokens.map(labelOf),
    })),
    scheme: lane.tagger.info.scheme,
  });
  return score(
    corpusOf((token) => gold.get(stretchOf(token))!),
    corpusOf(({ label }) => label),
  );
}

/** Why the gold labels were left out, if they were. */
export function goldProblem(lanes: readonly Tagged[], gold: readonly string[]): string | undefined {
  if (gold.length === 0 || lanes.length === 0 || goldOwner(lanes, gold)) return undefined;
  const unknown = gold.find((label) => !lanes.some((lane) => knowsAll(lane, [label])));
  if (unknown) return `None of these models has the gold label “${unknown}”.`;
  const able = lanes.find((lane) => knowsAll(lane, gold));
  if (!able) return "No one model has all of these gold labels.";
  const tokens = count(tokensOf(able).length, "token");
  return `The text has ${tokens} for ${count(gold.length, "gold label")}. Punctuation counts too.`;
}
