// Accuracy, precision, recall and F1 of labels that the reader chooses.
import { html } from "lit";

import { type Evaluation, type Path, score } from "../../../api/engine.ts";
import { points, spanPoints, wordsOf } from "../../base/format.ts";
import { labelMenus, labelsFor, labelStyles, readIob, sentenceOf, spanned } from "../labels.ts";
import { folded, type Lesson, scrolling, textBox } from "../lesson.ts";

type Spans = Path["spans"];

interface Scored {
  words: string[];
  gold: Spans;
  guess: Spans;
  evaluation: Evaluation;
}

function sums({ accuracy, tokens, lenient }: Evaluation) {
  const { correct, predicted, gold } = lenient!;
  const { precision, recall, f1 } = spanPoints(lenient!);
  const found = html`<b class="tint-guess">${predicted} predicted</b>`;
  const wanted = html`<b class="tint-gold">${gold} gold</b>`;
  const row = (name: string, working: unknown, result: string) =>
    html`<tr>
      <th scope="row" class="words">${name}</th>
      <td class="words">${working}</td>
      <td><b>${result}${result === "–" ? "" : "%"}</b></td>
    </tr>`;
  return html`<table class="sums">
    ${row("Accuracy", `${Math.round(accuracy * tokens)} right / ${tokens} tokens`, points(accuracy))}
    ${row("Precision", html`${correct} correct / ${found}`, precision)}
    ${row("Recall", html`${correct} correct / ${wanted}`, recall)}
    ${row("F1", html`2 × ${correct} / (<b class="tint-guess">${predicted}</b> + <b class="tint-gold">${gold}</b>)`, f1)}
  </table>`;
}

/** @param others the spans of the other side */
function verdictOn(others: Spans, otherwise: string) {
  return ({ begin, end, type }: Spans[number]) => {
    const isMatched = others.some(
      (one) => one.begin === begin && one.end === end && one.type === type,
    );
    return html` <small>${isMatched ? "✓" : `✗ ${otherwise}`}</small>`;
  };
}

const lesson: Lesson<Scored> = {
  defaults: {},
  styles: labelStyles,
  async compute(state) {
    const words = sentenceOf(state.text);
    const [gold, guess] = [labelsFor(words, state.gold), labelsFor(words, state.guess)];
    const corpusOf = (labels: string[]) => ({
      content: [{ words, labels }],
      scheme: "iob2" as const,
    });
    const evaluation = await score(corpusOf(gold), corpusOf(guess));
    const [wanted, found] = [await readIob(gold), await readIob(guess)];
    return { words, gold: wanted.spans, guess: found.spans, evaluation };
  },
  controls(panel) {
    const words = wordsOf(panel.state.text ?? "");
    const setGuess = (guess?: string) => () => panel.change({ guess });
    return html`${labelMenus("Predicted label", words, "guess", panel)}
      <div class="bar">
        <button @click=${setGuess("O")}>Predict O everywhere</button>
        <button @click=${setGuess(panel.state.gold)}>Copy the gold labels</button>
      </div>
      ${folded("Change the sentence and its gold labels", [
        textBox("Tokens, with spaces between them", "text", panel),
        labelMenus("Gold label", words, "gold", panel),
      ])}`;
  },
  draw: ({ words, gold, guess, evaluation }) => [
    spanned(html`<span class="tint-gold">Gold</span>`, words, gold, verdictOn(guess, "missed")),
    spanned(
      html`<span class="tint-guess">Predicted</span>`,
      words,
      guess,
      verdictOn(gold, "wrong"),
    ),
    scrolling(sums(evaluation)),
  ],
};

export default lesson;
