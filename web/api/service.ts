// The far end of an engine: does what its messages ask, in a worker or on the page's own thread.
import * as lab from "./lab.ts";
import { setWasmSources, tagModule } from "./modules.ts";
import { type DownloadProgress, messageOf, type WasmSources } from "./source.ts";
import { openModel, type Tagger } from "./tagger.ts";
import { train } from "./training.ts";
import type { CorpusSource } from "./types/corpus.ts";
import type { TrainOptions } from "./types/training.ts";

export type LabFunctions = typeof lab;

/** A tagger's `id` is that of the request that loaded it. */
export type Task =
  | { kind: "start"; wasm: WasmSources }
  | { kind: "load"; bytes: Uint8Array }
  | { kind: "dispose"; tagger: number }
  | { kind: "method"; tagger: number; name: keyof Tagger; args: unknown[] }
  | { kind: "function"; name: keyof LabFunctions; args: unknown[] }
  | { kind: "train"; corpus: CorpusSource; options: TrainOptions }
  | { kind: "stop"; training: number };

export type Request = Task & { id: number };

export type Reply = { id: number } & (
  { result: unknown } | { error: string } | { progress: unknown }
);

export type WorkerMessage = Reply | { labDownload: DownloadProgress | undefined };

type Callable = (...args: unknown[]) => unknown;

/** Returns the function that takes requests. Each gets one last reply, a result or an error. */
export function createService(reply: (message: Reply) => void): (request: Request) => void {
  const taggers = new Map<number, Tagger>();
  const trainings = new Map<number, AbortController>();

  function taggerOf(id: number): Tagger {
    const tagger = taggers.get(id);
    if (!tagger) throw new Error("this tagger has been disposed of");
    return tagger;
  }

  async function runTraining(id: number, corpus: CorpusSource, options: TrainOptions) {
    const controller = new AbortController();
    trainings.set(id, controller);
    const onProgress = (progress: unknown) => reply({ id, progress });
    try {
      return await train(corpus, options, { onProgress, signal: controller.signal });
    } finally {
      trainings.delete(id);
    }
  }

  async function perform(request: Request): Promise<unknown> {
    switch (request.kind) {
      case "start":
        setWasmSources(request.wasm);
        await tagModule();
        return;
      case "load":
        taggers.set(request.id, await openModel(request.bytes));
        return { id: request.id, info: taggerOf(request.id).info };
      case "dispose":
        taggers.get(request.tagger)?.dispose();
        return taggers.delete(request.tagger);
      case "method": {
        const tagger = taggerOf(request.tagger);
        return (tagger[request.name] as Callable).apply(tagger, request.args);
      }
      case "function":
        return (lab[request.name] as Callable)(...request.args);
      case "train":
        return runTraining(request.id, request.corpus, request.options);
      case "stop":
        trainings.get(request.training)?.abort();
        return;
    }
  }

  return (request) => {
    perform(request).then(
      (result) => reply({ id: request.id, result }),
      (error: unknown) => reply({ id: request.id, error: messageOf(error) }),
    );
  };
}
