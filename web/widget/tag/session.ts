// Keeps the engine's answers in step with the settings: the model, then the tagged text, then
// whatever is open about one sentence.
import { taggedOpening } from "virtual:trellis-shipped";

import type { Analysis, DownloadProgress, Explanation, RemoteTagger } from "../../api/engine.ts";
import { Task } from "../base/task.ts";
import { loadModel } from "../models/models.ts";
import { opening } from "../models/opening.ts";
import { goldOf } from "./gold.ts";
import { explainedToken, type Focus, focusOn, type Result, sentenceCount } from "./result.ts";
import { type Settings, writePins } from "./settings.ts";

export interface Listener {
  onChange(): void;
  onResult(result: Result): void;
  onError(message: string): void;
}

function openingResult({ model, text, beam, constraints, pins }: Settings): Result | undefined {
  const isOpening = model === opening.model && text === opening.text && beam === opening.beam;
  if (!taggedOpening || !isOpening || !constraints || writePins(pins)) return undefined;
  return { ...taggedOpening, text, beam, constraints, pins };
}

export class Session {
  readonly model = this.#task<RemoteTagger>();
  readonly tagging = this.#task<Result>((result) => this.#listener.onResult(result));
  readonly analysis = this.#task<{ focus: Focus; gold?: string[]; analysis: Analysis }>();
  readonly explanation = this.#task<{ focus: Focus; explanation: Explanation }>();
  progress?: DownloadProgress;
  focus?: Focus;
  readonly #listener: Listener;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  get error(): string | undefined {
    const tasks = [this.model, this.tagging, this.analysis, this.explanation];
    return tasks.find(({ error }) => error !== undefined)?.error;
  }

  /** Starts whatever work these settings call for. */
  follow(settings: Settings): void {
    if (!this.model.isFor([settings.model])) this.#load(settings);
    const tagger = this.model.value;
    if (tagger) this.#tag(tagger, settings);
    else if (settings.text !== opening.text) this.tagging.reset();

    const result = this.tagging.value;
    const index = result ? Math.min(settings.sentence, sentenceCount(result) - 1) : -1;
    if (!result || index < 0) this.focus = undefined;
    else if (this.focus?.result !== result || this.focus.index !== index) {
      this.focus = focusOn(result, index);
    }
    if (tagger && this.focus) this.#layOpen(tagger, this.focus, settings);
  }

  #load(settings: Settings): void {
    for (const task of [this.model, this.tagging, this.analysis, this.explanation]) task.reset();
    this.progress = undefined;
    this.tagging.value = openingResult(settings);
    this.model.run([settings.model], () =>
      loadModel(settings.model, (progress) => {
        if (this.model.isFor([settings.model])) this.progress = progress;
        this.#listener.onChange();
      }),
    );
  }

  #tag(tagger: RemoteTagger, { text, beam, constraints, pins }: Settings): void {
    const { info } = tagger;
    this.tagging.run([text, beam, constraints, writePins(pins)], async () => {
      const options = { beam, constraints, pins, confidence: info.probabilistic };
      const comparison = await tagger.compareDecoders(text, options);
      return { text, beam, constraints, pins, info, comparison };
    });
  }

  #layOpen(tagger: RemoteTagger, focus: Focus, settings: Settings): void {
    const { words, pins } = focus;
    const { beam, constraints } = focus.result;
    const gold = goldOf(focus, settings.gold).labels;
    if (gold || settings.open.includes("trellis") || settings.open.includes("nbest")) {
      this.analysis.run([focus, settings.gold], async () => {
        const analysis = await tagger.analyse(words, { beam, constraints, pins, gold });
        return { focus, gold, analysis };
      });
    } else this.analysis.reset();

    if (settings.open.includes("why")) {
      const token = explainedToken(focus, settings);
      // With its own pin, a token would have no rival to be compared with.
      const { [token]: pinned, ...others } = pins;
      this.explanation.run([focus, token], async () => {
        const explain = (rival?: string) =>
          tagger.explain(words, token, { constraints, pins: others, rival });
        const free = await explain();
        const isOverruled = pinned !== undefined && pinned !== free.path.labels[token];
        return { focus, explanation: isOverruled ? await explain(pinned) : free };
      });
    } else this.explanation.reset();
  }

  #task<Value>(onValue?: (value: Value) => void): Task<Value> {
    const task = new Task<Value>(() => {
      if (task.error === undefined) onValue?.(task.value!);
      else this.#listener.onError(task.error);
      this.#listener.onChange();
    });
    return task;
  }
}
