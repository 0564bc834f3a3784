import doctest
import json

import pytest

import manual
import trellis_tagger as trellis


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/crfsuite.md"])
def test_the_examples_run(page, tmp_path, environment):
    manual.run_page(page, tmp_path, environment)


def test_the_notebook_runs_with_no_corpus_at_hand(tmp_path, environment):
    notebook = manual.run_notebook(tmp_path, environment | {"TRELLIS_DATA": str(tmp_path)})
    assert "Using the practice corpus" in json.dumps(notebook)


def test_the_docstrings_examples_run():
    for module in (trellis, trellis._tagger, trellis._training):
        failed, attempted = doctest.testmod(module)
        assert failed == 0 < attempted
