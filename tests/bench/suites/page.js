// Trains a CRF on gmb-course in the page, with its default settings, as a student would.
import { rounded } from "../lib/bench.js";
import { onSite } from "../lib/site.js";

const runs = 3;

/** @param {import("../lib/bench.js").Bench} bench */
export default async function (bench) {
  bench.corpus("gmb-course/GMB_dataset_utf8.txt");
  await onSite(bench, async ({ open, now }) => {
    for (const corpus of ["gmb-ner", "gmb-pos"]) {
      const page = await open(`view=train&corpus=${corpus}`);
      await page.getByText("2,999 sentences").waitFor();
      const times = [];
      for (let run = 1; run <= runs; ++run) {
        const start = await now();
        await page.getByRole("button", { name: "Train", exact: true }).click();
        await page.locator(".runs .selected", { hasText: `${run}. CRF` }).waitFor();
        times.push((await now()) - start);
        await page.locator("trellis-reasons table").waitFor();
      }
      const median = times.toSorted((a, b) => a - b)[runs >> 1] ?? NaN;
      const verdict = `3 s, ${median < 3 ? "met" : "missed"}`;
      bench.note(
        `${corpus}: from “Train” to its scores`,
        `${rounded(median)} s (target ${verdict})`,
      );
      await page.close();
    }
  });
}
