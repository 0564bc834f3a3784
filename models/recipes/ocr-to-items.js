// node models/recipes/ocr-to-items.js letter.data FOLDER
// Turns the handwritten words of ocr-letters into CRFsuite items, as FOLDER/fold-0.items to
// fold-9.items. A letter's attributes are a bias and its inked pixels.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const pixelCount = 16 * 8;

const [file, folder] = process.argv.slice(2);
if (file === undefined || folder === undefined) {
  console.error("Usage: node models/recipes/ocr-to-items.js letter.data FOLDER");
  process.exit(1);
}

/** @type {Map<number, string>} */
const folds = new Map();
for (const [index, line] of readFileSync(file, "utf8").split("\n").entries()) {
  if (line.trim() === "") continue;
  const [, letter = "", nextId, , , foldCell, ...pixels] = line.trim().split(/\s+/);
  const fold = Number(foldCell);
  if (pixels.length !== pixelCount || !Number.isInteger(fold)) {
    console.error(`${file}:${index + 1}: expected six cells and ${pixelCount} pixels`);
    process.exit(1);
  }
  const inked = pixels.flatMap((value, pixel) => (value === "1" ? [`pixel=${pixel}`] : []));
  const item = [letter, "bias", ...inked].join("\t") + (nextId === "-1" ? "\n\n" : "\n");
  folds.set(fold, (folds.get(fold) ?? "") + item);
}

mkdirSync(folder, { recursive: true });
for (const [fold, items] of folds) writeFileSync(join(folder, `fold-${fold}.items`), items);
