// What needs no model. Each function loads the larger WebAssembly module, if none has yet.
import { flatErrors, forBindings, withDev } from "./corpus.ts";
import { labModule } from "./modules.ts";
import type * as Api from "./types/index.ts";

export * from "./labelling.ts";

/** Decodes a sentence under hand-made tables, with every trace. */
export async function analyseTables(
  tables: Api.Tables,
  words: readonly string[],
  options?: Api.ScoreOptions,
): Promise<Api.Analysis> {
  return (await labModule()).analyseTables(tables, words, options);
}

/** Decodes a lattice's scores, with every trace. */
export async function analyseScores(
  scores: Api.Scores,
  options?: Api.ScoreOptions,
): Promise<Api.Analysis> {
  const { node, ...rest } = scores;
  const { labels } = rest;
  if (node.some((row) => row.length !== labels.length)) {
    throw new Error(`each row of node must have ${labels.length} numbers`);
  }
  // These are tables in which each token is a word of its own.
  const words = node.map((_, token) => String(token));
  const emissions = labels.map((_, label) => node.map((row) => row[label]!));
  return analyseTables({ ...rest, words, emissions }, words, options);
}

/** Re-estimates an HMM's tables once, from sentences without labels. */
export async function baumWelchStep(
  tables: Api.Tables,
  sentences: readonly (readonly string[])[],
): Promise<Api.BaumWelchStep> {
  return (await labModule()).baumWelchStep(tables, sentences);
}

/** Adds 1 to the score of each part of the gold path, and takes 1 from each part of Viterbi's. */
export async function perceptronStep(
  tables: Api.Tables,
  words: readonly string[],
  gold: readonly string[],
): Promise<Api.PerceptronStep> {
  return (await labModule()).perceptronStep(tables, words, gold);
}

/** The arithmetic behind a figure of Learn. It may change from one release to the next. */
export async function workLesson<Name extends keyof Api.Lessons>(
  name: Name,
  ...args: Parameters<Api.Lessons[Name]>
): Promise<ReturnType<Api.Lessons[Name]>> {
  const work = (await labModule())[name] as (...args: unknown[]) => ReturnType<Api.Lessons[Name]>;
  return work(...args);
}

/** The variant of an exercise that a seed makes, with its key. */
export async function makeExercise(kind: Api.ExerciseKind, seed: string): Promise<Api.Exercise> {
  return (await labModule()).makeExercise(kind, seed);
}

/** Marks entries, by the ids of their blanks. An earlier slip is carried forward. */
export async function markExercise(
  kind: Api.ExerciseKind,
  seed: string,
  entries: Readonly<Record<string, Api.Entry>>,
): Promise<Api.Marking> {
  return (await labModule()).markExercise(kind, seed, entries);
}

/** A corpus's sentences, and how it was read. */
export async function readCorpus(corpus: Api.CorpusSource): Promise<Api.Corpus> {
  return (await labModule()).readCorpus(forBindings(corpus));
}

/** A corpus in another format or scheme, as `trellis convert` writes it. */
export async function convertCorpus(
  corpus: Api.CorpusSource,
  options?: Api.ConvertOptions,
): Promise<Api.Converted> {
  return (await labModule()).convertCorpus(forBindings(corpus), options);
}

/** Counts a corpus's labels and span types, as `trellis stats` does. */
export async function corpusStats(corpus: Api.CorpusSource): Promise<Api.CorpusStats> {
  return (await labModule()).corpusStats(forBindings(corpus));
}

/** Scores any tool's labels against gold labels for the same words, as `trellis score` does. */
export async function score(
  gold: Api.CorpusSource,
  predicted: Api.CorpusSource,
  options?: Api.ScoringOptions,
): Promise<Api.Evaluation> {
  return (await labModule()).score(forBindings(gold), forBindings(predicted), flatErrors(options));
}

/** Sets models' files, by name, side by side under each decoder, as `trellis compare` does. */
export async function compareModels(
  models: Readonly<Record<string, Uint8Array>>,
  gold: Api.CorpusSource,
  options?: Api.CompareOptions,
): Promise<Api.ModelComparison> {
  return (await labModule()).compareModels(models, forBindings(gold), options);
}

/** A preset as the text of a template, to edit and train with. */
export async function featureTemplate(preset: Api.Preset): Promise<string> {
  return (await labModule()).featureTemplate(preset);
}

/** The features that a template, or else the default preset, gives each token of a sentence. */
export async function listFeatures(
  tokens: Api.TokenInput,
  template?: string,
): Promise<Api.ListedFeature[][]> {
  return (await labModule()).listFeatures(tokens, template);
}

/** How many of the last sentences `holdOutLast` takes: near `wanted`, with documents kept whole. */
export async function countHeldOut(corpus: Api.CorpusSource, wanted: number): Promise<number> {
  return (await labModule()).countHeldOut(forBindings(corpus), wanted);
}

/** A model's file pruned and quantised for the web, as by `trellis compress`. */
export async function compressModel(
  model: Uint8Array,
  options?: Api.CompressOptions,
): Promise<Uint8Array> {
  return (await labModule()).compressModel(model, withDev(options));
}
