import itertools
import math
import pickle

import numpy as np
import pandas as pd
import pytest

import trellis_tagger as trellis

WORDS = ["Ana", "left", "La", "Paz"]


def path_scores(lattice):
    steps = np.arange(len(lattice.words))
    for path in itertools.product(range(len(lattice.labels)), repeat=len(steps)):
        pairs = lattice.transitions[steps[:-1], path[:-1], path[1:]].sum()
        ends = lattice.start[path[0]] + lattice.stop[path[-1]]
        yield path, float(ends + lattice.node[steps, path].sum() + pairs)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "crf"},
        {"model": "memm"},
        {"model": "hmm"},
        {"template": "U:%x[0,0]\nB:%x[0,0]\n"},
        {"model": "crf", "patterns": [{"label": "X", "pattern": p} for p in ("left", "Rome")]},
        {"model": "crf", "patterns": {"label": "X", "pattern": "Rome"}},
    ],
)
def test_the_lattice_agrees_with_enumeration(travels, options):
    tagger = trellis.train(travels, epochs=None if options.get("model") == "hmm" else 1, **options)
    lattice = pickle.loads(pickle.dumps(tagger.lattice(WORDS)))
    assert lattice.labels == tagger.labels
    scores = dict(path_scores(lattice))
    best = max(scores, key=scores.get)
    tagged = tagger.tag_tokens(WORDS)
    assert [lattice.labels[label] for label in best] == tagged.labels
    assert scores[best] == pytest.approx(tagged.score, abs=1e-3)

    marginals = np.zeros(lattice.node.shape)
    for path, score in scores.items():
        marginals[range(len(WORDS)), path] += math.exp(score - lattice.log_partition)
    np.testing.assert_allclose(tagger.marginals(WORDS), marginals, atol=1e-4)
    np.testing.assert_allclose(marginals.sum(axis=1), 1, atol=1e-4)


def test_arrays_are_the_callers_own_and_follow_the_options(ner):
    first = ner.lattice("Oslo")
    kept = first.node.copy()
    pinned = ner.marginals(WORDS, pins={1: "B-ORG"})
    assert pinned[1, ner.labels.index("B-ORG")] == pytest.approx(1)
    assert (first.node == kept).all() and first.transitions.shape == (0, 7, 7)
    assert np.isinf(first.start).any()
    assert np.isfinite(ner.lattice("Oslo", constraints=False).start).all()
    with pytest.raises(trellis.TrellisError, match="no words"):
        ner.lattice([])


def test_only_some_models_have_probabilities(travels):
    perceptron = trellis.train(travels, model="perceptron")
    assert perceptron.lattice(WORDS).marginals is None
    with pytest.raises(trellis.TrellisError, match="not probabilities"):
        perceptron.marginals(WORDS)
    with pytest.raises(trellis.TrellisError, match="only an HMM"):
        perceptron.log_likelihood(WORDS)

    hmm = trellis.train(travels, model="hmm", smoothing=False)
    free = hmm.lattice([*WORDS, "."], constraints=False)
    assert hmm.log_likelihood(free.words) == pytest.approx(free.log_partition)
    assert hmm.log_likelihood(["Zork"]) == -math.inf
    with pytest.raises(trellis.TrellisError, match="impossible"):
        hmm.marginals(["Zork"])


def test_an_explanation_accounts_for_the_whole_gap(upos):
    why = upos.explain("They back the plan.", "back", rival="NOUN")
    assert (why.token, why.labels[1], why.rival_labels[1]) == (1, "VERB", "NOUN")
    assert pd.DataFrame(why.reasons)["gap"].sum() == pytest.approx(
        why.score - why.rival_score, 1e-3
    )
    assert pickle.loads(pickle.dumps(why)) == upos.explain(why.words, -4, rival="NOUN")
    assert repr(why).startswith('Token 1 "back" is VERB')
    with pytest.raises(IndexError, match="no token 5 among 5"):
        upos.explain(why.words, 5)


def test_inspection_lists_the_greatest_weights(travels):
    found = trellis.train(travels, model="crf", features="word").inspect(top=2)
    assert any("Paz" in row.feature for row in found.top_features if row.label == "I-LOC")
    step = found.labels.index
    assert found.transitions[step("B-LOC"), step("I-LOC")] > found.transitions[0, step("I-LOC")]
