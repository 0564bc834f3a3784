// Runs the lanes on a text, and turns what they found into rows.
import type { Evaluation, Sentence } from "../../api/engine.ts";
import { points, spanPoints } from "../base/format.ts";
import { formatScore, percent } from "../base/numbers.ts";
import type { Cell, Row } from "../figures/rows.ts";
import { align, type Passage } from "./alignment.ts";
import {
  evaluateOn,
  goldOwner,
  knowsAll,
  type Labelling,
  labellingOf,
  stretchOf,
  type Tagged,
  tokensOf,
} from "./gold.ts";
import { isBaseline, type Lane, methods, tagLane } from "./lanes.ts";

export interface LaneResult extends Lane, Tagged {
  /** What its labels are marked against. */
  reference?: Labelling;
  /** Against the gold labels, if they are this model's, and for the same tokens. */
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

/**
 * Marks each lane against gold. Without gold, a lane is marked against the last that has the same
 * labels. The two are never mixed, so that an outline means one thing.
 */
export async function compare(
  loaded: readonly (Lane & Pick<Tagged, "tagger">)[],
  text: string,
  gold: readonly string[],
): Promise<Compared> {
  const tagged = await Promise.all(
    loaded.map(async (lane) => ({
      ...lane,
      sentences: await tagLane(lane, lane.tagger, text, gold),
    })),
  );
  const owner = goldOwner(tagged, gold);
  const labelsOf = ({ tagger }: Tagged) => tagger.info.labels.toSorted().join();
  const judge = async (lane: LaneResult): Promise<LaneResult> => {
    if (!owner) {
      const last = tagged.findLast((other) => labelsOf(other) === labelsOf(lane))!;
      return { ...lane, reference: labellingOf(last) };
    }
    if (!knowsAll(lane, gold)) return lane;
    const reference = labellingOf(owner, gold);
    return { ...lane, reference, evaluation: await evaluateOn(lane, reference) };
  };
  return { text, gold, lanes: await Promise.all(tagged.map(judge)) };
}

/** What an outline means, and why some rows have no score. */
export function marksNote({ lanes }: Compared, hasOutlines: boolean): string {
  const isJudged = lanes.some(({ evaluation }) => evaluation);
  const outline = isJudged ? "is wrong" : "differs from the last row with such labels";
  const names = (isMeant: (lane: LaneResult) => unknown) =>
    [...new Set(lanes.filter(isMeant).map(({ model }) => modelName(model)))].join(", ");
  const recut = names(({ reference, evaluation }) => reference && !evaluation);
  const foreign = names(({ reference }) => !reference);
  return [
    hasOutlines && `An outlined label ${outline}.`,
    isJudged &&
      recut &&
      `No score for ${recut}: its tokens are not gold’s, and only those that both have are marked.`,
    foreign && `No marks for ${foreign}: it has other labels than gold.`,
  ]
    .filter(Boolean)
    .join(" ");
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

export function laneName(lane: LaneResult, lanes: readonly Lane[]): string {
  if (isBaseline(lane)) return `Always ${tokensOf(lane)[0]?.label ?? "O"}`;
  const others = lanes.filter((other) => !isBaseline(other));
  if (others.length > 1 && others.every(({ model }) => model === lane.model))
    return lane.method.name;
  const model = modelName(lane.model);
  const isAllViterbi = others.every(({ method }) => method === methods[0]);
  return isAllViterbi ? model : `${model}: ${lane.method.name}`;
}

function scoreColumn({ lanes }: Compared, passage: Passage, passages: readonly Passage[]) {
  const judged = lanes.find(({ evaluation }) => evaluation)?.evaluation;
  if (judged) {
    const shown = ({ accuracy, lenient }: Evaluation) =>
      `${points(accuracy, 0)}%${lenient ? ` · ${spanPoints(lenient, 0).f1}` : ""}`;
    const scores = lanes.map(({ evaluation }) => evaluation && shown(evaluation));
    const heading = `${passages.length > 1 ? "whole text: " : ""}accuracy${judged.lenient ? " · F1" : ""}`;
    return { heading, scores: passage === passages.at(-1) ? scores : [] };
  }
  // Scores of different models are on different scales.
  if (lanes.some((lane) => isBaseline(lane) || lane.model !== lanes[0]!.model)) return undefined;
  const sum = (own: Sentence[]) => own.reduce((total, sentence) => total + sentence.score, 0);
  return { heading: "path score", scores: passage.sentences.map((own) => formatScore(sum(own))) };
}

export function blocksOf(compared: Compared, showsConfidence: boolean): Block[] {
  const { text, lanes } = compared;
  const judged = lanes.findIndex(({ evaluation }) => evaluation);
  const passages = align(
    text,
    lanes.map(({ sentences }) => sentences),
  );
  return passages.map((passage) => {
    const column = scoreColumn(compared, passage, passages);
    const cellsOf = (lane: number): Cell[] =>
      passage.rows[lane]!.map(({ token, columns }) => ({
        label: token.label,
        columns,
        illegal: token.illegal,
        differs: token.label !== (lanes[lane]!.reference?.get(stretchOf(token)) ?? token.label),
        note:
          showsConfidence && token.confidence !== undefined ? percent(token.confidence) : undefined,
      }));
    const rows: Row[] = lanes.map((lane, index) => ({
      name: laneName(lane, lanes),
      cells: cellsOf(index),
      score: column?.scores[index],
    }));
    const gold = passage.rows[judged]?.map(({ token, columns }) => ({
      label: lanes[judged]!.reference!.get(stretchOf(token))!,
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
