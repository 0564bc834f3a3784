// node models/recipes/redocred-to-columns.js FILE... > OUT
// Turns Re-DocRED's documents into CoNLL columns with IOB2 labels. Labels are flat, so of mentions
// that overlap the longest is kept; standard error has the count of those left out.
import { readFileSync } from "node:fs";

/**
 * @typedef {{ type: string, sent_id: number, pos: [number, number] }} Mention
 * @typedef {{ sents: string[][], vertexSet: Mention[][] }} Article
 */

/** @param {Mention} mention */
function lengthOf({ pos }) {
  return pos[1] - pos[0];
}

/**
 * @param {Article} article
 * @returns {{ text: string, leftOut: number }}
 */
function convert({ sents, vertexSet }) {
  const labels = sents.map((words) => words.map(() => "O"));
  let leftOut = 0;
  for (const mention of vertexSet.flat().sort((a, b) => lengthOf(b) - lengthOf(a))) {
    const [begin, end] = mention.pos;
    const sentence = labels[mention.sent_id] ?? [];
    if (end <= sentence.length && sentence.slice(begin, end).every((label) => label === "O")) {
      sentence.fill(`I-${mention.type}`, begin, end)[begin] = `B-${mention.type}`;
    } else {
      leftOut += 1;
    }
  }
  // Some words are white space, line ends included.
  const sentences = sents.map((words, index) =>
    words
      .map((word, token) => `${word.replace(/[\t\r\n]/g, " ")}\t${labels[index]?.[token] ?? "O"}\n`)
      .join(""),
  );
  return { text: `-DOCSTART-\tO\n\n${sentences.join("\n")}\n`, leftOut };
}

const files = process.argv.slice(2);
if (files.length === 0) {
  console.error("Usage: node models/recipes/redocred-to-columns.js FILE... > OUT");
  process.exit(1);
}
for (const file of files) {
  /** @type {unknown} */
  const articles = JSON.parse(readFileSync(file, "utf8"));
  const results = /** @type {Article[]} */ (articles).map(convert);
  process.stdout.write(results.map(({ text }) => text).join(""));
  const leftOut = results.reduce((sum, result) => sum + result.leftOut, 0);
  console.error(`${file}: mentions left out, as they repeat or overlap others: ${leftOut}`);
}
