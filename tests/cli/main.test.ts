import { expect } from "vitest";

import manifest from "../../package.json" with { type: "json" };
import { test } from "./sandbox.ts";

test("the program and the npm package have the same version", ({ sandbox }) => {
  expect(sandbox.succeed(["--version"]).trim()).toBe(manifest.version);
});

test("an unknown command fails with a message", ({ sandbox }) => {
  expect(sandbox.fail(["juggle"])).toContain("--help");
});
