import { plain } from "./given.ts";
import { viewBytes } from "./source.ts";
import type { CorpusSource, ScoringOptions } from "./types/corpus.ts";

function contentOf({ content, encoding }: CorpusSource): CorpusSource["content"] {
  if (typeof content === "string" || Array.isArray(content)) return content;
  const bytes = viewBytes(content as ArrayBuffer | ArrayBufferView);
  return encoding === undefined ? bytes : new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/** The source as the bindings take it: its bytes a Uint8Array of UTF-8, and its columns strings. */
export function forBindings(corpus: CorpusSource): CorpusSource {
  return {
    ...corpus,
    content: contentOf(corpus),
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
