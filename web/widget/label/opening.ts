// From the user's files to the sources of a project.
import { type ExampleFile, type ExampleUnit, readExamples } from "../../api/engine.ts";
import type { State } from "../base/state.ts";
import { readOwn } from "../train/corpora.ts";
import type { OwnFile } from "../train/own-corpus.ts";
import type { Task } from "./marks.ts";
import type { Project, Source } from "./project.ts";

export interface Opened extends ExampleFile {
  source: Omit<Source, "addedAt">;
  /** What its labels are for, if it has any. */
  task?: Task;
}

export const pastedName = "pasted text";

export function pastedFile(text: string): OwnFile {
  return { name: pastedName, bytes: new TextEncoder().encode(text), lastModified: 0 };
}

/** Spreadsheets save "Unicode text" in UTF-16, with a byte order mark. */
function encodingOf({ bytes }: OwnFile): string | undefined {
  return { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
}

async function openFile(files: readonly OwnFile[], how: State): Promise<Opened> {
  const { name, bytes } = files[0]!;
  const corpus = readOwn(how, files);
  corpus.encoding ??= encodingOf(files[0]!);
  const isCorpus = how.format !== undefined || how["label-column"] !== undefined;
  const unit = (how.unit as ExampleUnit | undefined) ?? (isCorpus ? "corpus" : undefined);
  const file = await readExamples(corpus, { unit, textColumn: how["text-column"] });
  const { examples, sentences, scheme, format = "" } = file;
  const content = () => new TextDecoder(corpus.encoding).decode(bytes);
  const original = ["columns", "conllu", "table"].includes(format)
    ? {
        ...corpus,
        format: file.format,
        content: content(),
        encoding: undefined,
        otherFiles: undefined,
      }
    : undefined;
  const hasMarks = examples.some(({ marks, hints }) => (marks ?? hints ?? []).length > 0);
  const task = scheme === "none" ? "tokens" : "spans";
  return { ...file, source: { name, examples, sentences, original }, ...(hasMarks && { task }) };
}

/** Each file is read by itself, but for brat's NAME.ann, which is read with its NAME.txt. */
export async function openFiles(files: readonly OwnFile[], how: State): Promise<Opened[]> {
  const named = (name: string) => files.filter((file) => file.name === name);
  const opened: Opened[] = [];
  for (const file of files) {
    const [, stem = "", ending] = /^(.*)\.(txt|ann)$/.exec(file.name) ?? [];
    const [spans] = named(`${stem}.ann`);
    // brat makes an empty file of spans for each text, before anyone has opened it.
    const isAnnotated = Boolean(ending && spans?.bytes.some((byte) => byte > 32));
    if (ending === (isAnnotated ? "txt" : "ann")) continue;
    opened.push(await openFile([file, ...(isAnnotated ? named(`${stem}.txt`) : [])], how));
  }
  return opened;
}

export const taskNames: Record<Task, string> = {
  spans: "spans",
  tokens: "a label for every token",
};

/** Throws, and adds nothing, unless all the files suit the project. */
export function addOpened(project: Project, opened: readonly Opened[]): void {
  const { task } = project.settings;
  const misfit = opened.find((file) => file.task !== undefined && file.task !== task);
  if (misfit) {
    throw new Error(
      `${misfit.source.name} has ${taskNames[misfit.task!]}, and this project has ` +
        `${taskNames[task]}. Open it in a project of its own.`,
    );
  }
  for (const { source } of opened) project.addSource(source);
}
