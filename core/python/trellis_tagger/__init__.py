"""Sequence labelling: parts of speech, named entities and chunks.

>>> import trellis_tagger as trellis
>>> [span.text for span in trellis.load("en-ner").tag("Maria Lopez moved to Oslo.").spans]
['Maria Lopez', 'Oslo']

`load` and `train` give a `Tagger`, and `evaluate` scores one. `CRF` takes the place of
sklearn-crfsuite's.
"""

from typing import TYPE_CHECKING

from . import _core, metrics
from ._analysis import Explanation, Inspection, Lattice, Reason, Weight
from ._corpus import Corpus, Example, practice_corpus, read_corpus, stats
from ._errors import TrellisError, TrellisWarning
from ._features import FeatureFunction, Words
from ._files import shipped_models
from ._progress import Epoch, Progress
from ._reports import (
    Comparison,
    Confusion,
    Contender,
    Evaluation,
    Mistake,
    Mistakes,
    Scores,
    Statistics,
    Tally,
)
from ._results import Sentence, Span, TaggedText, Token
from ._scoring import compare, evaluate, score
from ._tagger import Tagger, load
from ._training import TrainingInterrupted, train
from ._widget import Widget

if TYPE_CHECKING:
    from ._crf import CRF

__version__: str = _core.version

__all__ = [
    "CRF",
    "Comparison",
    "Confusion",
    "Contender",
    "Corpus",
    "Epoch",
    "Evaluation",
    "Example",
    "Explanation",
    "FeatureFunction",
    "Inspection",
    "Lattice",
    "Mistake",
    "Mistakes",
    "Progress",
    "Reason",
    "Scores",
    "Sentence",
    "Span",
    "Statistics",
    "TaggedText",
    "Tagger",
    "Tally",
    "Token",
    "TrainingInterrupted",
    "TrellisError",
    "TrellisWarning",
    "Weight",
    "Widget",
    "Words",
    "compare",
    "evaluate",
    "load",
    "metrics",
    "practice_corpus",
    "read_corpus",
    "score",
    "shipped_models",
    "stats",
    "train",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """CRF comes on first use, since it imports scikit-learn, which takes a second."""
        if name != "CRF":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._crf import CRF

        return CRF
