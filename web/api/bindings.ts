// The functions that wasm/ exposes. Embind wants every argument, so options may be undefined here
// but not left out.
import type * as Api from "./types/index.ts";

/** A model in a module's memory. */
export interface Handle {
  delete(): void;
}

export type Arrays = Omit<Api.Packed, "labelNames" | "typeNames">;
type Maybe<Options> = Options | undefined;

export interface TagModule {
  /** Null if the model needs the lab module. */
  loadModel(bytes: Uint8Array): Handle | null;
  describeModel(model: Handle): Api.ModelInfo;
  /** Arrays that it `lends` are good only until the module is next called. */
  tagText(model: Handle, text: string, options: Maybe<Api.TagOptions>, lends: boolean): Arrays;
  /** It always lends its arrays. */
  tagTokens(model: Handle, tokens: Api.TokenInput, options: Maybe<Api.TagOptions>): Arrays;
  nbest(
    model: Handle,
    tokens: Api.TokenInput,
    count: number,
    options: Maybe<Api.TagOptions>,
  ): Arrays;
  findSentenceEnds(model: Handle, text: string): Uint32Array;
  compareDecoders(
    model: Handle,
    text: string,
    options: Maybe<Api.TagOptions>,
  ): Record<"greedy" | "beam" | "viterbi", Arrays> & Pick<Api.Comparison, "disagreements">;
  describeRuntime(): { simd: string; relaxed: boolean; heapBytes: number };
}

export interface LabModule extends TagModule, Api.Lessons {
  loadModel(bytes: Uint8Array): Handle;
  blankModel(): Handle;
  withPatterns(model: Handle, patterns: Api.Patterns): Handle;
  analyse(model: Handle, tokens: Api.TokenInput, options: Maybe<Api.AnalysisOptions>): Api.Analysis;
  explain(
    model: Handle,
    tokens: Api.TokenInput,
    token: number,
    options: Maybe<Api.ExplainOptions>,
  ): Api.Explanation;
  tagWithRules(
    model: Handle,
    document: string | readonly Api.TokenInput[],
    options: Maybe<Api.RuleOptions>,
  ): Omit<Api.Ruled, "sentences"> & { arrays: Arrays };
  inspect(model: Handle, options: Maybe<Api.InspectOptions>): Api.Inspection;
  lookInside(
    model: Handle,
    tokens: Api.TokenInput,
    options: Maybe<Api.InsideOptions>,
  ): Api.NetworkToken[];
  logLikelihood(model: Handle, tokens: Api.TokenInput): number;
  write(model: Handle, text: string, options: Maybe<Api.WriteOptions>): string;
  evaluate(
    model: Handle,
    corpus: Api.CorpusSource,
    options: Maybe<Api.EvaluateOptions>,
  ): Api.Evaluation;

  analyseTables(
    tables: Api.Tables,
    words: readonly string[],
    options: Maybe<Api.ScoreOptions>,
  ): Api.Analysis;
  baumWelchStep(tables: Api.Tables, sentences: readonly (readonly string[])[]): Api.BaumWelchStep;
  perceptronStep(
    tables: Api.Tables,
    words: readonly string[],
    gold: readonly string[],
  ): Api.PerceptronStep;
  makeExercise(kind: Api.ExerciseKind, seed: string): Api.Exercise;
  markExercise(
    kind: Api.ExerciseKind,
    seed: string,
    entries: Readonly<Record<string, Api.Entry>>,
  ): Api.Marking;

  readCorpus(corpus: Api.CorpusSource): Api.Corpus;
  convertCorpus(corpus: Api.CorpusSource, options: Maybe<Api.ConvertOptions>): Api.Converted;
  corpusStats(corpus: Api.CorpusSource): Api.CorpusStats;
  score(
    gold: Api.CorpusSource,
    predicted: Api.CorpusSource,
    options: Maybe<Api.ScoringOptions>,
  ): Api.Evaluation;
  compareModels(
    models: Readonly<Record<string, Uint8Array>>,
    gold: Api.CorpusSource,
    options: Maybe<Api.CompareOptions>,
  ): Api.ModelComparison;

  readExamples(file: Api.CorpusSource, options: Maybe<Api.ExampleReading>): Api.ExampleFile;
  tokenizeExamples(examples: readonly Api.Example[], tokenizer: string): Api.TokenizedExamples;
  spellExamples(examples: readonly Api.Example[], scheme: Api.Scheme): Api.LabelledSentence[];
  guessExamples(model: Uint8Array, examples: readonly Api.Example[]): Api.Guess[];
  writeExamples(
    examples: readonly Api.Example[],
    scheme: Api.Scheme,
    output: Api.Output,
    original: Maybe<Api.CorpusSource>,
  ): Api.WrittenExamples;

  featureTemplate(preset: Api.Preset): string;
  listFeatures(tokens: Api.TokenInput, template: Maybe<string>): Api.ListedFeature[][];
  countHeldOut(corpus: Api.CorpusSource, wanted: number): number;
  startTraining(corpus: Api.CorpusSource, options: Api.TrainOptions): Handle;
  needsShippedBase(trainer: Handle): boolean;
  supplyShippedBase(trainer: Handle, model: Uint8Array): void;
  stepTraining(trainer: Handle): boolean;
  /** Undefined while a base is being chosen. */
  trainingProgress(trainer: Handle): Api.TrainProgress | undefined;
  finishTraining(trainer: Handle): Api.TrainResult;
  compressModel(model: Uint8Array, options: Maybe<Api.CompressOptions>): Uint8Array;
}

export interface Stack {
  stackSave(): number;
  stackRestore(top: number): void;
}

/** What the generated loader of a module exports. */
export type ModuleFactory<Module> = (settings: {
  instantiateWasm: (
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ) => void;
}) => Promise<Module & Stack>;
