"""A fitted CRF's `tagger_`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeAlias

from . import _core
from ._errors import TrellisError
from ._features import Features

Sequence: TypeAlias = Iterable[Features]


class ModelInfo:
    """A model's weights and names. Each is worked out when it is first read."""

    def __init__(self, fitted: _core.FittedCrf) -> None:
        self._fitted = fitted

    @cached_property
    def state_features(self) -> dict[tuple[str, str], float]:
        """`{(attribute, label): weight}`, without the weights of 0."""
        return self._fitted.state_features()

    @cached_property
    def transitions(self) -> dict[tuple[str, str], float]:
        """`{(previous label, label): weight}`, without the weights of 0."""
        return self._fitted.transition_features()

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each label's number, as text."""
        return {name: str(number) for number, name in enumerate(self._fitted.labels())}

    @cached_property
    def attributes(self) -> dict[str, str]:
        """Each attribute's number, as text."""
        return {name: str(number) for number, name in enumerate(self._fitted.attributes())}


class ItemTagger:
    """The methods of python-crfsuite's `Tagger`, on a model that is already open.

    It remembers one sequence, so threads that share a CRF should call the CRF's own methods.
    """

    def __init__(self, fitted: _core.FittedCrf) -> None:
        self._fitted = fitted
        self._info = ModelInfo(fitted)
        self._sequence: list[Features] = []
        self._marginals: list[dict[str, float]] | None = None

    @staticmethod
    def of(contents: bytes, name: str = "") -> ItemTagger:
        """The model in a file's contents. `name` is the file's, for messages."""
        return ItemTagger(_core.FittedCrf.load(contents, name))

    def __reduce__(self) -> tuple[Callable[[bytes], ItemTagger], tuple[bytes]]:
        return ItemTagger.of, (self._fitted.save(),)

    def labels(self) -> list[str]:
        """The model's labels."""
        return self._fitted.labels()

    def info(self) -> ModelInfo:
        """The model's weights."""
        return self._info

    def set(self, xseq: Sequence) -> None:
        """Chooses the sequence for `tag`, `marginal` and `probability`."""
        self._sequence = list(xseq)
        self._marginals = None

    def tag(self, xseq: Sequence | None = None) -> list[str]:
        """The best labels for the sequence. If one is given, it is `set` first."""
        if xseq is not None:
            self.set(xseq)
        return self._fitted.predict((self._sequence,), True)[0]

    def marginal(self, y: str, pos: int) -> float:
        """The probability that the token at `pos` has the label `y`."""
        if self._marginals is None:
            self._marginals = self._fitted.marginals((self._sequence,), True)[0]
        if not 0 <= pos < len(self._marginals):
            raise TrellisError(f"there is no token {pos} in a sequence of {len(self._marginals)}")
        if y not in self._marginals[pos]:
            raise TrellisError(f"the model has no label {y!r}")
        return self._marginals[pos][y]

    def probability(self, yseq: Iterable[str]) -> float:
        """The probability that the sequence has just these labels."""
        return self._fitted.probability(self._sequence, yseq)
