"""Feature functions, and how a model's card remembers the one that it needs."""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from . import _core
from ._errors import TrellisError, warn

Features: TypeAlias = Mapping[str, object] | Iterable[str]
"""A token's features: a dict as sklearn-crfsuite takes it, or a list of names."""

FeatureFunction: TypeAlias = Callable[[Any, int], Features]
"""`function(words, index)` gives the features of the word at that index."""

NAME_KEY: str = _core.feature_function_key
CHECK_KEY = "feature check"

_PROBE = ["The", "U.N.", "paid", "Ana", "$", "3,500", "in", "mid-2019", "for", "running", "."]


class Words(list[str]):
    """The words that a feature function is given, if the corpus has other input columns too."""

    def __init__(self, words: Iterable[str], columns: list[list[str]]) -> None:
        super().__init__(words)
        self.columns = columns
        """`columns[0][index]` is a word's cell in the first of those, often its part of speech."""


def name_of(function: FeatureFunction) -> str:
    """What a card calls the function."""
    named = getattr(function, "func", function)  # functools.partial has no name of its own.
    return str(getattr(named, "__name__", type(named).__name__))


def check_of(function: FeatureFunction) -> str:
    """A checksum of the function's features for a fixed sentence. Empty if it gives none."""
    try:
        features = _core.list_features(_PROBE, function)
    except Exception:  # It may well need words or columns that only its own corpus has.
        return ""
    # Another machine's arithmetic may differ in the last digits.
    rounded = [{name: f"{value:.4g}" for name, value in token.items()} for token in features]
    return f"{zlib.crc32(json.dumps(rounded, sort_keys=True).encode()):08x}"


def require_fit(card: Mapping[str, str], function: FeatureFunction | None, place: str) -> None:
    """Raises unless the model and the function, or the lack of one, go together."""
    needed = card.get(NAME_KEY)
    if needed is None and function is None:
        return
    if needed is None:
        raise TrellisError(f"{place}this model has no feature function; leave out `features`")
    if function is None:
        raise TrellisError(
            f"{place}this model needs the Python function {needed!r} for its features, which no "
            f"file can hold; give it again, as in load(..., features={needed})"
        )
    if not callable(function):
        raise TypeError(f"`features` must be a function, not {type(function).__name__}")
    if CHECK_KEY in card and check_of(function) not in (card[CHECK_KEY], ""):
        warn(
            f"{place}{name_of(function)!r} gives other features than {needed!r} did in training, "
            "so the labels may be wrong; give the function as it was, or train again"
        )
