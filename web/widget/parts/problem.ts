// An error, shown beside its cause with the control that mends it.
//
// Put it in the template right after the field or figure that is at fault. It draws nothing while
// there is no error, so it needs no condition around it:
//   ${problem(task.error, { label: "Try again", mend: () => void task.run() })}
// The engine's errors list the options that they are about, which tells a form where one belongs:
//   ${encodingField} ${problem(about(error, "encoding"))}
// A message names them in words, so `labelColumn` reads “label column”. To use a field's own label,
// pass it through renameOptions() first. A remedy may also be a template, for a menu or a field, or false to leave it out.
import { html, nothing, type TemplateResult } from "lit";

import { renameOptions } from "../../api/messages.ts";
import { messageOf } from "../../api/source.ts";

export type Remedy = { label: string; mend: () => unknown } | TemplateResult | false | undefined;

/** The error, if it is about one of these options, spelt as JavaScript spells them. */
export function about(error: unknown, ...options: string[]): unknown {
  const named = (error as { options?: string[] } | undefined)?.options;
  return named?.some((option) => options.includes(option)) ? error : undefined;
}

function control(remedy: Remedy): unknown {
  if (!remedy) return nothing;
  return "mend" in remedy ? html`<button @click=${remedy.mend}>${remedy.label}</button>` : remedy;
}

/** @param error an Error or a message; or nothing */
export function problem(error: unknown, ...remedies: Remedy[]): unknown {
  if (!error) return nothing;
  const inWords = (key: string) => `“${key.replace(/[A-Z]/g, " $&").toLowerCase()}”`;
  const text = renameOptions(
    messageOf(error),
    (key, isOff) => inWords(key) + (isOff ? " off" : ""),
  );
  // The core's messages begin in lower case, as a command's do. A file's name is left as it is.
  const message = text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
  return html`<div class="error bar">
    <span role="alert">${message}</span>${remedies.map(control)}
  </div>`;
}
