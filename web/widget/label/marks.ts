// Edits of one example's marks and tokens. None changes what it is given.
import type { Mark as PlainMark } from "../../api/engine.ts";

export interface Mark extends PlainMark {
  /** True until the user has accepted it, or marked it themselves. */
  isGuess?: true;
}

export type Stretch = Pick<Mark, "start" | "end">;

/** Spans, or a label for every token. */
export type Task = "spans" | "tokens";

export function overlaps(one: Stretch, other: Stretch): boolean {
  return one.start < other.end && other.start < one.end;
}

export function isSameMark(one: Mark, other: Mark): boolean {
  return one.start === other.start && one.end === other.end && one.type === other.type;
}

export function asLabels(marks: readonly Mark[]): Mark[] {
  return marks.map(({ start, end, type }) => ({ start, end, type }));
}

export function asGuesses(marks: readonly Mark[]): Mark[] {
  return asLabels(marks).map((mark) => ({ ...mark, isGuess: true }));
}

/** The tokens with these edges, each cut again at any of `cuts` that falls inside it. */
export function cutTokens(edges: ArrayLike<number>, cuts: readonly number[]): Stretch[] {
  const sorted = [...new Set(cuts)].sort((one, other) => one - other);
  const tokens: Stretch[] = [];
  for (let edge = 0, next = 0; edge < edges.length; edge += 2) {
    let start = edges[edge]!;
    const end = edges[edge + 1]!;
    for (; next < sorted.length && sorted[next]! < end; ++next) {
      const cut = sorted[next]!;
      if (cut > start) tokens.push({ start, end: cut });
      start = Math.max(start, cut);
    }
    tokens.push({ start, end });
  }
  return tokens;
}

export function edgesOf(stretches: readonly Stretch[]): number[] {
  return stretches.flatMap(({ start, end }) => [start, end]);
}

export function withoutMarks(marks: readonly Mark[], stretch: Stretch): Mark[] {
  return marks.filter((mark) => !overlaps(mark, stretch));
}

/** Marks some neighbouring tokens, in place of whatever touched them. */
export function withMark(
  marks: readonly Mark[],
  tokens: readonly Stretch[],
  type: string,
  task: Task,
): Mark[] {
  const whole = { start: tokens[0]!.start, end: tokens.at(-1)!.end };
  const added = (task === "spans" ? [whole] : tokens).map(({ start, end }) => ({
    start,
    end,
    type,
  }));
  return [...withoutMarks(marks, whole), ...added].sort((one, other) => one.start - other.start);
}

/** Where every token has a label: one mark for each token, from a mark that it overlaps. */
export function markEachToken(marks: readonly Mark[], tokens: readonly Stretch[]): Mark[] {
  let next = 0;
  return tokens.flatMap((token) => {
    while (next < marks.length && marks[next]!.end <= token.start) ++next;
    const mark = marks[next];
    return mark && overlaps(mark, token) ? [{ ...mark, ...token }] : [];
  });
}
