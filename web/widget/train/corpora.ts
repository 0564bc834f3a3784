// The corpora to train on, and how a state says to read them.
import { type CorpusSource, corpusStats, type CorpusStats, type Scheme } from "../../api/engine.ts";
import { clamp } from "../base/numbers.ts";
import { readList, type State } from "../base/state.ts";
import { courseCorpus, courseHeldOut, hasCourseCorpus } from "../models/course.ts";
import { chosen } from "../parts/view.ts";
import sample from "./sample.txt?raw";

interface Offer {
  id: string;
  name: string;
  about: string;
  heldOut?: number;
  load: (state: State, file?: File) => Promise<CorpusSource>;
}

/** A corpus whose last sentences are held out. */
export interface Dataset {
  name: string;
  source: CorpusSource;
  stats: CorpusStats;
  heldOut: number;
  /** The same for all datasets on which scores can be compared. */
  key: string;
}

const largestFile = 200e6;

/** What is left empty is recognised from the file. */
async function readOwn(state: State, file?: File): Promise<CorpusSource> {
  if (!file) throw new Error("Choose a file first.");
  if (file.size > largestFile) {
    throw new Error(`${file.name} is over ${largestFile / 1e6} MB. Use “trellis train” for it.`);
  }
  const column = (text?: string) => (text && /^\d+$/.test(text) ? Number(text) : text);
  return {
    name: file.name,
    content: await file.arrayBuffer(),
    wordColumn: column(state["word-column"]),
    labelColumn: column(state["label-column"]),
    encoding: state.encoding,
    scheme: state.scheme as Scheme | undefined,
    labelNames: state["label-names"] ? readList(state["label-names"]) : undefined,
  };
}

export const readingKeys = ["label-column", "word-column", "encoding", "scheme", "label-names"];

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
    load: () => Promise.resolve({ name: "sample.txt", content: sample }),
  },
  ...(hasCourseCorpus
    ? [course("ner", "gmb-course: entities"), course("pos", "gmb-course: parts of speech")]
    : []),
  {
    id: "own",
    name: "Your own file",
    about: "CoNLL columns, CoNLL-U, a table, JSON or word/TAG text. It stays in this browser.",
    load: readOwn,
  },
];

export async function loadDataset(state: State, file?: File): Promise<Dataset> {
  const offer = chosen(corpora, state.corpus);
  const source = await offer.load(state, file);
  const stats = await corpusStats(source);
  if (stats.sentences < 2) throw new Error("It takes two sentences: one to learn, one to test on.");
  const usual = offer.heldOut ?? clamp(Math.round(stats.sentences / 5), 1, 1000);
  const heldOut = Number(state["held-out"] ?? usual);
  if (!Number.isInteger(heldOut) || heldOut < 1 || heldOut >= stats.sentences) {
    throw new Error(`Hold out from 1 to ${stats.sentences - 1} sentences.`);
  }
  const isOwn = offer.load === readOwn;
  const origin = isOwn ? [file?.lastModified, ...readingKeys.map((key) => state[key])] : [];
  const name = isOwn ? source.name! : offer.name;
  return { name, source, stats, heldOut, key: [name, heldOut, ...origin].join() };
}

export function heldOutOf({ source, heldOut }: Dataset): CorpusSource {
  return { ...source, slice: [-heldOut] };
}
