// A project's types, its tokenizer and the model that it starts from.
import { css, html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

import type { Tokenizer } from "../../api/engine.ts";
import { valueOf } from "../base/events.ts";
import { hueOf } from "../base/hues.ts";
import { count } from "../base/numbers.ts";
import { menuField, textField } from "../parts/controls.ts";
import { tokenizers } from "./project-file.ts";
import type { Project, Settings } from "./project.ts";
import type { Session } from "./session.ts";
import type { Starter } from "./starter.ts";

/** Makes an edit that can be undone. @param name says what happened, in the past tense */
export type Act = (name: string, edit: () => void) => void;

export const settingsStyles = css`
  .type-row {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto auto;
    align-items: center;
    gap: 0.4em;
    font-size: 0.9em;
  }
  .type-row input.name {
    border-inline-start: 6px solid var(--hue);
  }
`;

const tallies = new WeakMap<Project, { revision: number; counts: Map<string, number> }>();

function countsOf(project: Project): Map<string, number> {
  const { revision } = project;
  if (tallies.get(project)?.revision !== revision) {
    const counts = new Map<string, number>();
    for (const item of project.labelled) {
      const marks = project.named(project.answer(item)?.marks ?? item.example.marks!);
      for (const { type } of marks) counts.set(type, (counts.get(type) ?? 0) + 1);
    }
    tallies.set(project, { revision, counts });
  }
  return tallies.get(project)!.counts;
}

export function typeList({ project, learner }: Session, act: Act): TemplateResult {
  const { typeNames: types, settings } = project;
  const counts = countsOf(project);
  const row = (type: string) => {
    const uses = counts.get(type) ?? 0;
    const rename = (event: Event) => {
      const name = valueOf(event).trim();
      (event.target as HTMLInputElement).value = type;
      if (!name || name === type) return;
      const what = types.includes(name)
        ? `Merged ${type} into ${name}`
        : `Renamed ${type} to ${name}`;
      act(what, () => project.renameType(type, name));
    };
    const remove = () =>
      act(`Removed ${type}, and its ${count(uses, "mark")}`, () => project.removeType(type));
    // Tokens would be left without a label.
    const isNeeded = settings.task === "tokens" && uses > 0;
    return html`<div class="type-row">
      <input
        class="name ${hueOf(`B-${type}`, types)}"
        aria-label="Name of ${type}"
        spellcheck="false"
        maxlength="100"
        .value=${live(type)}
        @change=${rename}
      />
      <span class="hint">${uses.toLocaleString("en")}</span>
      <button class="quiet" aria-label="Remove ${type}" ?disabled=${isNeeded} @click=${remove}>
        Remove
      </button>
    </div>`;
  };
  const dropped = (part: keyof Starter, name: string) => {
    const lacking = learner.droppedTypes(part).join(" and ");
    return lacking
      ? html`<p class="hint">Without ${lacking}, training leaves out ${name}.</p>`
      : nothing;
  };
  return html`${types.map(row)}
    <p class="hint">Type over a name to change it. To merge two, give one the other’s name.</p>
    ${dropped("model", settings.start!)} ${dropped("patterns", "the patterns")}`;
}

const tokenizerNames: Record<Tokenizer, string> = {
  ud: "Words (ud)",
  penn: "Words, with their hyphens (penn)",
  fine: "Letters, digits and symbols apart (fine)",
  whitespace: "At spaces only (whitespace)",
  characters: "Characters",
};

export function projectSettings(project: Project, act: Act): TemplateResult {
  const { name, tokenizer, start, patterns, base } = project.settings;
  const rename = (typed: string) => {
    if (typed.trim()) act("Renamed the project", () => project.configure({ name: typed.trim() }));
  };
  const cut = (id: string) =>
    act("Changed the tokenizer", () =>
      project.configure({ tokenizer: id as Tokenizer, isTokenizerFixed: true }),
    );
  const choices = tokenizers.map((id) => ({ id, name: tokenizerNames[id] }));
  const starting = (what: string, without: Partial<Settings>) =>
    html`<div>
      <button @click=${() => act(`Left ${what} behind`, () => project.configure(without))}>
        Go on without ${what}
      </button>
    </div>`;
  const verdict =
    base?.name === "en-base" ? "help, so the model has it" : "not help, so the model goes without";
  return html`${textField("Name", name, rename)} ${menuField("Tokens", choices, tokenizer, cut)}
  ${start ? starting(start, { start: undefined }) : nothing}
  ${patterns ? starting("the patterns", { patterns: undefined }) : nothing}
  ${base ? html`<p class="hint">At ${count(base.examples, "example")}, the pretrained encoder en-base did ${verdict}.</p>` : nothing}`;
}
