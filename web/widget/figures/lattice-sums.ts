// What stands under the trellis: the step that it shows, in words and in arithmetic.
import { html, nothing, type TemplateResult } from "lit";

import type { Candidate } from "../../api/engine.ts";
import { count, formatScore } from "../base/numbers.ts";
import { chip, quote } from "../parts/marks.ts";
import type { Scene } from "./lattice-drawing.ts";
import { operandNotation, type Reading, sumOf } from "./equations.ts";
import type { Told } from "./lattice-words.ts";
import { candidatePath, hasStop, stepTerms, type Place } from "./traces.ts";

const mostWaysIn = 5;
const mostKept = 12;
const mostCut = 3;
const longestTail = 4;
const searchNames = { greedy: "greedy", beam: "the beam" };

/** A path, extended into a place. */
interface Sum {
  path: readonly number[];
  /** The score before this step; absent at the first token. */
  before?: number;
  terms: [name: string, score: number][];
  total: number;
  isLost: boolean;
  fate?: unknown;
}

function pathChips({ analysis }: Scene, path: readonly number[], types: readonly string[]) {
  const chips = path.slice(-longestTail).map((label) => chip(analysis.labels[label]!, types));
  return html`${path.length > longestTail ? "… " : ""}${chips}`;
}

/** @param cutAt the index of the first sum under the cut line */
function sumTable(scene: Scene, types: readonly string[], sums: Sum[], cutAt = -1): TemplateResult {
  const { notation } = scene;
  const operandsOf = (sum: Sum) => [
    ...(sum.before === undefined ? [] : [sum.before]),
    ...sum.terms.map(([, score]) => score),
  ];
  const claims = sums.map((sum) => ({
    result: sum.total,
    redo: (read: Reading) => sumOf(operandsOf(sum).map(read)),
  }));
  const longer = operandNotation(claims, notation);
  const { before, terms } = sums[0]!;
  const names = [...(before === undefined ? [] : ["so far"]), ...terms.map(([name]) => name)];
  // Learn colours these as it does the terms of its formulas.
  const parts = names.map((name) => name.replace(" ", "-"));
  const operator = notation.unit === "log" ? "+" : "×";
  const cutLine = html`<tr class="cut-line">
    <td class="words" colspan=${names.length + 3}>cut</td>
  </tr>`;
  const row = (sum: Sum, index: number) =>
    html`${index === cutAt ? cutLine : nothing}
      <tr class=${sum.isLost ? "lost" : ""}>
        <th scope="row" class="words">${pathChips(scene, sum.path, types)}</th>
        ${operandsOf(sum).map((score, at) => html`<td part=${parts[at]!}>${formatScore(score, longer)}</td>`)}
        <td class="total">${formatScore(sum.total, notation)}</td>
        <td class="words fate">${sum.fate}</td>
      </tr>`;
  return html`<div
    class="scroll arithmetic ${scene.show}"
    tabindex="0"
    role="group"
    aria-label=${terms[0]![0] === "stop" ? "Arithmetic of stopping" : "Arithmetic"}
  >
    <table class="sums">
      <thead>
        <tr>
          <th class="words">path</th>
          ${names.map((name, index) => html`<th part=${parts[index]!}>${index > 0 ? operator : ""} ${name}</th>`)}
          <th>= score</th>
          <td></td>
        </tr>
      </thead>
      <tbody>
        ${sums.map(row)}
      </tbody>
    </table>
  </div>`;
}

/** On paper, stopping is a step of its own, after the last word. */
function stopsApart({ analysis }: Scene): boolean {
  return analysis.textbook === true && hasStop(analysis);
}

/** The paths that reached the last word, each with its stop weight, the winner first. */
function stopSums(
  { analysis }: Scene,
  ends: { path: readonly number[]; before: number; wins: boolean }[],
): Sum[] {
  return ends
    .map(({ path, before, wins }): Sum => {
      const stop = analysis.stop[path.at(-1)!]!;
      const fate = wins ? html`<span class="result">● wins</span>` : nothing;
      return { path, before, terms: [["stop", stop]], total: before + stop, isLost: !wins, fate };
    })
    .sort(winnerFirst);
}

function winnerFirst(one: Sum, other: Sum): number {
  return Number(one.isLost) - Number(other.isLost) || other.total - one.total || 0;
}

/** Says so if the choice between the last sum to win and the first to lose was a tie. */
function tieNote(sums: readonly Sum[]): string {
  const cut = sums.findIndex((sum) => sum.isLost);
  const isTie = cut > 0 && Math.abs(sums[cut - 1]!.total - sums[cut]!.total) < 1e-10;
  return isTie ? "There is a tie, which goes to the one listed first." : "";
}

/** The steps that a search had to choose from where it got stuck. All are impossible. */
function deadEnds({ analysis, step: token }: Scene, steps: Candidate[][]): Sum[] {
  const sums = steps[token - 1]!.flatMap(({ kept, label: previous, score }, rank) =>
    (kept ? [...analysis.labels.keys()] : []).map((label) => ({
      path: [...candidatePath(steps, token - 1, rank), label],
      before: score,
      terms: stepTerms(analysis, previous, { token, label }),
      total: -Infinity,
      isLost: true,
    })),
  );
  return sums.slice(0, mostKept);
}

function stuckStep(scene: Scene, tone: "greedy" | "beam", types: readonly string[]): Told {
  const { analysis, words, notation, step } = scene;
  const { steps, stuckAt } = analysis[tone];
  const [who, word] = [searchNames[tone], quote(words[stuckAt!]!)];
  if (step > stuckAt!) return { words: `Nothing is left to extend: ${who} got stuck at ${word}.` };
  return {
    words:
      `At ${word}, ${who} is stuck. Every way on scores ${formatScore(-Infinity, notation)}, ` +
      "and it cannot go back.",
    sums: sumTable(scene, types, deadEnds(scene, steps)),
  };
}

function searchEnding(scene: Scene, tone: "greedy" | "beam", types: readonly string[]): Told {
  const { steps, stuckAt } = scene.analysis[tone];
  const ends = steps[scene.step]!.filter(({ kept }) => kept).map((candidate, rank) => ({
    path: candidatePath(steps, scene.step, rank),
    before: candidate.score,
    wins: candidate.leadsToResult,
  }));
  const sums = stopSums(scene, ends).slice(0, mostKept);
  return {
    words:
      stuckAt === undefined
        ? `Then comes the stop weight. ${tieNote(sums)}`
        : `Then comes the stop weight, and ${searchNames[tone]} is stuck: it has no path that may stop.`,
    sums: sumTable(scene, types, sums),
  };
}

function searchStep(scene: Scene, tone: "greedy" | "beam", types: readonly string[]): Told {
  const { analysis, words, step: token } = scene;
  const { steps, stuckAt = Infinity } = analysis[tone];
  if (token >= stuckAt) return stuckStep(scene, tone, types);
  const candidates = steps[token]!;
  const kept = candidates.filter((candidate) => candidate.kept).length;
  const sums = candidates.flatMap((candidate, rank): Sum[] => {
    const { parent, label, score, leadsToBest, leadsToResult } = candidate;
    const isShown = rank < kept ? rank < mostKept : rank < kept + mostCut;
    if (!isShown && !leadsToBest && !leadsToResult) return [];
    const from = steps[token - 1]?.[parent];
    const fate = html`${leadsToResult ? html`<span class="result">● wins in the end</span>` : nothing}
    ${leadsToBest ? html`<span class="best">★ best path</span>` : nothing}`;
    const terms = stepTerms(analysis, from?.label ?? -1, { token, label });
    const path = candidatePath(steps, token, rank);
    return [{ path, before: from?.score, terms, total: score, isLost: !candidate.kept, fate }];
  });
  const { greedyLeftAt, beamLostAt } = analysis.disagreement;
  const lostAt = (tone === "greedy" ? greedyLeftAt : beamLostAt) ?? Infinity;
  const word = quote(words[token]!);
  const keeps = kept === 1 ? "keeps only the top path" : `keeps the top ${kept} paths`;
  let fate = "";
  if (token === lostAt) fate = "The start of the best path is cut here, and cannot come back.";
  if (token > lostAt) fate = `The best path was lost at ${quote(words[lostAt]!)}.`;
  const cutAt = sums.findIndex((sum) => sum.isLost);
  const table = sumTable(scene, types, sums, cutAt);
  const ending =
    stopsApart(scene) && token === words.length - 1 && searchEnding(scene, tone, types);
  return {
    words: `At ${word}, ${searchNames[tone]} ${keeps}. ${tieNote(sums)} ${fate}`,
    sums: ending
      ? html`${table}
          <p>${ending.words}</p>
          ${ending.sums}`
      : table,
  };
}

/** The step after the last word, where Viterbi picks the cell to trace back from. */
function viterbiEnding(scene: Scene, name: TemplateResult, types: readonly string[]): Told {
  const { viterbi } = scene.analysis;
  const ends = viterbi.best.at(-1)!.flatMap((before, label) => {
    return before === -Infinity
      ? []
      : { path: [label], before, wins: label === viterbi.labels.at(-1) };
  });
  const sums = stopSums(scene, ends);
  const score = formatScore(viterbi.score, scene.notation);
  return {
    words: html`With the stop weights, the top score is ${score}, for ${name}. ${tieNote(sums)} Its
    back-pointers lead along the best path.`,
    sums: sumTable(scene, types, sums),
  };
}

function viterbiStep(scene: Scene, place: Place, types: readonly string[]): Told {
  const { analysis, words, notation, step } = scene;
  const { best, backPointers } = analysis.viterbi;
  const { token, label } = place;
  const total = best[token]![label]!;
  const name = html`${chip(analysis.labels[label]!, types)} at ${quote(words[token]!)}`;
  if (total === -Infinity) return { words: html`No allowed path reaches ${name}.` };
  const isTracing =
    step === words.length && token === step - 1 && label === analysis.viterbi.labels[token];
  if (isTracing && stopsApart(scene)) return viterbiEnding(scene, name, types);
  if (token === 0) {
    const sum = { path: [label], terms: stepTerms(analysis, -1, place), total, isLost: false };
    return { words: html`There is one way into ${name}.`, sums: sumTable(scene, types, [sum]) };
  }
  const winner = backPointers[token]![label]!;
  const ways = best[token - 1]!.map((before, previous): Sum => {
    const terms = stepTerms(analysis, previous, place);
    const isLost = previous !== winner;
    return {
      path: [previous, label],
      before,
      terms,
      total: isLost ? terms.reduce((sum, [, score]) => sum + score, before) : total,
      isLost,
      fate: isLost ? nothing : html`<span class="best">← back-pointer</span>`,
    };
  })
    .filter((way) => way.total > -Infinity)
    .sort(winnerFirst);
  // Someone who checks their own working needs every way.
  const shown = analysis.textbook ? ways : ways.slice(0, mostWaysIn);
  const kept =
    ways.length === 1
      ? "There is one way"
      : `Viterbi keeps the best of ${count(ways.length, "way")}`;
  const rest = shown.length < ways.length ? `; here are the top ${shown.length}` : "";
  return {
    words: isTracing
      ? html`The last column's top score is ${formatScore(total, notation)}, for ${name}. Its
        back-pointers lead along the best path.`
      : html`${kept} into ${name}${rest}. ${tieNote(ways)} Choose any cell to see its sum.`,
    sums: sumTable(scene, types, shown),
  };
}

/** For a scene that shows one decoder. */
export function tellStep(scene: Scene, types: readonly string[]): Told {
  if (scene.show === "viterbi") return viterbiStep(scene, scene.chosen!, types);
  return searchStep(scene, scene.show === "beam" ? "beam" : "greedy", types);
}
