"""Time the Python package, or spaCy, on a file with a text on each line.

python python_package.py CLOCK FILE trellis PACKAGE_FOLDER
python python_package.py CLOCK FILE spacy MODEL_FOLDER

Each rate is in characters a second, since the two cut tokens differently. Loading is not timed.
"""

import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from common import timed

clock, file, contestant, folder = sys.argv[1:]
texts = Path(file).read_text("utf-8").splitlines()


def seconds_of(work: Callable[[], object]) -> float:
    with timed() as seconds:
        work()
    return seconds[clock]


def time_spacy() -> dict[str, float]:
    import spacy

    # Only the part that finds entities runs, and a sample is enough to time it.
    nlp = spacy.load(folder, enable=["ner"])
    sample = texts[:2000]
    list(nlp.pipe(texts[-50:]))
    seconds = seconds_of(lambda: sum(len(doc.ents) for doc in nlp.pipe(sample)))
    return {"rate": sum(map(len, sample)) / seconds}


def time_trellis() -> dict[str, float]:
    sys.path.insert(0, folder)
    import trellis_tagger as trellis

    def rate_of(model: str, keep: Callable[..., object]) -> float:
        # A new tagger has met none of the words, as the command has not.
        def once() -> float:
            tagger = trellis.load(model)
            return seconds_of(lambda: keep(tagger.tag_many(texts)))

        return sum(map(len, texts)) / statistics.median(once() for _ in range(3))

    def count_spans(results: list[trellis.TaggedText]) -> int:
        return sum(len(tagged.spans) for tagged in results)

    tagger = trellis.load("en-upos")
    short = [text for text in texts if len(text) <= 80][:1000]
    fixed = ["Maria Lopez moved to Oslo."] * 20_000
    tagger.tag("It is ready.")
    return {
        "rate": rate_of("en-ner", count_spans),
        "keptRate": rate_of("en-ner", list),
        "uposRate": rate_of("en-upos", count_spans),
        "newCall": seconds_of(lambda: all(map(tagger.tag, short))) / len(short),
        "call": seconds_of(lambda: all(map(tagger.tag, fixed))) / len(fixed),
    }


print(json.dumps(time_spacy() if contestant == "spacy" else time_trellis()))
