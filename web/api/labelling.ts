// The steps of labelling by hand, which the Label view is made of.
import { forBindings } from "./corpus.ts";
import { labModule } from "./modules.ts";
import type * as Api from "./types/index.ts";

/** Finds the examples in raw text, a table, JSON Lines or a labelled corpus. */
export async function readExamples(
  file: Api.CorpusSource,
  options?: Api.ExampleReading,
): Promise<Api.ExampleFile> {
  return (await labModule()).readExamples(forBindings(file), options);
}

/** Cuts into tokens the examples that have none. */
export async function tokenizeExamples(
  examples: readonly Api.Example[],
  tokenizer: Api.Tokenizer,
): Promise<Api.TokenizedExamples> {
  return (await labModule()).tokenizeExamples(examples, tokenizer);
}

/** Examples with tokens and marks, as sentences to train on or to score. */
export async function spellExamples(
  examples: readonly Api.Example[],
  scheme: Api.Scheme,
): Promise<Api.LabelledSentence[]> {
  return (await labModule()).spellExamples(examples, scheme);
}

/** What the model in this file makes of examples with tokens. */
export async function guessExamples(
  model: Uint8Array,
  examples: readonly Api.Example[],
): Promise<Api.Guess[]> {
  return (await labModule()).guessExamples(model, examples);
}

/** @param original the corpus that their `origin` counts in, whose other columns are then kept */
export async function writeExamples(
  examples: readonly Api.Example[],
  scheme: Api.Scheme,
  output: Api.Output,
  original?: Api.CorpusSource,
): Promise<Api.WrittenExamples> {
  const lab = await labModule();
  return lab.writeExamples(examples, scheme, output, original && forBindings(original));
}
