// Keeps the engine's answers in step with the state: the model, then the tagged text, then
// whatever is open about one sentence.
import { Task, TaskStatus } from "@lit/task";
import type { ReactiveElement } from "lit";
import { taggedOpening } from "virtual:trellis-shipped";

import type { DownloadProgress, RemoteTagger } from "../../api/engine.ts";
import { announceFailure } from "../base/events.ts";
import type { State } from "../base/state.ts";
import { loadModel } from "../models/models.ts";
import { opening } from "../models/opening.ts";
import type { Carried } from "./carry.ts";
import { isComplete, readGold } from "./gold.ts";
import { applyPins } from "./pins.ts";
import { explainedToken, type Focus, focusOn, type Result } from "./result.ts";
import { readSettings, type Settings, shippedPatterns, writePins } from "./settings.ts";
import { assemble, sentencesOf, type TaggedText, tagText } from "./tagged-text.ts";

/** The figures under the decoders are redrawn when typing has paused for this long. */
const pauseMilliseconds = 200;

/** The last state in which the pins and gold labels were known to count the text's own tokens. */
interface Anchor {
  state: State;
  settings: Settings;
  edition: number;
  tagged?: TaggedText;
}

export interface Outcome {
  result: Result;
  /** If the pins or gold labels had to follow the text: what they are now, and the state before. */
  moved?: Carried & { before: State };
}

const openingResult: Result | undefined = taggedOpening && {
  ...assemble(
    { ...opening, constraints: true },
    taggedOpening.info,
    sentencesOf(opening.text, taggedOpening.comparison),
  ),
  gold: { labels: [] },
  refusals: [],
};

/** The shipped patterns find nothing in the opening text, as a test holds. */
function hasNoMatch(text: string, patterns: string): boolean {
  return patterns === "" || (patterns === shippedPatterns && text === opening.text);
}

function isOpening(settings: Settings): boolean {
  const { model, text, beam, constraints, pins, gold, patterns } = settings;
  const isSame = model === opening.model && text === opening.text && beam === opening.beam;
  return isSame && hasNoMatch(text, patterns) && constraints && !writePins(pins) && gold === "";
}

export class Session {
  readonly model;
  /** The model with its patterns, which take the larger engine. */
  readonly patterned;
  readonly tagging;
  readonly analysis;
  readonly explanation;
  settings!: Settings;
  progress?: DownloadProgress;
  #anchor?: Anchor;
  /** The text as it was last tagged, without pins. */
  #latest?: { model: string; tagged: TaggedText };
  #queue: Promise<unknown> = Promise.resolve();
  #focus?: Focus;
  #typedAt = -Infinity;
  /** Once the patterns have been needed, they stay on even for the opening text. */
  #needsPatterns = false;
  #patterned?: { plain: RemoteTagger; tagger: RemoteTagger };

  constructor(host: ReactiveElement, onOutcome: (outcome: Outcome) => void) {
    const onError = (error: unknown) => announceFailure(host, error);
    const isOpen = (panel: string) => this.settings.open.includes(panel);
    this.model = new Task(host, {
      args: () => [this.settings.model] as const,
      task: ([model], { signal }) => {
        this.progress = undefined;
        return loadModel(model, (progress) => {
          if (!signal.aborted) this.progress = progress;
          host.requestUpdate();
        });
      },
      onError,
    });
    this.patterned = new Task(host, {
      args: () => {
        const { text, patterns, open } = this.settings;
        this.#needsPatterns ||= !hasNoMatch(text, patterns) || open.includes("files");
        return [this.#plain, this.#needsPatterns ? patterns : ""] as const;
      },
      task: async ([plain, patterns], { signal }) => {
        if (!plain) return;
        const hasAny = patterns.trim() !== "";
        if (hasAny && this.#patterned) await this.#pause(signal);
        const tagger = hasAny
          ? await (await import("./pattern-list.ts")).addPatterns(plain, patterns)
          : plain;
        const spent = signal.aborted ? { plain, tagger } : this.#patterned;
        if (!signal.aborted) this.#patterned = { plain, tagger };
        // After whatever is being tagged with it.
        if (spent && spent.tagger !== spent.plain)
          void this.#queue.then(() => spent.tagger.dispose());
      },
      onError,
    });
    this.tagging = new Task(host, {
      args: () => {
        const { text, beam, constraints, pins, gold } = this.settings;
        return [this.tagger, text, beam, constraints, writePins(pins), gold] as const;
      },
      task: ([tagger], { signal }) => tagger && this.#tagInTurn(tagger, signal),
      onComplete: (outcome) => {
        if (outcome?.moved) this.#anchor = undefined;
        if (outcome) onOutcome(outcome);
      },
      onError,
    });
    this.analysis = new Task(host, {
      args: () => [this.tagger, this.focus, isOpen("trellis") || isOpen("nbest")] as const,
      task: ([tagger, focus, isShown], { signal }) =>
        focus && (isShown || isComplete(focus.gold))
          ? this.#analyse(tagger, focus, signal)
          : undefined,
      onError,
    });
    this.explanation = new Task(host, {
      args: () => {
        const focus = isOpen("why") ? this.focus : undefined;
        return [this.tagger, focus, focus && explainedToken(focus, this.settings)] as const;
      },
      task: ([tagger, focus, token], { signal }) =>
        tagger && focus && this.#explain(tagger, focus, token!, signal),
      onError,
    });
  }

  /** @param edition differs whenever the state was given from outside, and not reached by an edit */
  follow(
    state: State,
    edition: number,
    shows: (panel: string) => boolean,
    suggests: boolean,
  ): void {
    const settings = readSettings(state, suggests);
    this.settings = { ...settings, open: settings.open.filter(shows) };
    const anchor = this.#anchor;
    const isSameText =
      anchor?.settings.text === settings.text && anchor.settings.model === settings.model;
    const hasOldLabels =
      anchor?.edition === edition &&
      Boolean(state.pins ?? state.gold) &&
      anchor.state.pins === state.pins &&
      anchor.state.gold === state.gold;
    if (isSameText) Object.assign(anchor, { state, settings, edition });
    else if (!hasOldLabels) {
      const latest = this.#latest;
      const isTagged = latest?.model === settings.model && latest.tagged.text === settings.text;
      this.#anchor = { state, settings, edition, tagged: isTagged ? latest.tagged : undefined };
    }
  }

  noteTyping(): void {
    this.#typedAt = performance.now();
  }

  get #plain(): RemoteTagger | undefined {
    return this.model.status === TaskStatus.COMPLETE ? this.model.value : undefined;
  }

  /** While new patterns are awaited, or are wrong, the last that worked still hold. */
  get tagger(): RemoteTagger | undefined {
    const { patterns, isSuggested, gold, pins } = this.settings;
    if (patterns === "") return this.#plain;
    if (this.#patterned?.plain === this.#plain) return this.#patterned?.tagger;
    // The page need not wait for the larger engine, unless a label may be one of the patterns'.
    const canDoWithout = isSuggested && gold === "" && !writePins(pins);
    return canDoWithout || this.patterned.status === TaskStatus.ERROR ? this.#plain : undefined;
  }

  /** The opening example was tagged when the site was built, so it need not wait for its model. */
  get result(): Result | undefined {
    return this.tagging.value?.result ?? (isOpening(this.settings) ? openingResult : undefined);
  }

  get focus(): Focus | undefined {
    const { result } = this;
    const index = Math.min(this.settings.sentence, (result?.sentences.length ?? 0) - 1);
    return (this.#focus = result && index >= 0 ? focusOn(result, index, this.#focus) : undefined);
  }

  /** Each tagging builds on the last, and one that newer input has overtaken is never begun. */
  #tagInTurn(tagger: RemoteTagger, signal: AbortSignal): Promise<Outcome | undefined> {
    const [settings, anchor] = [this.settings, this.#anchor!];
    const outcome = this.#queue.then(() =>
      signal.aborted ? undefined : this.#tag(tagger, settings, anchor),
    );
    this.#queue = outcome.catch(() => undefined);
    return outcome;
  }

  async #tag(tagger: RemoteTagger, settings: Settings, anchor: Anchor): Promise<Outcome> {
    const tagged = await tagText(tagger, settings, this.#latest?.tagged);
    this.#latest = { model: settings.model, tagged };
    let moved: Outcome["moved"];
    if (anchor.settings.text === settings.text && anchor.settings.model === settings.model) {
      anchor.tagged = tagged;
    } else {
      const { carry } = await import("./carry.ts");
      // Where the anchor's own model never arrived, this one must say where its tokens were.
      anchor.tagged ??= await tagText(tagger, anchor.settings, tagged);
      moved = { ...carry(settings, anchor.tagged, tagged), before: anchor.state };
    }
    const { pins, gold } = moved ?? settings;
    const pinned = await applyPins(tagger, tagged, pins);
    return { result: { ...tagged, ...pinned, gold: readGold(tagged, gold) }, moved };
  }

  /** Resolves when typing has paused, and rejects if newer work has come by then. */
  async #pause(signal: AbortSignal): Promise<void> {
    const wait = this.#typedAt + pauseMilliseconds - performance.now();
    if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
    signal.throwIfAborted();
  }

  async #analyse(tagger: RemoteTagger | undefined, focus: Focus, signal: AbortSignal) {
    const { beam, constraints, text } = this.result!;
    const isBuiltIn = isOpening(this.settings) && text === opening.text && beam === opening.beam;
    const isUntouched = constraints && !focus.gold && !writePins(focus.sentence.pins);
    if (taggedOpening && isBuiltIn && isUntouched)
      return { focus, beam, analysis: taggedOpening.analysis };
    if (!tagger) return undefined;
    await this.#pause(signal);
    const gold = isComplete(focus.gold) ? focus.gold : undefined;
    const options = { beam, constraints, pins: focus.sentence.pins, gold };
    return { focus, beam, analysis: await tagger.analyse(focus.words, options) };
  }

  async #explain(tagger: RemoteTagger, focus: Focus, token: number, signal: AbortSignal) {
    const { constraints } = this.result!;
    await this.#pause(signal);
    // With its own pin, a token would have no rival to be compared with.
    const { [token]: pinned, ...pins } = focus.sentence.pins;
    const against = (rival?: string) =>
      tagger.explain(focus.words, token, { constraints, pins, rival });
    const free = await against();
    const isOverruled = pinned !== undefined && pinned !== free.path.labels[token];
    return { focus, explanation: isOverruled ? await against(pinned) : free };
  }
}
