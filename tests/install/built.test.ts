import { cpSync, readdirSync, renameSync } from "node:fs";
import { expect, test } from "vitest";

import manifest from "../../package.json" with { type: "json" };
import { provideTool } from "../../scripts/lib/tools.js";
import { projectPath } from "../support/paths.ts";
import { checkCommand, checkPackage, checkPrograms, emptyFolder, findPackage } from "./places.ts";

test("the tarball gives the API, and a command that needs no compiler", () => {
  // A copy is packed, without its scripts, which would build again what other tests are using.
  const copy = emptyFolder();
  copy.write("package.json", JSON.stringify({ ...manifest, scripts: {} }));
  for (const name of ["dist", "models"])
    cpSync(projectPath(name), copy.path(name), { recursive: true });
  const place = emptyFolder();
  place.run("npm", ["pack", copy.root]);
  checkPackage(place, `./${readdirSync(place.root)[0]!}`);
});

test("cmake --install gives a library and a command that can be moved", async () => {
  const place = emptyFolder();
  place.run(await provideTool("cmake"), [
    "--install",
    projectPath("build/native"),
    "--prefix",
    place.path("first"),
  ]);
  renameSync(place.path("first"), place.path("prefix"));
  await checkPrograms(place, findPackage, [`-DCMAKE_PREFIX_PATH=${place.path("prefix")}`]);
  // Under this name the model is in the prefix alone, so the clone cannot stand in for it.
  renameSync(
    place.path("prefix/share/trellis/models/en-upos.trellis"),
    place.path("prefix/share/trellis/models/installed.trellis"),
  );
  expect(place.run(place.path("prefix/bin/trellis"), ["tag", "installed"], "It runs.\n")).toContain(
    "VERB",
  );
  expect(place.has("prefix/share/trellis/dist/site/widget.js")).toBe(true);
  checkCommand(place, place.path("prefix/bin/trellis"));
});
