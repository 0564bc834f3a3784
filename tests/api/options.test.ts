import { expect, test } from "vitest";

import { trellis } from "./package.ts";

async function failure(call: Promise<unknown>): Promise<Error & { options?: string[] }> {
  return call.then(
    () => expect.unreachable(),
    (error: unknown) => error as Error,
  );
}

const content = "Ana B-PER\nran O\n";

test("an unknown key, or a value of the wrong type, is an error that names it", async () => {
  const read = (options: object) => failure(trellis.readCorpus({ content, ...options }));
  expect((await read({ labelcolumn: 1 })).message).toMatch(/^unknown option "labelcolumn".*labelC/);
  expect(await read({ repairSpans: "yes" })).toMatchObject({
    message: "`repairSpans` must be true or false",
    options: ["repairSpans"],
  });
  expect((await read({ labelNames: "O" })).message).toBe("`labelNames` must be an array");
  expect((await read({ format: "xls" })).message).toMatch(/^`format`: unknown input format/);
});

test("a message names options as JavaScript does, and leaves the user's text alone", async () => {
  for (const type of ["a --input b", 'a" --input `b` "', "a --input \\"]) {
    const record = { text: `${type}x`, label: [[0, type.length, "PER"]] };
    const tokenizer = "whitespace";
    const error = await failure(trellis.readCorpus({ content: JSON.stringify(record), tokenizer }));
    expect(error.message).toContain(JSON.stringify(type));
    expect(error.options).toEqual(["tokenizer", "repairSpans"]);
    const labelled = trellis.renameOptions(error.message, (key) => key.toUpperCase());
    expect(labelled).toContain(JSON.stringify(type));
    expect(labelled).toContain("use REPAIRSPANS to");
  }
});
