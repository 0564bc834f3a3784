"""What tagging gives. The extension module makes these, with their fields in this order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from . import _core, _html


class Token(NamedTuple):
    """A word or a punctuation mark, with its label. `text[start:end]` is the token."""

    text: str
    start: int
    end: int
    label: str
    confidence: float | None = None
    """The label's probability, if you asked for it with `confidence=True`."""


class Span(NamedTuple):
    """Some tokens that are one thing together, such as a name. `text[start:end]` is the span."""

    text: str
    start: int
    end: int
    type: str
    confidence: float | None = None
    """The probability of just this span with this type, if you asked for it."""
    pattern: bool = False
    """Whether a pattern found it, and not the model."""


@dataclass(slots=True)
class Sentence:
    """A labelled sentence. Its offsets, like those of its tokens, count in the whole text."""

    text: str
    start: int
    end: int
    tokens: list[Token]
    spans: list[Span]
    """Empty for a model without spans, such as one of parts of speech."""
    score: float
    """The score of these labels in the model's lattice."""

    @property
    def words(self) -> list[str]:
        """The text of each token."""
        return [token.text for token in self.tokens]

    @property
    def labels(self) -> list[str]:
        """The label of each token."""
        return [token.label for token in self.tokens]

    def _repr_html_(self) -> str:
        return _html.sentences([self])


class TaggedText(list[Sentence]):
    """The sentences of one text. `pandas.DataFrame` takes its `tokens` or its `spans`."""

    solver: str | None = None
    """Under rules: what they changed, and whether the solver proved its labels the best."""

    @property
    def tokens(self) -> list[Token]:
        """The tokens of all the sentences."""
        return [token for sentence in self for token in sentence.tokens]

    @property
    def spans(self) -> list[Span]:
        """The spans of all the sentences."""
        return [span for sentence in self for span in sentence.spans]

    def _repr_html_(self) -> str:
        return _html.sentences(self, self.solver)


_core.set_result_classes(Token, Span, Sentence, TaggedText)
