// Exercises in Moodle XML. Each variant is one question of the type "embedded answers (Cloze)",
// whose text has a field such as {1:NUMERICAL:=0.25:0.0025} in each blank. Each kind of exercise
// has a category of its own, from which a quiz can draw at random.
import type { Blank, Entry } from "../../api/engine.ts";
import { Markup, markup } from "../base/markup.ts";
import { hasDecimals, paperTables, paperTask, paperWorking, type Sheet } from "./paper.ts";

/** Moodle cannot carry a rounded number forward, so it asks for a digit more, and allows this much. */
const relativeTolerance = 0.01;

function plain(number: number): string {
  return number.toFixed(10).replace(/\.?0+$/, "");
}

/** Choices and advice are the library's own text, with none of the characters } # ~ \ and &. */
function clozeField({ type, key, choices, slips }: Blank): string {
  const feedback = (advice?: string) => (advice ? `#${advice}` : "");
  if (type === "choice") {
    const option = (choice: string) =>
      choice === key
        ? `=${choice}`
        : choice + feedback(slips.find(({ entry }) => entry === choice)?.advice);
    return `{1:MULTICHOICE:${choices.map(option).join("~")}}`;
  }
  const within = (entry: Entry) => {
    const value = Number(entry);
    return `${plain(value)}:${plain(type === "integer" ? 0 : value * relativeTolerance)}`;
  };
  const wrong = slips.map(({ entry, advice }) => `~%0%${within(entry)}${feedback(advice)}`);
  return `{1:NUMERICAL:=${within(key)}${wrong.join("")}}`;
}

/** Its ">" are all escaped or end a tag, so it cannot close the section early. */
function inCdata(content: Markup): Markup {
  return markup`<text><![CDATA[${content}]]></text>`;
}

function question({ seed, exercise }: Sheet): Markup {
  const how =
    hasDecimals(exercise) &&
    markup`<p>Write decimals from 0 to 1, not fractions or percentages, with at least three significant digits.</p>`;
  const fill = (blank: Blank) => markup`<td>${new Markup(clozeField(blank))}</td>`;
  return markup`<question type="cloze">
<name><text>${exercise.title}, seed ${seed}</text></name>
<questiontext format="html">${inCdata(markup`${paperTask(exercise)}${how}${paperTables(exercise, "asked", fill)}`)}</questiontext>
<generalfeedback format="html">${inCdata(paperWorking(exercise))}</generalfeedback>
</question>\n`;
}

export function moodleXml(sheets: readonly Sheet[]): string {
  const category = (title: string) =>
    markup`<question type="category"><category><text>$course$/top/Trellis/${title}</text></category></question>
${sheets.filter(({ exercise }) => exercise.title === title).map(question)}`;
  const titles = [...new Set(sheets.map(({ exercise }) => exercise.title))];
  return markup`<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n${titles.map(category)}</quiz>\n`
    .text;
}
