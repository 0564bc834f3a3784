import { plain } from "./given.ts";
import { viewBytes } from "./source.ts";
import type { CorpusFile, CorpusSource, ScoringOptions } from "./types/corpus.ts";

function decoded(content: CorpusFile["content"], encoding?: string): CorpusFile["content"] {
  if (typeof content === "string") return content;
  const bytes = viewBytes(content);
  return encoding === undefined ? bytes : new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/** The source as the bindings take it: its bytes a Uint8Array of UTF-8, and its columns strings. */
export function forBindings(corpus: CorpusSource): CorpusSource {
  const { content, encoding, otherFiles } = corpus;
  return {
    ...corpus,
    content: Array.isArray(content) ? content : decoded(content as CorpusFile["content"], encoding),
    otherFiles: otherFiles?.map((file) => ({ ...file, content: decoded(file.content, encoding) })),
    wordColumn: corpus.wordColumn?.toString(),
    labelColumn: corpus.labelColumn?.toString(),
  };
}

/** The options, with their held-out corpus as the bindings take it. */
export function withDev<Options extends { dev?: CorpusSource }>(given?: Options): Options {
  const options = plain(given);
  return { ...options, dev: options.dev && forBindings(options.dev) };
}

/** The options as the bindings take them, with the three fields of an object `errors` set apart. */
export function flatErrors<Options extends ScoringOptions>(options?: Options): Options | undefined {
  if (!options?.errors || typeof options.errors !== "object") return options;
  const { limit, predicted, ...rest } = options.errors;
  return { guess: predicted, ...rest, ...options, errors: limit };
}
