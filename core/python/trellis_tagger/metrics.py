"""Scores for lists of label sequences, in place of `sklearn_crfsuite.metrics`.

The `flat_` functions count tokens, and pass their keywords on to scikit-learn's function of the
same name. Published results on entities count whole spans instead, as `trellis_tagger.score` does.
"""

# What scikit-learn takes and gives depends on the keywords.
# ruff: noqa: ANN401

from collections.abc import Iterable
from typing import Any, TypeAlias

from ._errors import TrellisError
from .utils import flatten

Labels: TypeAlias = Iterable[Iterable[str]]

__all__ = [
    "flat_accuracy_score",
    "flat_classification_report",
    "flat_f1_score",
    "flat_fbeta_score",
    "flat_precision_score",
    "flat_recall_score",
    "sequence_accuracy_score",
]


def _as_lists(y_true: Labels, y_pred: Labels) -> tuple[list[list[str]], list[list[str]]]:
    gold, predicted = [list(labels) for labels in y_true], [list(labels) for labels in y_pred]
    if len(gold) != len(predicted):
        raise TrellisError(f"y_true has {len(gold)} sequences, but y_pred has {len(predicted)}")
    return gold, predicted


def _flattened(y_true: Labels, y_pred: Labels) -> tuple[list[str], list[str]]:
    gold, predicted = _as_lists(y_true, y_pred)
    for index, (left, right) in enumerate(zip(gold, predicted, strict=True)):
        if len(left) != len(right):
            raise TrellisError(
                f"y_true[{index}] and y_pred[{index}] differ in length: "
                f"{len(left)} and {len(right)}"
            )
    return flatten(gold), flatten(predicted)


def _share_equal(gold: list[Any], predicted: list[Any]) -> float:
    right = sum(bool(left == right) for left, right in zip(gold, predicted, strict=True))
    return right / max(len(gold), 1)


def _from_sklearn(name: str, y_true: Labels, y_pred: Labels, **keywords: Any) -> Any:
    from sklearn import metrics  # It is optional, and takes a second to import.

    return getattr(metrics, name)(*_flattened(y_true, y_pred), **keywords)


def flat_accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    """The share of the tokens that have the right label."""
    return _share_equal(*_flattened(y_true, y_pred))


def sequence_accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    """The share of the sequences in which every label is right."""
    return _share_equal(*_as_lists(y_true, y_pred))


def flat_precision_score(y_true: Labels, y_pred: Labels, **keywords: Any) -> Any:
    """Precision over the tokens. Give `average`, and `labels` to leave out O."""
    return _from_sklearn("precision_score", y_true, y_pred, **keywords)


def flat_recall_score(y_true: Labels, y_pred: Labels, **keywords: Any) -> Any:
    """Recall over the tokens. Give `average`, and `labels` to leave out O."""
    return _from_sklearn("recall_score", y_true, y_pred, **keywords)


def flat_f1_score(y_true: Labels, y_pred: Labels, **keywords: Any) -> Any:
    """F1 over the tokens. Give `average`, and `labels` to leave out O."""
    return _from_sklearn("f1_score", y_true, y_pred, **keywords)


def flat_fbeta_score(y_true: Labels, y_pred: Labels, beta: float, **keywords: Any) -> Any:
    """The F score over the tokens in which recall weighs `beta` times as much as precision."""
    return _from_sklearn("fbeta_score", y_true, y_pred, beta=beta, **keywords)


def flat_classification_report(
    y_true: Labels, y_pred: Labels, labels: Iterable[str] | None = None, **keywords: Any
) -> Any:
    """A table of each label's precision, recall and F1 over the tokens."""
    return _from_sklearn("classification_report", y_true, y_pred, labels=labels, **keywords)
