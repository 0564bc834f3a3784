import "./tag/view.ts";

import { initialState, Task } from "@lit/task";
import { css, html, LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";

import { define } from "./base/define.ts";
import { announceFailure, announceState } from "./base/events.ts";
import {
  changed,
  decodeState,
  encodeState,
  readList,
  shorthands,
  type State,
} from "./base/state.ts";
import { base, tokens } from "./base/theme.ts";
import { failure } from "./parts/view.ts";
import { views } from "./views.ts";

/** Browsers and the sites that carry links refuse addresses not much longer than this. */
const longestEncodedText = 20_000;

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
`;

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
  static override styles = [tokens, base, styles];

  /** A shipped model's name, or an address. */
  @property(everyTime) model?: string | null;
  @property(everyTime) text?: string | null;
  @property(everyTime) gold?: string | null;
  @property(everyTime) beam?: string | number | null;
  /** The panels to show, parted by spaces or commas; all by default. */
  @property() panels?: string | null;
  /** By default, the page's `color-scheme`. */
  @property({ reflect: true }) theme?: "light" | "dark" | "auto";
  @property({ type: Boolean }) readonly = false;
  /** Any view, as the page's address holds it. It overrules the attributes that it repeats. */
  @property(everyTime) state?: string | null;

  @state() private current: State = {};

  /** Any view but that of tagging, whose code is here from the start. */
  readonly #view = new Task(this, {
    args: () => [this.current.view ?? "tag"] as const,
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
    const fits = ([, value]: [string, string]) => value.length <= longestEncodedText;
    return encodeState(Object.fromEntries(Object.entries(this.current).filter(fits)));
  }

  protected override willUpdate(changes: PropertyValues<this>): void {
    const given = (names: readonly (typeof shorthands)[number][]) =>
      Object.fromEntries(names.map((name) => [name, this[name] ?? undefined]));
    const edited = shorthands.filter((name) => changes.has(name));
    const isNewState = changes.has("state") && this.state !== this.currentState;
    if (isNewState) {
      this.current = { ...changed({}, given(shorthands)), ...decodeState(this.state ?? "") };
    } else if (edited.length > 0) {
      // Pins name tokens of the old text, and labels of the old model.
      const keepsPins = !edited.includes("text") && !edited.includes("model");
      this.current = changed(this.current, {
        ...given(edited),
        ...(!keepsPins && { pins: undefined }),
      });
    }
  }

  #onState({ detail }: CustomEvent<State>): void {
    this.current = detail;
    announceState(this, this.current);
  }

  #shownView(): unknown {
    const { current: state, readonly } = this;
    if ((state.view ?? "tag") === "tag") {
      return html`<trellis-tag-view
        .state=${state}
        .panels=${readList(this.panels?.toLowerCase() ?? "")}
        .readonly=${readonly}
      ></trellis-tag-view>`;
    }
    return this.#view.render({
      pending: () => html`<progress aria-label="Loading the view"></progress>`,
      complete: (view) => Object.assign(view, { state, readonly }),
      error: failure,
    });
  }

  override render(): unknown {
    return html`<div lang="en" @trellis-state=${this.#onState}>${this.#shownView()}</div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "trellis-tagger": TrellisTagger;
  }
}
