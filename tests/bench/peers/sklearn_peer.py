"""Time a CRF's fit and predict on feature dicts, and print the costs as JSON.

python sklearn_peer.py PACKAGE TRAIN TEST PARAMETERS PREDICTED WEIGHTS

PACKAGE is sklearn_crfsuite or trellis_tagger, and PARAMETERS are the CRF's, as JSON. Each file has
a word, its part of speech and a label on each line. PREDICTED gets the test file's words with
their gold and predicted labels, and WEIGHTS the model's weights.
"""

import importlib
import json
import resource
import sys
from pathlib import Path

from common import Sentence, read_columns, timed

sys.path.insert(0, str(Path(__file__).parents[3] / "core/python"))


def token_features(rows: Sentence, index: int) -> dict[str, object]:
    """The word with its endings and case, its part of speech, and less of each neighbour."""
    word = rows[index][0]
    features: dict[str, object] = {
        "bias": 1.0,
        "suffix3": word[-3:],
        "suffix2": word[-2:],
        "digits": word.isdigit(),
    }
    for offset, side in ((0, ""), (-1, "previous "), (1, "next ")):
        if not 0 <= index + offset < len(rows):
            features[f"no {side}word"] = True
            continue
        word, tag = rows[index + offset][:2]
        values = (word.lower(), word.istitle(), word.isupper(), tag, tag[:2])
        for name, value in zip(("lower", "title", "upper", "tag", "class"), values, strict=True):
            features[sys.intern(side + name)] = value
    return features


def feature_dicts(sentences: list[Sentence]) -> list[list[dict[str, object]]]:
    return [[token_features(rows, index) for index in range(len(rows))] for rows in sentences]


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def main(
    package: str, train_file: str, test_file: str, parameters: str, output: str, weights: str
) -> None:
    crf = importlib.import_module(package).CRF(**json.loads(parameters))
    train, test = read_columns(train_file), read_columns(test_file)
    train_dicts, test_dicts = feature_dicts(train), feature_dicts(test)
    labels = [[row[-1] for row in rows] for rows in train]

    before = peak_megabytes()
    with timed() as fit:
        crf.fit(train_dicts, labels)
    runs = []
    for _ in range(5):
        with timed() as predict:
            predicted = crf.predict(test_dicts)
        runs.append(predict)

    with Path(output).open("w", encoding="utf-8") as file:
        for rows, guesses in zip(test, predicted, strict=True):
            for row, guess in zip(rows, guesses, strict=True):
                print(row[0], row[-1], guess, file=file)
            print(file=file)
    last = crf.training_log_.last_iteration
    costs = {
        "fit": fit,
        "predict": sorted(runs, key=lambda seconds: seconds["cpu"])[len(runs) // 2],
        "megabytes": peak_megabytes() - before,
        "iterations": last["num"],
        "loss": last["loss"],
    }
    pairs = crf.state_features_ | crf.transition_features_
    Path(weights).write_text(json.dumps({" ".join(pair): value for pair, value in pairs.items()}))
    print(json.dumps(costs))


if __name__ == "__main__":
    main(*sys.argv[1:])
