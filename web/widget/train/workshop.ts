// The runs so far, and the one under way. Each widget has a workshop of its own, which outlasts a
// visit to another view and, where the widget has a store, a reload.
import {
  type Evaluation,
  type LabelledSentence,
  loadTagger,
  type Pass,
  train,
  type TrainProgress,
} from "../../api/engine.ts";
import { count } from "../base/numbers.ts";
import type { State } from "../base/state.ts";
import type { Store } from "../base/storage.ts";
import { dropModel, keepModel, modelFile, providedModels } from "../models/models.ts";
import { loadDataset, readTestSet } from "./corpora.ts";
import { OwnCorpora } from "./own-corpus.ts";
import { describeRecipe, optionsOf, usesLbfgs } from "./recipe.ts";

export interface Job {
  state: State;
  /** What the lecture reports for it. */
  reported?: string;
}

/** All that is shown of a run, so that it needs neither its corpus nor its model to be listed. */
export interface Run extends Job {
  number: number;
  /** The name by which the other views offer its model. */
  model: string;
  name: string;
  details: string;
  /** Says how far it got, if the user stopped it. */
  stopped?: string;
  /** `part` says which of its sentences were scored. */
  corpus: { name: string; part: string; key: string };
  heldOut: LabelledSentence[];
  constraints: boolean;
  seconds: number;
  passes: Pass[];
  notices: string[];
  /** On the held-out sentences, counting only well-formed spans, and listing every wrong token. */
  evaluation: Evaluation;
}

const prefix = "train/run/";

function howFar(passes: number, epochs: number, state: State): string {
  if (passes === 0) return "stopped early, in its first pass";
  const made = passes.toLocaleString("en");
  if (usesLbfgs(state) && !state.passes) return `stopped early, after pass ${made}`;
  return `stopped early, after pass ${made} of ${epochs.toLocaleString("en")}`;
}

/** Fires `change`. */
export class Workshop extends EventTarget {
  runs: readonly Run[] = [];
  selected?: Run;
  /** Present while a model is being trained. */
  active?: { job: Job; progress: TrainProgress };
  error?: unknown;
  readonly ownCorpora: OwnCorpora;
  readonly #store: Store;
  readonly #restored: Promise<void>;
  #lastNumber = 0;
  #stopper?: AbortController;

  constructor(store: Store) {
    super();
    this.#store = store;
    this.ownCorpora = new OwnCorpora(store);
    this.#restored = this.#restore();
    // What is half trained cannot be stored.
    if (store.name !== undefined) {
      addEventListener("beforeunload", (event) => this.active && event.preventDefault());
    }
  }

  update(changes: Partial<Pick<Workshop, "runs" | "selected" | "active" | "error">>): void {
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
      for (const job of jobs) if (!signal.aborted) await this.#perform(job, signal);
      this.update({ active: undefined });
    } catch (error) {
      this.update({ active: undefined, error });
    }
  }

  /** Removes a run and its model. Returns the function that puts them back. */
  async remove(run: Run): Promise<() => void> {
    const bytes = await modelFile(run.model).catch(() => undefined);
    const runs = this.runs.filter((other) => other !== run);
    dropModel(this.#store, run.model);
    this.#store.remove(prefix + String(run.number));
    this.update({ runs, selected: this.selected === run ? runs.at(-1) : this.selected });
    return () => this.#add(run, bytes);
  }

  #add(run: Run, bytes?: Uint8Array): void {
    if (bytes) keepModel(this.#store, run.model, bytes);
    const tested = count(run.heldOut.length, "test sentence");
    const description = `Run ${run.number} (${run.name}): its scores, and ${tested} of ${run.corpus.name}`;
    this.#store.save(prefix + String(run.number), description, run);
    const runs = [...this.runs, run].sort((one, other) => one.number - other.number);
    this.update({ runs, selected: run });
  }

  async #restore(): Promise<void> {
    const entries = await this.#store.list(prefix);
    const kept = await Promise.all(entries.map(({ key }) => this.#store.load<Run>(key)));
    const runs = kept.flatMap((run) => run ?? []).sort((one, other) => one.number - other.number);
    this.#lastNumber = runs.at(-1)?.number ?? 0;
    this.update({ runs, selected: runs.at(-1) });
  }

  /** Another tab may have stored runs since, and another widget of this page may have made some. */
  async #nextNames(): Promise<Pick<Run, "number" | "model">> {
    await this.#restored;
    const stored = (await this.#store.list(prefix)).map(({ key }) => key.slice(prefix.length));
    const number = (this.#lastNumber = Math.max(this.#lastNumber, ...stored.map(Number)) + 1);
    let model = `run-${number}`;
    for (let copy = 2; providedModels().includes(model); ++copy) model = `run-${number}-${copy}`;
    return { number, model };
  }

  async #perform(job: Job, signal: AbortSignal): Promise<void> {
    const { state } = job;
    let progress: TrainProgress = { fraction: 0, epochs: 0, passes: [] };
    this.update({ active: { job, progress }, error: undefined });
    // Drawing takes time from training, so only a new pass or a visible advance is drawn.
    const onProgress = (latest: TrainProgress) => {
      progress = latest;
      const drawn = this.active!.progress;
      const isNews =
        latest.passes.length > drawn.passes.length || latest.fraction > drawn.fraction + 0.05;
      if (isNews) this.update({ active: { job, progress } });
    };
    const dataset = await loadDataset(state, this.ownCorpora);
    const learnt = { ...dataset.source, slice: [0, -dataset.heldOut] as const };
    const tested = { ...dataset.source, slice: [-dataset.heldOut] as const };
    const options = { ...(await optionsOf(state)), dev: tested };
    const began = performance.now();
    const { model, passes, notices } = await train(learnt, options, { onProgress, signal });
    const seconds = (performance.now() - began) / 1000;
    // A stop that came too late to cut anything short is none.
    const isStopped = signal.aborted && progress.fraction < 1;
    if (isStopped && progress.fraction === 0 && passes.length === 0) {
      throw new Error("Training was stopped before it had learnt anything.");
    }

    const constraints = options.constraints ?? true;
    const test = await readTestSet(tested, options.partial === true);
    const tagger = await loadTagger(model);
    const errors = { limit: dataset.stats.tokens };
    const evaluation = await tagger
      .evaluate(test.source, { strict: true, constraints, errors })
      .finally(() => tagger.dispose());
    const run = {
      ...{ state, constraints, seconds, passes, evaluation, heldOut: test.sentences },
      ...describeRecipe(state, isStopped ? undefined : passes.length),
      ...(isStopped
        ? { stopped: howFar(passes.length, progress.epochs, state) }
        : { reported: job.reported }),
      corpus: { name: dataset.name, part: test.name, key: dataset.key + test.name },
      notices: [...new Set([...dataset.notices, ...notices])].filter(
        (notice) => !dataset.stats.notices.includes(notice),
      ),
      ...(await this.#nextNames()),
    };
    this.#add(run, model);
  }
}

const workshops = new WeakMap<Node, Workshop>();

/** The workshop of the widget that holds `view`. */
export function workshopOf(view: Element, store: Store): Workshop {
  const widget = view.getRootNode();
  if (!workshops.has(widget)) workshops.set(widget, new Workshop(store));
  return workshops.get(widget)!;
}
