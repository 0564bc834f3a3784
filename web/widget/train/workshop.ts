// The runs so far, and the one under way. There is one workshop for the page, so that they outlast
// a visit to another view.
import {
  type Evaluation,
  loadTagger,
  type Pass,
  type RemoteTagger,
  train,
  type TrainProgress,
} from "../../api/engine.ts";
import { messageOf } from "../../api/source.ts";
import type { State } from "../base/state.ts";
import { provideModel } from "../models/models.ts";
import { type Dataset, heldOutOf, loadDataset } from "./corpora.ts";
import { describeRecipe, optionsOf } from "./recipe.ts";

export interface Job {
  state: State;
  /** What the lecture reports for it. */
  reported?: string;
}

export interface Run {
  number: number;
  name: string;
  details: string;
  reported?: string;
  dataset: Dataset;
  constraints: boolean;
  seconds: number;
  passes: Pass[];
  notices: string[];
  bytes: Uint8Array;
  tagger: RemoteTagger;
  /** On the held-out sentences, counting only well-formed spans. */
  evaluation: Evaluation;
}

/** The name by which the menus of the other views offer a run's model. */
export function modelNameOf({ number }: Run): string {
  return `run-${number}`;
}

/** Fires `change`. */
class Workshop extends EventTarget {
  readonly runs: Run[] = [];
  selected?: Run;
  /** The user's own corpus. */
  file?: File;
  /** Present while a model is being trained. */
  active?: { job: Job; progress: TrainProgress };
  error?: string;
  #stopper?: AbortController;

  update(changes: Partial<Pick<Workshop, "selected" | "file" | "active" | "error">>): void {
    Object.assign(this, changes).dispatchEvent(new Event("change"));
  }

  /** Keeps the model as far as it has got, and starts no other. */
  stop(): void {
    this.#stopper?.abort();
  }

  async start(jobs: readonly Job[]): Promise<void> {
    if (this.active) return;
    const { signal } = (this.#stopper = new AbortController());
    try {
      for (const job of jobs) {
        if (signal.aborted) break;
        this.selected = await this.#perform(job, signal);
        this.runs.push(this.selected);
        provideModel(modelNameOf(this.selected), this.selected.bytes);
      }
      this.update({ active: undefined });
    } catch (error) {
      this.update({ active: undefined, error: messageOf(error) });
    }
  }

  async #perform(job: Job, signal: AbortSignal): Promise<Run> {
    const { state, reported } = job;
    const { name, details } = describeRecipe(state);
    this.update({
      active: { job, progress: { fraction: 0, epochs: 0, passes: [] } },
      error: undefined,
    });
    // Drawing takes time from training, so only a new pass or a visible advance is drawn.
    const onProgress = (progress: TrainProgress) => {
      const drawn = this.active!.progress;
      const isNews =
        progress.passes.length > drawn.passes.length || progress.fraction > drawn.fraction + 0.05;
      if (isNews) this.update({ active: { job, progress } });
    };
    const dataset = await loadDataset(state, this.file);
    const options = { ...(await optionsOf(state)), holdOutLast: dataset.heldOut };
    const began = performance.now();
    const { model, passes, notices } = await train(dataset.source, options, { onProgress, signal });
    const seconds = (performance.now() - began) / 1000;
    const tagger = await loadTagger(model);
    const constraints = options.constraints ?? true;
    return {
      ...{ name, reported, dataset, constraints, seconds, passes, notices, tagger },
      number: this.runs.length + 1,
      details: [details, signal.aborted && "stopped early"].filter(Boolean).join(", "),
      bytes: model,
      evaluation: await tagger.evaluate(heldOutOf(dataset), { strict: true, constraints }),
    };
  }
}

export const workshop = new Workshop();
