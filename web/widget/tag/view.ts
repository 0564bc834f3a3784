import "../parts/loading.ts";

import { initialState, Task, TaskStatus } from "@lit/task";
import { html, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";

import { define } from "../base/define.ts";
import { announceFailure, announceResult } from "../base/events.ts";
import { offerUndo } from "../base/history.ts";
import { base } from "../base/theme.ts";
import { problem } from "../parts/problem.ts";
import { View } from "../parts/view.ts";
import { type Context, type Shown, toSentence, waiting, withPanel, withPin } from "./context.ts";
import { decoders, highlights, navigation, overrides } from "./overview.ts";
import { decodedOf, type Result } from "./result.ts";
import { type Outcome, Session } from "./session.ts";
import { writePins } from "./settings.ts";
import { styles } from "./styles.ts";
import { sentenceAt, type TextEdit } from "./tagged-text.ts";
import { TextBox } from "./text-box.ts";

const folds = [
  { name: "why", title: "Why this label?", hint: "or click any word" },
  { name: "trellis", title: "The trellis", hint: "every path through the sentence, in one grid" },
  { name: "nbest", title: "Best paths", hint: "the five top labellings" },
  { name: "gold", title: "Gold labels", hint: "score the decoders" },
  { name: "patterns", title: "Patterns", hint: "dates, money and your own names" },
  { name: "files", title: "Model and files", hint: "open, copy, download" },
] as const;

type Fold = (typeof folds)[number];

/** Tagging that is quicker than this shows no progress bar. */
const slowMilliseconds = 400;

/** In characters. Deleting more at one stroke is offered for undoing; a phone has no Ctrl+Z. */
const longestQuietDeletion = 60;

/** The tagging view. Like the other views, it shows its `state` and announces changes to it. */
@define("trellis-tag-view")
export class TagView extends View {
  static override styles = [base, styles];

  /** The panels to show; all if it is empty. */
  @property({ attribute: false }) panels: readonly string[] = [];
  @property({ type: Boolean }) guided = false;
  /** Whether the opening model starts with the shipped patterns. */
  @property({ attribute: false }) suggestsPatterns = false;
  /** Differs whenever the state is given whole, so that its pins and gold labels are its own. */
  @property({ attribute: false }) edition = 0;

  readonly #session = new Session(this, (outcome) => this.#onOutcome(outcome));
  readonly #box = new TextBox(this, (text, edit) => this.#onEdit(text, edit));
  readonly #trellisCode = new Task(this, {
    args: () => [this.#session.settings.open.includes("trellis")] as const,
    task: ([isNeeded]) => (isNeeded ? import("./trellis-panel.ts") : initialState),
  });
  readonly #panelCode = new Task(this, {
    args: () => {
      const { open, gold } = this.#session.settings;
      return [open.some((name) => name !== "trellis") || gold !== ""] as const;
    },
    task: ([isNeeded]) => (isNeeded ? import("./panels.ts") : initialState),
  });

  /** Where the last edit began, until its sentence is known. */
  #edited?: { text: string; offset: number; isPassage: boolean };
  #announced?: Result;
  #pinPlace = "";
  #busySince?: number;
  #busyTimer?: ReturnType<typeof setTimeout>;

  readonly #shows = (panel: string) => this.panels.length === 0 || this.panels.includes(panel);

  protected override willUpdate(): void {
    this.#session.follow(this.state, this.edition, this.#shows, this.suggestsPatterns);
  }

  #onEdit(text: string, { start, oldEnd, newEnd }: TextEdit): void {
    // Dictation sends a text line by line, and it is read from its start. Typing is followed.
    this.#edited = this.#edited?.isPassage
      ? { text, offset: Math.min(start, this.#edited.offset), isPassage: true }
      : { text, offset: start, isPassage: newEnd - start > 2 };
    this.#session.noteTyping();
    this.change(
      { text, cell: undefined },
      oldEnd - start > longestQuietDeletion ? "Replaced the text" : undefined,
    );
  }

  #onOutcome({ result, moved }: Outcome): void {
    const { settings } = this.#session;
    if (this.#edited?.text === result.text) {
      const sentence = sentenceAt(result, this.#edited.offset);
      if (sentence !== settings.sentence) this.change(toSentence(sentence));
    }
    if (result.text === settings.text) this.#edited = undefined;
    if (moved) {
      const [pins, gold] = [writePins(moved.pins), moved.gold || undefined];
      if (pins !== this.state.pins || gold !== this.state.gold) this.change({ pins, gold });
      if (moved.lost)
        offerUndo(this, {
          name: `Dropped ${moved.lost} that no longer fitted`,
          before: moved.before,
        });
    }
    const last = this.#announced;
    this.#announced = result;
    const isRepeat =
      last?.ends === result.ends && last.sentences.every((one, at) => one === result.sentences[at]);
    if (!isRepeat) announceResult(this, decodedOf(result));
    for (const { message } of result.refusals) announceFailure(this, message);
  }

  #isSlow(): boolean {
    if (this.#session.tagging.status !== TaskStatus.PENDING) {
      clearTimeout(this.#busyTimer);
      this.#busySince = undefined;
    } else if (this.#busySince === undefined) {
      this.#busySince = performance.now();
      this.#busyTimer = setTimeout(() => this.requestUpdate(), slowMilliseconds + 10);
    }
    return performance.now() - (this.#busySince ?? Infinity) > slowMilliseconds;
  }

  #status({ settings, readonly, shows, change }: Context): unknown {
    const { model, patterned, tagging, progress, tagger } = this.#session;
    // The panel of patterns shows their faults beside them.
    const tasks = [model, tagging, ...(settings.open.includes("patterns") ? [] : [patterned])];
    const failed = tasks.find(({ status }) => status === TaskStatus.ERROR);
    if (failed) {
      const choose = {
        label: "Choose another model",
        mend: () => change(withPanel(settings, "files", true)),
      };
      const canChoose =
        failed !== patterned && !readonly && shows("files") && !settings.open.includes("files");
      return problem(
        failed.error,
        { label: "Try again", mend: () => failed.run() },
        canChoose && choose,
      );
    }
    if (!tagger) {
      return html`<trellis-loading
        label="Loading the model"
        .download=${progress}
      ></trellis-loading>`;
    }
    return this.#isSlow()
      ? html`<progress class="tagging" aria-label="Tagging"></progress>`
      : nothing;
  }

  #panel(name: Fold["name"], context: Context, shown?: Shown): unknown {
    if (name === "trellis")
      return this.#trellisCode.value?.trellisPanel(shown!) ?? waiting(this.#trellisCode);
    const code = this.#panelCode.value;
    if (!code) return waiting(this.#panelCode);
    return code[`${name}Panel`](shown ?? (context as Shown));
  }

  #fold({ name, title, hint }: Fold, context: Context, shown?: Shown): unknown {
    if (!this.#shows(name) || (!shown && name !== "files" && name !== "patterns")) return nothing;
    const isOpen = context.settings.open.includes(name);
    const onToggle = ({ target }: Event) => {
      const { open } = target as HTMLDetailsElement;
      if (open !== isOpen) this.change(withPanel(context.settings, name, open));
    };
    return html`<details id=${name} .open=${isOpen} @toggle=${onToggle}>
      <summary>${title} <span class="hint">${hint}</span></summary>
      ${isOpen ? this.#panel(name, context, shown) : nothing}
    </details>`;
  }

  /** A click on a word opens its reasons, which may lie below the screen. */
  async #revealReasons(): Promise<void> {
    await this.updateComplete;
    this.renderRoot.querySelector("#why[open] summary")?.scrollIntoView({ block: "nearest" });
  }

  override render(): TemplateResult {
    const session = this.#session;
    const { settings, result, focus } = session;
    const context: Context = {
      settings,
      session,
      store: this.store,
      readonly: this.readonly,
      guided: this.guided,
      shows: this.#shows,
      change: (change, destroys) => {
        if (change.token !== undefined && !settings.open.includes("why"))
          queueMicrotask(() => void this.#revealReasons());
        this.change(change, destroys);
      },
      pinPlace: this.#pinPlace,
      pin: (token, label, place) => {
        this.#pinPlace = place;
        this.change(withPin(settings, token, label));
      },
    };
    const shown = result && focus && { ...context, result, focus };
    // Below the opening example, the progress bar moves nothing that is being read when it goes.
    const isEarly = shown && session.model.status === TaskStatus.PENDING;
    const showsDecoders = shown && this.#shows("decoders");
    return html`${this.#shows("text") ? this.#box.render(settings.text, this.readonly) : nothing}
      ${isEarly ? nothing : this.#status(context)}
      ${shown && this.#shows("highlights") ? highlights(shown) : nothing}
      ${shown && navigation(shown)}
      <div class=${showsDecoders && this.guided ? "columns" : "column"}>
        <div class="results">
          ${showsDecoders ? decoders(shown) : nothing}
          ${showsDecoders && settings.gold !== "" ? this.#panelCode.value?.goldReport(shown) : nothing}
          ${overrides(context)}
        </div>
        <div>${folds.map((fold) => this.#fold(fold, context, shown))}</div>
      </div>
      ${isEarly ? this.#status(context) : nothing}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-tag-view": TagView;
  }
}
