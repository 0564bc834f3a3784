import os
import subprocess
import sys
from pathlib import Path

import pytest

import trellis_tagger as trellis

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


@pytest.fixture(scope="session")
def travels():
    """The path of a tiny corpus, with the types PER, LOC and ORG."""
    return PROJECT / "tests/fixtures/travels.conll"


@pytest.fixture(scope="session")
def ner():
    return trellis.load("en-ner")


@pytest.fixture(scope="session")
def upos():
    return trellis.load("en-upos")


@pytest.fixture(scope="session")
def practice():
    return trellis.practice_corpus()


@pytest.fixture(scope="session")
def environment():
    """For another process that is to import the package and these tests' modules."""
    folders = (PROJECT / "core/python", PROJECT / "tests/python")
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}


@pytest.fixture(scope="session")
def command(environment):
    """Runs the package's `trellis` command."""

    def run(*arguments, text=""):
        program = [sys.executable, "-m", "trellis_tagger", *map(str, arguments)]
        return subprocess.run(
            program, input=text, capture_output=True, encoding="utf-8", env=environment
        )

    return run
