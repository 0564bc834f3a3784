// What a project starts from: a model, patterns, both or neither.
import {
  type Example,
  type Guess,
  guessExamples,
  loadTagger,
  type Tokenizer,
} from "../../api/engine.ts";
import { cutTokens, type Task } from "./marks.ts";
import type { Settings } from "./project.ts";

/** Gives the file of a model that a project can start from. */
export type FetchModel = (name: string) => Promise<Uint8Array>;

export interface Starter {
  model?: { file: Uint8Array; task: Task; types: readonly string[]; tokenizer: Tokenizer };
  patterns?: { texts: readonly string[]; types: readonly string[] };
}

async function describeModel(file: Uint8Array): Promise<Starter["model"]> {
  const tagger = await loadTagger(file);
  tagger.dispose();
  const { scheme, types, labels, tokenizer } = tagger.info;
  const task = scheme === "none" ? "tokens" : "spans";
  return { file, task, types: task === "spans" ? types : labels, tokenizer };
}

async function describePatterns(texts: readonly string[]): Promise<Starter["patterns"]> {
  const tagger = await loadTagger(null, { patterns: texts });
  tagger.dispose();
  return { texts, types: tagger.info.types };
}

export async function openStarter(
  { start, patterns }: Pick<Settings, "start" | "patterns">,
  fetchModel: FetchModel,
): Promise<Starter> {
  return {
    model: start === undefined ? undefined : await describeModel(await fetchModel(start)),
    patterns: patterns && (await describePatterns(patterns)),
  };
}

/** The guesses before any model has been trained. */
export async function guessAtStart(
  { model, patterns }: Starter,
  examples: readonly Example[],
): Promise<Guess[]> {
  if (!patterns) return guessExamples(model!.file, examples);
  const tagger = await loadTagger(model?.file ?? null, { patterns: patterns.texts });
  const guess = async ({ text, tokens: edges }: Example): Promise<Guess> => {
    const tokens = cutTokens(edges!, []);
    const tagged = await tagger.tagTokens(tokens.map(({ start, end }) => text.slice(start, end)));
    const marks = tagged.spans.map(({ start, end, type }) => ({
      start: tokens[tagged.tokens.findIndex((token) => token.start === start)]!.start,
      end: tokens[tagged.tokens.findIndex((token) => token.end === end)]!.end,
      type,
    }));
    // Patterns have no probabilities. An example with a match is the likelier to teach something.
    return { marks, doubt: marks.length > 0 ? 0.5 : 0, disagreement: 0 };
  };
  return Promise.all(examples.map(guess)).finally(() => tagger.dispose());
}
