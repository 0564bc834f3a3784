"""Each algorithm is what its name says: against enumeration, its paper's rule, and CRFsuite."""

import math
from collections import Counter

import pytest
import sklearn_crfsuite

from crf_problems import (
    chosen_features,
    distribution,
    features_on,
    greatest_difference,
    loss_and_gradient,
    random_problem,
    score_of,
    weights_of,
)
from trellis_tagger import CRF

EVERY_PAIR = {"all_possible_states": True, "all_possible_transitions": True}
TO_THE_END = {"epsilon": 1e-7, "delta": 1e-9}


@pytest.mark.parametrize("c1", [0, 0.3])
@pytest.mark.parametrize(
    "choice", [{}, {"min_freq": 2}, {"min_freq": -1e9}, EVERY_PAIR, EVERY_PAIR | {"min_freq": 1}]
)
@pytest.mark.parametrize("real", [False, True])
def test_lbfgs_ends_where_the_gradient_of_the_chosen_features_vanishes(c1, choice, real):
    X, y = random_problem(1, real=real)
    crf = CRF(c1=c1, c2=0.2, **choice, **TO_THE_END).fit(X, y)
    weights, chosen = weights_of(crf), chosen_features(X, y, **choice)
    assert crf.training_log_.featgen_num_features == len(chosen)
    assert weights.keys() <= chosen
    loss, gradient = loss_and_gradient(weights, X, y, crf.classes_)
    penalty = sum(c1 * abs(weight) + 0.2 * weight**2 for weight in weights.values())
    assert crf.training_log_.last_iteration["loss"] == pytest.approx(loss + penalty, rel=1e-5)
    for key in chosen:
        pull = gradient[key] + 0.4 * weights[key]
        if weights[key] == 0:
            assert abs(pull) < c1 + 0.01
        else:
            assert abs(pull + math.copysign(c1, weights[key])) < 0.01


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"linesearch": "Backtracking", "num_memories": 3},
        {"linesearch": "StrongBacktracking", "num_memories": 20},
        {"c1": 0.1},
        {"min_freq": 3},
        EVERY_PAIR,
    ],
)
def test_lbfgs_gives_the_weights_of_crfsuite(parameters):
    X, y = random_problem(2, sequences=150, labels="ABCDEFGHIJK", longest=12, words=200)
    ours, theirs = (
        kind(c2=0.1, **parameters, **TO_THE_END).fit(X, y) for kind in (CRF, sklearn_crfsuite.CRF)
    )
    assert ours.classes_ == theirs.classes_
    assert ours.training_log_.featgen_num_features == theirs.training_log_.featgen_num_features
    assert greatest_difference(weights_of(ours), weights_of(theirs)) < 0.01
    first, expected = ours.training_log_.iterations[0], theirs.training_log_.iterations[0]
    for key in ("loss", "feature_norm", "error_norm", "linesearch_step", "active_features"):
        assert first[key] == pytest.approx(expected[key], rel=1e-3)


def test_the_stopping_rules_of_lbfgs():
    X, y = random_problem(3, sequences=100, longest=10, words=60)

    def iterations(**parameters):
        return CRF(c2=0.01, **parameters).fit(X, y).training_log_.iterations

    assert len(iterations(max_iterations=7)) == 7
    assert len(iterations(epsilon=0, delta=0, max_iterations=10**5)) < 10**4
    ratios = [step["error_norm"] / max(1, step["feature_norm"]) for step in iterations(epsilon=0.5)]
    assert ratios[-1] <= 0.5 < min(ratios[:-1])
    losses = [step["loss"] for step in iterations(period=3, delta=0.01)]
    falls = [(old - new) / new for old, new in zip(losses, losses[3:], strict=False)]
    assert falls[-1] < 0.01 <= min(falls[:-1])
    assert max(step["linesearch_trials"] for step in iterations(c1=0.1)) > 1
    assert max(step["linesearch_trials"] for step in iterations(c1=0.1, max_linesearch=1)) == 1


def test_l2sgd_takes_the_steps_of_pegasos():
    X, y = random_problem(11, sequences=1)
    assert len(set(y[0])) > 1
    fixed_rate = {"calibration_eta": 0.05, "calibration_max_trials": 1}
    crf = CRF("l2sgd", c2=0.5, max_iterations=4, **fixed_rate).fit(X, y)
    weights = Counter(dict.fromkeys(chosen_features(X, y), 0))
    for step in range(4):
        rate = 0.05 / (1 + 0.05 * step)
        weights = Counter({key: (1 - rate) * weight for key, weight in weights.items()})
        _, gradient = loss_and_gradient(weights, X, y, crf.classes_)
        weights.subtract({key: rate * gradient[key] for key in weights})
    assert greatest_difference(weights_of(crf), weights) < 1e-5


def test_l2sgd_nears_the_minimum_that_lbfgs_finds():
    X, y = random_problem(4, sequences=100, longest=8, words=30)
    exact = CRF(**TO_THE_END).fit(X, y)
    crf = CRF("l2sgd", max_iterations=300, period=0).fit(X, y)
    assert len(crf.training_log_.iterations) == 300
    assert greatest_difference(weights_of(crf), weights_of(exact)) < 0.05


def test_l2sgd_calibrates_away_a_bad_first_rate():
    X, y = random_problem(4, sequences=100, longest=8, words=30)

    def first_loss(**calibration):
        crf = CRF("l2sgd", c2=0.01, max_iterations=1, **calibration).fit(X, y)
        return crf.training_log_.last_iteration["loss"]

    good = first_loss()
    for eta in (1e-5, 50):
        assert first_loss(calibration_eta=eta, calibration_max_trials=1) > 1.1 * good
        assert (
            first_loss(calibration_eta=eta, calibration_rate=4, calibration_samples=80) < 1.1 * good
        )
    assert first_loss(calibration_eta=1e-5, calibration_candidates=2) > 1.1 * good


# With one sequence there is nothing to shuffle, so the two libraries must take the same steps.
@pytest.mark.parametrize(
    "parameters",
    [
        {"algorithm": "ap"},
        {"algorithm": "pa"},
        {"algorithm": "pa", "pa_type": 0, "averaging": False},
        {"algorithm": "pa", "c": 0.01, "error_sensitive": False},
        {"algorithm": "pa", "pa_type": 2, "c": 0.02, **EVERY_PAIR},
        {"algorithm": "arow"},
        {"algorithm": "arow", "variance": 0.3, "gamma": 4, **EVERY_PAIR},
    ],
)
def test_learning_from_mistakes_takes_the_steps_of_crfsuite(parameters):
    X, y = random_problem(5, sequences=20, labels="ABCDE", words=25)
    # Values that all differ leave no ties for rounding to break.
    tokens = [token for xseq in X for token in xseq]
    X = [[token | {"bias": 1 + math.sin(index) / 2} for index, token in enumerate(tokens)]]
    y = [[label for yseq in y for label in yseq]]
    ours, theirs = (
        kind(max_iterations=6, **parameters).fit(X, y) for kind in (CRF, sklearn_crfsuite.CRF)
    )
    losses = [[step["loss"] for step in crf.training_log_.iterations] for crf in (ours, theirs)]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)
    # CRFsuite's average also counts the zeros that the weights start from.
    averages = parameters.get("averaging", parameters["algorithm"] != "arow")
    scaled = {key: weight * (6 / 7 if averages else 1) for key, weight in weights_of(ours).items()}
    assert greatest_difference(Counter(scaled), weights_of(theirs)) < 1e-4


def test_a_passive_aggressive_step_is_the_least_that_wins_by_the_margin():
    xseq, gold, rival = [{"a": 1}, {"b": 2}, {"c": 1, "b": 1}], "ABB", "AAA"
    crf = CRF("pa", pa_type=0, averaging=False, max_iterations=1, **EVERY_PAIR).fit([xseq], [gold])
    weights = weights_of(crf)
    assert score_of(weights, xseq, gold) - score_of(weights, xseq, rival) == pytest.approx(2**0.5)
    step = features_on(xseq, gold)
    step.subtract(features_on(xseq, rival))
    assert math.hypot(*weights.values()) == pytest.approx(2**0.5 / math.hypot(*step.values()))


@pytest.mark.parametrize("algorithm", ["ap", "pa", "arow"])
def test_epsilon_stops_at_the_first_mean_loss_below_it(algorithm):
    X, _ = random_problem(6, sequences=40, words=40, real=False)
    y = [["odd" if token["odd"] else "even" for token in xseq] for xseq in X]
    log = CRF(algorithm, epsilon=1e-3).fit(X, y).training_log_
    means = [step["loss"] / len(X) for step in log.iterations]
    assert means[-1] < 1e-3 <= min(means[:-1])


@pytest.mark.parametrize("algorithm", ["lbfgs", "l2sgd", "ap", "pa", "arow", "adagrad"])
def test_each_algorithm_learns_and_gives_the_same_model_again(algorithm):
    X, y = random_problem(7, sequences=400, longest=6)
    crf, again = (CRF(algorithm, max_iterations=10).fit(X[:300], y[:300]) for _ in range(2))
    assert crf.score(X[300:], y[300:]) > 0.6  # Chance is a third, and the noise allows 0.8.
    assert weights_of(crf) == weights_of(again)
    every = chosen_features(X[:300], y[:300], -1e9, True, True)
    assert weights_of(crf).keys() <= (
        every if algorithm == "adagrad" else chosen_features(X[:300], y[:300])
    )


def test_adagrad_takes_penalties_and_large_values():
    X, y = random_problem(8, sequences=300, longest=6, words=100)
    plain = CRF("adagrad").fit(X, y)
    assert len(CRF("adagrad", c1=20).fit(X, y).state_features_) < len(plain.state_features_) / 2
    norms = [
        CRF("adagrad", c2=c2).fit(X, y).training_log_.last_iteration["feature_norm"]
        for c2 in (0, 5)
    ]
    assert norms[1] < norms[0] / 2
    with_years = [[token | {"year": 2000} for token in xseq] for xseq in X]
    assert CRF("adagrad").fit(with_years, y).score(with_years, y) > plain.score(X, y) - 0.05


def test_predictions_and_probabilities_agree_with_enumeration():
    X, y = random_problem(9)
    crf = CRF(c2=0.1).fit(X, y)
    new, _ = random_problem(10, words=14)
    for xseq, best, marginals in zip(
        new, crf.predict(new), crf.predict_marginals(new), strict=True
    ):
        paths = distribution(weights_of(crf), xseq, crf.classes_)
        assert paths[tuple(best)] == pytest.approx(max(paths.values()))
        assert crf.predict_single(xseq) == crf.tagger_.tag(xseq) == best
        assert crf.predict_marginals_single(xseq) == marginals
        assert crf.tagger_.probability(best) == pytest.approx(paths[tuple(best)], rel=1e-5)
        for index, found in enumerate(marginals):
            for label in crf.classes_:
                expected = sum(mass for path, mass in paths.items() if path[index] == label)
                assert (
                    found[label]
                    == crf.tagger_.marginal(label, index)
                    == pytest.approx(expected, abs=1e-5)
                )
