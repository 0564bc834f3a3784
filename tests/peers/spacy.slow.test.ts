import { expect } from "vitest";

import { test } from "../cli/sandbox.ts";
import { pythonWith } from "../support/python.ts";
import { markedSentences } from "../support/values.ts";

type PeerSpan = [start: number, end: number, labels: string[]];
interface Tagged {
  tokens: { start: number; end: number }[];
  spans: { start: number; end: number; type: string }[];
}

// Few patterns leave gaps between their matches, and many fight over every token.
const rounds = Array.from({ length: 24 }, (_, seed) => ({ seed, count: [2, 8, 40][seed % 3]! }));

test.for(rounds)(
  "matches agree with spaCy's EntityRuler: $count patterns, seed $seed",
  ({ seed, count }, { sandbox, skip }) => {
    const python = pythonWith(skip, "spacy", sandbox.root);
    const text = [...markedSentences("test"), ...markedSentences("development")]
      .map(({ text }) => text)
      .join("\n");
    const alone = ["tag", "none", "--patterns"];
    sandbox.write(
      "words.conll",
      sandbox.succeed([...alone, "en-values", "--sentences", "lines"], text),
    );
    const args = ["words.conll", seed, count, 20, "patterns.jsonl"].map(String);
    const { spans: theirs } = python("bench/peers/spacy_peer.py", ...args) as {
      spans: PeerSpan[][];
    };

    const ours = sandbox
      .succeed([...alone, "patterns.jsonl", "words.conll", "--output", "json"])
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as Tagged);
    expect(theirs.flat().length).toBeGreaterThan(10);
    expect(ours).toHaveLength(theirs.length);
    ours.forEach(({ tokens, spans }, sentence) => {
      expect(spans, `sentence ${sentence}`).toMatchObject(
        theirs[sentence]!.map(([first, end, labels]) => ({
          start: tokens[first]!.start,
          end: tokens[end - 1]!.end,
          type: expect.toBeOneOf(labels) as string,
        })),
      );
    });
  },
);
