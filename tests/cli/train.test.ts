import { once } from "node:events";
import { expect } from "vitest";

import { type Sandbox, test } from "./sandbox.ts";

const names = ["Ana", "Bo", "Cy", "Di"];
const places = ["Oslo", "Lima", "Rome"];
const travels = names
  .flatMap((name) => places.map((place) => `${name} B-PER\nflew O\nto O\n${place} B-LOC\n. O\n\n`))
  .join("");

function trainOnTravels(sandbox: Sandbox, ...options: string[]) {
  sandbox.write("travels.conll", travels);
  return sandbox.run(["train", "travels.conll", "-o", "model", ...options]);
}

test("train reports its data, each pass and the file; tag then labels raw text", ({ sandbox }) => {
  const { stdout, stderr } = trainOnTravels(sandbox, "--hold-out-last", "2", "--epochs", "3");
  expect(stdout).toBe("");
  expect(stderr).toMatch(/10 sentences, 50 tokens, 3 labels in the scheme iob2.*tokenizer/);
  expect(stderr).toMatch(/pass 3 +loss [\d.]+ +held-out F1 100.00/);

  const line = sandbox.succeed(
    ["tag", "model", "--output", "json", "--confidence"],
    "😀 Zoë flew to Zoë.",
  );
  const { spans } = JSON.parse(line) as { spans: { confidence: number }[] };
  expect(spans.at(-1)).toMatchObject({ text: "Zoë", start: 14, end: 17, type: "LOC" });
  expect(spans.at(-1)?.confidence).toBeGreaterThan(0.5);
});

test("a failed run leaves the old model, and an empty file makes none", ({ sandbox }) => {
  trainOnTravels(sandbox);
  const before = sandbox.bytes("model");
  sandbox.write("empty.conll", "");
  sandbox.write("ragged.conll", "a DT O\nb O\nc NN O\n");
  sandbox.write("features.txt", "U0:%x[0,0]\nU1:%x[0,1]\n");
  expect(sandbox.fail(["train", "empty.conll", "-o", "new"])).toContain("empty.conll");
  expect(sandbox.fail(["train", "ragged.conll", "-o", "model"])).toContain("ragged.conll:2");
  expect(
    sandbox.fail(["train", "travels.conll", "-o", "model", "--features", "features.txt"]),
  ).toContain("features.txt:2");
  expect(sandbox.fail(["train", "travels.conll", "-o", "travels.conll"])).toContain(
    "would be lost",
  );
  expect(
    sandbox.fail(["train", "travels.conll", "-o", "model", "--hold-out-last", "12"]),
  ).toContain("hold out");
  expect(sandbox.has("new")).toBe(false);
  expect(sandbox.bytes("model")).toEqual(before);
  expect(sandbox.read("travels.conll")).toBe(travels);
});

test("Ctrl-C keeps the best model so far, and a checkpoint to go on from", async ({ sandbox }) => {
  sandbox.write("travels.conll", travels);
  const train = ["train", "travels.conll", "-o", "model"];
  const child = sandbox.start([...train, "--epochs", "1000000", "--checkpoint", "state"]);
  let log = "";
  child.stderr.on("data", (piece: Buffer) => {
    log += piece.toString();
    if (log.includes("pass 3") && !child.killed) child.kill("SIGINT");
  });
  await once(child, "close");
  expect(child.exitCode).toBe(130);
  expect(sandbox.succeed(["tag", "model"], "Bo flew to Rome")).toContain("Rome\tB-LOC");

  const epochs = ["--epochs", String(log.split("\npass").length + 2)];
  sandbox.succeed([...train, ...epochs, "--resume", "state"]);
  const resumed = sandbox.bytes("model");
  sandbox.succeed([...train, ...epochs]);
  expect(resumed).toEqual(sandbox.bytes("model"));
});

test("a preset printed by inspect trains the same weights as the preset", ({ sandbox }) => {
  const tagged = () => sandbox.succeed(["tag", "model", "--output", "json"], "Zed flew to Bergen.");
  trainOnTravels(sandbox);
  const fromPreset = tagged();
  sandbox.write(
    "mine.txt",
    sandbox.succeed(["inspect", "--features", "default"]).replaceAll("\n", "\r\n"),
  );
  expect(trainOnTravels(sandbox, "--features", "mine.txt").status).toBe(0);
  expect(tagged()).toBe(fromPreset);
});

test("word lists and clusters travel in the model, and explain names them", ({ sandbox }) => {
  sandbox.write("cities.txt", [...places, "La Paz"].join("\n"));
  sandbox.write("paths", places.map((place) => `0101\t${place}\t9\n`).join(""));
  trainOnTravels(
    sandbox,
    "--word-list",
    "cities.txt",
    "--clusters",
    "paths",
    "--card",
    "terms=CC0",
  );
  sandbox.succeed(["compress", "model", "-o", "small", "--prune", "0"]);
  const explained = sandbox.succeed([
    "explain",
    "small",
    "--text",
    "Bo flew to Lima",
    "--word",
    "Lima",
    "--top",
    "50",
  ]);
  expect(explained).toMatch(/"Lima" is B-LOC[^]*Ucities:B/);
  expect(explained).toContain("Ucluster:0101");
  expect(sandbox.succeed(["inspect", "model"])).toMatch(
    /terms +CC0[^]*Transitions[^]*Top features/,
  );
});

test("compress reports size and score, before and after", ({ sandbox }) => {
  trainOnTravels(sandbox);
  const report = sandbox.succeed(["compress", "model", "-o", "small", "--dev", "travels.conll"]);
  expect(report).toMatch(new RegExp(`before +${sandbox.bytes("model").length} +100.00`));
  expect(report).toMatch(new RegExp(`after +${sandbox.bytes("small").length} +100.00`));
});

test("--folds prints each fold and the mean", ({ sandbox }) => {
  sandbox.write("travels.conll", travels);
  expect(sandbox.succeed(["train", "travels.conll", "--folds", "3"])).toMatch(
    /\n3 +4 +100.00\nmean +100.00/,
  );
});

test("Baum-Welch learns from raw text, and likelihood scores it", ({ sandbox }) => {
  sandbox.write("raw.txt", "The dog runs. The cat runs. A dog sleeps.\n");
  const { stderr } = sandbox.run([
    "train",
    "raw.txt",
    "--model",
    "hmm",
    "--states",
    "4",
    "-o",
    "model",
  ]);
  expect(stderr).toMatch(/3 sentences[^]*log likelihood -/);
  const lines = sandbox
    .succeed(["likelihood", "model"], "The dog runs.\n\nruns dog . The\n")
    .split("\n");
  const [likely = NaN, unlikely = NaN] = lines.map(parseFloat);
  expect(likely).toBeGreaterThan(unlikely);
});

test("tag appends to each row, with or without gold, in order on any number of threads", ({
  sandbox,
}) => {
  trainOnTravels(sandbox);
  sandbox.write("many.conll", travels.repeat(1000));
  sandbox.write("words.conll", "Di\nflew\n");
  const tagged = sandbox.succeed(["tag", "model", "many.conll", "--threads", "3"]);
  expect(tagged).toBe(travels.replace(/ (\S+)$/gm, " $1 $1").repeat(1000));
  expect(sandbox.succeed(["tag", "model", "words.conll"])).toMatch(/^Di\sB-PER\nflew\sO\n/);
  expect(sandbox.succeed(["tag", "model", "words.conll", "--pin", "0=B-LOC"])).toMatch(
    /^Di\sB-LOC/,
  );
  expect(
    sandbox
      .succeed(["tag", "model", "words.conll", "--nbest", "20", "--output", "json"])
      .split("\n"),
  ).toHaveLength(10);
});

test("tag writes all that comes before bad input, and names its line", ({ sandbox }) => {
  trainOnTravels(sandbox);
  sandbox.write(
    "bad.conll",
    Buffer.concat([Buffer.from(travels.repeat(500)), Buffer.from("caf\xe9 O\n", "latin1")]),
  );
  const { status, stdout, stderr } = sandbox.run(["tag", "model", "bad.conll", "--threads", "2"]);
  expect(status).toBe(1);
  expect(stderr).toContain("bad.conll:36001");
  expect(stdout.split("\n")).toHaveLength(36001);
});

test("tag answers line by line on a pipe, and ends quietly when the pipe closes", async ({
  sandbox,
}) => {
  trainOnTravels(sandbox);
  const child = sandbox.start(["tag", "model", "--output", "json"]);
  let errors = "";
  child.stderr.on("data", (piece: Buffer) => (errors += piece.toString()));
  child.stdin.on("error", () => undefined);
  for (const place of places) {
    child.stdin.write(`Bo flew to ${place}.\n`);
    expect(String(await once(child.stdout, "data"))).toContain(place);
  }
  child.stdout.destroy();
  child.stdin.write("Bo flew to Oslo.\n".repeat(10_000));
  await once(child, "close");
  expect(errors).toBe("");
});

test("no output replaces a template, a word list or the other output", ({ sandbox }) => {
  sandbox.write("in.conll", "Ana B-PER\nran O\n");
  sandbox.write("mine.txt", "U:%x[0,0]\n");
  for (const option of ["--features=mine.txt", "--word-list=names=mine.txt"]) {
    expect(sandbox.fail(["train", "in.conll", option, "-o", "mine.txt"])).toContain("an input too");
  }
  expect(sandbox.read("mine.txt")).toBe("U:%x[0,0]\n");
  expect(sandbox.fail(["train", "in.conll", "-o", "m", "--checkpoint", "./m"])).toContain(
    "its own",
  );
});

test("tag does not replace the text that it reads", ({ sandbox }) => {
  sandbox.write("in.txt", "Ana ran.\n");
  expect(sandbox.fail(["tag", "en-upos", "in.txt", "-o", "in.txt"])).toContain("an input too");
  expect(sandbox.read("in.txt")).toBe("Ana ran.\n");
});

test("compress lets --card replace an entry that it writes itself", ({ sandbox }) => {
  const card = "held-out score before compression=mine";
  sandbox.succeed(["compress", "en-upos", "-o", "small", "--card", card]);
  expect(sandbox.succeed(["inspect", "small"])).toMatch(/before compression +mine\n/);
});

// A checkpoint holds the hash of this text, so one of the first release resumes only while it stays.
test("the card names a given rate once, in the first release's words", ({ sandbox }) => {
  sandbox.succeed("train - --model crf --rate 0.1 --epochs 2 -o model".split(" "), travels);
  expect(sandbox.succeed(["inspect", "model"])).toContain(
    "--model crf --optimizer adagrad --rate 0.1 --batch 4 --margin 4 --dropout 0 --l2 0 --seed 1",
  );
});
