// A token laid out letter by letter, with a button in each gap.
import { html, type TemplateResult } from "lit";

import { quote } from "../parts/marks.ts";
import type { Stretch } from "./marks.ts";

const mostLetters = 300;

/** The offsets at which a token may be split: never inside a letter with its accents, or an emoji. */
export function gapsOf(text: string, { start, end }: Stretch): number[] {
  const gaps: number[] = [];
  for (const { index } of new Intl.Segmenter().segment(text.slice(start, end))) {
    if (gaps.length === mostLetters) break;
    if (index > 0 && !/\s/.test(text.slice(start + index - 1, start + index + 1))) {
      gaps.push(start + index);
    }
  }
  return gaps;
}

/** @param choose gets the gap to split or to join again at, or nothing if the user gives up */
export function splitter(
  text: string,
  token: Stretch,
  splits: readonly number[],
  choose: (gap?: number) => void,
): TemplateResult {
  const gaps = gapsOf(text, token);
  const onKey = (event: KeyboardEvent) => {
    const buttons = [...(event.currentTarget as Element).querySelectorAll("button")];
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) buttons[buttons.indexOf(event.target as HTMLButtonElement) + step]?.focus();
    else if (event.key === "Escape") choose();
    else return;
    event.preventDefault();
  };
  const gap = (offset: number, at: number) =>
    html`<span>${text.slice(gaps[at - 1] ?? token.start, offset)}</span>
      <button
        aria-label="Split after ${quote(text.slice(Math.max(token.start, offset - 28), offset))}"
        aria-pressed=${splits.includes(offset)}
        @click=${() => choose(offset)}
      >
        ${splits.includes(offset) ? "|" : "·"}
      </button>`;
  return html`<div class="bar" role="group" aria-label="Split the token" @keydown=${onKey}>
    <div class="bar letters" dir="auto">
      ${gaps.map(gap)}<span>${text.slice(gaps.at(-1), token.end)}</span>
    </div>
    <button class="quiet" @click=${() => choose()}>Cancel</button>
  </div>`;
}
