// The runs as one page to print or hand in: their scores, their settings and their mistakes.
import type { Evaluation } from "../../api/engine.ts";
import { points, spanPoints } from "../base/format.ts";
import { type Markup, markup, paperPage } from "../base/markup.ts";
import { count } from "../base/numbers.ts";
import { fields, inFormWords, readingKeys } from "./fields.ts";
import { optionsOf, settingsOf, templateOf, tickedFeatures } from "./recipe.ts";
import { baselineSpans } from "./scoreboard.ts";
import type { Run } from "./workshop.ts";

/** What the student adds. */
export interface Cover {
  author: string;
  notes: string;
}

const [mostConfusions, examplesOfEach] = [10, 3];

type Cell = Markup | string | number;

function table(columns: readonly string[], rows: readonly (readonly Cell[])[]): Markup {
  const head = columns.map((column) => markup`<th scope="col">${column}</th>`);
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>\n`;
}

/** Runs that were tested on the same sentences. */
function scores(runs: readonly Run[]): Markup {
  const { corpus, evaluation } = runs[0]!;
  const figures = (accuracy: number, spans: Evaluation["strict"]) => [
    `${points(accuracy, 2)}%`,
    ...(spans ? Object.values(spanPoints(spans)) : []),
  ];
  const { baseline } = evaluation;
  const rows = runs.map(({ number, name, details, stopped, evaluation: found, seconds }) => [
    [`${number}. ${name}`, details, stopped].filter(Boolean).join(", "),
    ...figures(found.accuracy, found.strict),
    `${seconds.toFixed(2)} s`,
  ]);
  return markup`<h3>${corpus.name}, ${corpus.part}</h3>${table(
    ["Run", "Accuracy", ...(evaluation.strict ? ["Precision", "Recall", "F1"] : []), "Training"],
    [
      [
        `Baseline: always ${baseline.label}`,
        ...figures(baseline.accuracy, baselineSpans(evaluation)),
        "",
      ],
      ...rows,
    ],
  )}`;
}

async function settings({ state, name, corpus, passes }: Run): Promise<Markup> {
  const options = await optionsOf(state);
  const has = settingsOf(state);
  const yesOrNo = (isOn?: boolean) => (isOn ? "yes" : "no");
  const rows: (false | [string, Cell])[] = [
    ["Corpus", corpus.name],
    ["Tested on", corpus.part],
    ...readingKeys.map(
      (key): false | [string, Cell] =>
        state.corpus === "own" && key in state && [fields[key].label, state[key]!],
    ),
    [fields.kind.label, name],
    has.learning && [fields.encoder.label, has.features ? "features" : "a BiLSTM"],
    has.learning && [fields.passes.label, passes.length],
    has.learning && [fields.l2.label, options.l2 ?? "default"],
    has.optimizer && [fields.optimizer.label, options.optimizer ? "L-BFGS" : "AdaGrad"],
    has.balanced && [fields.balanced.label, yesOrNo(options.balanced)],
    has.partial && [fields.partial.label, yesOrNo(options.partial)],
    [fields.constraints.label, yesOrNo(options.constraints)],
    has.features && [
      fields.template.label,
      markup`<pre>${state.template ?? (await templateOf(tickedFeatures(state)))}</pre>`,
    ],
  ];
  return table(
    ["Setting", "Value"],
    rows.flatMap((row) => (row ? [row] : [])),
  );
}

function mistakes({ errors, tokens }: Evaluation): Markup {
  if (errors.length === 0) return markup`<p>It made no mistake.</p>`;
  const groups = new Map<string, Evaluation["errors"]>();
  for (const error of errors) {
    const key = JSON.stringify([error.gold, error.predicted]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(error);
  }
  const commonest = [...groups.values()].sort((one, other) => other.length - one.length);
  const rows = commonest.slice(0, mostConfusions).map((group) => {
    const examples = group
      .slice(0, examplesOfEach)
      .map(({ before, text, after }) => markup`<div>${before} <b>${text}</b> ${after}</div>`);
    return [group[0]!.gold, group[0]!.predicted, group.length, markup`${examples}`];
  });
  const rest =
    commonest.length > mostConfusions &&
    ` These are the commonest ${mostConfusions} of its ${commonest.length} confusions.`;
  return markup`<p>It gave the wrong label to ${errors.length.toLocaleString("en")} of ${count(tokens, "token")}.${rest}</p>
${table(["Gold", "Predicted", "Count", "Examples"], rows)}`;
}

async function section(run: Run): Promise<Markup> {
  const { number, name, stopped, evaluation, notices } = run;
  const byName = Object.entries(evaluation.types ?? evaluation.labels).map(([type, found]) => [
    type,
    found.gold,
    ...Object.values(spanPoints(found)),
  ]);
  const what = evaluation.types ? "Type" : "Label";
  return markup`<h2>Run ${number}: ${name}${stopped && `, ${stopped}`}</h2>
<div class="abreast">${await settings(run)}${table([what, "In gold", "Precision", "Recall", "F1"], byName)}</div>
${notices.map((notice) => markup`<p>Note: ${inFormWords(notice)}</p>`)}
<h3>Mistakes of run ${number}</h3>${mistakes(evaluation)}`;
}

export async function labReport(runs: readonly Run[], { author, notes }: Cover): Promise<string> {
  const title = "Lab report: sequence labelling";
  const date = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  const paragraphs = notes.split("\n").filter((line) => line.trim());
  const keys = [...new Set(runs.map(({ corpus }) => corpus.key))];
  return paperPage(
    title,
    markup`<h1>${title}</h1>
<p>${[author.trim(), date].filter(Boolean).join(", ")}</p>
${paragraphs.length > 0 && markup`<h2>Notes</h2>${paragraphs.map((line) => markup`<p>${line}</p>`)}`}
<h2>Scores</h2>
${keys.map((key) => scores(runs.filter(({ corpus }) => corpus.key === key)))}
${await Promise.all(runs.map(section))}`,
  );
}
