// node models/recipes/cards.js > models/README.md
// Writes the shipped models' cards, which the model files hold, as one page.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";

import { projectPath } from "../../scripts/lib/paths.js";

/** @param {string} file */
function describe(file) {
  const path = projectPath("models", file);
  const printed = execFileSync(projectPath("build/native/trellis"), ["inspect", path, "--json"]);
  /** @type {unknown} */
  const inspection = JSON.parse(printed.toString());
  const { card } = /** @type {{card: Record<string, string>}} */ (inspection);
  return {
    name: file.replace(".trellis", ""),
    size: `${Math.round(statSync(path).size / 1000)} KB`,
    card,
  };
}

const models = readdirSync(projectPath("models"))
  .filter((file) => file.endsWith(".trellis"))
  .map(describe);
const english = models.filter(({ name }) => name.startsWith("en-"));
const course = models.filter(({ name }) => name.startsWith("gmb-"));

console.log(`# Shipped models

These models come with Trellis, so you can use any of them by its name. To find the parts of speech in a
sentence:

\`\`\`sh
echo 'Ana flew to Oslo.' | trellis tag en-upos --output slash
\`\`\`

\`\`\`output
Ana/PROPN flew/VERB to/ADP Oslo/PROPN ./PUNCT
\`\`\`

Each model holds a *card*, which says what it learnt from, how well it does and on what terms you may use
it. The code's MIT licence does not cover the models: each has the terms of its data.
\`trellis inspect MODEL\` prints a card, and \`recipes/cards.js\` copies them all to this page. Scores are
on the corpus's own tokens, and are those of the compressed model unless they say otherwise.

To rebuild a model, run \`npm run build\` and \`npm run data\`, and then its recipe, as in
\`sh models/recipes/en-upos.sh\`.`);

for (const { name, size, card } of english) {
  const { description = "", ...rest } = card;
  console.log(`\n## ${name}\n\n${description}. ${size}.\n`);
  for (const [key, value] of Object.entries(rest)) {
    if (key !== "name")
      console.log(`- **${key}:** ${value.startsWith("--") ? `\`${value}\`` : value}`);
  }
}

const { credit = "", terms = "", weaknesses = "" } = course[0]?.card ?? {};
console.log(`
## The course line-up

These models all learnt from one corpus, so that a class can compare them. They are scored on its last 200
sentences, which none of them saw. On so few, an entity F1 has a standard error of about 2.4, so small
differences mean little.

- **credit:** ${credit}
- **terms:** ${terms}
- **weaknesses:** ${weaknesses}

| Model | What | Size | Score | Recipe |
|---|---|--:|--:|---|`);
for (const { name, size, card } of course) {
  const score = card["held-out score"]?.split(" on ")[0];
  console.log(
    `| ${[name, card.description, size, score, card.recipe?.replace("models/", "")].join(" | ")} |`,
  );
}
