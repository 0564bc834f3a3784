// The corpus that the course line-up was trained on. A site has it only if it was built with it.
import type { CorpusSource } from "../../api/engine.ts";
import { shared } from "../../api/modules.ts";
import { blaming, readSource } from "../../api/source.ts";
import { manifest } from "./manifest.ts";

declare const HAS_COURSE_CORPUS: boolean;

export const hasCourseCorpus = HAS_COURSE_CORPUS && !manifest;

/** How many of its last sentences the line-up was not trained on. */
export const courseHeldOut = 200;

const name = "gmb-course.tsv";

const download = shared(() => {
  const script = import.meta.url;
  const address = new URL(name, script);
  return readSource(address).catch(blaming(address));
});

export async function courseCorpus(task: "ner" | "pos"): Promise<CorpusSource> {
  return { name, content: await download(), labelColumn: task === "ner" ? "Tag" : "POS" };
}
