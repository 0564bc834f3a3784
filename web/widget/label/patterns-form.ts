// The patterns that a new project starts from, in the state's `patterns`, as the Tag view has them.
import { html, noChange, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

import { valueOf } from "../base/events.ts";
import { chooseFile } from "../base/files.ts";
import { field, tick } from "../parts/controls.ts";
import { type PatternList, readPatternList, writePatternList } from "../tag/pattern-list.ts";
import { shippedPatterns } from "../tag/settings.ts";
import { readForBox } from "../tag/text-file.ts";

export function patternsForm(
  value: string,
  set: (value: string, destroys?: string) => void,
): TemplateResult {
  const list = readPatternList(value);
  const change = (changes: Partial<PatternList>, destroys?: string) =>
    set(writePatternList({ ...list, ...changes }), destroys);
  const others = list.names.filter((name) => name !== shippedPatterns);
  const setShipped = (isOn: boolean) =>
    change({ names: isOn ? [shippedPatterns, ...others] : others });
  const open = async () => {
    const file = await chooseFile(".csv,.tsv,.txt,.json,.jsonl");
    if (file)
      change(
        { own: await readForBox(file) },
        list.own && `Opened ${file.name} in place of your patterns`,
      );
  };
  const box = html`<textarea
    rows="3"
    spellcheck="false"
    placeholder="olive oil, FOOD"
    .value=${live(list.own)}
    @input=${(event: Event) => change({ own: valueOf(event) })}
  ></textarea>`;
  return html`<details .open=${value !== "" || noChange}>
    <summary>Start from patterns</summary>
    <div class="stack">
      ${tick("Dates, times, money, percentages, mail and web addresses, and phone numbers", list.names.includes(shippedPatterns), setShipped)}
      ${field("Your own: a phrase and its type on each line, or spaCy’s patterns", box)}
      <div><button @click=${open}>Open a file of patterns</button></div>
    </div>
  </details>`;
}
