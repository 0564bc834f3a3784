"""What the peers' scripts share."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

Sentence = list[list[str]]


def read_columns(path: str) -> list[Sentence]:
    rows = (line.split() for line in Path(path).read_text("utf-8").split("\n"))
    sentences = (list(group) for filled, group in groupby(rows, bool) if filled)
    return [sentence for sentence in sentences if sentence[0][0] != "-DOCSTART-"]


@contextmanager
def timed() -> Iterator[dict[str, float]]:
    """Yields a dictionary that has the block's wall and CPU seconds once the block ends."""
    seconds: dict[str, float] = {}
    wall, cpu = time.perf_counter(), time.process_time()
    yield seconds
    seconds.update(wall=time.perf_counter() - wall, cpu=time.process_time() - cpu)
