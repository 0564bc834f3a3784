import { readFileSync } from "node:fs";

import { projectPath } from "./paths.ts";

export interface MarkedSentence {
  text: string;
  /** In code points. */
  spans: { start: number; end: number; type: string }[];
}

/** The sentences of a file in tests/fixtures/values, where a value is marked {text|TYPE}. */
export function markedSentences(name: "test" | "development"): MarkedSentence[] {
  const lines = readFileSync(projectPath(`tests/fixtures/values/${name}.txt`), "utf8");
  return lines
    .trim()
    .split("\n")
    .map((line) => {
      const sentence: MarkedSentence = { text: "", spans: [] };
      for (const [whole, value, type] of line.matchAll(/\{(.+?)\|(\w+)\}|[^{]+/g)) {
        const start = Array.from(sentence.text).length;
        sentence.text += value ?? whole;
        if (type) sentence.spans.push({ start, end: Array.from(sentence.text).length, type });
      }
      return sentence;
    });
}
