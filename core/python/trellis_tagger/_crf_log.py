"""A fitted CRF's `training_log_`, and what `verbose` prints."""

from fractions import Fraction
from typing import Any, NamedTuple


class LabelScore(NamedTuple):
    """One label on the held-out tokens. The ratios are None if no token has that label."""

    match: int
    """The tokens that have the label, and were given it."""
    model: int
    """Those that were given it."""
    ref: int
    """Those that have it."""
    precision: float | None
    recall: float | None
    f1: float | None


def _label_score(match: int, model: int, ref: int) -> LabelScore:
    if ref == 0:
        return LabelScore(match, model, ref, None, None, None)
    return LabelScore(
        match, model, ref, match / max(model, 1), match / ref, 2 * match / (model + ref)
    )


def _held_out_scores(
    counts: dict[str, tuple[int, int, int]], items: int, right_sequences: int, sequences: int
) -> dict[str, Any]:
    scores = {label: _label_score(*triple) for label, triple in counts.items()}
    entries: dict[str, Any] = {"scores": scores}
    for ratio in ("precision", "recall", "f1"):
        total = sum(getattr(score, ratio) or 0 for score in scores.values())
        entries[f"avg_{ratio}"] = total / len(scores)
    for name, accuracy in (
        ("item_accuracy", Fraction(sum(score.match for score in scores.values()), items)),
        ("instance_accuracy", Fraction(right_sequences, sequences)),
    ):
        entries |= {name: accuracy, f"{name}_float": float(accuracy)}
    return entries


class TrainingLog:
    """How a `fit` went.

    Attributes:
        iterations: A dict for each, with `num`, `loss`, `time`, `feature_norm` and
            `active_features`. L-BFGS adds `error_norm`, `linesearch_trials` and `linesearch_step`.
            Held-out data adds `scores` for each label, their means `avg_precision`, `avg_recall`
            and `avg_f1`, `item_accuracy` and `instance_accuracy`.
        last_iteration: The last of them, or None.
        featgen_num_features: The pairs that were given a weight.
        training_seconds: The time that `fit` took.
    """

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self.iterations: list[dict[str, Any]] = []
        self.last_iteration: dict[str, Any] | None = None
        self.featgen_num_features = 0
        self.training_seconds = 0.0

    def _say(self, line: str) -> None:
        if self._verbose:
            print(line, flush=True)

    def _start(self, features: int) -> None:
        self.featgen_num_features = features
        self._say(f"{features:,} features")

    def _add(self, report: dict[str, Any]) -> None:
        held_out = report.pop("held_out", None)
        entry = {"num": len(self.iterations) + 1, "scores": {}, **report}
        line = "iteration {num:<4} loss {loss:<11.2f} active {active_features:<8}"
        line += " norm {feature_norm:<8.2f}"
        if held_out:
            entry |= _held_out_scores(*held_out)
            line += " held out: accuracy {item_accuracy_float:.4f}, macro F1 {avg_f1:.4f}"
        self.iterations.append(entry)
        self.last_iteration = entry
        self._say(line.format(**entry).rstrip())

    def _finish(self, seconds: float) -> None:
        self.training_seconds = seconds
        scores = self.last_iteration["scores"] if self.last_iteration else {}
        if scores:
            width = max(len(label) for label in ["label", *scores])
            self._say(f"{'label':<{width}}  precision  recall      F1  support")
            for label, (_, _, ref, *ratios) in sorted(scores.items()):
                precision, recall, f1 = (ratio or 0 for ratio in ratios)
                self._say(f"{label:<{width}} {precision:10.3f} {recall:7.3f} {f1:7.3f} {ref:8}")
        self._say(f"{len(self.iterations)} iterations in {seconds:.2f} s")
