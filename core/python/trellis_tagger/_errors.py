"""The package's exception and warning. The core's messages name options as flags, until here."""

import logging
import re
import sys
import warnings
from types import FrameType

from ._options import RENAMED


class TrellisError(ValueError):
    """A corpus, a model or an option is not right. The message names the cause and the place."""

    __module__ = "trellis_tagger"


class TrellisWarning(UserWarning):
    """Something that you should know, but that need not stop the work."""

    __module__ = "trellis_tagger"


# The user's own text stands in quotes, and is left as it is.
_QUOTED_OR_FLAG = re.compile(
    r'"(?:[^"\\]|\\.)*"|`[^`]*`|(?<![^ (])--(no-)?([a-z][a-z\d-]*)(?![\w-]|\.\w)'
)


def respell(message: str) -> str:
    """A message of the core's, with its options named as Python's keywords."""

    def keyword(match: re.Match[str]) -> str:
        is_off, name = match.groups()
        if name is None:
            return match[0]
        return f"`{RENAMED.get(name, name.replace('-', '_'))}{'=False' if is_off else ''}`"

    return _QUOTED_OR_FLAG.sub(keyword, message)


def error_of(message: str) -> TrellisError:
    """The exception for a message of the core's."""
    return TrellisError(respell(message))


def warn(message: str) -> None:
    """Gives a notice of the core's as a warning, at the nearest line outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "trellis_tagger":
        frame = frame.f_back
        level += 1
    warnings.warn(respell(message), TrellisWarning, stacklevel=level)


def log(message: str) -> None:
    """Logs what the core read or chose, which is no cause for a warning."""
    logging.getLogger("trellis_tagger").info(respell(message))


def unknown_keyword(keyword: str, known: list[str]) -> str:
    """The message for a keyword that is no option of the call's."""
    import difflib

    if alike := difflib.get_close_matches(keyword, known, 1, 0.7):
        return f"unknown option {keyword!r}; did you mean {alike[0]!r}?"
    return f"unknown option {keyword!r}; choose from {', '.join(known)}"
