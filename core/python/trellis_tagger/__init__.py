"""Sequence labelling: parts of speech, named entities and chunks."""

from typing import TYPE_CHECKING

from . import _core, metrics
from ._errors import TrellisError, TrellisWarning

if TYPE_CHECKING:
    from ._crf import CRF

__version__: str = _core.version

__all__ = [
    "CRF",
    "TrellisError",
    "TrellisWarning",
    "metrics",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """CRF comes on first use, since it imports scikit-learn, which takes a second."""
        if name != "CRF":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._crf import CRF

        return CRF
