import os
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def project():
    return PROJECT


@pytest.fixture(scope="session")
def public_corpus():
    """Gives the path of a public corpus's file, and skips the test if it is not there."""

    def find(name):
        path = PROJECT / os.environ.get("TRELLIS_DATA", "data") / name
        if not path.exists():
            pytest.skip(f"{name} is missing; `npm run data` downloads it")
        return path

    return find
