// The far end of an engine, in a worker or on the page's own thread. The caller numbers its taggers
// and trainings: calls then share one channel, and so arrive in the order in which they were made.
import * as lab from "./lab.ts";
import { labListeners, setWasmSources, tagModule } from "./modules.ts";
import type { DownloadProgress, WasmSources } from "./source.ts";
import { openModel, type Tagger } from "./tagger.ts";
import { train } from "./training.ts";
import type * as Api from "./types/index.ts";

export type LabFunctions = typeof lab;

type Callable = (...args: unknown[]) => unknown;

const taggers = new Map<number, Tagger>();
const trainings = new Map<number, AbortController>();

function taggerOf(id: number): Tagger {
  const tagger = taggers.get(id);
  if (!tagger) throw new Error("this tagger has been disposed of");
  return tagger;
}

function keep(id: number, tagger: Tagger): Api.ModelInfo {
  taggers.set(id, tagger);
  return tagger.info;
}

export const service = {
  async start(
    wasm: WasmSources,
    onLabDownload?: (progress?: DownloadProgress) => void,
  ): Promise<void> {
    setWasmSources(wasm);
    if (onLabDownload) labListeners.add(onLabDownload);
    await tagModule();
  },

  async load(id: number, bytes: Uint8Array | null): Promise<Api.ModelInfo> {
    return keep(id, await openModel(bytes));
  },

  async addPatterns(id: number, from: number, patterns: Api.Patterns): Promise<Api.ModelInfo> {
    return keep(id, await taggerOf(from).withPatterns(patterns));
  },

  dispose(id: number): void {
    taggers.get(id)?.dispose();
    taggers.delete(id);
  },

  callMethod(id: number, name: keyof Tagger, args: unknown[]): unknown {
    const tagger = taggerOf(id);
    return (tagger[name] as Callable).apply(tagger, args);
  },

  callFunction(name: keyof LabFunctions, args: unknown[]): unknown {
    return (lab[name] as Callable)(...args);
  },

  async train(
    id: number,
    corpus: Api.CorpusSource,
    options: Api.TrainOptions,
    report: (progress: Api.TrainProgress) => unknown,
  ): Promise<Api.TrainResult> {
    const controller = new AbortController();
    trainings.set(id, controller);
    let lastReport: unknown;
    const onProgress = (progress: Api.TrainProgress) => (lastReport = report(progress));
    try {
      return await train(corpus, options, { onProgress, signal: controller.signal });
    } finally {
      trainings.delete(id);
      // Reports have a channel of their own, and the result must not overtake them.
      await lastReport;
    }
  },

  stop(id: number): void {
    trainings.get(id)?.abort();
  },
};
