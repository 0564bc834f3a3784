// What the program does to files and streams, natively and as the npm package's command.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, vi } from "vitest";

import { projectPath } from "../support/paths.ts";
import { type Outcome, type Sandbox, test, trellisProgram } from "./sandbox.ts";

const travels = readFileSync(projectPath("tests/fixtures/travels.conll"), "utf8");
const story = "Ana moved to Oslo.\n";
const tree = "1\tAna\t_\tPROPN\t_\t_\t2\tnsubj\t_\t_\n2\tleft\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n";
const programs = { native: [trellisProgram], npm: [process.execPath, projectPath("dist/cli.js")] };

/** Runs a script in which `trellis` is the program. */
function shell(sandbox: Sandbox, script: string, program = programs.native): Outcome {
  const prelude = 'program=("$@"); trellis() { "${program[@]}" "$@"; }';
  const args = ["-c", `${prelude}\n${script}`, "bash", ...program];
  return spawnSync("bash", args, { cwd: sandbox.root, encoding: "utf8" });
}

function contents(sandbox: Sandbox): Record<string, string> {
  const files = readdirSync(sandbox.root, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    files
      .filter((name) => lstatSync(sandbox.path(name)).isFile())
      .map((name) => [name, readFileSync(sandbox.path(name), "base64")]),
  );
}

describe.each(Object.entries(programs))("the %s command", (kind, program) => {
  const start = (sandbox: Sandbox, args: string[]) =>
    spawn(program[0]!, [...program.slice(1), ...args], { cwd: sandbox.root });

  test("never replaces or feeds on its own input", ({ sandbox }) => {
    sandbox.write("a.txt", story);
    sandbox.write("out.txt", story);
    sandbox.write("a.conll", travels);
    sandbox.write("a.svg", travels);
    sandbox.write("a.conllu", tree);
    sandbox.succeed(["train", "a.conll", "-o", "m"]);
    sandbox.succeed(["train", "a.conll", "--model", "hmm", "-o", "hmm"]);
    sandbox.succeed(["parser", "train", "a.conllu", "-o", "parser"]);
    sandbox.write("models/mine.trellis", sandbox.bytes("m"));
    shell(sandbox, "ln -s a.txt soft; ln a.txt hard");
    const before = contents(sandbox);
    const everywhere = [
      "trellis tag m *.txt >> out.txt",
      "trellis tag m -o a.txt < a.txt",
      "trellis tag m a.txt -o soft",
      "TRELLIS_HOME=. trellis tag mine a.txt -o models/mine.trellis",
    ];
    const natively = [
      "trellis tag m < a.txt >> a.txt",
      "trellis tag m /dev/stdin -o a.txt < a.txt",
      "trellis tag m a.txt -o /dev/fd/3 3>> a.txt",
      "trellis tag m soft -o hard",
      "trellis tag m a.txt >> m",
      "trellis explain m a.txt out.txt >> out.txt",
      "trellis likelihood hmm a.txt out.txt >> out.txt",
      "trellis eval m a.svg --svg a.svg",
      "trellis score a.svg a.conll --svg a.svg",
      "trellis stats a.svg --svg a.svg",
      "trellis compare m a.conll >> a.conll",
      "trellis inspect m >> m",
      "trellis convert a.conll >> a.conll",
      "trellis augment - --lower-case 1 -o a.conll < a.conll",
      "trellis train - -o a.conll < a.conll",
      "trellis train a.conll --word-list a.txt -o a.txt",
      "trellis train a.conll --dev a.svg --checkpoint a.svg -o new",
      "trellis train a.conll --model hmm --init hmm -o hmm",
      "trellis compress m -o m",
      "trellis parser parse parser a.conllu -o a.conllu",
      "trellis parser train a.conllu -o a.conllu",
    ];
    for (const script of kind === "native" ? [...everywhere, ...natively] : everywhere) {
      const { status, stderr } = shell(sandbox, script, program);
      expect(stderr, script).toContain("is an input too");
      expect(status, script).toBe(1);
      expect(contents(sandbox), script).toEqual(before);
    }
  });

  test.for(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
    "leaves nothing behind on %s, and dies of it",
    async (signal, { sandbox }) => {
      sandbox.write("out", "old");
      const child = start(sandbox, ["tag", "en-upos", "-o", "out"]);
      child.stdin.write(story);
      const hidden = () => readdirSync(sandbox.root).filter((name) => name !== "out");
      await vi.waitFor(() => expect(sandbox.bytes(hidden()[0]!)).not.toHaveLength(0), 30_000);
      child.kill(signal);
      expect(await once(child, "exit")).toEqual([null, signal]);
      expect(contents(sandbox)).toEqual({ out: btoa("old") });
    },
  );

  test("leaves nothing behind when a file may grow no further", ({ sandbox }) => {
    sandbox.write("a.txt", story.repeat(1000));
    const { status, stderr } = shell(
      sandbox,
      "ulimit -f 1; trellis tag en-upos a.txt -o out",
      program,
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining("out: cannot write it")]);
    expect(readdirSync(sandbox.root)).toEqual(["a.txt"]);
  });

  test("reads and writes named pipes and process substitutions", ({ sandbox }) => {
    sandbox.write("a.conll", travels);
    const expected = sandbox.succeed(["tag", "en-upos", "a.conll"]);
    for (const script of [
      "trellis tag en-upos <(cat a.conll)",
      "mkfifo in; cat a.conll > in & trellis tag en-upos in",
      "mkfifo out; cat out & trellis tag en-upos a.conll -o out; wait",
      `trellis tag <(cat '${projectPath("models/en-upos.trellis")}') a.conll`,
    ]) {
      expect(shell(sandbox, script, program), script).toMatchObject({
        status: 0,
        stdout: expected,
        stderr: "",
      });
    }
  });

  test("writes through a link, even to a file that is not there yet", ({ sandbox }) => {
    sandbox.write("far/a.txt", story);
    symlinkSync("new.txt", sandbox.path("far/near"));
    symlinkSync("far/near", sandbox.path("link"));
    symlinkSync("circle", sandbox.path("circle"));
    expect(shell(sandbox, "trellis tag en-upos far/a.txt -o link", program).status).toBe(0);
    expect(lstatSync(sandbox.path("link")).isSymbolicLink()).toBe(true);
    expect(readFileSync(sandbox.path("far/new.txt"), "utf8")).toContain("Oslo\tPROPN");
    expect(shell(sandbox, "trellis tag en-upos far/a.txt -o circle", program).status).toBe(1);
  });

  test("keeps its reports out of the output when standard error is closed", ({ sandbox }) => {
    sandbox.write("a.txt", story);
    const command = "trellis tag en-upos a.txt --rule same-type";
    const expected = shell(sandbox, command).stdout;
    expect(shell(sandbox, `${command} 2>&-`, program).stdout).toBe(expected);
    expect(shell(sandbox, `${command} -o out 2>&- <&-; cat out`, program).stdout).toBe(expected);
  });

  test("refuses a huge file that is no model by its start", ({ sandbox }) => {
    const header = '{"w":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}}';
    sandbox.write("foreign", `${String.fromCharCode(header.length).padEnd(8, "\0")}${header}`);
    truncateSync(sandbox.path("foreign"), 1.5e9);
    const limit = kind === "native" ? "ulimit -v 700000;" : "";
    for (const model of ["foreign", "/dev/zero"]) {
      const { stderr } = shell(sandbox, `${limit} trellis tag ${model} < /dev/null`, program);
      expect(stderr).toContain(`${model}: this is not a Trellis model`);
    }
  });
});

test("a pause in a pipe changes nothing", async ({ sandbox }) => {
  const [first, second] = ["Ana moved to New\n", "York City last year.\n"];
  const child = sandbox.start(["tag", "en-ner"]);
  child.stdin.write(first);
  await setTimeout(800);
  child.stdin.end(second);
  const output = (await child.stdout.toArray()).join("");
  expect(output).toContain("York\tI-LOC");
  expect(output).toBe(sandbox.succeed(["tag", "en-ner"], first + second));
});

test("threads that cannot start are refused by name", ({ sandbox }) => {
  sandbox.write("a.conll", travels);
  for (const command of ["tag en-upos a.conll", "train a.conll --optimizer lbfgs"]) {
    const script = `ulimit -s 8192 -v 600000; trellis ${command} --threads 256 -o out`;
    const { status, stderr } = shell(sandbox, script);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/of 256 threads; lower --threads/)]);
    expect(readdirSync(sandbox.root)).toEqual(["a.conll"]);
  }
});

test("a signal that was ignored at the start, as under nohup, stays ignored", ({ sandbox }) => {
  const script = `trap '' HUP; mkfifo in; "$1" tag en-upos in & exec 3> in
    kill -HUP $!; echo Oslo >&3; exec 3>&-; wait $!`;
  expect(shell(sandbox, script)).toMatchObject({ status: 0, stdout: "Oslo\tPROPN\n\n" });
});

test("training may go on from the checkpoint that it writes", ({ sandbox }) => {
  sandbox.write("a.conll", travels);
  const train = ["train", "a.conll", "--checkpoint", "state", "-o", "m"];
  sandbox.succeed([...train, "--epochs", "1"]);
  expect(sandbox.run([...train, "--epochs", "2", "--resume", "state"]).status).toBe(0);
  expect(sandbox.fail(["train", "a.conll", "--resume", "state", "-o", "state"])).toContain("input");
});

test("the n best are written as they are found, in order, in little memory", ({ sandbox }) => {
  sandbox.write("a.txt", `${"Ana moved to the old town and ".repeat(5)}stayed.\n`.repeat(120));
  const command = "trellis tag en-upos a.txt --nbest 1500 --output json";
  const { stdout, stderr } = shell(sandbox, `ulimit -v 300000; ${command} --threads 1 | wc -lc`);
  const [lines, bytes] = stdout.trim().split(/ +/).map(Number);
  expect([lines, stderr]).toEqual([120 * 1500, ""]);
  expect(bytes).toBeGreaterThan(300e6);
  const digest = (threads: number) =>
    shell(sandbox, `trellis tag en-upos a.txt a.txt --nbest 50 --threads ${threads} | cksum`)
      .stdout;
  expect(digest(3)).toBe(digest(1));
});
