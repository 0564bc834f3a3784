"""What looking inside a model gives: a lattice, an explanation, and the weights that matter."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ._html import MOST_ROWS, Markup, block, chip, more, note, table
from ._reports import Report

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]


@dataclass(eq=False, repr=False)
class Lattice:
    """The scores of every labelling of a sentence of T tokens, with L labels. A path `y` scores

        start[y[0]] + sum(node[t, y[t]]) + sum(transitions[t - 1, y[t - 1], y[t]]) + stop[y[-1]]

    and has the probability `exp(score - log_partition)`. Minus infinity forbids a step.
    """

    words: list[str]
    labels: list[str]
    """What the arrays' last axes stand for."""
    start: Floats
    """Of shape (L,), as is `stop`."""
    node: Floats
    """The emission scores, of shape (T, L)."""
    transitions: Floats
    """Of shape (T - 1, L, L): step, previous label, label. A MEMM's normalisers are in these."""
    stop: Floats
    marginals: Floats | None
    """The probability of each label at each token, of shape (T, L). None, as is `log_partition`,
    if the model's scores are not probabilities, or if an HMM holds the sentence impossible."""
    log_partition: float | None

    @classmethod
    def of(cls, parts: dict[str, Any], labels: Sequence[str]) -> Lattice:
        """From the core's rows, which leave out the labels of patterns that did not match."""
        import numpy as np

        width, tokens = parts["width"], len(parts["words"])
        lacking = (0, len(labels) - width)

        def rows(name: str, filling: float = -np.inf) -> Floats:
            found = np.frombuffer(parts[name], np.float32).reshape(-1, width)
            return np.pad(found, ((0, 0), lacking), constant_values=filling)

        pairs = rows("pair").reshape(-1, width, len(labels))
        pairs = np.pad(pairs, ((0, 0), lacking, (0, 0)), constant_values=-np.inf)
        # Most models have one matrix for all steps, which this repeats without copying it.
        transitions = np.broadcast_to(pairs, (tokens - 1, len(labels), len(labels)))
        if "leave" in parts:
            transitions = transitions + rows("leave")[:-1, :, np.newaxis]
        return cls(
            parts["words"],
            list(labels),
            rows("start")[0],
            rows("node"),
            transitions,
            rows("stop")[0],
            rows("marginals", 0) if "marginals" in parts else None,
            parts.get("log_partition"),
        )

    def __repr__(self) -> str:
        return f"<Lattice of {len(self.words)} tokens and {len(self.labels)} labels>"

    def _repr_html_(self) -> str:
        most_words, most_labels = 40, 12
        words = self.words[:most_words]
        values = (self.node if self.marginals is None else self.marginals)[:most_words]
        shown = sorted((-values.max(axis=0)).argsort(kind="stable")[:most_labels])

        def cell(value: float) -> str:
            if self.marginals is None:
                return f"{value:.1f}"
            shade = f"background:rgba(86,180,233,{0.6 * value:.2f});padding:.3em;border-radius:4px"
            return Markup(f'<span style="{shade}">{value:.2f}</span>') if value >= 0.005 else "·"

        rows = [(chip(self.labels[label]), *map(cell, values[:, label])) for label in shown]
        what = "emission score" if self.marginals is None else "probability"
        return block(
            note(f"The {what} of each label at each token:"),
            table(("", *words), rows, "lr"),
            more(len(self.labels), len(shown), "labels"),
            more(len(self.words), len(words), "tokens"),
        )


class Reason(NamedTuple):
    """One term of a path's score, under the best path and under its rival."""

    token: int
    word: str
    kind: str
    """Such as "feature" or "transition"."""
    name: str
    score: float
    rival_score: float
    gap: float


@dataclass(repr=False)
class Explanation(Report):
    """Why a token has its label: the best path, against the best one that gives it another."""

    words: list[str]
    token: int
    labels: list[str]
    score: float
    rival_labels: list[str]
    """Empty if no other label is possible there."""
    rival_score: float
    pattern: str
    """The file and line of the pattern that gave the token its label, if one did."""
    reasons: list[Reason]
    """The widest gap comes first. The gaps sum to `score - rival_score`."""

    def _repr_html_(self) -> str:
        headline = note(self.text.partition("\n")[0])
        if not self.rival_labels:
            return block(headline)
        head = ("Word", "Term", chip(self.labels[self.token]), chip(self.rival_labels[self.token]))
        rows = [
            (each.word, each.name, *(f"{value:.2f}" for value in each[4:]))
            for each in self.reasons[: MOST_ROWS // 2]
        ]
        drawn = table((*head, "Gap"), rows, "llr")
        return block(headline, drawn, more(len(self.reasons), len(rows), "terms"))


class Weight(NamedTuple):
    """What a feature adds to the score of a label."""

    label: str
    feature: str
    weight: float


@dataclass(repr=False)
class Inspection(Report):
    """What a model has learnt."""

    labels: list[str]
    features: int
    """How many it has."""
    top_features: list[Weight]
    """Each label's greatest weights. A compressed model has lost its features' names."""
    details: dict[str, Any]
    """All that `trellis inspect --json` gives, such as the template."""

    @classmethod
    def of(cls, report: str, printed: str) -> Inspection:
        """From the core's JSON and text."""
        found = json.loads(report)
        top = [
            Weight(label, feature["name"], feature["weight"])
            for label, features in found.get("top_features", {}).items()
            for feature in features
        ]
        return cls(found["labels"], found["features"], top, found, text=printed)

    @property
    def transitions(self) -> Floats | None:
        """The learnt weights `[previous, label]`, if it has any, without the scheme's rules."""
        import numpy as np

        if "transitions" not in self.details:
            return None
        # JSON has null for minus infinity.
        return np.nan_to_num(np.array(self.details["transitions"], np.float32), nan=-np.inf)

    def _repr_html_(self) -> str:
        if not self.top_features:
            return block(note(f"It has {self.features:,} features, and keeps no names for them."))
        by_label: dict[str, list[str]] = {}
        for label, feature, weight in self.top_features:
            by_label.setdefault(label, []).append(f"{feature} ({weight:.2f})")
        rows = [(chip(label), ", ".join(features)) for label, features in by_label.items()]
        head = ("Label", f"Its greatest weights, of {self.features:,} features")
        return block(table(head, rows, "l"))
