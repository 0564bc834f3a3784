// Each of these builds the last commit from nothing.
import { execFileSync } from "node:child_process";
import { test } from "vitest";

import { projectPath } from "../support/paths.ts";
import { checkPackage, checkPrograms, emptyFolder, fetchContent } from "./places.ts";

const repository = `file://${projectPath()}`;
const revision = execFileSync("git", ["rev-parse", "HEAD"], { cwd: projectPath() })
  .toString()
  .trim();

test("FetchContent builds the library within another project", async () => {
  const settings = [
    `-DTRELLIS_REPOSITORY=${repository}`,
    `-DTRELLIS_REVISION=${revision}`,
    "-DCMAKE_UNITY_BUILD=ON",
  ];
  await checkPrograms(emptyFolder(), fetchContent, settings);
});

test("npm installs the package from a git address", () => {
  checkPackage(emptyFolder(), `git+${repository}#${revision}`);
});
