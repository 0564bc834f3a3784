"""Tagging a stream of texts in batches, on one thread or on several."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from ._errors import TrellisError
from ._results import TaggedText

Texts = tuple[str, ...]
TagTexts = Callable[[Texts], list[TaggedText]]

# Enough for a call's own cost to vanish, and few enough for the results to stay in the cache.
_CHARACTERS_IN_BATCH = 20_000


class _Batch(NamedTuple):
    first: int
    """How many texts came before it."""
    texts: Texts
    failure: Exception | None = None
    """What stopped the stream just after these texts."""


def _batches_of(texts: Iterable[str], size: int) -> Iterator[_Batch]:
    first, characters = 0, 0
    batch: list[str] = []
    try:
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"text {first + len(batch)} must be a str, not {text!r:.60}")
            batch.append(text)
            characters += len(text)
            if len(batch) == size or characters >= _CHARACTERS_IN_BATCH:
                yield _Batch(first, tuple(batch))
                first, characters, batch = first + len(batch), 0, []
    except Exception as failure:
        yield _Batch(first, tuple(batch), failure)
    else:
        yield _Batch(first, tuple(batch))


def _results_of(
    tag: TagTexts, batch: _Batch, started: Future[list[TaggedText]] | None = None
) -> Iterator[TaggedText]:
    """Whatever goes wrong, the texts before it still get their results."""
    try:
        results = started.result() if started else tag(batch.texts)
    except Exception:
        results = None
    if results is not None:
        yield from results
    else:
        for index, text in enumerate(batch.texts, batch.first):
            try:
                results = tag((text,))
            except TrellisError as error:
                raise TrellisError(f"text {index}: {error}") from None
            yield from results
    if batch.failure:
        raise batch.failure


def tag_in_batches(
    tag: TagTexts, texts: Iterable[str], size: int, threads: int
) -> Iterator[TaggedText]:
    """A result for each text, in order. Only a few batches are read ahead."""
    if threads == 1:
        for batch in _batches_of(texts, size):
            yield from _results_of(tag, batch)
        return
    pool = ThreadPoolExecutor(threads, "trellis")
    running: deque[tuple[_Batch, Future[list[TaggedText]]]] = deque()
    try:
        for batch in _batches_of(texts, size):
            running.append((batch, pool.submit(tag, batch.texts)))
            if len(running) > 2 * threads:
                yield from _results_of(tag, *running.popleft())
        while running:
            yield from _results_of(tag, *running.popleft())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
