// Compiles Learn. Each chapter becomes a script of its own, which holds finished HTML.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { Plugin } from "vite";

import { projectPath } from "../../../scripts/lib/paths.js";
import type { Block, Check, Figure, Heading, Term } from "../../widget/learn/content.ts";
import { blockHtml, inlineHtml, markdown } from "./prose.ts";
import { readGlossary, Terms } from "./terms.ts";

const moduleName = "virtual:trellis-chapters";
const folder = projectPath("web/widget/learn");
const glossaryPath = `${folder}/glossary.md`;

export interface Chapter extends Heading {
  path: string;
  blocks: Block[];
}

/** The source of each paragraph, heading, list, table and fenced block. */
function piecesOf(source: string): string[] {
  const lines = source.split("\n");
  return markdown
    .parse(source, {})
    .flatMap(({ level, map }) => (level === 0 && map ? lines.slice(...map).join("\n") : []));
}

function figureOf(heading: string, body: string, number: string): Figure {
  const [id, lesson] = heading.split(" ") as [string, string];
  if (!existsSync(`${folder}/figures/${lesson}.ts`)) throw new Error(`No figure "${lesson}"`);
  // A line for each setting, an empty line, and the caption.
  const [lines, text] = body.split(/^\n/m) as [string, string];
  const pairs = Array.from(
    lines.matchAll(/^(\w+): ?(.*)/gm),
    ([, name, to]) => [name!, to!] as const,
  );
  const [settings, caption] = [Object.fromEntries(pairs), inlineHtml(text)];
  return { kind: "figure", id, number, lesson, settings, caption };
}

function checkOf(body: string, id: string): Check {
  const [question, ...items] = body.split(/^- /m);
  const choices = items.map((item) => {
    const [, mark, answer, feedback] = /^\[(.)\] (.*?)\n(.*)$/s.exec(item)!;
    return { answer: inlineHtml(answer!), isRight: mark === "x", feedback: inlineHtml(feedback!) };
  });
  return { kind: "check", id, question: inlineHtml(question!), choices };
}

function chapterOf(file: string, number: number, terms: Terms): Chapter {
  const path = `${folder}/chapters/${file}`;
  const id = file.replace(/^\d+-|\.md$/g, "");
  const [title, question, ...pieces] = piecesOf(readFileSync(path, "utf8"));
  const unlinked = new Set(terms.explainedIn.keys());
  const checks: string[] = [];
  let figures = 0;
  const blocks = pieces.map((piece): Block => {
    const [, kind, heading, body] = /^```(figure|check) ?(.*?)\n(.*)```$/s.exec(piece) ?? [];
    if (kind === "figure") return figureOf(heading!, body!, `${number}.${++figures}`);
    if (kind === "check") {
      checks.push(`${id}-${checks.length + 1}`);
      return checkOf(body!, checks.at(-1)!);
    }
    const html = terms.link(terms.markExplanations(blockHtml(piece), id), unlinked);
    return { kind: "prose", html };
  });
  const plain = (piece: string) => piece.replace(/^[#>] /gm, "").replaceAll("\n", " ");
  return { id, number, title: plain(title!), question: plain(question!), checks, path, blocks };
}

export function compileLearn(): { chapters: Chapter[]; glossary: Term[]; terms: Terms } {
  const entries = readGlossary(readFileSync(glossaryPath, "utf8"));
  const terms = new Terms(entries);
  const files = readdirSync(`${folder}/chapters`).sort();
  const chapters = files.map((file, index) => chapterOf(file, index + 1, terms));
  const glossary = entries.map(({ id, forms, definition }) => {
    const chapter = terms.explainedIn.get(id);
    if (chapter === undefined) throw new Error(`No chapter explains "${forms[0]!}"`);
    return { id, name: forms[0]!, definition, chapter };
  });
  glossary.sort((one, other) => one.name.localeCompare(other.name, "en"));
  return { chapters, glossary, terms };
}

export function learnChapters(): Plugin {
  let compiled: ReturnType<typeof compileLearn> | undefined;
  const loader = (path: string) => `() => import(${JSON.stringify(path)})`;
  const listed = ({ id, number, title, question, checks, path }: Chapter) =>
    `{...${JSON.stringify({ id, number, title, question, checks })}, load: ${loader(path)}}`;
  return {
    name: "trellis-chapters",
    resolveId: (id) => (id === moduleName ? `\0${id}` : null),
    load(id) {
      if (id !== `\0${moduleName}` && !(id.startsWith(folder) && id.endsWith(".md"))) return null;
      const { chapters, glossary } = (compiled ??= compileLearn());
      const content = id === glossaryPath ? glossary : chapters.find((c) => c.path === id)?.blocks;
      if (content) return `export default ${JSON.stringify(content)};`;
      return `export const chapters = [${chapters.map(listed).join()}];
        export const loadGlossary = ${loader(glossaryPath)};`;
    },
  };
}
