"""The CRF as a user of sklearn-crfsuite meets it."""

import _thread
import collections
import copy
import inspect
import pickle
import subprocess
import sys
import threading
import types
from concurrent.futures import ThreadPoolExecutor

import numpy
import pycrfsuite
import pytest
import scipy.stats
import sklearn_crfsuite
import sklearn_crfsuite.metrics
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import trellis_tagger as trellis
from crf_problems import greatest_difference, random_problem, weights_of
from trellis_tagger import CRF, TrellisError, metrics, scorers

X, y = random_problem(1, sequences=60, longest=8, words=20)


@pytest.fixture(scope="module")
def crf():
    return CRF(c1=0.1, c2=0.1).fit(X, y)


def as_lists(results):
    return [list(result) for result in results]


def test_it_has_the_parameters_and_public_names_of_sklearn_crfsuite():
    theirs = sklearn_crfsuite.CRF
    assert list(inspect.signature(CRF).parameters) == list(inspect.signature(theirs).parameters)
    assert CRF().get_params() == theirs().get_params()
    assert {name for name in dir(theirs) if name[0] != "_"} <= set(dir(CRF))


def test_feature_dicts_are_read_as_crfsuite_reads_them():
    tokens = [
        {"word": "Zoë", "empty": "", "raw": b"bytes", b"key": 2, "yes": True, "no": False},
        {"list": ["a", "b", "a"], "set": {"c"}, "in": {"deep": {"er": 0.5, "word": "d"}}},
        ["bias", "word=e", b"f"],
        ("g",),
        {"float": numpy.float32(0.25), "int": numpy.int64(3), "bool": numpy.True_},
        collections.OrderedDict(text=numpy.str_("h")),
        {},
    ]
    labels = ["A", "B", "C", "A", "B", "C", "A"]
    ours, theirs = (kind().fit([tokens], [labels]) for kind in (CRF, sklearn_crfsuite.CRF))
    assert ours.attributes_ == theirs.attributes_
    assert ours.num_attributes_ == theirs.num_attributes_
    assert greatest_difference(weights_of(ours), weights_of(theirs)) < 1e-3
    assert ours.predict_single(pycrfsuite.ItemSequence(tokens)) == theirs.predict_single(tokens)


def test_other_mappings_and_bytes_that_are_not_text():
    token = types.MappingProxyType({"a": types.MappingProxyType({"b": 2}), "c": (b"\xff", b"\xfe")})
    fitted = pickle.loads(pickle.dumps(CRF().fit([[token, {}]], [["A", "B"]])))
    assert fitted.attributes_ == ["a:b", "c:\\xff", "c:\\xfe"]


def test_labels_are_any_strings_and_no_scheme_is_imposed():
    labels = ["I-X", "O", "I-Y", "", " ", "a\tb\n", "名詞", "\0", "?", "_", "A|B", '"']
    tokens = [{"word": label} for label in labels]
    fitted = pickle.loads(pickle.dumps(CRF(c2=0.01).fit([tokens], [labels])))
    assert fitted.classes_ == fitted.predict_single(tokens) == labels


def test_empty_sequences_unseen_attributes_and_one_label(crf):
    padded = CRF(c1=0.1, c2=0.1).fit([[], *X, []], [[], *y, []])
    assert weights_of(padded) == weights_of(crf)
    assert as_lists(crf.predict([[], [{"new": 1}], [{}]])) == [
        [],
        crf.classes_[:1],
        crf.classes_[:1],
    ]
    assert crf.predict([]).shape == (0,)
    assert crf.predict_marginals_single([]) == []
    assert crf.predict_marginals_single([{"new": "x"}])[0] == pytest.approx(
        dict.fromkeys("ABC", 1 / 3)
    )
    for algorithm in ("lbfgs", "l2sgd", "ap", "pa", "arow", "adagrad"):
        assert CRF(algorithm).fit([[{"a": 1}, {}]], [["O", "O"]]).predict_single([{}]) == ["O"]
        assert len(CRF(algorithm).fit([[{}, {}]], [["A", "B"]]).predict_single([{}])) == 1


def test_generators_arrays_and_many_sequences(crf):
    lazily = CRF(c1=0.1, c2=0.1).fit((iter(xseq) for xseq in X), (iter(yseq) for yseq in y))
    arrays = CRF(c1=0.1, c2=0.1).fit(numpy.array(X, dtype=object), list(map(numpy.array, y)))
    assert weights_of(lazily) == weights_of(arrays) == weights_of(crf)
    assert as_lists(crf.predict(xseq for xseq in X * 90)) == as_lists(crf.predict(X)) * 90
    assert crf.predict([X[0], X[0]]).shape == (2,)


def looped():
    token = {}
    token["self"] = token
    return token


@pytest.mark.parametrize(
    ("features", "labels", "error", "message"),
    [
        ([[{}], [{}, {"a": float("nan")}]], [["A"], "AB"], ValueError, r'X\[1\]\[1\]: .*"a".*nan'),
        ([[{"a": {"b": 1e30}}]], [["A"]], ValueError, '"a:b" must be a number within 1e9'),
        ([[{"a": None}]], [["A"]], TypeError, r'X\[0\]\[0\]: the feature "a" .* not None'),
        ([[{"a": numpy.ones(3)}]], [["A"]], TypeError, "not (numpy.)?ndarray"),
        ([[{"a": [0.5]}]], [["A"]], TypeError, "give each number a key of its own"),
        ([[{1: 1}]], [["A"]], TypeError, "name must be a string, not int"),
        ([[looped()]], [["A"]], ValueError, "nested too deeply"),
        ([["word"]], [["A"]], TypeError, "must be a dict or a list of strings, not str"),
        ([{"a": 1}], [["A"]], TypeError, r"X\[0\] must be a sequence.*not dict"),
        (None, [["A"]], TypeError, "X must be a list of sequences"),
        ([[{}]], None, TypeError, "y must be a list of sequences"),
        ([[{}]], [[1]], TypeError, r"y\[0\]\[0\]: a label must be a string, not int"),
        ([[{}, {}]], [["A"]], TrellisError, r"y\[0\] must have one label for each token"),
        ([[{}], [{}]], [["A"]], TrellisError, "X has more sequences than y, which has 1"),
        ([[{}]], [["A"], ["A"]], TrellisError, "y has more sequences than X, which has 1"),
        ([[]], [[]], TrellisError, "no tokens to learn from"),
        ([[{}] * 2001], [map(str, range(2001))], TrellisError, "more than 2000 different labels"),
    ],
)
def test_bad_data_is_refused_with_its_place_and_the_old_model_stays(
    crf, features, labels, error, message
):
    again = copy.deepcopy(crf)
    with pytest.raises(error, match=message):
        again.fit(features, labels)
    assert weights_of(again) == weights_of(crf)


def test_one_sequence_in_place_of_a_list_of_them_is_refused(crf):
    with pytest.raises(TypeError, match=r"X\[0\] must be a sequence"):
        crf.predict(X[0])
    with pytest.raises(TypeError, match=r"xseq\[0\]\: .*name must be a string, not dict"):
        crf.predict_single(X)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"algorithm": "l2sgd", "c1": 0.1}, "`c1`.*no effect on the algorithm l2sgd"),
        ({"algorithm": "ap", "c2": 0.1}, "`c2`.*no effect"),
        ({"pa_type": 1}, "`pa_type`.*no effect on the algorithm lbfgs"),
        ({"algorithm": "adagrad", "min_freq": 2}, "`min_freq`.*no effect"),
        ({"algorithm": "adagrad", "all_possible_states": False}, "`all_possible_states=False`"),
        ({"algorithm": "pa", "pa_type": 0, "c": 2}, "`c` has no effect"),
        ({"c1": 1, "linesearch": "MoreThuente"}, "`linesearch` has no effect"),
        ({"period": 0, "delta": 0.1}, "`delta` has no effect"),
        ({"keep_tempfiles": True}, "`keep_tempfiles` has no effect"),
        ({"trainer_cls": pycrfsuite.Trainer}, "`trainer_cls` has no effect"),
        ({"algorithm": "newton"}, "lbfgs, l2sgd, ap, pa, arow or adagrad"),
        ({"c2": -1}, "`c2`.*not a number from 0"),
        ({"c1": float("nan")}, "`c1`.*not a number"),
        ({"max_iterations": 2.5}, "`max_iterations`.*not a whole number"),
    ],
)
def test_a_parameter_that_would_have_no_effect_is_refused_by_name(parameters, message):
    with pytest.raises(TrellisError, match=message):
        CRF(**parameters).fit(X, y)


def test_parameters_may_be_spelt_as_crfsuite_allows():
    spelt = CRF("averaged-perceptron", max_iterations=3.0, all_possible_states=numpy.True_)
    plain = CRF("ap", max_iterations=3, all_possible_states=True)
    assert weights_of(spelt.fit(X, y)) == weights_of(plain.fit(X, y))


def test_before_fitting_and_after_a_second_fit():
    fresh = CRF()
    assert fresh.classes_ is fresh.tagger_ is fresh.state_features_ is fresh.size_ is None
    with pytest.raises(NotFittedError):
        fresh.predict(X)
    assert fresh.fit(X, y).state_features_
    fresh.set_params(max_iterations=1).fit([[{"p": 1}, {"q": 1}]], [["P", "Q"]])
    assert fresh.classes_ == ["P", "Q"]
    assert set(fresh.state_features_) == {("p", "P"), ("q", "Q")}
    assert len(fresh.training_log_.iterations) == 1


def test_held_out_data_is_scored_as_crfsuite_scores_it_and_changes_nothing(crf, capsys):
    dev = random_problem(2, sequences=30, words=30)
    ours = CRF(c1=0.1, c2=0.1, verbose=True).fit(X, y, *dev)
    assert weights_of(ours) == weights_of(crf)
    last = ours.training_log_.last_iteration
    expected = sklearn_crfsuite.CRF(c1=0.1, c2=0.1).fit(X, y, *dev).training_log_.last_iteration
    assert last.keys() == expected.keys()
    assert last["item_accuracy"] == expected["item_accuracy"]
    assert last["instance_accuracy"] == expected["instance_accuracy"]
    assert last["avg_f1"] == pytest.approx(expected["avg_f1"], abs=1e-4)
    assert last["scores"]["B"] == pytest.approx(expected["scores"]["B"], abs=1e-4)
    assert capsys.readouterr().out.count("held out") == last["num"]

    strange = CRF().fit(X, y, X_dev=[[{"new": 1}]], y_dev=[["Z"]])
    assert strange.classes_ == crf.classes_
    assert strange.training_log_.last_iteration["item_accuracy"] == 0
    assert capsys.readouterr().out == ""
    with pytest.raises(TrellisError, match="both X_dev and y_dev"):
        CRF().fit(X, y, X_dev=X)


def test_pickle_and_clone(crf):
    twice = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(crf))))
    assert weights_of(twice) == weights_of(crf)
    assert as_lists(twice.predict_marginals(X)) == as_lists(crf.predict_marginals(X))
    assert twice.training_log_.iterations == crf.training_log_.iterations
    assert clone(crf).classes_ is None
    assert repr(clone(crf)) == "CRF(c1=0.1, c2=0.1)"
    assert "c1" in crf._repr_html_()


def test_searches_and_pipelines(crf):
    scoring = make_scorer(metrics.flat_f1_score, average="weighted", labels=["B", "C"])
    space = {"c1": scipy.stats.expon(scale=0.5), "c2": scipy.stats.expon(scale=0.05)}
    search = RandomizedSearchCV(CRF(), space, cv=3, n_iter=2, scoring=scoring, random_state=0)
    assert search.fit(X, y).best_score_ > 0.6
    assert search.best_estimator_.size_ > 0

    grid = GridSearchCV(CRF(), {"c1": [1000, 0.1]}, cv=2, n_jobs=2, error_score="raise").fit(X, y)
    assert grid.best_params_ == {"c1": 0.1}
    assert list(map(len, cross_val_predict(CRF(), X, numpy.array(y, dtype=object), cv=2))) == list(
        map(len, y)
    )

    pipeline = make_pipeline(FunctionTransformer(list), clone(crf)).fit(X, y)
    assert as_lists(pipeline.predict(X)) == as_lists(crf.predict(X))
    assert scorers.flat_accuracy(pipeline, X, y) == pipeline.score(X, y) == crf.score(X, y)
    assert scorers.sequence_accuracy(crf, X, y) < crf.score(X, y)


def test_the_metrics_are_those_of_sklearn_crfsuite(crf):
    predicted = crf.predict(X)
    for name in metrics.__all__:
        keywords = {"beta": 2} if "beta" in name else {}
        if "accuracy" not in name:
            keywords |= {"labels": ["B", "C"]} | (
                {"digits": 3} if "report" in name else {"average": "macro"}
            )
        expected = getattr(sklearn_crfsuite.metrics, name)(y, predicted, **keywords)
        assert getattr(metrics, name)(y, predicted, **keywords) == expected
    assert (
        metrics.sequence_accuracy_score([["A", "B"], ["A", "B"]], [["A", "B"], ["A", "A"]]) == 0.5
    )
    with pytest.raises(TrellisError, match=r"y_true\[0\] and y_pred\[0\] differ in length"):
        metrics.flat_accuracy_score([["A"], ["A", "B"]], [["A", "A"], ["B"]])


def test_the_model_file_opens_again_and_tags_on_the_command_line(crf, tmp_path, command):
    path = tmp_path / "crf.trellis"
    with pytest.raises(NotFittedError, match="there is no file"):
        CRF(model_filename=path).predict(X)
    CRF(c1=0.1, c2=0.1, model_filename=path).fit(X, y)
    assert path.stat().st_size == crf.size_
    assert weights_of(CRF(model_filename=str(path))) == weights_of(crf)

    rows = [
        "\t".join(["A", *(f"{name}:{value:f}" for name, value in token.items())]) for token in X[9]
    ]
    (tmp_path / "items.txt").write_text("\n".join(rows) + "\n\n")
    tagged = command("tag", path, tmp_path / "items.txt", "--input", "crfsuite")
    assert [row.split("\t")[-1] for row in tagged.stdout.split("\n") if row] == crf.predict_single(
        X[9]
    )

    trellis.load("en-upos").save(path)
    with pytest.raises(TrellisError, match="not fitted by a CRF"):
        CRF(model_filename=path).predict(X)
    with pytest.raises(FileNotFoundError):
        CRF(model_filename=tmp_path / "none/crf.trellis").fit(X, y)


def test_a_model_that_crfsuite_wrote_opens_unless_it_is_damaged(tmp_path):
    path = tmp_path / "old.crfsuite"
    theirs = sklearn_crfsuite.CRF(c1=0.1, model_filename=str(path)).fit(X, y)
    ours = CRF(model_filename=path)
    assert (ours.classes_, ours.attributes_) == (theirs.classes_, theirs.attributes_)
    assert greatest_difference(weights_of(ours), weights_of(theirs)) < 1e-5
    assert as_lists(ours.predict(X)) == as_lists(theirs.predict(X))

    whole, damaged = path.read_bytes(), tmp_path / "damaged.crfsuite"
    far = b"\xff\xff\xff\x7f"
    for contents in (
        whole[:30],
        whole[:200],
        *(whole[:at] + far + whole[at + 4 :] for at in (20, 24, 28, 32, 36, 56, 60, 64, 68)),
    ):
        damaged.write_bytes(contents)
        with pytest.raises(TrellisError, match=r"damaged\.crfsuite: .*damaged or cut short"):
            CRF(model_filename=damaged).predict(X)


def word_features(words, index):
    return {"word": words[index].lower(), "before": words[index - 1] if index else ""}


def test_it_becomes_a_tagger_of_raw_text(practice):
    features = [[word_features(one.words, i) for i in range(len(one.words))] for one in practice]
    fitted = CRF(c2=0.01).fit(features, [one.labels for one in practice])
    plain = fitted.to_tagger(word_features).tag_tokens(practice[0].words)
    assert [token.label for token in plain.tokens] == fitted.predict_single(features[0])
    tagger = pickle.loads(pickle.dumps(fitted.to_tagger(word_features, "iob2")))
    assert trellis.evaluate(tagger, practice).f1 > 0.9
    with pytest.raises(TrellisError, match='the label "NN" is not of the scheme iob2'):
        CRF().fit([[{}]], [["NN"]]).to_tagger(word_features, "iob2")


def test_threads_share_a_model(crf):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(crf.predict, [X * 5] * 8))
    assert all(as_lists(result) == as_lists(crf.predict(X)) * 5 for result in results)


def test_other_threads_run_during_fit_and_ctrl_c_stops_it(crf):
    read = threading.Event()

    def labels():
        yield from y
        read.set()

    # This fit would never end, and the other thread can only run if it gives up the GIL.
    endless = copy.deepcopy(crf).set_params(
        algorithm="ap", c1=None, c2=None, max_iterations=2**31 - 1
    )
    stopper = threading.Thread(target=lambda: read.wait() and _thread.interrupt_main(), daemon=True)
    with pytest.raises(KeyboardInterrupt):
        stopper.start()
        endless.fit(X, labels())
    assert weights_of(endless) == weights_of(crf)


def test_it_needs_no_scikit_learn(environment):
    program = """
import sys
import trellis_tagger
assert "sklearn" not in sys.modules
sys.modules["sklearn"] = None
X, y = [[{"a": 1}, {"b": 1}]], [["A", "B"]]
print(trellis_tagger.CRF().fit(X, y).score(X, y))"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], env=environment).strip() == b"1.0"
    )
