// Keeps the engine's answers in step with the settings: the model, then the tagged text, then
// whatever is open about one sentence.
import { Task, TaskStatus } from "@lit/task";
import type { ReactiveElement } from "lit";
import { taggedOpening } from "virtual:trellis-shipped";

import type { DownloadProgress, RemoteTagger } from "../../api/engine.ts";
import { announceFailure } from "../base/events.ts";
import { loadModel } from "../models/models.ts";
import { opening } from "../models/opening.ts";
import { goldOf } from "./gold.ts";
import { explainedToken, type Focus, focusOn, type Result, sentenceCount } from "./result.ts";
import { type Settings, writePins } from "./settings.ts";

function openingResult({ model, text, beam, constraints, pins }: Settings): Result | undefined {
  const isOpening = model === opening.model && text === opening.text && beam === opening.beam;
  if (!taggedOpening || !isOpening || !constraints || writePins(pins)) return undefined;
  return { ...taggedOpening, text, beam, constraints, pins };
}

export class Session {
  readonly model;
  readonly tagging;
  readonly analysis;
  readonly explanation;
  progress?: DownloadProgress;
  #focus?: Focus;
  readonly #settings: () => Settings;

  constructor(host: ReactiveElement, settings: () => Settings, onResult: (result: Result) => void) {
    this.#settings = settings;
    const onError = (error: unknown) => announceFailure(host, error);
    const isOpen = (panel: string) => settings().open.includes(panel);
    this.model = new Task(host, {
      args: () => [settings().model] as const,
      task: ([model], { signal }) => {
        this.progress = undefined;
        return loadModel(model, (progress) => {
          if (!signal.aborted) this.progress = progress;
          host.requestUpdate();
        });
      },
      onError,
    });
    this.tagging = new Task(host, {
      args: () => {
        const { text, beam, constraints, pins } = settings();
        return [this.#tagger, text, beam, constraints, writePins(pins)] as const;
      },
      task: ([tagger]) => tagger && tag(tagger, settings()),
      onComplete: (result) => result && onResult(result),
      onError,
    });
    this.analysis = new Task(host, {
      args: () =>
        [this.#tagger, this.focus, settings().gold, isOpen("trellis") || isOpen("nbest")] as const,
      task: async ([tagger, focus, typed, isShown]) => {
        const gold = focus && goldOf(focus, typed).labels;
        if (!tagger || !focus || (!gold && !isShown)) return undefined;
        const { beam, constraints } = focus.result;
        const options = { beam, constraints, pins: focus.pins, gold };
        return { focus, gold, analysis: await tagger.analyse(focus.words, options) };
      },
      onError,
    });
    this.explanation = new Task(host, {
      args: () => {
        const focus = isOpen("why") ? this.focus : undefined;
        return [this.#tagger, focus, focus && explainedToken(focus, settings())] as const;
      },
      task: ([tagger, focus, token]) => tagger && focus && explain(tagger, focus, token!),
      onError,
    });
  }

  get #tagger(): RemoteTagger | undefined {
    return this.model.status === TaskStatus.COMPLETE ? this.model.value : undefined;
  }

  get error(): unknown {
    const tasks = [this.model, this.tagging, this.analysis, this.explanation];
    return tasks.find(({ status }) => status === TaskStatus.ERROR)?.error;
  }

  get focus(): Focus | undefined {
    const settings = this.#settings();
    const result = this.tagging.value ?? openingResult(settings);
    const index = result ? Math.min(settings.sentence, sentenceCount(result) - 1) : -1;
    if (!result || index < 0) return undefined;
    const isSame =
      this.#focus?.result.comparison === result.comparison && this.#focus.index === index;
    return isSame ? this.#focus : (this.#focus = focusOn(result, index));
  }
}

async function tag(
  tagger: RemoteTagger,
  { text, beam, constraints, pins }: Settings,
): Promise<Result> {
  const { info } = tagger;
  const options = { beam, constraints, pins, confidence: info.probabilistic };
  const comparison = await tagger.compareDecoders(text, options);
  return { text, beam, constraints, pins, info, comparison };
}

async function explain(tagger: RemoteTagger, focus: Focus, token: number) {
  // With its own pin, a token would have no rival to be compared with.
  const { [token]: pinned, ...pins } = focus.pins;
  const against = (rival?: string) =>
    tagger.explain(focus.words, token, { constraints: focus.result.constraints, pins, rival });
  const free = await against();
  const isOverruled = pinned !== undefined && pinned !== free.path.labels[token];
  return { focus, explanation: isOverruled ? await against(pinned) : free };
}
