import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "vitest";

import { projectPath } from "../support/paths.ts";
import { type MarkedSentence, markedSentences } from "../support/values.ts";
import { type Sandbox, test } from "./sandbox.ts";

const travels = projectPath("tests/fixtures/travels.conll");
const values = ["--patterns", "en-values"];
const redacted = ["--output", "redacted"];

const pretty = (sandbox: Sandbox, text: string, ...args: string[]) =>
  sandbox.succeed(["tag", ...args, "--output", "pretty"], text).trim();

test("a match takes its place among the model's spans, with no confidence", ({ sandbox }) => {
  sandbox.write("firms.csv", "Zorblax,PRODUCT\n");
  const args = ["en-ner", ...values, "--patterns", "firms.csv", "--confidence"];
  const text = "Maria Lopez bought a Zorblax on 5 May.";
  expect(pretty(sandbox, text, ...args)).toMatch(
    /^\[Maria Lopez PER \d\.\d\d\] bought a \[Zorblax PRODUCT pattern\] on \[5 May DATE pattern\]\.$/,
  );
  const { tokens, spans } = JSON.parse(
    sandbox.succeed(["tag", ...args, "--output", "json"], text),
  ) as Record<"tokens" | "spans", object[]>;
  expect(spans[2]).toEqual({ text: "5 May", start: 32, end: 37, type: "DATE", pattern: true });
  expect(tokens[4]).toEqual({ text: "Zorblax", start: 21, end: 28, label: "B-PRODUCT" });
  expect(sandbox.succeed(["explain", ...args.slice(0, -1), "--word", "Zorblax"], text)).toContain(
    "is B-PRODUCT, by the pattern at firms.csv:1.",
  );
});

test("patterns need no model, and their labels can be trained on and scored", ({ sandbox }) => {
  sandbox.write("text.txt", "We met on Monday. It cost $5.\n".repeat(20));
  sandbox.succeed(["tag", ...values, "text.txt", "-o", "labelled.conll"]);
  expect(sandbox.succeed(["tag", "none", ...values, "text.txt"])).toBe(
    sandbox.read("labelled.conll"),
  );
  sandbox.succeed(["train", "labelled.conll", "--model", "crf", "-o", "learnt.trellis"]);
  expect(pretty(sandbox, "It cost $5.", "learnt.trellis")).toBe("It cost [$5 MONEY].");
  const scoreOf = (...args: string[]) =>
    (JSON.parse(sandbox.succeed(["eval", ...args, "labelled.conll", "--json"])) as { f1: number })
      .f1;
  expect([scoreOf("en-ner"), scoreOf("en-ner", ...values), scoreOf("none", ...values)]).toEqual([
    0, 1, 1,
  ]);
  expect(sandbox.fail(["tag"])).toContain("name a model");
  expect(sandbox.fail(["tag", "--patterns", "en-value"])).toContain("or en-values");
});

test("a model keeps its patterns through compress and --init", ({ sandbox }) => {
  sandbox.write("first.tsv", "Zorblax\tPRODUCT\nMonday\tPRODUCT\n");
  sandbox.write("second.tsv", "Zorblax\tSHIP\n");
  const marked = (model: string) => pretty(sandbox, "Zorblax, Monday, 5%", model);
  sandbox.succeed([
    "train",
    travels,
    "--model",
    "crf",
    "--patterns",
    "first.tsv",
    "-o",
    "a.trellis",
  ]);
  sandbox.succeed(["train", travels, "--init", "a.trellis", ...values, "-o", "b.trellis"]);
  sandbox.succeed(["compress", "b.trellis", ...values, "-o", "c.trellis"]);
  sandbox.succeed(["compress", "c.trellis", "-o", "d.trellis"]);
  sandbox.succeed(["compress", "d.trellis", "--patterns", "second.tsv", "-o", "e.trellis"]);
  expect(marked("d.trellis")).toBe("[Zorblax PRODUCT], [Monday PRODUCT], [5% PERCENT]");
  expect(marked("e.trellis")).toBe("[Zorblax SHIP], [Monday PRODUCT], [5% PERCENT]");
  expect(sandbox.succeed(["inspect", "e.trellis"])).toMatch(
    /patterns +second.tsv, first.tsv, en-values:/,
  );

  sandbox.succeed(["train", travels, "--init", "a.trellis", "--new-labels", "-o", "f.trellis"]);
  expect(marked("f.trellis")).not.toContain("PRODUCT");
  expect(sandbox.succeed(["inspect", "f.trellis"])).not.toContain("first.tsv");
  sandbox.write("wrong.jsonl", '{"label": "A", "pattern": [{"POS": "NOUN"}]}');
  expect(sandbox.fail(["train", travels, "--patterns", "wrong.jsonl", "-o", "g.trellis"])).toMatch(
    /^trellis: wrong.jsonl:1: Trellis has no token attribute "POS"/,
  );
});

test("redacted text keeps every other byte", ({ sandbox }) => {
  const frame = (...parts: string[]) =>
    `\ufeff  Dear\u00a0all,\r\n\r\n\tPay ${parts[0]!}  by ${parts[1]!}.\u200b Ring\n${parts[2]!} 😀 \n\n\n`;
  const [text, wanted] = [
    frame("€1,200", "5\nMay", "+44 20 7946 0958"),
    frame("[MONEY]", "[DATE]", "[PHONE]"),
  ];
  const redact = (input: string) =>
    sandbox.succeed(["tag", ...values, ...redacted, "--threads", "2"], input);
  expect(redact(text)).toBe(wanted);
  expect(redact(text + text.slice(1).repeat(5000))).toBe(wanted + wanted.slice(1).repeat(5000));
  for (const blank of ["", " \r\n", "\ufeff", "no end"]) expect(redact(blank)).toBe(blank);
  expect(sandbox.fail(["tag", "en-upos", ...redacted], text)).toContain(
    "nothing would be redacted",
  );
  expect(sandbox.fail(["tag", "en-ner", ...redacted, "--nbest", "2"], text)).toContain(
    "no --nbest",
  );
});

test.for(["latin1", "utf-16"])(
  "redacted text stays in its encoding: %s",
  (encoding, { sandbox }) => {
    const encoded = (text: string) =>
      encoding === "latin1"
        ? Buffer.from(text, "latin1")
        : Buffer.from(`\ufeff${text}`, "utf16le").swap16();
    sandbox.write("in.txt", encoded("Café: £5.\r\n"));
    sandbox.succeed([
      "tag",
      ...values,
      "in.txt",
      ...redacted,
      "--encoding",
      encoding,
      "-o",
      "out.txt",
    ]);
    expect(sandbox.bytes("out.txt")).toEqual(encoded("Café: [MONEY].\r\n"));
  },
);

test.for([
  (sum: string) =>
    `\ufeffTitle\r\nid;text;note\r\n"1";"She said ""${sum}""";$9\r\n\r\n2;é ${sum};;\r\n3;;`,
  (sum: string) =>
    `{"note": "$9", "text" : "\\u00e9\\ud83d\\ude00\\n${sum} \\/"}\r\n\r\n{"text": null}\n`,
  (sum: string) => ` [\n  {"text": "${sum}", "n": 1.50},\n  {"text": ""}\n]`,
])("redacted rows keep every other byte: %#", (file, { sandbox }) => {
  const args = ["tag", ...values, ...redacted, "--text-column", "text"];
  expect(sandbox.succeed(args, file("$5"))).toBe(file("[MONEY]"));
});

test.for(["test", "development"] as const)(
  "en-values finds 95% in the %s sentences",
  (name, { sandbox }) => {
    const gold = markedSentences(name);
    const rows = gold.map(({ text }) => JSON.stringify({ text })).join("\n");
    const found = sandbox
      .succeed(["tag", ...values, "--text-column", "text"], rows)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as MarkedSentence);
    const keysOf = (sentences: MarkedSentence[]) =>
      sentences.flatMap(({ spans }, index) =>
        spans.map(({ start, end, type }) => [index, start, end, type].join()),
      );
    const [wanted, given] = [keysOf(gold), keysOf(found)];
    const right = given.filter((key) => wanted.includes(key)).length;
    expect(right / given.length).toBeGreaterThanOrEqual(0.95);
    expect(right / wanted.length).toBeGreaterThanOrEqual(0.95);
  },
);

test("en-values is never stopped by a long token", ({ sandbox }) => {
  const runs = ["b.", "1.", "1,", "000,", "1/", "1", "a", "a_", "a'", "1:"];
  const frames = ["", "+", "R ", "x@", "www.", "call ", "$"];
  const lines = runs.flatMap((run) => frames.map((start) => `${start}${run.repeat(20_000)}1 won`));
  const args = ["tag", ...values, ...redacted, "--sentences", "lines"];
  expect(sandbox.succeed(args, lines.join("\n")).split("\n")).toHaveLength(lines.length);
});

test("models/en-values.jsonl is what its recipe writes", () => {
  const recipe = projectPath("models/recipes/en-values/write.js");
  expect(execFileSync(process.execPath, [recipe], { encoding: "utf8" })).toBe(
    readFileSync(projectPath("models/en-values.jsonl"), "utf8"),
  );
});

test("a phrase is found whether its accents are apart in the list or in the text", ({
  sandbox,
}) => {
  const forms = ["NFC", "NFD"].map((form) => "Zoë Nguyễn".normalize(form));
  for (const listed of forms) {
    sandbox.write("names.csv", `${listed},PER\n`);
    const args = ["tag", "none", "--patterns", "names.csv", "--output", "redacted"];
    expect(sandbox.succeed(args, forms.join(" met "))).toBe("[PER] met [PER]");
  }
});
