// The chapters as they are compiled for the site, and their words in the order of reading.
import { compileLearn } from "../../../web/site/build/chapters.ts";
import type { Block, Figure } from "../../../web/widget/learn/content.ts";

export const { chapters, glossary, terms } = compileLearn();

export function figuresIn(blocks: readonly Block[]): Figure[] {
  return blocks.filter((block) => block.kind === "figure");
}

export const figures = figuresIn(chapters.flatMap(({ blocks }) => blocks));

/** All that a reader may be shown of a block, apart from what a figure draws. */
export function htmlOf(block: Block): string {
  if (block.kind === "prose") return block.html;
  if (block.kind === "figure") return block.caption;
  const choices = block.choices.flatMap(({ answer, feedback }) => [answer, feedback]);
  return [block.question, ...choices].join(" ");
}

export function plain(html: string): string {
  const text = html.replace(/<\/(td|th|li|mn)>/g, " ").replace(/<[^>]+>/g, "");
  return text.replace(/\s+/g, " ");
}
