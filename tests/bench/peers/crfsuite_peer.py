"""Train and time CRFsuite on column files, and print one JSON object.

With --template the features are those of a CRF++ template; without, a usual set built from the word
alone. Only CRFsuite's C code is timed, on features prepared beforehand. Its memory is how far the
process grows, from before the features are handed over to the end of training.
"""

import argparse
import json
import re
import resource
import sys
import tempfile
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import pycrfsuite
from common import Sentence, read_columns, timed
from seqeval.metrics import accuracy_score, f1_score

Extractor = Callable[[Sentence], list[list[str]]]
MACRO = re.compile(r"%x\[(-?\d+),(\d+)\]")
MOST_TAGGED_SENTENCES = 10_000  # Prepared features take much memory.


def template_features(path: str) -> Extractor:
    lines = [line for line in Path(path).read_text().splitlines() if line.startswith("U")]
    patterns = [
        (MACRO.sub("{}", line), [(int(o), int(c)) for o, c in MACRO.findall(line)])
        for line in lines
    ]

    def extract(sentence: Sentence) -> list[list[str]]:
        def cell(row: int, column: int) -> str:
            if row < 0:
                return f"_B{row}"
            beyond = row - len(sentence) + 1
            return f"_B+{beyond}" if beyond > 0 else sentence[row][column]

        return [
            [text.format(*(cell(i + o, c) for o, c in cells)) for text, cells in patterns]
            for i in range(len(sentence))
        ]

    return extract


def shape(word: str) -> str:
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return "".join(kind for kind, _ in groupby(kinds))


def word_features(sentence: Sentence) -> list[list[str]]:
    words = ["<s>"] * 2 + [row[0] for row in sentence] + ["</s>"] * 2
    lower, shapes = [w.lower() for w in words], [shape(w) for w in words]
    return [
        [
            "bias",
            f"word={words[i]}",
            f"left={lower[i - 1]}|{lower[i]}",
            f"right={lower[i]}|{lower[i + 1]}",
        ]
        + [f"lower{o}={lower[i + o]}" for o in range(-2, 3)]
        + [f"shape{o}={shapes[i + o]}" for o in range(-1, 2)]
        + [f"suffix3{o}={lower[i + o][-3:]}" for o in (-1, 1)]
        + [f"suffix{n}={lower[i][-n:]}" for n in range(1, 5)]
        + [f"prefix{n}={lower[i][:n]}" for n in range(1, 4)]
        for i in range(2, len(words) - 2)
    ]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--template")
    parser.add_argument("--tag", help="the file to time tagging on, if not the test file")
    parser.add_argument("--algorithm", default="lbfgs")
    parser.add_argument("--params", type=json.loads, default={})
    args = parser.parse_args()

    extract = template_features(args.template) if args.template else word_features
    train, test = read_columns(args.train), read_columns(args.test)
    before = peak_megabytes()
    trainer = pycrfsuite.Trainer(args.algorithm, args.params, verbose=False)
    for sentence in train:
        trainer.append(extract(sentence), [row[-1] for row in sentence])
    with tempfile.NamedTemporaryFile() as model:
        with timed() as training:
            trainer.train(model.name)
        megabytes = peak_megabytes() - before
        tagger = pycrfsuite.Tagger()
        tagger.open(model.name)

    gold = [[row[-1] for row in sentence] for sentence in test]
    guesses = [tagger.tag(extract(sentence)) for sentence in test]
    has_spans = any(label.startswith(("B-", "I-")) for labels in gold for label in labels)

    to_tag = read_columns(args.tag)[:MOST_TAGGED_SENTENCES] if args.tag else test
    items = [pycrfsuite.ItemSequence(extract(sentence)) for sentence in to_tag]
    with timed() as tagging:
        for item in items:
            tagger.tag(item)

    print(
        json.dumps(
            {
                "score": 100 * (f1_score if has_spans else accuracy_score)(gold, guesses),
                "loss": trainer.logparser.last_iteration["loss"],
                "training": training,
                "megabytes": megabytes,
                "tagging": tagging,
                "tagged_tokens": sum(map(len, to_tag)),
            }
        )
    )


if __name__ == "__main__":
    main()
