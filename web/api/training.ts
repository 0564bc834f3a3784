import { forBindings, withDev } from "./corpus.ts";
import { known } from "./given.ts";
import { labModule, shippedBase } from "./modules.ts";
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

/** Trains a model, as `trellis train` does, in slices that leave the thread free between them. */
export async function train(
  corpus: Api.CorpusSource,
  given?: Api.TrainOptions,
  controls?: Api.TrainControls,
): Promise<Api.TrainResult> {
  const { onProgress, signal } = known(controls, "onProgress", "signal");
  const lab = await labModule();
  const trainer = lab.startTraining(forBindings(corpus), withDev(given));
  try {
    if (lab.needsShippedBase(trainer)) {
      // The core knows whether it can go on without, and says so.
      const base = await shippedBase().catch(() => undefined);
      if (base) lab.supplyShippedBase(trainer, base);
    }
    for (let hasMore = true; hasMore && !signal?.aborted;) {
      const pause = performance.now() + sliceMilliseconds;
      do hasMore = lab.stepTraining(trainer);
      while (hasMore && performance.now() < pause);
      const progress = lab.trainingProgress(trainer);
      if (progress) onProgress?.(progress);
      await nextTask();
    }
    return lab.finishTraining(trainer);
  } finally {
    trainer.delete();
  }
}
