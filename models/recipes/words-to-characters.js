// node models/recipes/words-to-characters.js FILE.conllu
// Prints a row for each character of a treebank, labelled by its place in its word: B-, I-, E- or,
// for a word of one character, S-WORD.
import { readFileSync } from "node:fs";

const [file] = process.argv.slice(2);
if (file === undefined) {
  console.error("Usage: node models/recipes/words-to-characters.js FILE.conllu");
  process.exit(1);
}

/** @param {string} word */
function rowsOf(word) {
  const characters = word.match(/\S\p{M}*/gu) ?? [];
  const places = characters.length > 1 ? `B${"I".repeat(characters.length - 2)}E` : "S";
  return characters.map((character, index) => `${character}\t${places.charAt(index)}-WORD\n`);
}

const rows = readFileSync(file, "utf8")
  .split("\n")
  .flatMap((line) => {
    const [id = "", word = ""] = line.split("\t");
    if (line.trim() === "") return ["\n"];
    return /^\d+$/.test(id) ? rowsOf(word) : [];
  });
process.stdout.write(rows.join(""));
