// A text under the three decoders, kept up to date as it is edited. The engine says where the
// sentences around an edit now end, and only those that are new are tagged.
import {
  type Comparison,
  type Disagreement,
  type ModelInfo,
  type RemoteTagger,
  type Sentence,
  unpack,
} from "../../api/engine.ts";
import type { Tone } from "../parts/marks.ts";
import type { Pins } from "./settings.ts";

/**
 * Whether a sentence ends at a line break depends on up to six more lines. This many characters,
 * and a sentence, are more than the engine looks ahead.
 */
const lookahead = 1000;

/**
 * One sentence of a stretch of text that was tagged at one go. Its offsets count in that stretch,
 * so no edit elsewhere changes it. A stretch may be a book, so it is unpacked only when it is read.
 */
export class TaggedSentence {
  readonly stretch: string;
  /** The offset, in the stretch, past its last token. */
  readonly end: number;
  readonly tokenCount: number;
  readonly spanCount: number;
  /** Absent if the decoders agree. */
  disagreement?: Disagreement;
  /** By the token's index in this sentence. */
  readonly pins: Pins;
  readonly #comparison: Comparison;
  readonly #index: number;
  readonly #unpacked: Partial<Record<Tone, Sentence>> = {};

  constructor(stretch: string, comparison: Comparison, index: number, pins: Pins) {
    const { sentenceEnds, sentenceSpanEnds, tokenEnds } = comparison.viterbi;
    this.stretch = stretch;
    this.end = tokenEnds[sentenceEnds[index]! - 1]!;
    this.tokenCount = sentenceEnds[index]! - (sentenceEnds[index - 1] ?? 0);
    this.spanCount = sentenceSpanEnds[index]! - (sentenceSpanEnds[index - 1] ?? 0);
    this.pins = pins;
    this.#comparison = comparison;
    this.#index = index;
  }

  by(tone: Tone): Sentence {
    const index = this.#index;
    return (this.#unpacked[tone] ??= unpack(
      this.stretch,
      this.#comparison[tone],
      index,
      index + 1,
    )[0]!);
  }
}

export interface TaggedText {
  text: string;
  info: ModelInfo;
  beam: number;
  constraints: boolean;
  sentences: readonly TaggedSentence[];
  /** For each sentence, the offset in the text past its last token. */
  ends: readonly number[];
  /** The index of each sentence's first token, and last of all the number of tokens. */
  firstTokens: readonly number[];
}

export type Request = Pick<TaggedText, "text" | "beam" | "constraints">;

/** What lies between `start` and `oldEnd` of one text is replaced, and now reaches to `newEnd`. */
export interface TextEdit {
  start: number;
  oldEnd: number;
  newEnd: number;
}

export function editBetween(old: string, text: string): TextEdit {
  let [start, oldEnd, newEnd] = [0, old.length, text.length];
  const shorter = Math.min(oldEnd, newEnd);
  while (start < shorter && old.charCodeAt(start) === text.charCodeAt(start)) ++start;
  while (
    Math.min(oldEnd, newEnd) > start &&
    old.charCodeAt(oldEnd - 1) === text.charCodeAt(newEnd - 1)
  ) {
    --oldEnd;
    --newEnd;
  }
  return { start, oldEnd, newEnd };
}

/** How many of these rising numbers are at most `limit`. */
export function countUpTo(numbers: readonly number[], limit: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle]! <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function sentencesOf(
  stretch: string,
  comparison: Comparison,
  pins: Pins = {},
): TaggedSentence[] {
  const sentences = Array.from(
    comparison.viterbi.scores,
    (_, index) => new TaggedSentence(stretch, comparison, index, pins),
  );
  for (const found of comparison.disagreements) sentences[found.sentence]!.disagreement = found;
  return sentences;
}

export function assemble(
  { text, beam, constraints }: Request,
  info: ModelInfo,
  sentences: readonly TaggedSentence[],
  ends = sentences.map(({ end }) => end),
): TaggedText {
  const firstTokens = [0];
  for (const { tokenCount } of sentences) firstTokens.push(firstTokens.at(-1)! + tokenCount);
  return { text, beam, constraints, info, sentences, ends, firstTokens };
}

/** Tags the sentences that begin at the offset `from` and have these `ends`. */
export async function tagStretch(
  tagger: RemoteTagger,
  { text, beam, constraints }: Request,
  from: number,
  ends: readonly number[],
  pins?: Pins,
): Promise<TaggedSentence[]> {
  if (ends.length === 0) return [];
  const options = { beam, constraints, pins, confidence: tagger.info.probabilistic };
  const tagUpTo = async (to?: number) => {
    const stretch = text.slice(from, to);
    const comparison = await tagger.compareDecoders(stretch, options);
    return sentencesOf(stretch, comparison, pins).slice(0, ends.length);
  };
  // Nearly always, sentences that are cut out of their text still end where they did in it.
  for (const more of [0, 2 * lookahead]) {
    const sentences = await tagUpTo(ends.at(-1)! + more).catch(() => []);
    if (ends.every((end, index) => sentences[index]?.end === end - from)) return sentences;
  }
  return tagUpTo();
}

/** The ends of the sentences from `from` on, up to the first past the edit that was one before it. */
async function endsAround(
  tagger: RemoteTagger,
  old: TaggedText,
  text: string,
  edit: TextEdit,
  from: number,
) {
  const wasEnd = (end: number) => old.ends[countUpTo(old.ends, end) - 1] === end;
  for (let reach = 2 * lookahead; ; reach *= 4) {
    const to = edit.newEnd + reach;
    const ends = Array.from(
      await tagger.findSentenceEnds(text.slice(from, to)),
      (end) => from + end,
    );
    const last = ends.findIndex(
      (end) => end >= edit.newEnd && wasEnd(end - edit.newEnd + edit.oldEnd),
    );
    const isSettled =
      to >= text.length || (last >= 0 && last + 2 < ends.length && ends[last]! + lookahead < to);
    if (isSettled)
      return last < 0 ? { ends, isAll: true } : { ends: ends.slice(0, last + 1), isAll: false };
  }
}

/** Gives what tagging the whole text would, from as much of `old` as still holds. */
export async function tagText(
  tagger: RemoteTagger,
  request: Request,
  old?: TaggedText,
): Promise<TaggedText> {
  const { info } = tagger;
  const { text, beam, constraints } = request;
  if (old?.info !== info || old.beam !== beam || old.constraints !== constraints) {
    const comparison = await tagger.compareDecoders(text, {
      beam,
      constraints,
      confidence: info.probabilistic,
    });
    return assemble(request, info, sentencesOf(text, comparison));
  }
  if (old.text === text) return old;

  const edit = editBetween(old.text, text);
  const shift = edit.newEnd - edit.oldEnd;
  let first = Math.max(0, countUpTo(old.ends, edit.start - lookahead) - 1);
  const { ends, isAll } = await endsAround(tagger, old, text, edit, old.ends[first - 1] ?? 0);
  const rest = isAll ? old.ends.length : countUpTo(old.ends, ends.at(-1)! - shift);
  for (; ends[0]! <= edit.start && ends[0] === old.ends[first]; ++first) ends.shift();

  const fresh = await tagStretch(tagger, request, old.ends[first - 1] ?? 0, ends);
  return assemble(
    request,
    info,
    old.sentences.slice(0, first).concat(fresh, old.sentences.slice(rest)),
    old.ends.slice(0, first).concat(
      ends,
      old.ends.slice(rest).map((end) => end + shift),
    ),
  );
}

export interface Word {
  text: string;
  /** In the whole text. */
  start: number;
  end: number;
  sentence: number;
}

/** The token with this index in the whole text, if there is one. */
export function wordAt(
  { sentences, ends, firstTokens }: TaggedText,
  token: number,
): Word | undefined {
  const sentence = countUpTo(firstTokens, token) - 1;
  const found = sentences[sentence]?.by("viterbi").tokens[token - firstTokens[sentence]!];
  if (!found) return undefined;
  const shift = ends[sentence]! - sentences[sentence]!.end;
  return { text: found.text, start: found.start + shift, end: found.end + shift, sentence };
}

/** The last sentence that starts at or before an offset in the text; or else the first. */
export function sentenceAt(tagged: TaggedText, offset: number): number {
  const next = countUpTo(tagged.ends, offset);
  const hasBegun = (wordAt(tagged, tagged.firstTokens[next]!)?.start ?? Infinity) <= offset;
  return hasBegun ? next : Math.max(0, next - 1);
}
