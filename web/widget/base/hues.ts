// Which of the theme's eight colours a label has.
import { typeOf } from "./glossary.ts";

/** The types of the shipped models keep their colours from one model to the next. */
const usualHues = new Map(
  [
    "per propn nnp nnps np",
    "org noun nn nns",
    "loc geo verb vb vbd vbg vbn vbp vbz vp",
    "misc date time art adj jj jjr jjs adjp",
    "gpe adp in to pp email url phone",
    "tim det dt pron prp prp$",
    "eve money percent adv rb rbr rbs advp",
    "nat punct . , : `` '' sym x",
  ].flatMap((names, hue) => names.split(" ").map((name) => [name, hue] as const)),
);

/** The class that colours a `.chip`. Give the model's `types`, so that up to eight all differ. */
export function hueOf(label: string, types: readonly string[] = []): string {
  if (label === "O") return "hue-none";
  const type = typeOf(label);
  const usual = (name: string) => usualHues.get(name.toLowerCase());
  const hues = new Set(types.map(usual));
  const allDiffer = hues.size === types.length && !hues.has(undefined);
  if (!allDiffer && types.length <= 8 && types.includes(type)) return `hue-${types.indexOf(type)}`;
  const sum = Array.from(type).reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return `hue-${usual(type) ?? sum % 8}`;
}
