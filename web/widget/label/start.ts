// A new project, from what the form asks for. State: text, types, task, model, patterns.
import type { State } from "../base/state.ts";
import { modelBytes } from "../models/models.ts";
import { patternTexts } from "../tag/pattern-list.ts";
import { addOpened, type Opened, pastedName, taskNames } from "./opening.ts";
import { type Project, projectVersion, type Settings, settingsKey } from "./project.ts";
import type { Shelf } from "./shelf.ts";
import { openStarter } from "./starter.ts";

/** Names are parted by commas, semicolons or line ends or, where there are none, by spaces. */
export function typesOf(typed = ""): string[] {
  const separator = /[,;\n，、]/.test(typed) ? /[,;\n，、]/ : /\s+/;
  return typed.split(separator).flatMap((name) => name.trim() || []);
}

export async function startProject(
  shelf: Shelf,
  state: State,
  opened: readonly Opened[],
): Promise<Project> {
  const first = opened[0]!;
  const start = state.model;
  const patterns = state.patterns?.trim() ? await patternTexts(state.patterns) : undefined;
  const { model, patterns: matcher } = await openStarter({ start, patterns }, modelBytes);
  const labelled = opened.find((file) => file.task);
  const task = labelled?.task ?? model?.task ?? (state.task === "tokens" ? "tokens" : "spans");
  if (model && model.task !== task) {
    throw new Error(
      `${start!} gives ${taskNames[model.task]}, and ${labelled!.source.name} has ` +
        `${taskNames[task]}. Start from another model, or from none.`,
    );
  }
  if (patterns && task === "tokens") {
    throw new Error("Patterns mark spans, and here every token gets a label. Leave them out.");
  }
  const { name } = first.source;
  const settings: Settings = {
    version: projectVersion,
    name: name === pastedName ? "My texts" : name.replace(/(?<=.)\.[^.]*$/, ""),
    task,
    types: [],
    tokenizer: model?.tokenizer ?? first.tokenizer,
    isTokenizerFixed: model !== undefined,
    seed: Math.floor(Math.random() * 2 ** 31),
    start,
    patterns,
  };
  return shelf.add([[settingsKey, settings]], (project) => {
    project.addTypes([
      ...(labelled ? [] : typesOf(state.types)),
      ...(model?.types ?? []),
      ...(matcher?.types ?? []),
    ]);
    addOpened(project, opened);
  });
}
