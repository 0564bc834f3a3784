// npm run data [-- CORPUS...]: downloads the public corpora, or those named.
import sources from "./corpora.json" with { type: "json" };
import { providePackages } from "./lib/packages.js";
import { dataFolder } from "./lib/paths.js";
import { main, say } from "./lib/programs.js";

/** @param {string} file */
function corpusOf(file) {
  return file.slice(0, file.indexOf("/"));
}

await main(async () => {
  const known = [...new Set(Object.keys(sources).map(corpusOf))];
  const names = process.argv.length > 2 ? process.argv.slice(2) : known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new Error(`There is no corpus "${unknown}". Choose from ${known.join(", ")}.`);
  }
  const wanted = Object.entries(sources).filter(([file]) => names.includes(corpusOf(file)));

  await providePackages();
  const { provideCorpora } = await import("./lib/corpora.js");
  const faults = await provideCorpora(Object.fromEntries(wanted), dataFolder(), (name) => {
    console.error(`Downloading ${name}`);
  });
  say(`${wanted.length - faults.length} of ${wanted.length} files are in ${dataFolder()}`);
  if (faults.length > 0) throw new Error(`Failed:\n${faults.join("\n")}`);
});
