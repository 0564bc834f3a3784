import type { TrainSettings } from "./bindings.ts";
import { forBindings } from "./corpus.ts";
import { labModule } from "./modules.ts";
import type * as Api from "./types/index.ts";

/** How long to work before other tasks, such as a stop button's, have their turn. */
const sliceMilliseconds = 30;

/** Unlike a timer, a message is not delayed in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** The options that the bindings read themselves. */
const structured = new Set<string>([
  "template",
  "wordLists",
  "clusters",
  "vectors",
  "tagDictionary",
  "init",
  "dev",
  "holdOutLast",
  "constraints",
  "smoothing",
  "tokenizer",
  "sentences",
  "card",
] satisfies (keyof Api.TrainOptions)[]);

/** All others go by their names on the command line, so that the core's one table checks them. */
function settingsOf(options: Api.TrainOptions): TrainSettings {
  const flags = Object.entries(options)
    .filter(([name, value]) => !structured.has(name) && value !== undefined)
    .map(([name, value]) => [name.replace(/[A-Z]/g, "-$&").toLowerCase(), String(value)] as const);
  const dev = options.dev && forBindings(options.dev);
  return { ...options, dev, flags: Object.fromEntries(flags) };
}

/** Trains a model, as `trellis train` does, in slices that leave the thread free between them. */
export async function train(
  corpus: Api.CorpusSource,
  options: Api.TrainOptions = {},
  { onProgress, signal }: Api.TrainControls = {},
): Promise<Api.TrainResult> {
  const lab = await labModule();
  const trainer = lab.startTraining(forBindings(corpus), settingsOf(options));
  try {
    for (let hasMore = true; hasMore && !signal?.aborted;) {
      const pause = performance.now() + sliceMilliseconds;
      do hasMore = lab.stepTraining(trainer);
      while (hasMore && performance.now() < pause);
      onProgress?.(lab.trainingProgress(trainer));
      await nextTask();
    }
    return lab.finishTraining(trainer, options.card);
  } finally {
    trainer.delete();
  }
}
