"""Writes random gold and predicted labels as columns, and prints seqeval's span counts for them.

    python seqeval_counts.py SCHEME lenient|strict FILE

Each hundred sequences have span types of their own, so that wrong counts are unlikely to cancel.
"""

import json
import random
import sys

from seqeval import scheme as schemes
from seqeval.metrics.sequence_labeling import get_entities

PREFIXES = {"IOB1": "BI", "IOB2": "BI", "IOBES": "BIES", "BILOU": "BILU"}
SEQUENCES = 10_000


def random_pair(generator: random.Random, prefixes: str, group: int) -> tuple[list[str], list[str]]:
    labels = ["O"] + [f"{prefix}-{kind}{group}" for prefix in prefixes for kind in ("X", "Y-Z")]
    gold = generator.choices(labels, k=generator.randint(1, 10))
    return gold, [label if generator.random() < 0.7 else generator.choice(labels) for label in gold]


def spans(labels: list[str], scheme: str, mode: str) -> set[tuple[str, int, int]]:
    if mode == "lenient":
        return set(get_entities(labels))
    entities = schemes.Entities([labels], getattr(schemes, scheme)).entities[0]
    return {(entity.tag, entity.start, entity.end) for entity in entities}


def main(scheme: str, mode: str, path: str) -> None:
    generator = random.Random(1)
    counts = {}
    with open(path, "w", encoding="utf-8") as columns:
        for index in range(SEQUENCES):
            pair = random_pair(generator, PREFIXES[scheme], index // 100)
            columns.writelines(f"word {gold} {guess}\n" for gold, guess in zip(*pair, strict=True))
            columns.write("\n")
            gold, predicted = (spans(labels, scheme, mode) for labels in pair)
            found = {"gold": gold, "predicted": predicted, "correct": gold & predicted}
            for name, group in found.items():
                for kind, _, _ in group:
                    counts.setdefault(kind, dict.fromkeys(found, 0))[name] += 1
    print(json.dumps(counts))


main(*sys.argv[1:])
