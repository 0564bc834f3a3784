import { projectPath } from "./paths.ts";

export const exportPath = (name: string): string => projectPath("tests/fixtures/exports", name);

/** What each sample holds: its format, and its sentences, tokens and spans. */
export const exportCounts: [name: string, format: string, ...counts: number[]][] = [
  ["nested.tsv", "columns", 2, 7, 4],
  ["header-comments.tsv", "table", 1, 4, 2],
  ["doc-id.conll", "table", 4, 8, 2],
  ["zero.conll", "columns", 1, 8, 2],
  ["ioe2.conll", "columns", 2, 6, 3],
  ["indented.conll", "columns", 2, 5, 2],
  ["type-with-space.conll", "columns", 1, 6, 2],
  ["pipes.iob", "slash", 2, 8, 3],
  ["sentence-rows.csv", "rows", 3, 11, 4],
  ["webanno.tsv", "webanno", 1, 5, 2],
  ["brat.ann", "brat", 1, 5, 2],
  ["spacy.json", "json", 2, 7, 3],
  ["inline.xml", "xml", 1, 3, 0],
  ["label-studio-min.json", "json", 1, 2, 1],
  ["label-studio-predictions.json", "json", 1, 2, 1],
  ["label-studio-taxonomy.json", "json", 1, 2, 1],
  ["label-studio-ground-truth.json", "json", 1, 2, 1],
  ["doccano-unvisited.jsonl", "json", 3, 10, 1],
  ["prodigy-teach.jsonl", "json", 1, 5, 2],
];

export interface Counted {
  sentences: number;
  tokens: number;
  types: { count: number }[];
}

export function countsOf({ sentences, tokens, types }: Counted): number[] {
  return [sentences, tokens, types.reduce((sum, { count }) => sum + count, 0)];
}
