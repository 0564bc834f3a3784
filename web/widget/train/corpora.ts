// The corpora to train on, and how a state says to read them.
import {
  type CorpusSource,
  corpusStats,
  type CorpusStats,
  countHeldOut,
  type LabelledSentence,
  readCorpus,
} from "../../api/engine.ts";
import { clamp, count } from "../base/numbers.ts";
import { readList, type State } from "../base/state.ts";
import { courseCorpus, courseHeldOut, hasCourseCorpus } from "../models/course.ts";
import { chosen } from "../parts/view.ts";
import { countIn, readingKeys } from "./fields.ts";
import { namesOf, type OwnCorpora, type OwnFile } from "./own-corpus.ts";
import sample from "./sample.txt?raw";

interface Offer {
  id: string;
  name: string;
  about: string;
  heldOut?: number;
  load: (state: State, files: readonly OwnFile[]) => CorpusSource | Promise<CorpusSource>;
}

/** A corpus, as it was read. */
export interface Reading {
  name: string;
  source: CorpusSource;
  stats: CorpusStats;
  usualHeldOut: number;
  /** Tells one version of a file, and one way to read it, from another. */
  origin: string;
}

/** A corpus whose last sentences are held out. */
export interface Dataset extends Reading {
  heldOut: number;
  /** Says so, if that is not the number that was asked for. */
  notices: string[];
  /** The same for all datasets on which scores can be compared. */
  key: string;
}

function checkEncoding(encoding?: string): void {
  try {
    new TextDecoder(encoding);
  } catch {
    throw new Error(`There is no encoding “${encoding!}”. Try windows-1252, latin1 or utf-16.`);
  }
}

/** What is left empty is recognised from the file. The engine checks the rest. */
export function readOwn(state: State, [file, ...others]: readonly OwnFile[]): CorpusSource {
  if (!file) throw new Error("Choose a file first.");
  checkEncoding(state.encoding);
  return {
    name: file.name,
    content: file.bytes,
    otherFiles: others.map(({ name, bytes }) => ({ name, content: bytes })),
    wordColumn: state["word-column"],
    labelColumn: state["label-column"],
    encoding: state.encoding,
    format: state.format as CorpusSource["format"],
    scheme: state.scheme as CorpusSource["scheme"],
    labelNames: state["label-names"] ? readList(state["label-names"]) : undefined,
    tokenizer: state.tokenizer as CorpusSource["tokenizer"],
    spanOffsets: state["span-offsets"] as CorpusSource["spanOffsets"],
    repairSpans: state["repair-spans"] === "on",
    keepEmpty: state["keep-empty"] === "on",
  };
}

function course(task: "ner" | "pos", name: string): Offer {
  return {
    id: `gmb-${task}`,
    name,
    about:
      "News from the Groningen Meaning Bank (Bos, Basile, Evang, Venhuizen, Bjerva; DbCL 1.0).",
    heldOut: courseHeldOut,
    load: () => courseCorpus(task),
  };
}

export const corpora: readonly Offer[] = [
  {
    id: "sample",
    name: "A small sample: entities",
    about: "Made-up sentences, written and labelled by a language model (model-labelled).",
    heldOut: 40,
    load: () => ({ name: "sample.txt", content: sample }),
  },
  ...(hasCourseCorpus
    ? [course("ner", "gmb-course: entities"), course("pos", "gmb-course: parts of speech")]
    : []),
  {
    id: "own",
    name: "Your own file",
    about:
      "CoNLL, a table, word/TAG text, XML, or an export of a labelling tool; for brat, the .ann and .txt files. It stays in this browser.",
    load: readOwn,
  },
];

export async function readChosenCorpus(state: State, own: OwnCorpora): Promise<Reading> {
  const offer = chosen(corpora, state.corpus);
  const files = offer.id === "own" ? ((await own.get(state.file)) ?? []) : [];
  const source = await offer.load(state, files);
  const stats = await corpusStats(source);
  const origin = files.flatMap(({ bytes, lastModified }) => [
    ...[bytes.length, lastModified],
    ...readingKeys.map((key) => state[key]),
  ]);
  return {
    ...{ source, stats, origin: origin.join() },
    name: namesOf(files) || offer.name,
    usualHeldOut: offer.heldOut ?? clamp(Math.round(stats.sentences / 5), 1, 1000),
  };
}

export function heldOutProblem(state: State, { stats }: Reading): string | undefined {
  if (stats.sentences < 2) return "It takes two sentences: one to learn from, and one to test on.";
  const fits = (countIn(state, "held-out") ?? 1) < stats.sentences;
  return fits
    ? undefined
    : `Hold out from 1 to ${(stats.sentences - 1).toLocaleString("en")} sentences.`;
}

export async function loadDataset(state: State, own: OwnCorpora): Promise<Dataset> {
  const reading = await readChosenCorpus(state, own);
  const wanted = countIn(state, "held-out") ?? reading.usualHeldOut;
  // A document's names recur within it, so one that was cut in two would flatter the scores.
  const heldOut = await countHeldOut(reading.source, wanted);
  const moved = `to keep documents whole, ${count(heldOut, "sentence")} ${heldOut === 1 ? "was" : "were"} held out in place of ${wanted.toLocaleString("en")}`;
  const notices = heldOut === wanted ? [] : [moved];
  return { ...reading, heldOut, notices, key: [reading.name, heldOut, reading.origin].join() };
}

/** The held-out sentences that a model can be scored on: an unknown label is neither right nor wrong. */
export async function readTestSet(
  heldOut: CorpusSource,
  isPartial: boolean,
): Promise<{ name: string; source: CorpusSource; sentences: LabelledSentence[] }> {
  const { sentences, scheme } = await readCorpus(heldOut);
  const name = `last ${count(sentences.length, "sentence")}`;
  const unknown = isPartial ? /^[?_]$|.\|./ : /^\?$/;
  // Where a question mark is a label of its own, as in some tag sets, the word is one too.
  const isKnown = ({ words, labels }: LabelledSentence) =>
    labels!.every((label, token) => label === words[token] || !unknown.test(label));
  const known = sentences.filter(isKnown);
  if (known.length === sentences.length) return { name, source: heldOut, sentences };
  if (known.length === 0) {
    return { name: `${name}, with unknown labels counted as mistakes`, source: heldOut, sentences };
  }
  return {
    name: `the ${known.length} fully labelled of the ${name}`,
    source: { content: known, scheme },
    sentences: known,
  };
}
