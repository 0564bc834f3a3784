// Draws an example: its tokens, in their marks.
import { html, nothing, type TemplateResult } from "lit";

import { hueOf } from "../base/hues.ts";
import type { Mark, Stretch } from "./marks.ts";

export interface MarkedText {
  text: string;
  tokens: readonly Stretch[];
  marks: readonly Mark[];
  types: readonly string[];
}

export interface Pointing {
  cursor: number;
  /** The first and the last selected token. */
  selection?: readonly [number, number];
  canRemove: boolean;
}

export function describeMark({ type, isGuess }: Mark): string {
  return isGuess ? `${type}, a guess` : type;
}

/** White space counts here, so each template stays on its line. */
export function markedText(example: MarkedText, pointing: Pointing): unknown[] {
  const { text, tokens, marks, types } = example;
  const { cursor, selection: [first, last] = [-1, -1], canRemove } = pointing;
  const gapBefore = (index: number) => {
    const gap = index === 0 ? "" : text.slice(tokens[index - 1]!.end, tokens[index]!.start);
    return index > first && index <= last ? html`<span class="selected">${gap}</span>` : gap;
  };
  const token = (index: number) => {
    const { start, end } = tokens[index]!;
    const classes = [
      "token",
      index === cursor && "cursor",
      index >= first && index <= last && "selected",
      tokens[index - 1]?.end === start && "joined",
    ].filter(Boolean);
    const word = text.slice(start, end);
    return html`<span class=${classes.join(" ")} data-token=${index}>${word}</span>`;
  };
  const marked = (mark: Mark, index: number, inside: unknown[]): TemplateResult => {
    const classes = `${hueOf(`B-${mark.type}`, types)} ${mark.isGuess ? "guess" : ""}`;
    const shown = mark.isGuess ? `${mark.type}?` : mark.type;
    const name = html`<span class="name" data-token=${index}>${shown}</span>`;
    const cross = html`<span class="remove" title="Remove" data-token=${index}></span>`;
    const parts = [inside, name, canRemove ? cross : nothing];
    return html`<mark class=${classes} title=${describeMark(mark)}>${parts}</mark>`;
  };

  const pieces: unknown[] = [];
  for (let index = 0, next = 0; index < tokens.length;) {
    pieces.push(gapBefore(index));
    const mark = marks[next];
    if (!mark || mark.start > tokens[index]!.start) {
      pieces.push(token(index++));
      continue;
    }
    const opening = index;
    const inside: unknown[] = [token(index++)];
    for (; index < tokens.length && tokens[index]!.end <= mark.end; ++index) {
      inside.push(gapBefore(index), token(index));
    }
    pieces.push(marked(mark, opening, inside));
    ++next;
  }
  return pieces;
}
