// Model-written corpora, each of which shows one thing.
const beasts =
  "horse tiger rabbit sheep wolf goat monkey lion deer fox elephant squirrel frog eagle whale " +
  "donkey zebra camel owl lizard";
const things =
  "table window bridge ladder carpet lamp bottle engine mirror tower pencil cupboard bucket " +
  "garage hammer curtain piano kettle shelf desk";

/** Each noun comes once and in the same place, so only what it means can tell an animal. */
export const animals = beasts
  .split(" ")
  .flatMap((beast, index) => [`${beast} B-ANIMAL`, `${things.split(" ")[index]!} O`])
  .map((noun) => `We O\nsaw O\nthe O\n${noun}\nthere O\n. O\n\n`)
  .join("");

/** 24 made-up references as JSON Lines, with `gap` after each full stop inside one. */
export function references(gap: string): string {
  const authors = ["Berg, A.", "Okoye, N.", "Sato, K.", "Novak, P.", "Silva, M."];
  const titles = ["Salt and stone", "A short grammar", "Maps of winter", "On bridges"];
  const places = ["Oslo", "Accra", "Kyoto"];
  const publishers = ["North Press", "Harbour Books"];
  return Array.from({ length: 24 }, (_, index) => {
    let text = "";
    const spans: [number, number, string][] = [];
    const add = (type: string, choices: string[], after: string) => {
      const field = choices[index % choices.length]!;
      spans.push([text.length, text.length + field.length, type]);
      text += field + after;
    };
    add("AUTHOR", authors, " ");
    add("YEAR", [String(1990 + index)], `.${gap}`);
    add("TITLE", titles, `.${gap}`);
    add("PLACE", places, ": ");
    add("PUBLISHER", publishers, ".");
    return `${JSON.stringify({ text, label: spans })}\n`;
  }).join("");
}
