// The form for the corpus: which one, how to read it, and how much of it to test on.
import { html, nothing, type TemplateResult } from "lit";

import type { Format } from "../../api/engine.ts";
import { menuField } from "../parts/controls.ts";
import { about, problem } from "../parts/problem.ts";
import { chosen } from "../parts/view.ts";
import { choice, entry, flag, type Form } from "./controls.ts";
import { corpora, heldOutProblem, type Reading } from "./corpora.ts";
import { inFormWords, readingFields, readingKeys } from "./fields.ts";

export interface CorpusForm extends Form {
  /** Those of the user's files. */
  fileNames?: string;
  hasChangedOnDisk: boolean;
  chooseFiles: () => void;
  reading?: Reading;
  error: unknown;
}

/** Keyed by the engine's own type, so that no format can be left out of the menu. */
const formats = Object.keys({
  columns: 0,
  conllu: 0,
  table: 0,
  rows: 0,
  json: 0,
  brat: 0,
  webanno: 0,
  xml: 0,
  slash: 0,
  crfsuite: 0,
} satisfies Record<Exclude<Format, "text">, 0>);
const schemes = ["none", "io", "iob1", "iob2", "iobes", "bilou"];
const tokenizers = ["ud", "penn", "fine", "whitespace", "characters"];
const offsetUnits = ["code-points", "utf16", "bytes"];

export function readingForm(form: Form & Pick<CorpusForm, "reading" | "error">): TemplateResult {
  const { state, error } = form;
  const options = Object.values(readingFields).map(({ option }) => option);
  const isNamed = (notice: string) => options.some((option) => notice.includes(`\`${option}\``));
  const isNeeded =
    about(error, ...options) !== undefined ||
    (form.reading?.stats.notices.some(isNamed) ?? false) ||
    readingKeys.some((key) => key in state);
  return html`<details ?open=${isNeeded}>
    <summary>How to read it</summary>
    <div class="pairs">
      ${entry(form, "label-column", "automatic")} ${entry(form, "word-column", "automatic")}
      ${entry(form, "encoding", "utf-8")} ${choice(form, "format", formats)}
      ${choice(form, "scheme", schemes)} ${entry(form, "label-names", "O, B-PER, …")}
      ${choice(form, "tokenizer", tokenizers)} ${choice(form, "span-offsets", offsetUnits)}
    </div>
    ${flag(form, "repair-spans")} ${flag(form, "keep-empty")}
  </details>`;
}

function ownFile(form: CorpusForm): TemplateResult {
  const { fileNames, hasChangedOnDisk, chooseFiles, error, change } = form;
  const repair = about(error, "repairSpans") !== undefined && {
    label: "Repair the spans",
    mend: () => change({ "repair-spans": "on" }),
  };
  const changed =
    hasChangedOnDisk &&
    "The file has changed on disk. Training uses it as it was when you chose it.";
  return html`<div class="drop">
      <button @click=${chooseFiles}>Choose a file</button>
      <span class="hint">${fileNames ?? "or drop one here"}</span>
    </div>
    ${problem(changed, { label: "Choose it again", mend: chooseFiles })}
    ${problem(inFormWords(error), repair)} ${readingForm(form)}`;
}

export function corpusForm(form: CorpusForm): TemplateResult {
  const { state, change, reading, error } = form;
  const { id, about } = chosen(corpora, state.corpus);
  const choose = (corpus: string) => change({ corpus, "held-out": undefined });
  return html`${menuField("Corpus", corpora, id, choose)}
    <p class="hint">${about}</p>
    ${id === "own" ? ownFile(form) : problem(inFormWords(error))}
    ${entry(form, "held-out", String(reading?.usualHeldOut ?? ""))}
    ${reading ? problem(heldOutProblem(state, reading)) : nothing}`;
}
