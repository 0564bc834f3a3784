"""How training tells of its progress: to a terminal, to a notebook, or to the user's function."""

from __future__ import annotations

import sys
import time
from typing import Any, NamedTuple


class Epoch(NamedTuple):
    """One pass over the training data."""

    epoch: int
    """Counted from 1."""
    loss: float
    """Summed over the corpus. For an HMM, minus the log likelihood."""
    score: float | None
    """Span F1, or else accuracy, on the held-out data if there is any. From 0 to 1."""


class Progress(NamedTuple):
    """How far training has come."""

    fraction: float
    """From 0 to 1. It may jump to 1, since training stops once it has converged."""
    epochs: int
    """The most that there will be. 0 while a base is being tried."""
    history: list[Epoch]

    def __str__(self) -> str:
        if self.epochs == 0:
            return "Preparing"
        if not self.history:
            return f"Epoch 1 of at most {self.epochs}"
        epoch, loss, score = self.history[-1]
        held_out = "" if score is None else f", held-out score {100 * score:.2f}"
        return f"Epoch {epoch} of at most {self.epochs}: loss {loss:,.2f}{held_out}"

    def _repr_html_(self) -> str:
        return f'<progress value="{self.fraction:.3f}"></progress> {self}'


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class ProgressBar:
    """One line that is redrawn a few times a second."""

    def __init__(self, *, is_wanted: bool) -> None:
        """Unless it is wanted, it shows only where someone is watching, and only if they wait."""
        self._is_in_notebook = _is_in_notebook()
        self._is_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._is_on = is_wanted or self._is_in_notebook or self._is_terminal
        self._next_time = time.monotonic() + (0 if is_wanted else 0.5)
        self._display: Any = None
        self._line = ""

    def __call__(self, progress: Progress) -> None:
        if self._is_on and time.monotonic() >= self._next_time:
            self._next_time = time.monotonic() + 0.2
            self._draw(progress)

    def close(self, progress: Progress) -> None:
        """Leaves the last state on show, if any was shown."""
        if self._display or self._line:
            self._draw(progress)
        if self._line and self._is_terminal:
            print(file=sys.stderr)

    def _draw(self, progress: Progress) -> None:
        if self._is_in_notebook:
            from IPython.display import display

            shown = {"text/html": progress._repr_html_(), "text/plain": str(progress)}
            if self._display:
                self._display.update(shown, raw=True)
            else:
                self._display = display(shown, raw=True, display_id=True)
        elif self._is_terminal:
            line = f"[{'#' * round(20 * progress.fraction):<20}] {progress}"
            print(f"\r{line:<{len(self._line)}}", end="", file=sys.stderr, flush=True)
            self._line = line
        elif str(progress) != self._line:
            self._line = str(progress)
            print(self._line, file=sys.stderr)
