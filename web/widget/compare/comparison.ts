// Runs the lanes on a text, and turns what they found into rows.
import { type Evaluation, type RemoteTagger, score, type Sentence } from "../../api/engine.ts";
import { points } from "../base/format.ts";
import { count, formatScore, percent } from "../base/numbers.ts";
import type { Cell, Row } from "../figures/rows.ts";
import { align, type Passage } from "./alignment.ts";
import { isBaseline, type Lane, methods, tagLane } from "./lanes.ts";

export interface LaneResult extends Lane {
  tagger: RemoteTagger;
  sentences: Sentence[];
  /** Against the gold labels, if they are this model's and as many as its tokens. */
  evaluation?: Evaluation;
}

export interface Compared {
  text: string;
  gold: readonly string[];
  lanes: LaneResult[];
}

/** A passage, ready for <trellis-rows>. */
export interface Block {
  words: string[];
  rows: Row[];
  scoreHeading: string;
}

export async function runLane(
  lane: Lane,
  tagger: RemoteTagger,
  text: string,
  gold: readonly string[],
): Promise<LaneResult> {
  const sentences = await tagLane(lane, tagger, text);
  const tokens = sentences.flatMap((sentence) => sentence.tokens);
  const { labels: known, scheme } = tagger.info;
  const result = { ...lane, tagger, sentences };
  const fits = gold.length === tokens.length && gold.every((label) => known.includes(label));
  if (gold.length === 0 || !fits) return result;
  const corpusOf = (labels: readonly string[]) => ({
    content: [{ words: tokens.map((token) => token.text), labels }],
    scheme,
  });
  const predicted = tokens.map(({ label }) => label);
  return { ...result, evaluation: await score(corpusOf(gold), corpusOf(predicted)) };
}

/** Why the gold labels were left out, if they were. */
export function goldProblem({ gold, lanes }: Compared): string | undefined {
  if (gold.length === 0 || !lanes[0] || lanes.some(({ evaluation }) => evaluation))
    return undefined;
  const unknown = gold.find((one) => !lanes.some(({ tagger }) => tagger.info.labels.includes(one)));
  if (unknown) return `None of these models has the gold label “${unknown}”.`;
  const tokens = count(lanes[0].sentences.flatMap((sentence) => sentence.tokens).length, "token");
  return `The text has ${tokens} for ${count(gold.length, "gold label")}. Punctuation counts too.`;
}

/** A model that goes by its address is called after its file. */
export function modelName(model: string): string {
  const file = model.replace(/^.*\/|\.trellis$/g, "");
  try {
    return decodeURIComponent(file);
  } catch {
    return file;
  }
}

export function laneName(lane: Lane, lanes: readonly Lane[]): string {
  if (isBaseline(lane)) return lane.method.name;
  const others = lanes.filter((other) => !isBaseline(other));
  if (others.length > 1 && others.every(({ model }) => model === lane.model))
    return lane.method.name;
  const model = modelName(lane.model);
  const isAllViterbi = others.every(({ method }) => method === methods[0]);
  return isAllViterbi ? model : `${model}: ${lane.method.name}`;
}

/** Labels by where their tokens start. */
type Labelling = Map<number, string>;

function labellingOf({ sentences }: LaneResult, labels?: readonly string[]): Labelling {
  const tokens = sentences.flatMap((sentence) => sentence.tokens);
  return new Map(tokens.map((token, index) => [token.start, labels?.[index] ?? token.label]));
}

/** What a lane is marked against: gold, or else the last lane that has the same labels. */
function referenceOf(lane: LaneResult, { gold, lanes }: Compared): Labelling {
  if (lane.evaluation) return labellingOf(lane, gold);
  const labelsOf = ({ tagger }: LaneResult) => tagger.info.labels.toSorted().join();
  return labellingOf(lanes.findLast((other) => labelsOf(other) === labelsOf(lane))!);
}

function scoreColumn({ lanes }: Compared, passage: Passage, isLast: boolean) {
  const judged = lanes.find(({ evaluation }) => evaluation)?.evaluation;
  if (judged) {
    const shown = ({ accuracy, f1 }: Evaluation) =>
      `${points(accuracy, 0)}%${f1 === undefined ? "" : ` · ${points(f1, 0)}`}`;
    const scores = lanes.map(({ evaluation }) => evaluation && shown(evaluation));
    const heading = judged.f1 === undefined ? "accuracy" : "accuracy · F1";
    return { heading, scores: isLast ? scores : [] };
  }
  // Scores of different models are on different scales.
  if (lanes.some((lane) => isBaseline(lane) || lane.model !== lanes[0]!.model)) return undefined;
  const sum = (own: Sentence[]) => own.reduce((total, sentence) => total + sentence.score, 0);
  return { heading: "path score", scores: passage.sentences.map((own) => formatScore(sum(own))) };
}

export function blocksOf(compared: Compared, showsConfidence: boolean): Block[] {
  const { text, lanes } = compared;
  const references = lanes.map((lane) => referenceOf(lane, compared));
  const judged = lanes.findIndex(({ evaluation }) => evaluation);
  const passages = align(
    text,
    lanes.map(({ sentences }) => sentences),
  );
  return passages.map((passage) => {
    const column = scoreColumn(compared, passage, passage === passages.at(-1));
    const cellsOf = (lane: number): Cell[] =>
      passage.rows[lane]!.map(({ token: { start, label, illegal, confidence }, columns }) => ({
        label,
        columns,
        illegal,
        differs: label !== (references[lane]!.get(start) ?? label),
        note: showsConfidence && confidence !== undefined ? percent(confidence) : undefined,
      }));
    const rows: Row[] = lanes.map((lane, index) => ({
      name: laneName(lane, lanes),
      cells: cellsOf(index),
      score: column?.scores[index],
    }));
    const gold = passage.rows[judged]?.map(({ token, columns }) => ({
      label: references[judged]!.get(token.start)!,
      columns,
    }));
    if (gold) rows.unshift({ name: "Gold", cells: gold });
    return { words: passage.pieces, rows, scoreHeading: column?.heading ?? "" };
  });
}

/** The labels in the rows: first those that the lanes disagree on, and their neighbours. */
export function tellingLabels(compared: Compared): string[] {
  const rows = blocksOf(compared, false).flatMap((block) => block.rows);
  const disputed = rows.flatMap(({ cells }) =>
    cells.filter((_, index) => cells.slice(index, index + 2).some(({ differs }) => differs)),
  );
  return [
    ...new Set([...disputed, ...rows.flatMap(({ cells }) => cells)].map(({ label }) => label)),
  ];
}
