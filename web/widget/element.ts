import "./tag/view.ts";

import { initialState, Task, TaskStatus } from "@lit/task";
import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";

import { define } from "./base/define.ts";
import { announceFailure, announceState } from "./base/events.ts";
import { offerUndo } from "./base/history.ts";
import {
  changed,
  type Changes,
  decodeState,
  encodeState,
  forLink,
  longestInLink,
  readList,
  shorthands,
  type State,
  viewOf,
} from "./base/state.ts";
import { noStore, Store } from "./base/storage.ts";
import { base, tokens } from "./base/theme.ts";
import { withExportDefaults } from "./models/catalogue.ts";
import { restoreModels } from "./models/models.ts";
import { problem } from "./parts/problem.ts";
import { Undo, undoStyles } from "./undo.ts";
import { views } from "./views.ts";

/** The user may have changed what is shown, so setting the same value again must count too. */
const everyTime = { hasChanged: () => true };

const styles = css`
  :host {
    box-sizing: border-box;
    padding: var(--trellis-padding, 1em 1em 0.25em);
    border: var(--trellis-border, 1px solid var(--line));
    border-radius: calc(var(--radius) * 1.5);
    background: var(--paper);
    color: var(--ink);
    font: var(--trellis-font-size, 16px) / 1.45 var(--font);
    letter-spacing: normal;
    text-align: start;
    text-indent: 0;
    text-shadow: none;
    text-transform: none;
    white-space: normal;
    direction: ltr;
  }
  :host([theme="light"]) {
    color-scheme: light;
  }
  :host([theme="dark"]) {
    color-scheme: dark;
  }
  :host([theme="auto"]) {
    color-scheme: light dark;
  }
  .error,
  .omitted {
    margin: 0 0 0.75em;
  }
  trellis-compare,
  trellis-train,
  trellis-label,
  trellis-exercise,
  trellis-embed {
    margin-bottom: 0.75em;
  }
  .back {
    padding-inline: 0;
  }
  .stored summary {
    padding-block: 0.5em;
  }
  @media print {
    .stored,
    .undo {
      display: none;
    }
  }
`;

/** A widget's work, and the state that its attributes gave when that work began. */
interface Kept {
  given: string;
  state: State;
}

/** Keeps a key that the widget uses from the page, where it might turn a slide. */
function keepOwnKeys(event: KeyboardEvent): void {
  const target = event.composedPath()[0] as Element;
  const isPress = [" ", "Enter"].includes(event.key) && target.matches("button, summary");
  const isScroll = event.key.startsWith("Arrow") && target.matches(".scroll");
  const isTyping = target.matches("input, select, textarea") && event.key !== "Escape";
  if (isPress || isScroll || isTyping || event.defaultPrevented) event.stopPropagation();
}

/** The widget. docs/widget.md describes its attributes, events and custom properties. */
@define("trellis-tagger")
export class TrellisTagger extends LitElement {
  static override styles = [tokens, base, undoStyles, styles];

  /** A shipped model's name, or an address. */
  @property(everyTime) model?: string | null;
  @property(everyTime) text?: string | null;
  @property(everyTime) gold?: string | null;
  @property(everyTime) beam?: string | number | null;
  @property(everyTime) view?: string | null;
  @property(everyTime) exercise?: string | null;
  @property(everyTime) seed?: string | number | null;
  /** "en-values" or the addresses of files, and then on further lines any patterns of your own. */
  @property(everyTime) patterns?: string | null;
  /** The panels to show, parted by spaces or commas; all by default. */
  @property() panels?: string | null;
  /** By default, the page's `color-scheme`. */
  @property({ reflect: true }) theme?: "light" | "dark" | "auto";
  @property({ type: Boolean }) readonly = false;
  /** Explains each term where it first stands. */
  @property({ type: Boolean }) guided = false;
  /** Any view, as the page's address holds it. It overrules the attributes that it repeats. */
  @property(everyTime) state?: string | null;
  /** Keeps the reader's work in their browser, under this name. It is read once, at the start. */
  @property() store?: string | null;
  /** @internal A store for models and the like, from a page that keeps the states itself. */
  storage = noStore;
  /** @internal The page starts with the shipped patterns on, where a widget has none. */
  suggestsPatterns = false;

  @state() private current: State = {};
  @state() private showsStored = false;

  /** The state of the view that led to this one. A widget has no tabs to go back by. */
  #cameFrom?: State;
  #focusedBack: HTMLElement | null = null;
  /** What the attributes last asked for, encoded. */
  #given = "";
  /** Counts the states that came whole, and not by an edit of the one before. */
  #edition = 0;
  readonly #undo = new Undo(
    this,
    () => this.current,
    (state) => {
      ++this.#edition;
      this.#setState(state);
    },
  );
  readonly #restoring = new Task(this, { args: () => [], task: () => this.#restore() });

  /** Any view but that of tagging, whose code is here from the start. */
  readonly #view = new Task(this, {
    args: () => [viewOf(this.current)] as const,
    task: async ([name]) => {
      if (name === "tag") return initialState;
      if (!Object.hasOwn(views, name)) throw new Error(`There is no view named "${name}".`);
      return views[name]!();
    },
    onError: (error) => announceFailure(this, error),
  });

  constructor() {
    super();
    for (const name of ["keydown", "keypress", "keyup"] as const) {
      this.addEventListener(name, keepOwnKeys);
    }
  }

  /** What is shown now, as `state` takes it. A very long text is left out. */
  get currentState(): string {
    return encodeState(forLink(this.current));
  }

  /** @internal For the page's own controls: a change that counts as the user's. */
  change(changes: Changes, destroys?: string): void {
    const before = this.current;
    this.#setState(changed(before, changes));
    if (destroys) offerUndo(this, { name: destroys, before });
  }

  protected override willUpdate(changes: PropertyValues<this>): void {
    const given = (names: readonly (typeof shorthands)[number][]) =>
      Object.fromEntries(names.map((name) => [name, this[name] ?? undefined]));
    const edited = shorthands.filter((name) => changes.has(name));
    const isNewState =
      changes.has("state") &&
      ![encodeState(this.current), this.currentState].includes(this.state ?? "");
    if (isNewState) {
      this.#cameFrom = undefined;
      this.current = { ...changed({}, given(shorthands)), ...decodeState(this.state ?? "") };
    } else if (edited.length > 0) {
      this.current = changed(this.current, given(edited));
    }
    if (isNewState || edited.includes("gold")) ++this.#edition;
    if (isNewState || edited.length > 0) this.#given = this.currentState;
  }

  protected override updated(): void {
    // The button that led here is gone, and the keyboard's focus with it.
    const back = this.renderRoot.querySelector<HTMLElement>(".back");
    if (back && back !== this.#focusedBack) back.focus();
    this.#focusedBack = back;
  }

  async #restore(): Promise<void> {
    const { store: name } = this;
    const isOwn = typeof name === "string";
    if (isOwn) this.storage = new Store(`widget ${name || location.pathname}`);
    if (this.storage === noStore) return;
    this.storage.addEventListener("change", () => this.requestUpdate());
    await restoreModels(this.storage);
    const kept = isOwn ? await this.storage.load<Kept>("state") : undefined;
    if (kept?.given === this.#given) this.current = kept.state;
    else if (kept)
      offerUndo(this, {
        name: "This page has changed since your last visit, and starts afresh",
        before: kept.state,
      });
  }

  #setState(state: State): void {
    this.#undo.noteChange();
    if (viewOf(state) !== viewOf(this.current)) this.#cameFrom = this.current;
    this.current = changed(state, { omitted: undefined });
    if (typeof this.store === "string") {
      const kept: Kept = { given: this.#given, state: this.current };
      this.storage.save("state", "Your work in this widget", kept);
    }
    announceState(this, this.current);
  }

  #shownView(): unknown {
    const { current: state, readonly, storage: store } = this;
    // Until then, a model that was kept would be taken for one to download.
    if (store !== noStore && this.#restoring.status === TaskStatus.PENDING) return nothing;
    if (viewOf(state) === "tag") {
      return html`<trellis-tag-view
        .state=${withExportDefaults(state)}
        .panels=${readList(this.panels?.toLowerCase() ?? "")}
        .readonly=${readonly}
        .store=${store}
        .guided=${this.guided}
        .suggestsPatterns=${this.suggestsPatterns}
        .edition=${this.#edition}
      ></trellis-tag-view>`;
    }
    return this.#view.render({
      pending: () => html`<progress aria-label="Loading the view"></progress>`,
      complete: (view) => Object.assign(view, { state, readonly, store }),
      error: problem,
    });
  }

  #wayBack(): unknown {
    const from = this.#cameFrom;
    if (!from || (viewOf(this.current) !== "tag" && viewOf(from) !== "learn")) return nothing;
    const name = viewOf(from).replace(/./, (first) => first.toUpperCase());
    return html`<button class="quiet back" @click=${() => this.#setState(from)}>
      ← Back to ${name}
    </button>`;
  }

  #omission(): unknown {
    const { omitted } = this.current;
    if (!omitted) return nothing;
    return html`<p class="omitted" role="status">
      <b>This link came without its ${readList(omitted).join(" and ")}:</b> a link holds at most
      ${longestInLink.toLocaleString("en")} characters. Ask its sender for that as a file.
    </p>`;
  }

  #stored(): unknown {
    if (this.storage === noStore) return nothing;
    const onToggle = async ({ target }: Event) => {
      await import("./parts/stored.ts");
      this.showsStored = (target as HTMLDetailsElement).open;
    };
    return html`<details class="stored" .open=${this.showsStored} @toggle=${onToggle}>
      <summary class="hint">Stored in this browser</summary>
      ${this.showsStored ? html`<trellis-stored .store=${this.storage}></trellis-stored>` : nothing}
    </details>`;
  }

  override render(): unknown {
    const showStored = () => {
      this.showsStored = true;
      this.renderRoot.querySelector<HTMLElement>(".stored summary")!.focus();
    };
    return html`<div
      lang="en"
      @trellis-state=${({ detail }: CustomEvent<State>) => this.#setState(detail)}
    >
      ${problem(this.storage.problem, { label: "Show what is stored", mend: showStored })}
      ${this.#wayBack()} ${this.#omission()} ${this.#shownView()} ${this.#stored()}
      ${this.#undo.render()}
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-tagger": TrellisTagger;
  }
}
