"""Answers a call of tests/api/same-answers.test.ts, in the shape of the command line's JSON."""

import json
import re
import sys
from pathlib import Path

import trellis_tagger as trellis


def without_absent(part):
    fields = part._asdict().items()
    return {name: value for name, value in fields if value is not None and value is not False}


def tag(text, **options):
    (sentence,) = trellis.load("m").tag(text, **options)
    return {
        "tokens": [without_absent(token) for token in sentence.tokens],
        "spans": [without_absent(span) for span in sentence.spans],
        "score": sentence.score,
    }


def explain(words, token, **options):
    why = trellis.load("m").explain(words, token, **options)
    shared = ("token", "kind", "score", "rival_score")
    reasons = [{name: getattr(reason, name) for name in shared} for reason in why.reasons]
    names = ("labels", "score", "rival_labels", "rival_score")
    return {name: getattr(why, name) for name in names} | {"reasons": reasons}


def train(corpus, output, **options):
    trellis.train(corpus, **options).save(output)


def compress(output, **options):
    trellis.load("m").compress(**options).save(output)


CALLS = {
    "train": train,
    "compress": compress,
    "tag": tag,
    "write": lambda text, **options: trellis.load("m").write(text, **options),
    "explain": explain,
    "evaluate": lambda path, **options: trellis.evaluate("m", Path(path), **options).details,
    "score": lambda gold, guess, **options: trellis.score(gold, guess, **options).details,
    "compare": lambda gold, **options: trellis.compare({"m": "m"}, gold, **options).details,
}

name, arguments, given = json.loads(sys.argv[1])
keywords = {re.sub("[A-Z]", r"_\g<0>", key).lower(): value for key, value in given.items()}
print(json.dumps(CALLS[name](*arguments, **keywords)))
