import re

import numpy as np
import pytest

import trellis_tagger as trellis
from trellis_tagger import _options

CORPUS = [[("Ana", "B-PER"), ("left", "O")]]


def test_the_typed_keywords_are_those_that_the_calls_take(upos):
    calls = {
        _options.Tag: lambda **options: upos.tag("a", **options),
        _options.Write: lambda **options: upos.write("a", **options),
        _options.Nbest: lambda **options: upos.nbest("a", 1, **options),
        _options.Lattice: lambda **options: upos.lattice("a", **options),
        _options.Explain: lambda **options: upos.explain("a", 0, **options),
        _options.Compress: upos.compress,
        _options.Train: lambda **options: trellis.train(CORPUS, **options),
        _options.Evaluate: lambda **options: trellis.evaluate(upos, CORPUS, **options),
        _options.Score: lambda **options: trellis.score(CORPUS, CORPUS, **options),
        _options.Compare: lambda **options: trellis.compare(upos, CORPUS, **options),
        _options.Reading: lambda **options: trellis.read_corpus(CORPUS, **options),
    }
    ours = {"patterns", "encoding"}  # The package takes these itself.
    for declared, call in calls.items():
        with pytest.raises(TypeError, match="unknown option 'zzz'") as caught:
            call(zzz=1)
        taken = set(str(caught.value).partition("choose from ")[2].split(", "))
        assert taken - ours == declared.__annotations__.keys() - ours
    upos.tag("a", **dict.fromkeys(_options.Tag.__annotations__))
    upos.tag_many([], **dict.fromkeys(_options.TagMany.__annotations__))


def test_help_lists_the_options():
    assert "min_count: Keep features that occur at least N times" in trellis.train.__doc__
    assert "constraints: If False" in trellis.Tagger.tag.__doc__


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"epoch": 3}, TypeError, "did you mean 'epochs'?"),
        ({"epochs": "3"}, TypeError, "`epochs` must be an int, not str"),
        ({"epochs": 2.5}, TypeError, "`epochs` must be an int, not float"),
        ({"epochs": True}, TypeError, "`epochs` must be an int, not bool"),
        ({"constraints": "no"}, TypeError, "`constraints` must be True or False"),
        ({"l2": "1"}, TypeError, "`l2` must be a number"),
        ({"card": "mine"}, TypeError, "`card` must be a dict"),
        ({"init": 3}, TypeError, "`init` must be a Tagger"),
        ({"min_count": 0}, trellis.TrellisError, '`min_count`: "0" is not a whole number from 1'),
        ({"l2": float("nan")}, trellis.TrellisError, "`l2`"),
        ({"model": "--l2"}, trellis.TrellisError, '"--l2"'),
        ({"dev": CORPUS, "hold_out_last": 1}, trellis.TrellisError, "`dev` or `hold_out_last`"),
        ({"features": "words"}, FileNotFoundError, "not one of default, word, word-case"),
    ],
)
def test_a_wrong_option_is_named_as_python_spells_it(options, error, message):
    with pytest.raises(error, match=re.escape(message)):
        trellis.train(CORPUS, **options)


def test_numpy_values_are_as_good_as_pythons():
    plain = trellis.train(CORPUS, model="crf", epochs=2, l2=0.5, constraints=False)
    given = {"epochs": np.int64(2), "l2": np.float32(0.5), "constraints": np.False_}
    assert trellis.train(CORPUS, model=np.str_("crf"), **given).to_bytes() == plain.to_bytes()
    assert "--l2 0.5" in plain.card["training"]
