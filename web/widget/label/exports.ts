// What a user takes away: the labels, the model, and the project itself.
import { type CorpusSource, compressModel, type Output, writeExamples } from "../../api/engine.ts";
import { download } from "../base/files.ts";
import type { Project, Source } from "./project.ts";
import { writeProject } from "./project-file.ts";

/** Keyed by the engine's own type, so that no format can be left out of the menu. */
export const outputs = {
  doccano: { name: "Text and spans (doccano)", ending: "jsonl" },
  columns: { name: "CoNLL columns", ending: "conll" },
  conllu: { name: "CoNLL-U", ending: "conllu" },
  table: { name: "A table (CSV)", ending: "csv" },
  huggingface: { name: "Tokens and tags (Hugging Face)", ending: "jsonl" },
  json: { name: "Trellis’s JSON", ending: "jsonl" },
  slash: { name: "word/TAG", ending: "txt" },
  crfsuite: { name: "CRFsuite items", ending: "items" },
  pretty: { name: "Text with brackets, to read", ending: "txt" },
} satisfies Partial<Record<Output, { name: string; ending: string }>>;

export type LabelFormat = keyof typeof outputs;

export function fileStem({ settings }: Project): string {
  return settings.name.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "-").replace(/^-|-$/g, "") || "labels";
}

/** Fit for an address, and unlike that of any other project. */
export function modelName(project: Project): string {
  const stem = fileStem(project)
    .replace(/[^\w-]/g, "")
    .toLowerCase();
  return `${stem || "model"}-${project.id.slice(0, 4)}`;
}

/** The format that loses least of what was opened. */
export function usualOutput(project: Project): LabelFormat {
  const format = project.sources[0]?.[1].original?.format;
  if (format === "columns" || format === "conllu" || format === "table") return format;
  return project.settings.task === "spans" ? "doccano" : "columns";
}

/** The opened corpora that can be read again as one: the first, and any others that read alike. */
function originalsOf(project: Project): { corpus?: CorpusSource; starts: Map<Source, number> } {
  const sources = project.sources.flatMap(([, source]) => (source.original ? source : []));
  const readingOf = ({ original }: Source) => JSON.stringify({ ...original, name: 0, content: 0 });
  const alike = sources.filter((source) => readingOf(source) === readingOf(sources[0]!));
  const starts = new Map<Source, number>();
  let start = 0;
  for (const source of alike) {
    starts.set(source, start);
    start += source.examples.length;
  }
  const otherFiles = alike
    .slice(1)
    .map(({ name, original }, at) => ({ name: `${at + 2}: ${name}`, content: original!.content }));
  return { corpus: alike[0] && { ...alike[0].original!, otherFiles }, starts };
}

/** Only what is labelled goes out, and never a guess. */
export async function writeLabels(
  project: Project,
  output: LabelFormat,
): ReturnType<typeof writeExamples> {
  const { corpus, starts } = originalsOf(project);
  const examples = project.labelled.map((item) => {
    const [{ members, origin }, start] = [item.example, starts.get(item.source)];
    const place = start === undefined || origin === undefined ? undefined : start + origin;
    return { ...project.exampleOf(item), members, origin: place };
  });
  return writeExamples(examples, project.scheme, output, corpus);
}

/** Returns what the format could not hold. */
export async function downloadLabels(project: Project, output: LabelFormat): Promise<string[]> {
  const { file, notices } = await writeLabels(project, output);
  download(`${fileStem(project)}-labelled.${outputs[output].ending}`, file, "text/plain");
  return notices;
}

export async function downloadModel(project: Project, model: Uint8Array): Promise<void> {
  download(`${modelName(project)}.trellis`, await compressModel(model), "application/octet-stream");
}

export function downloadProject(project: Project): void {
  download(`${fileStem(project)}.trellis-project.json`, writeProject(project), "application/json");
}
