"""The package's exception and warning. The core's messages name options as flags, until here."""

import inspect
import re
import warnings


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
_RENAMED = {"rule": "rules", "pin": "pins"}


def respell(message: str) -> str:
    """A message of the core's, with its options named as Python's keywords."""

    def keyword(match: re.Match[str]) -> str:
        is_off, name = match.groups()
        if name is None:
            return match[0]
        return f"`{_RENAMED.get(name, name.replace('-', '_'))}{'=False' if is_off else ''}`"

    return _QUOTED_OR_FLAG.sub(keyword, message)


def error_of(message: str) -> TrellisError:
    """The exception for a message of the core's."""
    return TrellisError(respell(message))


def warn(message: str) -> None:
    """Gives a notice of the core's as a warning, at the nearest line outside this package."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "trellis_tagger":
        frame = frame.f_back
        level += 1
    warnings.warn(respell(message), TrellisWarning, stacklevel=level)
