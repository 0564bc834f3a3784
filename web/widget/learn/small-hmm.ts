// The HMM that runs through three chapters. Its tables are in a figure's state, as in By hand.
import "../hand/editor.ts";

import { css, html, type TemplateResult } from "lit";

import { analyseTables, type ScoreOptions } from "../../api/engine.ts";
import { wordsOf } from "../base/format.ts";
import type { State } from "../base/state.ts";
import { labelsProblem, sentenceProblem, tablesProblem } from "../hand/checks.ts";
import type { Decoded } from "../hand/decoders.ts";
import type { Edit } from "../hand/editor.ts";
import { presets } from "../hand/presets.ts";
import { readSheet, toTables, writeSheet } from "../hand/sheet.ts";
import { chosen } from "../parts/view.ts";
import { folded, type Panel, textBox } from "./lesson.ts";

export const smallHmm = chosen(presets, "hmm").state;

export const hmmStyles = css`
  ::part(start),
  ::part(transitions),
  ::part(transition) {
    --faint: var(--transition);
    color: var(--transition);
  }
  ::part(emissions),
  ::part(emission) {
    --faint: var(--emission);
    color: var(--emission);
  }
  ::part(so-far) {
    color: var(--past);
  }
  ::part(stop-switch),
  ::part(decoders) {
    display: none;
  }
`;

export async function analyseHmm(state: State, options: ScoreOptions = {}): Promise<Decoded> {
  const sheet = readSheet(state);
  const { labels, sentence: words } = sheet;
  const problem = labelsProblem(labels) ?? sentenceProblem(words) ?? tablesProblem(sheet);
  if (problem) throw new Error(problem);
  const { beam = 2 } = options;
  const analysis = await analyseTables(toTables(sheet), words, {
    ...options,
    beam,
    textbook: true,
  });
  return { analysis, words, beam, notation: { unit: sheet.unit, digits: 4 } };
}

export function hmmEditor(panel: Panel): TemplateResult {
  const { state, change } = panel;
  const isNew = (word: string) => !wordsOf(state.words ?? "").includes(word);
  return html`${textBox("Sentence", "sentence", panel)}
    <p class="hint" ?hidden=${!wordsOf(state.sentence ?? "").some(isNew)}>
      A word that the tables lack starts with 1 in every row. Type its probabilities there.
    </p>
    <trellis-sheet-editor
      .sheet=${readSheet(state)}
      @trellis-sheet=${({ detail }: CustomEvent<Edit>) => change(writeSheet(detail.sheet))}
    ></trellis-sheet-editor>`;
}

export function foldedHmmEditor(panel: Panel): TemplateResult {
  return folded("See or change the sentence and the tables", hmmEditor(panel));
}
