// Labels that the reader chooses, and the spans that they spell.
import { css, html, type TemplateResult } from "lit";

import { analyseScores, type Path } from "../../api/engine.ts";
import { wordsOf } from "../base/format.ts";
import { hueOf } from "../base/hues.ts";
import { menu } from "../parts/controls.ts";
import { chip, shorten } from "../parts/marks.ts";
import type { Panel } from "./lesson.ts";

export const iobLabels = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC"];

const mostWords = 30;

export const labelStyles = css`
  .menus {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5em 0.3em;
  }
  .menus label {
    display: grid;
    text-align: center;
  }
  .menus select {
    padding-inline: 0.1em;
    background: color-mix(in srgb, var(--hue) 26%, var(--paper));
    color: var(--ink);
    font-size: 0.8em;
  }
  .menus option {
    background: var(--paper);
  }
  .menus label.hue-none {
    color: inherit;
  }
  .spanned {
    line-height: 2.2;
    overflow-wrap: anywhere;
  }
  .spanned > b {
    display: block;
    font-size: 0.85em;
    line-height: 1.2;
  }
  mark {
    display: inline-block;
    padding: 0 0.3em;
    line-height: 1.7;
    border: 1.5px solid var(--hue);
    border-radius: 6px;
    background: color-mix(in srgb, var(--hue) 10%, var(--paper));
    color: inherit;
  }
`;

export function sentenceOf(text = ""): string[] {
  const words = wordsOf(text);
  if (words.length === 0) throw new Error("Type a few words.");
  if (words.length > mostWords) throw new Error(`This figure takes ${mostWords} words at most.`);
  return words;
}

/** One of `choices` for each word. The first stands in for what the list lacks. */
export function labelsFor(words: readonly string[], list = "", choices = iobLabels): string[] {
  const given = wordsOf(list);
  return words.map((_, at) => choices.find((label) => label === given[at]) ?? choices[0]!);
}

/** A menu under each word. The state holds the choices under `name`. */
export function labelMenus(
  what: string,
  words: readonly string[],
  name: string,
  { state, change }: Panel,
  choices = iobLabels,
): TemplateResult {
  const labels = labelsFor(words, state[name], choices);
  const options = choices.map((id) => ({ id, name: id }));
  const one = (word: string, at: number) => {
    const set = (label: string) => change({ [name]: labels.with(at, label).join(" ") });
    return html`<label class=${hueOf(labels[at]!)}>
      <bdi>${shorten(word)}</bdi>
      ${menu(`${what} of word ${at + 1}, ${word}`, options, labels[at]!, set)}
    </label>`;
  };
  return html`<div class="menus">${words.slice(0, mostWords).map(one)}</div>`;
}

/** The core's reading of some of `iobLabels`: their spans, and the steps that IOB forbids. */
export async function readIob(gold: readonly string[]): Promise<Path> {
  const zeros = iobLabels.map(() => 0);
  const [transitions, node] = [iobLabels.map(() => zeros), gold.map(() => zeros)];
  const options = { scheme: "iob2", constraints: false, gold } as const;
  return (await analyseScores({ labels: iobLabels, transitions, node }, options)).gold!;
}

/** A sentence with a box around each span. */
export function spanned(
  heading: unknown,
  words: readonly string[],
  spans: Path["spans"],
  note: (span: Path["spans"][number]) => unknown = () => "",
): TemplateResult {
  const piece = (word: string, at: number) => {
    const span = spans.find(({ begin, end }) => begin <= at && at < end);
    if (!span) return `${word} `;
    if (span.begin < at) return "";
    const text = words.slice(at, span.end).join(" ");
    return html`<mark class=${hueOf(span.type)}>${text} ${chip(span.type)}${note(span)}</mark> `;
  };
  return html`<p class="spanned"><b>${heading}</b> ${words.map(piece)}</p>`;
}
