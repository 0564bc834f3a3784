// A project as a file: JSON, with its parts by their keys.
import type { Example } from "../../api/engine.ts";
import type { Mark } from "./marks.ts";
import {
  type Answer,
  answerPrefix,
  type Part,
  type Project,
  projectVersion,
  type Settings,
  settingsKey,
  type Source,
  sourcePrefix,
} from "./project.ts";

const format = "trellis-labelling-project";

export const tokenizers = ["ud", "penn", "fine", "whitespace", "characters"] as const;

export function writeProject({ parts }: Project): string {
  return `${JSON.stringify({ format, version: projectVersion, parts: Object.fromEntries(parts) })}\n`;
}

/** It may have been through a tool that indents JSON, or sorts its keys. */
export function isProjectFile(bytes: Uint8Array): boolean {
  const opening = new TextDecoder().decode(bytes.subarray(0, 200));
  return new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${format}"`).test(opening);
}

// What follows checks JSON that only claims to have these types.

function isListOf<Each>(list: readonly Each[] | undefined, isGood: (each: Each) => boolean) {
  return Array.isArray(list) && (list as Each[]).every(isGood);
}

function risesWithin(text: string, edges: readonly number[]): boolean {
  // A stretch may start where the last one ends, but not end where it starts.
  const rises = (edge: number, at: number) => edge >= (edges[at - 1] ?? 0) + (at % 2);
  return edges.every(
    (edge, at) => Number.isInteger(edge) && edge <= text.length && rises(edge, at),
  );
}

function areMarks(text: string, marks: readonly Mark[] | undefined): boolean {
  const edges = marks?.flatMap(({ start, end }) => [start, end]) ?? [];
  return isListOf(marks, ({ type }) => typeof type === "string") && risesWithin(text, edges);
}

function isExample({ text, tokens = [], marks = [], hints = [], members = "" }: Example): boolean {
  return (
    typeof text === "string" &&
    typeof members === "string" &&
    risesWithin(text, tokens) &&
    areMarks(text, marks) &&
    areMarks(text, hints)
  );
}

function isSettings({
  name,
  task,
  types,
  tokenizer,
  seed,
  start = "",
  patterns = [],
  base,
}: Settings): boolean {
  return (
    ["en-base", "none"].includes(base?.name ?? "none") &&
    [name, start, ...patterns].every((text) => typeof text === "string") &&
    ["spans", "tokens"].includes(task) &&
    tokenizers.includes(tokenizer) &&
    Number.isInteger(seed) &&
    isListOf(types, (type) => typeof type.id === "string" && typeof type.name === "string")
  );
}

function isAnswer({ status, marks, splits = [], shownAt, trial }: Answer, text: string): boolean {
  return (
    ["open", "accepted", "skipped"].includes(status) &&
    Number.isFinite(shownAt) &&
    areMarks(text, marks) &&
    isListOf(splits, Number.isInteger) &&
    (!trial || (areMarks(text, trial.marks) && Number.isInteger(trial.trainedOn)))
  );
}

function isPart(key: string, parts: Record<string, Part>): boolean {
  try {
    if (key === settingsKey) return isSettings(parts[key] as Settings);
    if (key.startsWith(sourcePrefix)) {
      const { name, examples } = parts[key] as Source;
      return typeof name === "string" && isListOf(examples, isExample);
    }
    const [id = "", index] = key.slice(answerPrefix.length).split("/");
    const source = parts[sourcePrefix + id] as Source | undefined;
    // The answers to a file that was taken out again are harmless.
    return !source || isAnswer(parts[key] as Answer, source.examples[Number(index)]!.text);
  } catch {
    return false;
  }
}

export function readProject(name: string, bytes: Uint8Array): [string, Part][] {
  let file: { version: number; parts?: Record<string, Part> };
  try {
    file = JSON.parse(new TextDecoder().decode(bytes)) as typeof file;
  } catch (cause) {
    throw new Error(`${name} is cut short or damaged. Export the project again.`, { cause });
  }
  const { version, parts = {} } = file;
  if (version > projectVersion) {
    throw new Error(`A newer Trellis wrote ${name}. Open it there, or reload the page.`);
  }
  const broken = [settingsKey, ...Object.keys(parts)].find((key) => !isPart(key, parts));
  if (broken !== undefined) throw new Error(`${name} is damaged, in its part “${broken}”.`);
  return Object.entries(parts);
}
