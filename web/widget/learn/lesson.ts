// What a file in figures/ exports, and the controls that they share.
import { type CSSResult, html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

import { valueOf } from "../base/events.ts";
import { clamp } from "../base/numbers.ts";
import type { Changes, State } from "../base/state.ts";
import { field } from "../parts/controls.ts";

/** A figure's place in the page. */
export interface Panel {
  /** The reader's changes, over the chapter's settings, over the lesson's defaults. */
  state: State;
  change: (changes: Changes) => void;
  /** In pixels. */
  width: number;
}

export interface Lesson<Result> {
  defaults: State;
  /** The names in the state that `compute` does not read, such as a chosen step. */
  drawingOnly?: readonly string[];
  styles?: CSSResult;
  /** Asks the core. What it throws is shown to the reader. */
  compute(state: State): Promise<Result>;
  /** These stay in place after an error, so that the reader can mend it. */
  controls?(panel: Panel): unknown;
  /** The result may be that of an earlier state, until the next has come. */
  draw(result: Result, panel: Panel): unknown;
}

/** No value of a figure's state may be longer. */
export const longestInput = 3000;

export interface Range {
  name: string;
  least: number;
  most: number;
  /** 1 by default. */
  step?: number;
}

/** An address may hold anything, so this brings the value into its range. */
export function numberIn(state: State, { name, least, most, step = 1 }: Range): number {
  const value = clamp(Number(state[name]) || 0, least, most);
  return step === 1 ? Math.round(value) : value;
}

export function slider(
  label: unknown,
  range: Range,
  { state, change }: Panel,
  tint = "",
): TemplateResult {
  const value = numberIn(state, range);
  return html`<label class="slider ${tint}">
    <span>${label}</span>
    <input
      type="range"
      min=${range.least}
      max=${range.most}
      step=${range.step ?? 1}
      .value=${live(String(value))}
      @input=${(event: Event) => change({ [range.name]: valueOf(event) })}
    />
    <b aria-hidden="true">${String(value).replace("-", "−")}</b>
  </label>`;
}

/** A slider with a button that takes one step. After the last step it starts again. */
export function stepper(label: string, range: Range, panel: Panel): TemplateResult {
  const value = numberIn(panel.state, range);
  const isLast = value === range.most;
  const step = () => panel.change({ [range.name]: isLast ? range.least : value + 1 });
  return html`<div class="bar">
    <button class="primary" @click=${step}>${isLast ? "Start again" : "Next step"}</button>
    ${slider(label, range, panel)}
  </div>`;
}

/** Reports each keystroke. It has as many lines as its text. */
export function textBox(label: string, name: string, { state, change }: Panel): TemplateResult {
  const text = state[name] ?? "";
  return field(
    label,
    html`<textarea
      dir="auto"
      spellcheck="false"
      autocapitalize="off"
      rows=${Math.min(8, text.split("\n").length)}
      .value=${live(text)}
      @input=${(event: Event) => change({ [name]: valueOf(event) })}
    ></textarea>`,
  );
}

export function folded(summary: string, content: unknown): TemplateResult {
  return html`<details>
    <summary>${summary}</summary>
    <div class="stack">${content}</div>
  </details>`;
}

/** For what may be wider than a phone. The keyboard can scroll it too. */
export function scrolling(content: unknown): TemplateResult {
  return html`<div class="scroll" tabindex="0">${content}</div>`;
}

/** @param share from 0 to 1 */
export function bar(share: number, tint = ""): TemplateResult {
  return html`<span class="gauge ${tint}"
    ><span .style=${`width: ${100 * clamp(share, 0, 1)}%`}></span
  ></span>`;
}

export function decimal(value: number, digits = 2): string {
  return (Number(value.toFixed(digits)) + 0).toFixed(digits).replace("-", "−");
}
