// The API without blocking the page: one worker for all who import this module, and one download
// of each model. Every function and method is that of index.ts, and returns a promise.
import { proxy, transfer } from "./comlink.ts";
import { openConnection } from "./connection.ts";
import { known } from "./given.ts";
import { shared, wasmSources } from "./modules.ts";
import type { LabFunctions } from "./service.ts";
import {
  blaming,
  type DownloadListener,
  isAddress,
  type LoadOptions,
  readSource,
  type Source,
} from "./source.ts";
import type { Tagger } from "./tagger.ts";
import type { CorpusSource } from "./types/corpus.ts";
import type { ModelInfo } from "./types/model.ts";
import type { Patterns } from "./types/tagging.ts";
import type { TrainControls, TrainOptions, TrainProgress, TrainResult } from "./types/training.ts";

export { renameOptions } from "./messages.ts";
export { setWasmSources } from "./modules.ts";
export { unpack } from "./unpack.ts";
export type * from "./types/index.ts";

type Promised<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

type TaggerMethods = Omit<Tagger, "info" | "dispose" | "withPatterns">;

export interface RemoteTagger extends Promised<TaggerMethods> {
  readonly info: ModelInfo;
  withPatterns(patterns: Patterns): Promise<RemoteTagger>;
  /** Frees a model that was loaded from bytes, at once. One from an address stays with the page. */
  dispose(): void;
}

/** A worker would look for a relative address beside its own script. */
function absolute(address: string | URL): string {
  return typeof document === "object" ? new URL(address, document.baseURI).href : String(address);
}

const connect = shared(() => {
  const { tag, lab, base } = wasmSources;
  const portable = (source?: Source) => (source && isAddress(source) ? absolute(source) : source);
  return openConnection({ tag: portable(tag), lab: portable(lab), base: portable(base) });
});

/** Taggers and trainings are numbered. */
let lastId = 0;

/** Starts the engine. False where the page allows no worker, so that it runs on the main thread. */
export async function runsInWorker(): Promise<boolean> {
  return (await connect()).inWorker;
}

function release(tagger: number): void {
  void connect().then(({ service }) => service.dispose(tagger));
}

/** Frees the model of a tagger that was dropped without dispose(). */
const abandoned = new FinalizationRegistry(release);

function remoteTagger(id: number, info: ModelInfo, isShared: boolean): RemoteTagger {
  // The methods hold this, so that the model lasts as long as any one of them does.
  const lease = { tagger: id };
  abandoned.register(lease, id);
  const method = <Name extends keyof TaggerMethods>(name: Name) =>
    (async (...args: unknown[]) =>
      (await connect()).service.callMethod(lease.tagger, name, args)) as RemoteTagger[Name];
  return {
    info,
    tag: method("tag"),
    tagPacked: method("tagPacked"),
    tagTokens: method("tagTokens"),
    nbest: method("nbest"),
    compareDecoders: method("compareDecoders"),
    findSentenceEnds: method("findSentenceEnds"),
    tagWithRules: method("tagWithRules"),
    analyse: method("analyse"),
    explain: method("explain"),
    inspect: method("inspect"),
    lookInside: method("lookInside"),
    logLikelihood: method("logLikelihood"),
    write: method("write"),
    evaluate: method("evaluate"),
    async withPatterns(patterns) {
      const [made, { service }] = [++lastId, await connect()];
      return remoteTagger(made, await service.addPatterns(made, lease.tagger, patterns), false);
    },
    dispose() {
      if (!isShared) release(id);
    },
  };
}

async function load(source: Source, onProgress?: DownloadListener): Promise<RemoteTagger> {
  const blame = blaming(source);
  const [bytes, { service }] = await Promise.all([
    readSource(source, onProgress).catch(blame),
    connect(),
  ]);
  const id = ++lastId;
  // A model's bytes may be many, and are the engine's own copy, so they are moved.
  const info = await service.load(id, transfer(bytes, [bytes.buffer])).catch(blame);
  return remoteTagger(id, info, isAddress(source));
}

async function loadBlank(): Promise<RemoteTagger> {
  const [id, { service }] = [++lastId, await connect()];
  return remoteTagger(id, await service.load(id, null), false);
}

const downloads = new Map<
  string,
  { tagger: () => Promise<RemoteTagger>; listeners: Set<DownloadListener> }
>();

/**
 * Loads a model. All who ask for the same address share one download and, unless they give
 * `patterns`, one tagger. With `patterns`, the source may be null, for no model.
 */
export async function loadTagger(
  source: Source | null,
  options: LoadOptions = {},
): Promise<RemoteTagger> {
  const { onProgress, patterns } = known(options, "onProgress", "patterns");
  if (patterns) {
    const plain = await (source === null ? loadBlank() : loadTagger(source, { onProgress }));
    return plain.withPatterns(patterns).finally(() => plain.dispose());
  }
  if (source === null || !isAddress(source)) return load(source!);
  const address = absolute(source);
  let download = downloads.get(address);
  if (!download) {
    const listeners = new Set<DownloadListener>();
    const tell: DownloadListener = (progress) => listeners.forEach((listen) => listen(progress));
    download = { tagger: shared(() => load(address, tell)), listeners };
    downloads.set(address, download);
  }
  const listener: DownloadListener = (progress) => onProgress?.(progress);
  download.listeners.add(listener);
  try {
    return await download.tagger();
  } finally {
    download.listeners.delete(listener);
  }
}

export async function train(
  corpus: CorpusSource,
  options: TrainOptions = {},
  controls?: TrainControls,
): Promise<TrainResult> {
  const { onProgress, signal } = known(controls, "onProgress", "signal");
  const { service } = await connect();
  const id = ++lastId;
  const result = service.train(
    id,
    corpus,
    options,
    proxy((progress: TrainProgress) => {
      onProgress?.(progress);
    }),
  );
  const stop = () => void service.stop(id);
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  try {
    return await result;
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}

function labFunction<Name extends keyof LabFunctions>(name: Name): LabFunctions[Name] {
  return (async (...args: unknown[]) =>
    (await connect()).service.callFunction(name, args)) as LabFunctions[Name];
}

export const analyseScores = labFunction("analyseScores");
export const analyseTables = labFunction("analyseTables");
export const baumWelchStep = labFunction("baumWelchStep");
export const perceptronStep = labFunction("perceptronStep");
export const workLesson = labFunction("workLesson");
export const makeExercise = labFunction("makeExercise");
export const markExercise = labFunction("markExercise");
export const readCorpus = labFunction("readCorpus");
export const convertCorpus = labFunction("convertCorpus");
export const score = labFunction("score");
export const compareModels = labFunction("compareModels");
export const corpusStats = labFunction("corpusStats");
export const readExamples = labFunction("readExamples");
export const tokenizeExamples = labFunction("tokenizeExamples");
export const spellExamples = labFunction("spellExamples");
export const guessExamples = labFunction("guessExamples");
export const writeExamples = labFunction("writeExamples");
export const featureTemplate = labFunction("featureTemplate");
export const listFeatures = labFunction("listFeatures");
export const countHeldOut = labFunction("countHeldOut");
export const compressModel = labFunction("compressModel");
