// What happens to a model after it is trained: going on, compressing, exporting and resuming.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";

import { projectPath, shippedModel } from "../support/paths.ts";
import { type Sandbox, test } from "./sandbox.ts";

const fixtures = projectPath("tests/fixtures/models");
const input = `${fixtures}/input.conll`;
const travels = projectPath("tests/fixtures/travels.conll");

interface Token {
  label: string;
  confidence?: number;
}

function tokensOf(sandbox: Sandbox, model: string, file = input): Token[] {
  const lines = sandbox.succeed(["tag", model, file, "--output", "json", "--confidence"]);
  return lines
    .trim()
    .split("\n")
    .flatMap((line) => (JSON.parse(line) as { tokens: Token[] }).tokens);
}

function expectAlike(got: Token[], wanted: Token[], tolerance: number, why: string): void {
  expect(
    got.map(({ label }) => label),
    why,
  ).toEqual(wanted.map(({ label }) => label));
  const gaps = got.map((token, index) =>
    Math.abs((token.confidence ?? 0) - (wanted[index]!.confidence ?? 0)),
  );
  expect(Math.max(...gaps), why).toBeLessThanOrEqual(tolerance);
}

/** A site with no files to speak of, so that an export takes no time. */
function writeSite(sandbox: Sandbox): string[] {
  for (const page of ["one-file", "index", "embed"]) {
    sandbox.write(
      `site/${page}.html`,
      '<script id="trellis-export" type="application/json"></script>',
    );
  }
  return ["--site", "site"];
}

const released = readdirSync(fixtures).filter((name) => /^(?!parser).*\.trellis$/.test(name));
const fresh = ["--model=crf", "--model=memm", "--optimizer=lbfgs", "--encoder=lstm"];
const terms = ["--card", "credit=A travel agency", "--card", "terms=CC BY-SA 4.0"];

test.for([...released, ...fresh])(
  "%s keeps its labels, confidences and card through random chains of steps",
  (kind, { sandbox }) => {
    const site = writeSite(sandbox);
    const corpus = kind.endsWith(".trellis") ? input : travels;
    const steps = {
      compress: (from: string, to: string) => sandbox.succeed(["compress", from, "-o", to]),
      init: (from: string, to: string, ...more: string[]) =>
        sandbox.succeed(["train", corpus, "--init", from, "--rate", "0", "-o", to, ...more]),
      tune: (from: string, to: string) => steps.init(from, to, "--tune", "all", "--epochs", "2"),
      export: (from: string, to: string) => {
        sandbox.succeed(["embed", from, "-o", `${to}.site`, ...site]);
        sandbox.write(to, sandbox.bytes(`${to}.site/models/${from}.trellis`));
      },
    };
    if (kind.endsWith(".trellis")) sandbox.write("start", readFileSync(`${fixtures}/${kind}`));
    else sandbox.succeed(["train", travels, kind, "-o", "start"]);
    steps.init("start", "m", ...terms);
    const first = tokensOf(sandbox, "start", corpus);
    expectAlike(tokensOf(sandbox, "m", corpus), first, 1e-4, "init");

    let state = [...Buffer.from(kind)].reduce((sum, byte) => sum + byte);
    const names = Object.keys(steps) as (keyof typeof steps)[];
    for (let chain = 0; chain < 2; chain++) {
      let [model, before, isRounded] = ["m", first, /(?<!hmm)-int8/.test(kind)];
      for (let length = 0; length < 4; length++) {
        state = (state * 48271) % 2147483647;
        const step = names[(state >> 4) % names.length]!;
        const next = `${model}-${chain}${step}`;
        steps[step](model, next);
        // Only the first rounding to int8 may move a confidence.
        const rounds: boolean = !isRounded && (step === "compress" || step === "export");
        const after = tokensOf(sandbox, next, corpus);
        expectAlike(after, before, rounds ? 0.05 : 1e-4, next);
        // An HMM that goes on is estimated anew, in floats.
        const isEstimated = /hmm|welch/.test(kind) && (step === "init" || step === "tune");
        [model, before, isRounded] = [next, after, (isRounded || rounds) && !isEstimated];
      }
      expect(sandbox.succeed(["inspect", model])).toMatch(
        /credit +A travel agency\n[^]*terms +CC BY-SA 4.0\n/,
      );
    }
  },
);

test("en-ner goes on with its labels, confidences, credit and terms", ({ sandbox }) => {
  sandbox.write("list.txt", "Oslo\n");
  const options = ["--encoder", "lstm", "--rate", "1e-8", "--epochs", "1"];
  sandbox.succeed([
    "train",
    travels,
    "--init",
    shippedModel("en-ner"),
    ...options,
    "--word-list",
    sandbox.path("list.txt"),
    "-o",
    "m",
  ]);
  expectAlike(tokensOf(sandbox, "m", travels), tokensOf(sandbox, "en-ner", travels), 1e-4, "");
  const card = sandbox.succeed(["inspect", "m"]);
  expect(card).toMatch(/terms .*CC BY-SA/);
  expect(card).toMatch(/training .*--init en-ner.trellis.*--word-list list=list.txt/);
  expect(card).not.toContain(sandbox.root);
});

test("a second compression changes no byte, and inspect knows an int8 network", ({ sandbox }) => {
  for (const name of ["en-ner", "en-upos", "gmb-ner-hmm"]) {
    sandbox.succeed(["compress", name, "-o", "again"]);
    expect(sandbox.bytes("again").equals(readFileSync(shippedModel(name))), name).toBe(true);
  }
  expect(sandbox.succeed(["inspect", `${fixtures}/lstm-pieces-int8.trellis`])).toContain("int8");
  expect(sandbox.succeed(["inspect", `${fixtures}/lstm-pieces.trellis`])).not.toContain("int8");
});

test.for(["--model=crf", "--model=hmm", "--encoder=lstm", "--optimizer=lbfgs"])(
  "an export of %s holds no word of the corpus, and no path",
  (kind, { sandbox }) => {
    const secret = "Zorvath B-PER\nowes O\nquibbly O\n\n".repeat(3);
    const corpus = sandbox.write(
      "private/data.conll",
      readFileSync(travels, "utf8") + "\n" + secret,
    );
    sandbox.succeed(["train", corpus, kind, "--dev", corpus, "-o", "m"]);
    if (kind !== "--encoder=lstm") expect(sandbox.read("m")).toMatch(/quibbly/);
    sandbox.succeed(["embed", sandbox.path("m"), "-o", "out", ...writeSite(sandbox)]);
    const published = sandbox.read("out/models/m.trellis") + sandbox.read("out/index.html");
    expect(published).not.toMatch(/orvath|quibbly|private/i);
  },
);

test("an export replaces its own models, and never the user's", ({ sandbox }) => {
  const embed = ["embed", "a.trellis", "-o", "out", ...writeSite(sandbox)];
  sandbox.succeed(["embed", "en-upos", ...embed.slice(2)]);
  sandbox.succeed(["train", travels, "-o", "a.trellis"]);
  sandbox.succeed(["train", travels, "--model", "hmm", "-o", "out/models/a.trellis"]);
  expect(sandbox.fail(embed)).toContain("models/a.trellis");

  embed[3] = "other";
  sandbox.succeed(embed);
  sandbox.succeed(["train", travels, "--model", "memm", "-o", "a.trellis"]);
  sandbox.succeed(embed);
  sandbox.succeed(["train", travels, "--model", "hmm", "-o", "other/models/a.trellis"]);
  const own = sandbox.bytes("other/models/a.trellis");
  expect(sandbox.fail(embed)).toContain("not from an earlier export");
  sandbox.fail(["embed", "other/models/a.trellis", ...embed.slice(2)]);
  expect(sandbox.bytes("other/models/a.trellis")).toEqual(own);
});

test("neither --init nor compress replaces the model that it reads", ({ sandbox }) => {
  sandbox.succeed(["train", travels, "-o", "m"]);
  const before = sandbox.bytes("m");
  expect(sandbox.fail(["train", travels, "--init", "m", "-o", "m"])).toContain("an input too");
  expect(sandbox.fail(["compress", "m", "-o", "m"])).toContain("an input too");
  expect(sandbox.bytes("m")).toEqual(before);
});

const tree = "1\tAna\t_\tPROPN\t_\t_\t2\tnsubj\t_\t_\n2\tleft\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n";

test.for([
  ["SIGINT", 130, "train"],
  ["SIGTERM", 143, "train"],
  ["SIGINT", 130, "parser train"],
  ["SIGHUP", 129, "parser train"],
] as const)(
  "%s gives %i, and %s keeps a finished model",
  async ([signal, status, command], { sandbox }) => {
    sandbox.write("a.conllu", tree);
    const train = [...command.split(" "), "a.conllu", "-o", "m.trellis"];
    sandbox.succeed(train);
    const finished = sandbox.bytes("m.trellis");
    for (const beside of ["m.stopped.trellis", "m.stopped2.trellis"]) {
      const child = sandbox.start([...train, "--epochs", "1000000"]);
      let log = "";
      child.stderr.on("data", (piece: Buffer) => {
        log += piece.toString();
        if (log.includes("pass 2") && !child.killed) child.kill(signal);
      });
      await once(child, "close");
      expect(child.exitCode).toBe(status);
      expect(log).toContain(`so far to ${beside}`);
      sandbox.succeed(
        command === "train" ? ["tag", beside, "a.conllu"] : ["parser", "parse", beside, "a.conllu"],
      );
    }
    expect(sandbox.bytes("m.trellis")).toEqual(finished);
  },
);

test("a run resumes to what an unbroken one gives, or says why it cannot", ({ sandbox }) => {
  const linear = ["train", travels, "--schedule", "linear", "-o", "m"];
  sandbox.succeed([...linear, "--epochs", "3", "--checkpoint", "state"]);
  expect(sandbox.fail([...linear, "--epochs", "6", "--resume", "state"])).toContain(
    "only with --epochs 3",
  );

  const items = ["train", "a.items", "-o", "m"];
  sandbox.write("a.items", "A\tx:1\ty:2\nB\tx:3\n\n");
  sandbox.succeed([...items, "--epochs", "2", "--checkpoint", "state"]);
  sandbox.succeed([...items, "--epochs", "3", "--resume", "state"]);
  sandbox.write("a.items", "A\tx:1\ty:5\nB\tx:3\n\n");
  expect(sandbox.fail([...items, "--epochs", "3", "--resume", "state"])).toContain("other data");
});

// Each was saved by the first release after two epochs, and has that release's output after four.
test.for([
  ["crf", []],
  ["lstm-init", ["--encoder", "lstm", "--init", `${fixtures}/lstm.trellis`]],
  [
    "bert-init",
    ["--encoder", "bert", "--init", `${fixtures}/bert.trellis`, "--schedule", "constant"],
  ],
] as const)("the released checkpoint %s resumes", ([name, options], { sandbox }) => {
  const state = projectPath(`tests/fixtures/checkpoints/${name}`);
  sandbox.succeed([
    "train",
    input,
    ...options,
    "--epochs",
    "4",
    "--resume",
    `${state}.state`,
    "-o",
    "m",
  ]);
  expect(sandbox.succeed(["tag", "m", input])).toBe(readFileSync(`${state}.conll`, "utf8"));
});

test("labels too long for any file are refused, and no model is written", ({ sandbox }) => {
  sandbox.write("a.conll", ["A", "B"].map((label) => `word ${label.repeat(5_000_000)}\n`).join(""));
  expect(sandbox.fail(["train", "a.conll", "-o", "m"])).toMatch(
    /a.conll:1: this label has more than/,
  );
  expect(sandbox.has("m")).toBe(false);
});

test("an item may have 40,000 attributes, and each keeps its name", ({ sandbox }) => {
  const item = (label: string) =>
    [label, ...Array.from({ length: 40_000 }, (_, index) => `${label}${index}`)].join("\t");
  sandbox.write("a.items", `${item("x")}\n${item("y")}\n`);
  sandbox.succeed(["train", "a.items", "--input", "crfsuite", "-o", "m"]);
  expect(sandbox.succeed(["inspect", "m"])).toMatch(/80,000 features/);
  expect(sandbox.read("m")).toContain("y39999");
});

test.for(["word", "crf", "perceptron", "bilstm-crf"])(
  "one sentence teaches gmb-ner-%s a type, which does not spread to other words",
  (name, { sandbox }) => {
    // The model knows Monday as a time, so the new type has far to go.
    sandbox.write("one.conll", "Maria O\nleft O\non O\nMonday B-DAY\n. O\n");
    sandbox.succeed(["train", "one.conll", "--init", `gmb-ner-${name}`, "-o", "m"]);
    const text =
      "Maria left on Monday. The talks on Trade ended in failure. Prices rose on Wall Street.";
    const labelled = sandbox.succeed(["tag", "m", "--output", "slash"], text);
    expect(labelled.match(/\S+DAY/g)).toEqual(["Monday/B-DAY"]);
  },
);
