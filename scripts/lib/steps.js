// Runs named steps, so that one that fails does not hide what the others would find.
import { holdingOutput, messageOf, say } from "./programs.js";

/** @typedef {Record<string, () => Promise<void>>} Steps */

/**
 * @param {Steps} steps
 * @param {(work: () => Promise<void>) => Promise<void>} around
 */
async function failuresOf(steps, around) {
  const failures = [];
  for (const [name, step] of Object.entries(steps)) {
    try {
      await around(async () => {
        const start = performance.now();
        say(name);
        await step();
        say(`${name} took ${Math.round((performance.now() - start) / 1000)} s`);
      });
    } catch (error) {
      failures.push(`${name}: ${messageOf(error)}`);
    }
  }
  return failures;
}

/**
 * Runs every step, and then throws if any failed.
 * @param {Steps} steps run in turn
 * @param {Steps} [beside] run in turn meanwhile. What each prints is shown when it ends
 */
export async function runSteps(steps, beside = {}) {
  const lanes = [failuresOf(steps, (work) => work()), failuresOf(beside, holdingOutput)];
  const failures = (await Promise.all(lanes)).flat();
  if (failures.length > 0) throw new Error(`Failed:\n${failures.join("\n")}`);
}
