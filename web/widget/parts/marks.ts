// The small marks that mean the same in every figure.
import { html, type TemplateResult } from "lit";

import { describeLabel } from "../base/glossary.ts";
import { hueOf } from "../base/hues.ts";

export type Tone = "greedy" | "beam" | "viterbi";

export function decoderName(tone: Tone, width: number): string {
  return { greedy: "Greedy", beam: `Beam ${width}`, viterbi: "Viterbi" }[tone];
}

export function chip(label: string, types?: readonly string[]): TemplateResult {
  return html`<span class="chip ${hueOf(label, types)}" title=${describeLabel(label)}
    >${label}</span
  >`;
}

/** A short piece of the line that draws a decoder's path. */
export function swatch(tone: Tone): TemplateResult {
  return html`<svg width="20" height="8" aria-hidden="true">
    <path class="trail ${tone}" d="M2 4h16" />
  </svg>`;
}

/** A word cut to a length that a figure has room for. */
export function shorten(word: string, most = 18): string {
  if (word.length <= most) return word;
  return `${word.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** A word in a sentence about it. The isolate keeps a right-to-left word from moving others. */
export function quote(word: string): string {
  const short = shorten(word, 30);
  return /[\u0590-\u08ff]/.test(short) ? `“\u2068${short}\u2069”` : `“${short}”`;
}

const rulers = new Map<string, OffscreenCanvasRenderingContext2D>();

/** @param font as CSS's `font` has it */
export function textWidth(text: string, font: string): number {
  let ruler = rulers.get(font);
  if (!ruler) {
    ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d")!, { font });
    rulers.set(font, ruler);
  }
  return ruler.measureText(text).width;
}
