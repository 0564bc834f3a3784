import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";

import { findProgram, isAtLeast, run, versionOf } from "../../scripts/lib/programs.js";
import { runSteps } from "../../scripts/lib/steps.js";
import { projectPath } from "../support/paths.ts";

test("versions are compared by number, not by spelling", () => {
  expect(isAtLeast("4.0.10", "4.0.9")).toBe(true);
  expect(isAtLeast("3.24.0", "3.24")).toBe(true);
  expect(isAtLeast("3.9", "3.24")).toBe(false);
});

test("a program that is not installed has no path and version 0", () => {
  expect(findProgram("no-such-program")).toBeUndefined();
  expect(versionOf("no-such-program")).toBe("0");
  expect(versionOf(process.execPath)).toBe(process.versions.node);
});

test("a failed step fails the run, after the later steps have had their turn", async () => {
  vi.spyOn(console, "error").mockReturnValue();
  const later = vi.fn(() => Promise.resolve());
  const steps = runSteps({ first: () => run(process.execPath, ["-e", "process.exit(3)"]), later });
  await expect(steps).rejects.toThrow("first: node failed");
  expect(later).toHaveBeenCalledOnce();
});

test("steps run beside others, fail the run too, and print in one piece", async () => {
  const printed = vi.spyOn(console, "error").mockReturnValue();
  const gate = new EventEmitter();
  const waits = () => once(gate, "open").then(() => undefined);
  const fails = () => run(process.execPath, ["-e", "console.log('why'); process.exit(3)"]);
  const opens = () => Promise.resolve(void gate.emit("open"));
  await expect(runSteps({ waits }, { fails, opens })).rejects.toThrow("fails: node failed");
  expect(printed).toHaveBeenCalledWith("\n== fails\nwhy\n");
});

test("the lock file works with any registry: it holds no download addresses", () => {
  expect(readFileSync(projectPath("package-lock.json"), "utf8")).not.toContain('"resolved"');
});
