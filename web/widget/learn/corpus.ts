// A corpus that the reader types, and the tables of a small model over its words and labels.
import { type Labelled, readCorpus, type Tables } from "../../api/engine.ts";
import type { Tint } from "./content.ts";

const most = { labels: 8, words: 40 };

export const corpusLabel = "Corpus: a sentence on each line, as word/Label";

export async function sentencesOf(content = ""): Promise<Labelled[]> {
  if (content.trim() === "") throw new Error("Type a sentence, such as cats/Noun sleep/Verb.");
  const source = { name: "The corpus", content, format: "slash", scheme: "none" } as const;
  const { sentences } = await readCorpus(source);
  return sentences.map(({ words, labels = [] }) => ({ words, labels }));
}

/** Tables of zeros, for the words and labels of some sentences. */
export function zerosFor(
  sentences: readonly Labelled[],
  unit: Tables["unit"],
  moreWords: readonly string[] = [],
): Tables {
  const labels = [...new Set(sentences.flatMap((sentence) => sentence.labels))];
  const words = [...new Set([...sentences.flatMap((sentence) => sentence.words), ...moreWords])];
  if (labels.length > most.labels || words.length > most.words) {
    throw new Error(`This figure has room for ${most.labels} labels and ${most.words} words.`);
  }
  const table = (columns: string[]) => labels.map(() => columns.map(() => 0));
  const [start, transitions, emissions] = [labels.map(() => 0), table(labels), table(words)];
  return { unit, labels, words, start, transitions, emissions };
}

/** One cell of a model's tables, which to a learner is one feature. */
export interface Part {
  name: string;
  tint: `tint-${Tint}`;
  in: (tables: Tables) => number;
}

export function partsOf({ labels, words }: Tables): Part[] {
  const starts = labels.map((label, at): Part => ({
    name: `start → ${label}`,
    tint: "tint-transition",
    in: ({ start }) => start![at]!,
  }));
  const cells = (table: "transitions" | "emissions", columns: readonly string[]) =>
    labels.flatMap((label, row) =>
      columns.map((name, column): Part => ({
        name: table === "emissions" ? `${name}/${label}` : `${label} → ${name}`,
        tint: table === "emissions" ? "tint-emission" : "tint-transition",
        in: (tables) => tables[table][row]![column]!,
      })),
    );
  return [...starts, ...cells("transitions", labels), ...cells("emissions", words)];
}
