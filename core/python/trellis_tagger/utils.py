"""In place of `sklearn_crfsuite.utils`."""

from collections.abc import Iterable
from typing import TypeVar

__all__ = ["flatten"]

_Item = TypeVar("_Item")


def flatten(y: Iterable[Iterable[_Item]]) -> list[_Item]:
    """The items of all the lists, in one list."""
    return [item for items in y for item in items]
