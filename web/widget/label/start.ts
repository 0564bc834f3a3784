// A new project, from what the form asks for. State: text, types, task, model, patterns.
import type { State } from "../base/state.ts";
import { modelBytes } from "../models/models.ts";
import { openStarter } from "./learner.ts";
import { addOpened, type Opened, pastedName, taskNames } from "./opening.ts";
import { type Project, projectVersion, type Settings, settingsKey } from "./project.ts";
import type { Shelf } from "./shelf.ts";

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
  const starter = state.model ? await openStarter(state.model, modelBytes) : undefined;
  const labelled = opened.find((file) => file.task);
  const task = labelled?.task ?? starter?.task ?? (state.task === "tokens" ? "tokens" : "spans");
  if (starter && starter.task !== task) {
    throw new Error(
      `${starter.name} gives ${taskNames[starter.task]}, and ${labelled!.source.name} has ` +
        `${taskNames[task]}. Start from another model, or from none.`,
    );
  }
  const { name } = first.source;
  const settings: Settings = {
    version: projectVersion,
    name: name === pastedName ? "My texts" : name.replace(/(?<=.)\.[^.]*$/, ""),
    task,
    types: [],
    tokenizer: starter?.info.tokenizer ?? first.tokenizer,
    isTokenizerFixed: starter !== undefined,
    seed: Math.floor(Math.random() * 2 ** 31),
    start: starter?.name,
  };
  return shelf.add([[settingsKey, settings]], (project) => {
    project.addTypes([...(labelled ? [] : typesOf(state.types)), ...(starter?.types ?? [])]);
    addOpened(project, opened);
  });
}
