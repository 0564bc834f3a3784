import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";

import type { Stack, TagModule } from "../../web/api/bindings.ts";
import { shippedModel } from "../support/paths.ts";
import { modules, type Sentence, type TagOptions, trellis } from "./package.ts";

const entities = await trellis.loadTagger(shippedModel("en-ner"));
const speech = await trellis.loadTagger(shippedModel("en-upos"));
const story = "Maria Lopez moved to Oslo in May. She works for the Red Cross there.";

const tokensOf = (sentences: Sentence[]) => sentences.flatMap((sentence) => sentence.tokens);
const labelsOf = (sentences: Sentence[]) => tokensOf(sentences).map((token) => token.label);

describe("loading", () => {
  const file = readFileSync(shippedModel("en-ner"));

  test("takes a path, a file URL, a buffer, or a view into a larger one", async () => {
    const padded = new Uint8Array(file.length + 3);
    padded.set(file, 3);
    const url = pathToFileURL(shippedModel("en-ner"));
    for (const source of [url, url.href, new Uint8Array(file).buffer, padded.subarray(3)]) {
      expect((await trellis.loadTagger(source)).tag(story)).toEqual(entities.tag(story));
    }
  });

  test("leaves the caller free to reuse its bytes", async () => {
    const bytes = Buffer.from(file);
    const tagger = await trellis.loadTagger(bytes);
    bytes.fill(0);
    expect(await tagger.inspect()).toEqual(await entities.inspect());
  });

  test("names the file that is missing or is no model", async () => {
    await expect(trellis.loadTagger("absent.trellis")).rejects.toThrow("absent.trellis");
    await expect(trellis.loadTagger(import.meta.filename)).rejects.toThrow("tagger.test.ts");
    await expect(trellis.loadTagger(file.subarray(0, -1))).rejects.toThrow("the given bytes");
  });

  test("tells what the model is", () => {
    expect(entities.info).toMatchObject({
      kind: "crf",
      scheme: expect.stringMatching(/^(io|bi)/) as string,
    });
    expect(entities.info.types).toContain("PER");
    expect(speech.info).toMatchObject({ scheme: "none", types: [], probabilistic: true });
  });
});

describe("tag", () => {
  test("gives plain sentences of tokens and spans", () => {
    const sentences = entities.tag(story);
    expect(sentences).toHaveLength(2);
    expect(sentences[0]?.spans[0]).toEqual({ text: "Maria Lopez", start: 0, end: 11, type: "PER" });
    expect(sentences[0]?.tokens[0]).toEqual({ text: "Maria", start: 0, end: 5, label: "B-PER" });
    expect(JSON.parse(JSON.stringify(sentences))).toStrictEqual(sentences);
  });

  test.for(["", " \n\t "])("finds no sentence in %j", (text) => {
    expect(entities.tag(text)).toEqual([]);
  });

  test.for([
    ["an emoji", "Hi 😀 Zoë", 6],
    ["a lone high surrogate", "Hi \uD83D Zoë", 5],
    ["a lone low surrogate", "Hi \uDE00 Zoë", 5],
    ["a byte order mark", "\uFEFFHi Zoë", 4],
    ["a null character", "Hi \0 Zoë", 5],
    ["text of three bytes a unit", `${"語".repeat(50)} Zoë`, 51],
  ] as const)("counts UTF-16 units after %s", ([, text, start]) => {
    expect(tokensOf(speech.tag(text)).at(-1)).toMatchObject({ text: "Zoë", start, end: start + 3 });
  });

  test("gives confidences only when asked", () => {
    expect(tokensOf(entities.tag(story))[0]).not.toHaveProperty("confidence");
    const [{ tokens, spans }] = entities.tag(story, { confidence: true }) as [Sentence];
    expect(spans[0]?.confidence).toBeGreaterThan(0.3);
    expect(spans[0]?.confidence).toBeLessThanOrEqual(tokens[0]!.confidence! + 1e-6);
  });

  test("numbers pins through the whole text", () => {
    const index = tokensOf(entities.tag(story)).findIndex(({ text }) => text === "works");
    expect(labelsOf(entities.tag(story, { pins: { [index]: "B-LOC" } }))[index]).toBe("B-LOC");
  });

  test("marks an illegal label, which only switching the constraints off allows", () => {
    const pins = { 0: "O", 1: "I-PER" };
    expect(() => entities.tag(story, { pins })).toThrow("I-PER");
    const tokens = tokensOf(entities.tag(story, { pins, constraints: false }));
    expect(tokens.slice(0, 3).map(({ illegal }) => illegal)).toEqual([undefined, true, undefined]);
  });

  test.for([
    [{ decoder: "psychic" }, "viterbi"],
    [{ beam: 0 }, "from 1 to 10000"],
    [{ beam: 2.5 }, "whole number"],
    [{ beam: "4" }, "`beam` must be a number"],
    [{ pins: { 0: "B-FOOD" } }, "B-FOOD"],
    [{ pins: { 99: "O" } }, "99"],
    [{ pins: { first: "O" } }, "first"],
    [{ confidense: true }, 'unknown option "confidense"'],
    [{ confidence: "yes" }, "`confidence` must be true or false"],
    [{ decoder: "greedy", beam: 2 }, "`beam` is for the beam decoder"],
    [{ pins: new Set(["O"]) }, "`pins` must be an object or a Map"],
    ["beam", "must be an object"],
  ] as const)("refuses %j with a real Error", ([options, message]) => {
    const call = () => entities.tag(story, options as TagOptions);
    expect(call).toThrow(Error);
    expect(call).toThrow(message);
  });

  test("honours pins in a Map", () => {
    const pins = new Map([[2, "B-LOC"]]);
    expect(labelsOf(entities.tag(story, { pins }))[2]).toBe("B-LOC");
  });

  test("gives names that a caller may reorder", async () => {
    const tagger = await trellis.loadTagger(shippedModel("en-ner"));
    const { labelNames, typeNames } = tagger.tagPacked(story);
    for (const names of [labelNames, typeNames, tagger.info.labels, tagger.info.types]) {
      (names as string[]).push((names as string[]).shift()!);
    }
    expect(tagger.tag(story)).toEqual(entities.tag(story));
  });

  test("refuses what is no text", () => {
    expect(() => entities.tag(undefined as unknown as string)).toThrow("must be a string");
  });
});

describe("tokens that are already split", () => {
  const words = ["😀", "Maria", "Lopez", "ran"];

  test("have offsets into their words joined by spaces", () => {
    expect(entities.tagTokens(words)).toEqual(entities.tag(words.join(" "))[0]);
    expect(entities.tagTokens([])).toEqual({ tokens: [], spans: [], score: 0 });
  });

  test("are refused a list of the n best that would fill the heap", async () => {
    const many = Array<string>(6000).fill("run");
    expect(() => speech.nbest(many, 10_000)).toThrow("at most 2000000 tokens");
    await expect(speech.analyse(many, { nbest: 10_000 })).rejects.toThrow(
      "lower `beam` or `nbest`",
    );
  });

  test("have their n best listed in order, from Viterbi's", () => {
    const best = entities.nbest(words, 5);
    expect(best[0]).toEqual(entities.tagTokens(words));
    expect(new Set(best.map((one) => labelsOf([one]).join())).size).toBe(5);
    expect(best.toSorted((a, b) => b.score - a.score)).toEqual(best);
  });
});

test("three decoders in one pass give what each gives alone, and say where they part", async () => {
  // "a" is more often X, so greedy commits to that before it sees "c".
  const content = "a X\nb X\n\n".repeat(30) + "a Y\nc Y\n\n".repeat(10);
  const { model } = await trellis.train({ content }, { model: "hmm", sentences: "lines" });
  const tagger = await trellis.loadTagger(model);
  const text = "a b\na c\n";
  const compared = tagger.compareDecoders(text, { beam: 2 });
  for (const decoder of ["greedy", "beam", "viterbi"] as const) {
    expect(compared[decoder]).toEqual(
      tagger.tagPacked(text, decoder === "beam" ? { beam: 2 } : { decoder }),
    );
  }
  expect(compared.disagreements).toEqual([
    { sentence: 1, greedyLeftAt: 0, beamLostAt: null, leastWidth: 2 },
  ]);
});

test("part of a packed result can be unpacked", () => {
  expect(trellis.unpack(story, entities.tagPacked(story), 1, 2)).toEqual(
    entities.tag(story).slice(1),
  );
});

describe("the module", () => {
  test.for(["tagModule", "labModule"] as const)("%s uses SIMD", async (name) => {
    expect((await modules[name]()).describeRuntime().simd).toBe("wasm-simd");
  });

  test.for(["tagModule", "labModule"] as const)(
    "%s traps when its stack overflows",
    async (name) => {
      const module = (await modules[name]()) as TagModule & Stack;
      const model = module.loadModel(readFileSync(shippedModel("en-upos")))!;
      const before = module.tagText(model, story, {}, false);
      const top = module.stackSave();
      // Each call is made from inside the one before, until the module's stack runs out.
      const room = 768 * 1024 - 4096;
      const nested = (): unknown =>
        module.tagText(
          model,
          story,
          {
            get confidence() {
              return Boolean(nested());
            },
          },
          false,
        );
      module.stackRestore(top - room);
      expect(nested).toThrow(WebAssembly.RuntimeError);
      module.stackRestore(top);
      expect(module.tagText(model, story, {}, false)).toEqual(before);
      model.delete();
    },
  );

  test("has a flat heap over 100,000 calls, good and bad, and keeps the first result", async () => {
    const module = await modules.tagModule();
    const first = entities.tagPacked(story);
    const copy = structuredClone(first);
    const heapAfter = (rounds: number) => {
      for (let round = 0; round < rounds; ++round) {
        entities.tag("Ana ran.");
        entities.tagTokens(["Ana", "ran"], { confidence: true });
        entities.compareDecoders("Ana ran.");
        try {
          entities.tag("Ana", { beam: 0 });
        } catch {
          // A failure must leak neither heap nor stack.
        }
      }
      return module.describeRuntime().heapBytes;
    };
    const warm = heapAfter(100);
    expect(heapAfter(25_000)).toBeLessThanOrEqual(warm + 1024);
    expect(first).toEqual(copy);
  });

  test("loses no stack to exceptions that JavaScript throws through it", async () => {
    const failure = new Error("from a getter");
    const options = {
      get constraints(): boolean {
        throw failure;
      },
    };
    const errors = new Set<unknown>();
    for (let call = 0; call < 40_000; ++call) {
      await speech.analyse(["Ana"], options).catch((error: unknown) => errors.add(error));
    }
    expect([...errors]).toEqual([failure]);
    expect((await speech.analyse(["Ana"])).node).toHaveLength(1);
  });

  test("keeps a large file out of the small module, whose memory would never shrink", async () => {
    const load = vi.spyOn(await modules.tagModule(), "loadModel");
    onTestFinished(() => load.mockRestore());
    await expect(trellis.loadTagger(new Uint8Array(20e6))).rejects.toThrow("not a Trellis model");
    expect(load.mock.calls.length).toBe(0);
  });

  test("frees a model that is disposed of", async () => {
    const module = await modules.tagModule();
    const before = module.describeRuntime().heapBytes;
    const tagger = await trellis.loadTagger(shippedModel("en-upos"));
    tagger.dispose();
    tagger.dispose();
    expect(module.describeRuntime().heapBytes).toBeLessThanOrEqual(before + 1024);
    expect(() => tagger.tag(story)).toThrow("disposed");
    await expect(tagger.inspect()).rejects.toThrow("disposed");
  });
});

describe("looking inside", () => {
  const words = ["Maria", "Lopez", "ran", "home"];

  test("a lattice's parts add up to each path's score", async () => {
    const { start, node, transitions, stop, viterbi, marginals } = await entities.analyse(words);
    const path = viterbi.labels;
    const steps = path.map(
      (label, token) =>
        node[token]![label]! +
        (token === 0 ? start[label]! : transitions[token]![path[token - 1]!]![label]!),
    );
    const tagged = entities.tagTokens(words, { confidence: true });
    expect(steps.reduce((sum, step) => sum + step, stop[path.at(-1)!]!)).toBeCloseTo(
      tagged.score,
      3,
    );
    expect(marginals[0]?.[path[0]!]).toBeCloseTo(tagged.tokens[0]!.confidence!, 4);
  });

  test("a label's reasons add up to its lead over the rival", async () => {
    const byFeatures = await speech.explain(["the", "dog", "ran"], 1, { rival: "VERB" });
    const byNetwork = await entities.explain(words, 1, { rival: "O" });
    expect(byFeatures.reasons.some(({ name }) => name.includes("dog"))).toBe(true);
    expect(byNetwork.rival?.labels[1]).toBe("O");
    for (const { path, rival, reasons } of [byFeatures, byNetwork]) {
      const total = reasons.reduce((sum, { gap }) => sum + gap, 0);
      expect(total).toBeCloseTo(path.score - rival!.score, 3);
    }
  });

  test("only an HMM has a likelihood", async () => {
    await expect(entities.logLikelihood(words)).rejects.toThrow("HMM");
  });
});
