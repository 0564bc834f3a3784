"""Sequence labelling: parts of speech, named entities and chunks."""

from . import _core
from ._errors import TrellisError, TrellisWarning

__version__: str = _core.version

__all__ = [
    "TrellisError",
    "TrellisWarning",
]
