import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, query, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";

import { define } from "../base/define.ts";
import { valueOf } from "../base/events.ts";
import { hueOf } from "../base/hues.ts";
import { clamp } from "../base/numbers.ts";
import { base } from "../base/theme.ts";
import { layout } from "../parts/layout.ts";
import { quote } from "../parts/marks.ts";
import { cardStyles } from "./card-styles.ts";
import { describeMark, type MarkedText, markedText } from "./marked-text.ts";
import { type Mark, overlaps, type Stretch, type Task, withMark, withoutMarks } from "./marks.ts";
import { gapsOf, splitter } from "./splitter.ts";

export interface CardContent extends MarkedText {
  /** Tells one example from the next. */
  key: string;
  task: Task;
  /** The tokens before the user split any, and where they did. */
  unsplit: readonly Stretch[];
  splits: readonly number[];
}

/** Those that are left out cannot be done now. */
export interface CardActions {
  /** @param name says what happened, in the past tense */
  edit(name: string, marks: readonly Mark[], splits?: readonly number[]): void;
  accept(): void;
  skip?: () => void;
  back?: () => void;
  forward?: () => void;
}

const digits = "1234567890";

/** One example, with all that can be done to it by mouse, touch or keys. */
@define("trellis-example")
export class Card extends LitElement {
  static override styles = [base, layout, cardStyles];

  @property({ attribute: false }) content!: CardContent;
  @property({ attribute: false }) actions!: CardActions;
  @property({ type: Boolean }) readonly = false;

  @state() private cursor = 0;
  /** The selection runs from this token to the cursor. Without it, the cursor alone points. */
  @state() private anchor?: number;
  /** What has been typed to find a type. */
  @state() private sought = "";
  @state() private splitting?: Stretch;
  @state() private complaint = "";
  @query(".text") private text!: HTMLElement;
  #isDragging = false;

  override focus(): void {
    this.text.focus({ preventScroll: true });
  }

  protected override willUpdate(changes: PropertyValues<this>): void {
    const before = changes.get("content");
    if (!before) return;
    const { key, tokens } = this.content;
    if (before.key === key && before.tokens.length === tokens.length) return;
    this.cursor = before.key === key ? Math.min(this.cursor, tokens.length - 1) : 0;
    this.anchor = this.splitting = undefined;
    this.sought = this.complaint = "";
  }

  #markAt(index: number): Mark | undefined {
    return this.content.marks.find((mark) => overlaps(mark, this.content.tokens[index]!));
  }

  /** The first and the last token of the mark at this one; or this one alone. */
  #around(index: number): [number, number] {
    const { tokens } = this.content;
    const mark = this.#markAt(index) ?? tokens[index]!;
    const isInside = (token: Stretch) => overlaps(token, mark);
    return [tokens.findIndex(isInside), tokens.findLastIndex(isInside)];
  }

  /** What an edit applies to. */
  get #target(): [number, number] {
    const { anchor, cursor } = this;
    if (anchor === undefined) return this.#around(cursor);
    return [Math.min(anchor, cursor), Math.max(anchor, cursor)];
  }

  #stretchOf([first, last]: readonly [number, number]): Stretch {
    const { tokens } = this.content;
    return { start: tokens[first]!.start, end: tokens[last]!.end };
  }

  #quoted({ start, end }: Stretch): string {
    return quote(this.content.text.slice(start, end));
  }

  #move(to: number, isExtending = false): void {
    this.anchor = isExtending ? (this.anchor ?? this.cursor) : undefined;
    this.cursor = clamp(to, 0, this.content.tokens.length - 1);
    this.complaint = this.sought = "";
    void this.updateComplete.then(() =>
      this.renderRoot.querySelector(".cursor")?.scrollIntoView({ block: "nearest" }),
    );
  }

  #mark(type: string): void {
    const { marks, tokens, task } = this.content;
    const [first, last] = this.#target;
    const name = `Marked ${this.#quoted(this.#stretchOf([first, last]))} as ${type}`;
    this.actions.edit(name, withMark(marks, tokens.slice(first, last + 1), type, task));
    this.#move(last + 1);
    this.focus();
  }

  #remove(target = this.#target): void {
    const stretch = this.#stretchOf(target);
    const { marks, task } = this.content;
    const left = withoutMarks(marks, stretch);
    if (task === "spans" && left.length < marks.length) {
      this.actions.edit(`Unmarked ${this.#quoted(stretch)}`, left);
    }
    this.#move(target[0]);
    this.focus();
  }

  #accept(): void {
    const { task, tokens, marks } = this.content;
    this.focus();
    if (task === "spans" || marks.length === tokens.length) {
      this.actions.accept();
      return;
    }
    this.#move(tokens.findIndex((_, index) => !this.#markAt(index)));
    this.complaint = `Every token needs a label, and ${this.#quoted(tokens[this.cursor]!)} has none.`;
  }

  async #startSplit(): Promise<void> {
    const { text, tokens, unsplit } = this.content;
    const token = unsplit.find((whole) => overlaps(whole, tokens[this.cursor]!))!;
    if (gapsOf(text, token).length === 0) {
      this.complaint = `${this.#quoted(token)} is one letter, and cannot be split.`;
      return;
    }
    this.splitting = token;
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".letters button")!.focus();
  }

  #split(gap?: number): void {
    const { splits, marks } = this.content;
    const word = this.#quoted(this.splitting!);
    this.splitting = undefined;
    this.focus();
    if (gap === undefined) return;
    const others = splits.filter((split) => split !== gap);
    if (others.length === splits.length)
      this.actions.edit(`Split ${word}`, marks, [...splits, gap]);
    else this.actions.edit(`Joined ${word}`, marks, others);
  }

  /** Moves to the start of the next mark, or of the one before. */
  #jump(step: 1 | -1): void {
    const { marks, tokens } = this.content;
    const { start } = tokens[this.cursor]!;
    const mark =
      step > 0
        ? marks.find((each) => each.start > start)
        : marks.findLast((each) => each.end <= start);
    if (mark) this.#move(tokens.findIndex((token) => overlaps(token, mark)));
  }

  #commandFor(event: KeyboardEvent): (() => unknown) | undefined {
    const { key, code, shiftKey, repeat } = event;
    const { actions, cursor, content } = this;
    const right = getComputedStyle(this.text).direction === "rtl" ? -1 : 1;
    const idle = () => undefined;
    const moves: Record<string, (() => unknown) | undefined> = {
      ArrowRight: () => this.#move(cursor + right, shiftKey),
      ArrowLeft: () => this.#move(cursor - right, shiftKey),
      Home: () => this.#move(0, shiftKey),
      End: () => this.#move(Infinity, shiftKey),
      ArrowDown: () => this.#jump(1),
      ArrowUp: () => this.#jump(-1),
      Escape: this.anchor === undefined ? undefined : () => this.#move(cursor),
      PageUp: actions.back ?? idle,
      PageDown: actions.forward ?? idle,
      "[": actions.back,
      "]": actions.forward,
    };
    if (Object.hasOwn(moves, key) || this.readonly) return moves[key];
    // A key that is held down must not decide on examples that no one has read.
    if (key === "Enter") return repeat ? idle : () => this.#accept();
    if (key === " ") return repeat ? idle : (actions.skip ?? idle);
    if (key === "Delete" || key === "Backspace") return () => this.#remove();
    if (key === "/") return () => this.#startSplit();
    // On some keyboards a digit takes Shift, so its key counts without it too.
    const digit = digits.indexOf(/^Digit\d$/.test(code) ? code.slice(-1) : key);
    const type = content.types[digit];
    if (type !== undefined) return () => this.#mark(type);
    return /^\p{L}$/u.test(key) ? () => this.#seek(key) : undefined;
  }

  #seek(letter: string): void {
    const finder = this.renderRoot.querySelector<HTMLInputElement>(".finder")!;
    finder.value = this.sought = letter;
    finder.focus();
  }

  #onKey(event: KeyboardEvent): void {
    const isShortcut = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    const command = isShortcut || event.metaKey ? undefined : this.#commandFor(event);
    if (!command) return;
    event.preventDefault();
    command();
  }

  #tokenAt({ clientX, clientY }: PointerEvent): number | undefined {
    const element = (this.renderRoot as ShadowRoot).elementFromPoint(clientX, clientY);
    const index = element?.getAttribute("data-token");
    return index ? Number(index) : undefined;
  }

  #onPointerDown(event: PointerEvent): void {
    const index = this.#tokenAt(event);
    if (event.button !== 0 || index === undefined || this.readonly) return;
    if ((event.target as Element).matches(".remove")) return;
    // A finger has no Shift key, so its second tap extends what the first selected.
    const isSecondTap = event.pointerType === "touch" && this.anchor !== undefined;
    if (isSecondTap && index === this.cursor) {
      this.#move(index);
      return;
    }
    if (event.shiftKey || isSecondTap) this.#move(index, true);
    else [this.anchor, this.cursor] = [index, index];
    this.#isDragging = true;
    this.text.setPointerCapture(event.pointerId);
  }

  #onPointerMove(event: PointerEvent): void {
    if (this.#isDragging) this.cursor = this.#tokenAt(event) ?? this.cursor;
  }

  #onPointerUp(event: PointerEvent): void {
    if (!this.#isDragging) return;
    this.#isDragging = false;
    // The browser has taken the touch for scrolling.
    if (event.type === "pointercancel") return void (this.anchor = undefined);
    const isClick = this.anchor === this.cursor;
    const { types } = this.content;
    if (isClick && this.#markAt(this.cursor))
      [this.anchor, this.cursor] = this.#around(this.cursor);
    else if (types.length === 1 && !(isClick && event.pointerType === "touch"))
      this.#mark(types[0]!);
  }

  #onClick({ target }: MouseEvent): void {
    const cross = target as HTMLElement;
    if (cross.matches(".remove")) this.#remove(this.#around(Number(cross.dataset.token)));
  }

  /** The types that fit what has been typed, the best first. */
  get #found(): string[] {
    const sought = this.sought.trim().toLowerCase();
    const rank = (type: string) =>
      type.toLowerCase() === sought ? -1 : type.toLowerCase().indexOf(sought);
    return this.content.types
      .filter((type) => type.toLowerCase().includes(sought))
      .sort((one, other) => rank(one) - rank(other));
  }

  #onFinderKey(event: KeyboardEvent): void {
    const sought = this.sought.trim();
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter" && sought) this.#mark(this.#found[0] ?? sought);
    this.sought = "";
    this.focus();
  }

  #types(): TemplateResult {
    const { types, task } = this.content;
    const noun = task === "spans" ? "type" : "label";
    const sought = this.sought.trim();
    const found = this.#found;
    const button = (type: string, at: number) =>
      html`<button
        class="type ${hueOf(`B-${type}`, types)} ${sought && at === 0 ? "first" : ""}"
        @click=${() => this.#mark(type)}
      >
        ${type}<kbd aria-hidden="true">${sought ? "" : digits[types.indexOf(type)]}</kbd>
      </button>`;
    const isNew = sought && !types.includes(sought);
    const adding = html`<button @click=${() => this.#mark(sought)}>Add ${quote(sought)}</button>`;
    return html`<fieldset class="bar types" aria-label="Mark as" ?disabled=${this.readonly}>
      ${found.map(button)} ${isNew ? adding : nothing}
      <input
        class="finder"
        aria-label="Find or add a ${noun}"
        placeholder="Find or add a ${noun}"
        autocapitalize="off"
        spellcheck="false"
        maxlength="100"
        .value=${live(this.sought)}
        @input=${(event: Event) => (this.sought = valueOf(event))}
        @keydown=${this.#onFinderKey}
      />
    </fieldset>`;
  }

  #decisions(): TemplateResult {
    const { actions, content, readonly } = this;
    // The second click of a double click would land on the next example.
    const once = (act?: () => unknown) => (event: MouseEvent) => {
      if (event.detail <= 1) act?.();
    };
    const button = (label: string, key: string, act?: () => unknown) => {
      const press = () => {
        this.focus();
        act?.();
      };
      return html`<button ?disabled=${!act} @click=${label === "Skip" ? once(press) : press}>
        ${label}<kbd aria-hidden="true">${key}</kbd>
      </button>`;
    };
    const editing = (act?: () => unknown) => (readonly ? undefined : act);
    const remove = editing(() => this.#remove());
    return html`<div class="bar decide">
      <div class="bar">
        <button class="primary" ?disabled=${readonly} @click=${once(() => this.#accept())}>
          Accept<kbd aria-hidden="true">Enter</kbd>
        </button>
        ${button("Skip", "Space", editing(actions.skip))} ${button("Back", "[", actions.back)}
        ${actions.forward && button("Forward", "]", actions.forward)}
      </div>
      <div class="bar">
        ${content.task === "spans" ? button("Unmark", "Del", remove) : nothing}
        ${button(
          "Split",
          "/",
          editing(() => this.#startSplit()),
        )}
      </div>
    </div>`;
  }

  override render(): TemplateResult {
    const { content, cursor, anchor, splitting } = this;
    const selection = anchor === undefined ? undefined : this.#target;
    const canRemove = content.task === "spans" && !this.readonly;
    const text = markedText(content, { cursor, selection, canRemove });
    const mark = selection ? undefined : this.#markAt(cursor);
    const pointed = this.#quoted(this.#stretchOf(selection ?? [cursor, cursor]));
    // prettier-ignore
    const box = html`<div
      class="text ${content.task}"
      role="application"
      aria-label="The example to label"
      tabindex="0"
      dir="auto"
      @keydown=${this.#onKey}
      @pointerdown=${this.#onPointerDown}
      @pointermove=${this.#onPointerMove}
      @pointerup=${this.#onPointerUp}
      @pointercancel=${this.#onPointerUp}
      @click=${this.#onClick}
    >${text}</div>`;
    return html`<div class="stack">
      ${this.#types()} ${box}
      ${splitting && splitter(content.text, splitting, content.splits, (gap) => this.#split(gap))}
      ${this.#decisions()}
      <p class="error" role="alert" ?hidden=${!this.complaint}>${this.complaint}</p>
      <span class="hidden" aria-live="polite">${content.text}</span>
      <span class="hidden" aria-live="polite">
        ${selection ? "Selected" : "At"} ${pointed}${mark && `, ${describeMark(mark)}`}
      </span>
    </div>`;
  }
}
