// Short ways to write token patterns, and the pieces that several types share.

/** @typedef {Record<string, unknown>} Token */
/** @typedef {Token | Token[][]} Part a token, or a choice between runs of tokens */
/** @typedef {{ label: string, pattern: Token[] } & Record<string, unknown>} Pattern */

/** @type {(list: string) => string | { IN: string[] }} */
const among = (list) => {
  const values = list.trim().split(/\s+/);
  return values.length === 1 ? list : { IN: values };
};

/** @type {(list: string) => Token} One of these words, in any case. */
export const word = (list) => ({ LOWER: among(list) });
/** @type {(list: string) => Token} One of these words, just as they are written. */
export const exact = (list) => ({ TEXT: among(list) });
/** @type {(list: string) => Token} */
export const shape = (list) => ({ SHAPE: among(list) });

/**
 * A whole token that fits the expression. `gate` is tried first, and spares most words the search.
 * @type {(expression: RegExp, gate?: Token) => Token}
 */
export const like = (expression, gate = { IS_ALPHA: false, IS_PUNCT: false }) => ({
  ...gate,
  [expression.ignoreCase ? "LOWER" : "TEXT"]: { REGEX: `^(?:${expression.source})$` },
});

/** @type {(token: Token, operator: string) => Token} */
export const times = (token, operator) => ({ ...token, OP: operator });
/** @type {(token: Token) => Token} */
export const maybe = (token) => times(token, "?");
/** @type {(token: Token) => Token} With no space after it. */
export const glued = (token) => ({ ...token, SPACY: false });

/** @type {(parts: Part[]) => Token[][]} */
function runsOf(parts) {
  /** @type {Token[][]} */
  let runs = [[]];
  for (const part of parts) {
    const choices = Array.isArray(part) ? part : [[part]];
    runs = runs.flatMap((run) => choices.map((choice) => [...run, ...choice]));
  }
  return runs;
}

/** @type {(...choices: Part[][]) => Token[][]} Any one of these runs. Each makes its own pattern. */
export const either = (...choices) => choices.flatMap(runsOf);
/** @type {(...parts: Part[]) => Token[][]} All of these, or none. */
export const optional = (...parts) => either([], parts);

/** @type {(label: string) => (parts: Part[], context?: Record<string, Token | Token[] | Token[][]>) => Pattern[]} */
export const patternsOf = (label) => (parts, context) =>
  runsOf(parts).map((pattern) => ({ label, pattern, ...context }));

/** @type {(token: Token) => { not_followed_by: Token }} That token comes next, or nothing does. */
export const endsOrPrecedes = (token) => ({ not_followed_by: times(token, "!") });

export const dash = exact("- –");
/** @type {(least: number, most: number) => Token} */
export const digits = (least, most) => ({ IS_DIGIT: true, LENGTH: { ">=": least, "<=": most } });
/** In figures, with any points and commas. */
export const figure = { LIKE_NUM: true, IS_ALPHA: false, SHAPE: { NOT_IN: ["dxx", "ddxx"] } };

export const oneToTwelve = "one two three four five six seven eight nine ten eleven twelve";
const numberWord = {
  LIKE_NUM: true,
  IS_ALPHA: true,
  LOWER: { NOT_IN: ["first", "second", "third"] },
};
const afterHundreds = [word("hundred thousand million"), word("and")];

/** "five", "forty-five", "two hundred and fifty". */
export const spelt = either(
  [times(numberWord, "{1,4}")],
  [times(numberWord, "{1,3}"), glued(exact("-")), times(numberWord, "{1,3}")],
  [times(numberWord, "{1,3}"), ...afterHundreds, numberWord, maybe(exact("-")), maybe(numberWord)],
);
