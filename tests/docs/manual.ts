import { readdirSync, readFileSync } from "node:fs";

import { projectPath } from "../support/paths.ts";

export const pages = [
  "README.md",
  "models/README.md",
  ...readdirSync(projectPath("docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

export function textOf(page: string): string {
  return readFileSync(projectPath(page), "utf8");
}

/** The page's fenced blocks in the languages that a pattern matches. */
export function blocksOf(page: string, language: string): string[] {
  const fence = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms");
  return Array.from(textOf(page).matchAll(fence), ([, block]) => block!);
}

/** The page's programs that end in a comment, which is what they print. */
export function programsOf(page: string, language: string): { code: string; prints: string }[] {
  return blocksOf(page, language).flatMap((code) => {
    const prints = /^\/\/ (.*)\n(?![^])/m.exec(code)?.[1];
    return prints === undefined ? [] : [{ code, prints }];
  });
}

/** The lines of an `output` block that comes right after these commands. "..." stands for more. */
export function outputOf(page: string, commands: string): string[] {
  const after = textOf(page).split(`${commands}\`\`\`\n\n\`\`\`output\n`)[1];
  const lines = after?.split("\n```")[0]?.split("\n") ?? [];
  return lines.filter((line) => line !== "...");
}

/** Whether a block of commands builds Trellis, and so needs a clone to run in. */
export function builds(block: string): boolean {
  return /^(npm|cmake) /m.test(block);
}
