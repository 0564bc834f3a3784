import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";

import { findProgram, isAtLeast, run, runSteps, versionOf } from "../../scripts/lib/programs.js";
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

test("the lock file works with any registry: it holds no download addresses", () => {
  expect(readFileSync(projectPath("package-lock.json"), "utf8")).not.toContain('"resolved"');
});
