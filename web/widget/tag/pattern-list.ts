// The state's `patterns`: a line that names shipped patterns or files, then the reader's own.
import type { RemoteTagger } from "../../api/engine.ts";
import { blaming, readSource } from "../../api/source.ts";
import { readList } from "../base/state.ts";
import { shippedPatterns } from "./settings.ts";

export interface PatternList {
  /** "en-values", or the addresses of files. */
  names: string[];
  /** A table, or spaCy's patterns. */
  own: string;
}

const isName = (word: string) =>
  word === shippedPatterns || /\.(jsonl?|[ct]sv|txt)(\?.*)?$/i.test(word);

export function readPatternList(value: string): PatternList {
  const [firstLine = ""] = /^.*\n?/.exec(value) ?? [];
  const names = readList(firstLine);
  return names.length > 0 && names.every(isName)
    ? { names, own: value.slice(firstLine.length) }
    : { names: [], own: value };
}

export function writePatternList({ names, own }: PatternList): string {
  return [names.join(" "), own].filter(Boolean).join("\n");
}

async function textNamed(name: string): Promise<string> {
  if (name === shippedPatterns) return name;
  const decode = (bytes: Uint8Array) => new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  return readSource(name).then(decode).catch(blaming(name));
}

/** As the engine takes them. */
export async function patternTexts(value: string): Promise<string[]> {
  const { names, own } = readPatternList(value);
  const named = await Promise.all(names.map(textNamed));
  return own.trim() === "" ? named : [own, ...named];
}

export async function addPatterns(plain: RemoteTagger, value: string): Promise<RemoteTagger> {
  const tagger = await plain.withPatterns(await patternTexts(value));
  // The views take a model that has types for one that marks nothing but spans.
  return plain.info.scheme === "none" ? { ...tagger, info: { ...tagger.info, types: [] } } : tagger;
}
