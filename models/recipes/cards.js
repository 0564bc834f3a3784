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

Each model holds its own card, which \`trellis inspect MODEL\` prints, and \`recipes/cards.js\` copies
the cards here. A recipe rebuilds its models after \`npm run build\` and \`npm run data\`, as in
\`sh models/recipes/en-upos.sh\`. Scores are on gold tokens, after compression. The code's MIT licence
does not cover the models: each has the terms of its data.`);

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

${credit}. Terms: ${terms}. ${weaknesses} Scores are on the last 200 sentences, which no model saw; on so few, entity F1 has a standard error of about 2.4.

| Model | What | Size | Score | Recipe |
|---|---|--:|--:|---|`);
for (const { name, size, card } of course) {
  const score = card["held-out score"]?.split(" on ")[0];
  console.log(
    `| ${[name, card.description, size, score, card.recipe?.replace("models/", "")].join(" | ")} |`,
  );
}
