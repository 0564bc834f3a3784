"""Small problems for the CRF's tests, and the model worked out plainly, by enumeration."""

import itertools
import math
import random
from collections import Counter


def random_problem(seed, sequences=12, labels="ABC", longest=4, words=9, real=True):
    """Words that lean to a label, some of them rare. With `real`, a few values are not 1."""
    chance = random.Random(seed)
    X, y = [], []
    for _ in range(sequences):
        numbers = [int(words * chance.random() ** 2) for _ in range(chance.randint(1, longest))]
        y.append(
            [
                chance.choice(labels) if chance.random() < 0.3 else labels[n % len(labels)]
                for n in numbers
            ]
        )
        X.append([{"bias": 1, f"word{n}": 1, "odd": n % 2 == 1} for n in numbers])
        for token, n in zip(X[-1], numbers, strict=True):
            if real and chance.random() < 0.3:
                token |= {"size": chance.uniform(-1, 2), f"word{n}": chance.uniform(0.5, 2)}
    return X, y


def features_on(xseq, path):
    counts = Counter(("after", *pair) for pair in itertools.pairwise(path))
    for token, label in zip(xseq, path, strict=True):
        for name, value in token.items():
            counts["state", name, label] += value
    return counts


def weights_of(crf):
    return Counter(
        {("state", *pair): weight for pair, weight in crf.state_features_.items()}
        | {("after", *pair): weight for pair, weight in crf.transition_features_.items()}
    )


def score_of(weights, xseq, path):
    return sum(weights[key] * count for key, count in features_on(xseq, path).items())


def distribution(weights, xseq, labels):
    paths = itertools.product(labels, repeat=len(xseq))
    masses = {path: math.exp(score_of(weights, xseq, path)) for path in paths}
    total = sum(masses.values())
    return {path: mass / total for path, mass in masses.items()}


def chosen_features(X, y, min_freq=0, all_possible_states=False, all_possible_transitions=False):
    sums = Counter()
    for xseq, yseq in zip(X, y, strict=True):
        sums.update(features_on(xseq, yseq))
    labels = {label for yseq in y for label in yseq}
    names = {name for xseq in X for token in xseq for name in token}
    keys = set(sums)
    keys |= set(itertools.product(["state"], names, labels)) if all_possible_states else set()
    keys |= set(itertools.product(["after"], labels, labels)) if all_possible_transitions else set()
    return {key for key in keys if sums[key] >= min_freq}


def loss_and_gradient(weights, X, y, labels):
    loss, gradient = 0, Counter()
    for xseq, yseq in zip(X, y, strict=True):
        probabilities = distribution(weights, xseq, labels)
        loss -= math.log(probabilities[tuple(yseq)])
        gradient.subtract(features_on(xseq, yseq))
        for path, probability in probabilities.items():
            gradient.update({key: probability * n for key, n in features_on(xseq, path).items()})
    return loss, gradient


def greatest_difference(left, right):
    return max(abs(left[key] - right[key]) for key in left.keys() | right.keys())
