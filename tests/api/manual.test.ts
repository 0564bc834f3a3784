// Runs each example of docs/javascript.md in Node. Its last line is a comment with what it prints.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";

import { projectPath } from "../support/paths.ts";
import { appWithPackage } from "./app.ts";

const page = readFileSync(projectPath("docs/javascript.md"), "utf8");
const examples = [...page.matchAll(/```js\n(.*?)\n\/\/ ([^\n]*)\n```/gs)].map(
  ([, code, output]) => ({
    code: code!,
    output: output!,
  }),
);

const app = appWithPackage();
afterAll(() => app.remove());

test.for(examples)("an example prints $output", ({ code, output }) => {
  const env = { ...process.env, FORCE_COLOR: "0" };
  const printed = execFileSync(process.execPath, [app.write("example.js", code)], { env });
  expect(printed.toString().trim()).toBe(output);
});
