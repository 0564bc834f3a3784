"""A linear-chain CRF with the interface of sklearn-crfsuite."""

from __future__ import annotations

import inspect
import numbers
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

from . import _core
from ._crf_log import TrainingLog
from ._crf_tagger import ItemTagger, Sequence
from ._errors import TrellisError
from ._estimator import BaseEstimator, NotFittedError
from ._features import CHECK_KEY, NAME_KEY, FeatureFunction, check_of, name_of
from ._files import write_whole
from ._tagger import Tagger, load
from .metrics import flat_accuracy_score

# The parameters that concern this class, and not the training.
_OWN_PARAMETERS = ("verbose", "model_filename", "keep_tempfiles", "trainer_cls")


class CRF(BaseEstimator):
    """A conditional random field over feature dicts, in place of `sklearn_crfsuite.CRF`.

        crf = CRF(algorithm="lbfgs", c1=0.1, c2=0.1, max_iterations=100).fit(X, y)
        crf.predict(X)

    `X` is a list of sequences, and a sequence has the features of each token: a dict, whose
    values are strings, numbers, booleans, lists of strings or further dicts, or a list of strings.
    `y` has a list of labels for each sequence.

    A parameter that is None takes its default. `fit` refuses one that the algorithm has no use for.

    Args:
        algorithm: "lbfgs" (the default), "l2sgd", "ap" (the averaged perceptron), "pa"
            (passive-aggressive), "arow", or "adagrad", which is Trellis's own and the fastest.
        min_freq: A feature is dropped if its values in training sum to less (0).
        all_possible_states: Give a weight to every attribute with every label, and not only to
            the pairs that training has (False).
        all_possible_transitions: The same for pairs of neighbouring labels (False).
        c1: The factor of the L1 penalty (0), for lbfgs and adagrad.
        c2: The factor of the squared norm, for lbfgs and l2sgd (1), and adagrad (0).
        max_iterations: The most steps of lbfgs (no limit), or epochs of l2sgd (1000), of ap, pa
            and arow (100), or of adagrad (by the size of the corpus).
        num_memories: The steps that lbfgs remembers (6).
        epsilon: lbfgs stops when the gradient's norm is this share of the weights' (1e-5). ap, pa
            and arow stop when the mean loss of a sequence is less (0).
        period: See `delta` (10).
        delta: lbfgs (1e-5) and l2sgd (1e-6) stop when the loss has fallen by less than this share
            in `period` iterations.
        linesearch: For lbfgs without `c1`: "MoreThuente" (the default), "Backtracking" or
            "StrongBacktracking".
        max_linesearch: The most trials in one line search (20).
        calibration_eta: The first learning rate that l2sgd tries (0.1).
        calibration_rate: The factor from one such rate to the next (2).
        calibration_samples: The sequences that each is tried on (1000).
        calibration_candidates: The rates that must lower the loss, upwards and downwards (10).
        calibration_max_trials: The most rates to try (20).
        pa_type: 0 for PA, 1 for PA-I (the default) or 2 for PA-II.
        c: The aggressiveness of PA-I and PA-II (1).
        error_sensitive: Whether pa's margin is the square root of the errors, and not 1 (True).
        averaging: Whether pa averages its weights over all steps (True).
        variance: The variance that arow starts each weight with (1).
        gamma: The greater this is, the shorter are arow's steps (1).
        verbose: Print a line for each iteration.
        model_filename: `fit` writes the model there, as a Trellis model file. Until then, the
            model is read from there, and may also be one that CRFsuite wrote.
        keep_tempfiles: Refused, since there are no temporary files.
        trainer_cls: Refused, since python-crfsuite takes no part.
    """

    __module__ = "trellis_tagger"

    # Fitting sets these. They are not set in __init__, where scikit-learn wants only parameters.
    _tagger: ItemTagger | None = None
    _log: TrainingLog | None = None

    def __init__(
        self,
        algorithm: str | None = None,
        min_freq: float | None = None,
        all_possible_states: bool | None = None,
        all_possible_transitions: bool | None = None,
        c1: float | None = None,
        c2: float | None = None,
        max_iterations: int | None = None,
        num_memories: int | None = None,
        epsilon: float | None = None,
        period: int | None = None,
        delta: float | None = None,
        linesearch: str | None = None,
        max_linesearch: int | None = None,
        calibration_eta: float | None = None,
        calibration_rate: float | None = None,
        calibration_samples: int | None = None,
        calibration_candidates: int | None = None,
        calibration_max_trials: int | None = None,
        pa_type: int | None = None,
        c: float | None = None,
        error_sensitive: bool | None = None,
        averaging: bool | None = None,
        variance: float | None = None,
        gamma: float | None = None,
        verbose: bool = False,
        model_filename: str | os.PathLike[str] | None = None,
        keep_tempfiles: bool = False,
        trainer_cls: None = None,
    ) -> None:
        self.algorithm = algorithm
        self.min_freq = min_freq
        self.all_possible_states = all_possible_states
        self.all_possible_transitions = all_possible_transitions
        self.c1 = c1
        self.c2 = c2
        self.max_iterations = max_iterations
        self.num_memories = num_memories
        self.epsilon = epsilon
        self.period = period
        self.delta = delta
        self.linesearch = linesearch
        self.max_linesearch = max_linesearch
        self.calibration_eta = calibration_eta
        self.calibration_rate = calibration_rate
        self.calibration_samples = calibration_samples
        self.calibration_candidates = calibration_candidates
        self.calibration_max_trials = calibration_max_trials
        self.pa_type = pa_type
        self.c = c
        self.error_sensitive = error_sensitive
        self.averaging = averaging
        self.variance = variance
        self.gamma = gamma
        self.verbose = verbose
        self.model_filename = model_filename
        self.keep_tempfiles = keep_tempfiles
        self.trainer_cls = trainer_cls

    def fit(
        self,
        X: Iterable[Sequence],
        y: Iterable[Iterable[str]],
        X_dev: Iterable[Sequence] | None = None,
        y_dev: Iterable[Iterable[str]] | None = None,
    ) -> CRF:
        """Trains from scratch, and returns this CRF. If it fails, the old model stays.

        `X_dev` and `y_dev` are scored after each iteration, for `training_log_`. They have no
        effect on the model. Each argument is read once, so it may be a generator.
        """
        if (X_dev is None) != (y_dev is None):
            raise TrellisError("give both X_dev and y_dev, or neither")
        parameters = self._training_parameters()
        if self.model_filename is not None:
            _check_folder(self.model_filename)
        log = TrainingLog(self.verbose)
        started = time.perf_counter()
        fitted = _core.FittedCrf.fit(X, y, X_dev, y_dev, parameters, log)
        log._finish(time.perf_counter() - started)
        self._tagger, self._log = ItemTagger(fitted), log
        if self.model_filename is not None:
            self.save(self.model_filename)
        return self

    def predict(self, X: Iterable[Sequence]) -> NDArray[numpy.object_]:
        """An array that holds, for each sequence, the list of its best labels."""
        return _array_of(self._fitted().predict(X, False))

    def predict_single(self, xseq: Sequence) -> list[str]:
        """The best labels for one sequence."""
        return self._fitted().predict((xseq,), True)[0]

    def predict_marginals(self, X: Iterable[Sequence]) -> NDArray[numpy.object_]:
        """An array that holds, for each sequence, what `predict_marginals_single` gives."""
        return _array_of(self._fitted().marginals(X, False))

    def predict_marginals_single(self, xseq: Sequence) -> list[dict[str, float]]:
        """For each token of one sequence, the probability of each label."""
        return self._fitted().marginals((xseq,), True)[0]

    def score(self, X: Iterable[Sequence], y: Iterable[Iterable[str]]) -> float:
        """The share of the tokens that get the right label."""
        return flat_accuracy_score(y, self.predict(X))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a Trellis model file, which `CRF(model_filename=path)` reads."""
        write_whole(path, self._fitted().save())

    def to_tagger(self, features: FeatureFunction, scheme: str = "none") -> Tagger:
        """This model as a `Tagger`, which tags raw text, and can be evaluated and explained.

        `features(words, index)` must give a word the features that `fit` was given for it. With a
        `scheme`, such as "iob2", the tagger finds spans, and gives no labels that break the scheme.
        """
        card = [(NAME_KEY, name_of(features)), (CHECK_KEY, check_of(features))]
        contents = self._fitted().save_for_function(scheme, [entry for entry in card if entry[1]])
        return load(contents, features=features)

    @property
    def tagger_(self) -> ItemTagger | None:
        """The model, with the methods of python-crfsuite's `Tagger`. None before fitting."""
        path = self.model_filename
        if self._tagger is None and path is not None and Path(path).exists():
            self._tagger = ItemTagger.of(Path(path).read_bytes(), os.fspath(path))
        return self._tagger

    @property
    def training_log_(self) -> TrainingLog | None:
        """The loss at each iteration of `fit`, and any held-out scores."""
        return self._log

    @property
    def classes_(self) -> list[str] | None:
        """The labels, in the order that training met them."""
        return self.tagger_.labels() if self.tagger_ else None

    @property
    def attributes_(self) -> list[str] | None:
        """The attributes that have a weight other than 0."""
        return self._fitted().attributes() if self.tagger_ else None

    @property
    def num_attributes_(self) -> int | None:
        """How many those are."""
        return self._fitted().attribute_count() if self.tagger_ else None

    @property
    def state_features_(self) -> dict[tuple[str, str], float] | None:
        """`{(attribute, label): weight}`, without the weights of 0."""
        return self.tagger_.info().state_features if self.tagger_ else None

    @property
    def transition_features_(self) -> dict[tuple[str, str], float] | None:
        """`{(previous label, label): weight}`, without the weights of 0."""
        return self.tagger_.info().transitions if self.tagger_ else None

    @property
    def size_(self) -> int | None:
        """The bytes that the model takes as a file."""
        return len(self._fitted().save()) if self.tagger_ else None

    def __sklearn_is_fitted__(self) -> bool:
        return self.tagger_ is not None

    def _fitted(self) -> _core.FittedCrf:
        tagger = self.tagger_
        if tagger is not None:
            return tagger._fitted
        if self.model_filename is not None:
            path = os.fspath(self.model_filename)
            raise NotFittedError(f"this CRF has not been fitted, and there is no file {path!r}")
        raise NotFittedError("this CRF has not been fitted; call fit(X, y) first")

    def _training_parameters(self) -> list[tuple[str, str]]:
        """Those that are set, as the core's options. The algorithm comes first."""
        if self.keep_tempfiles:
            raise TrellisError(
                "`keep_tempfiles` has no effect, since there are no temporary files; "
                "`model_filename` keeps the model"
            )
        if self.trainer_cls is not None:
            raise TrellisError(
                "`trainer_cls` has no effect, since python-crfsuite takes no part; "
                "`training_log_` has each iteration"
            )
        given = ((name, getattr(self, name)) for name in _TRAINING_PARAMETERS)
        return [
            (name.replace("_", "-"), _as_text(value)) for name, value in given if value is not None
        ]


# From this class's own signature, since a subclass may add parameters of its own.
_TRAINING_PARAMETERS = [
    name for name in inspect.signature(CRF).parameters if name not in _OWN_PARAMETERS
]


def _as_text(value: object) -> str:
    """A search over parameters may give 100.0 or NumPy's True where an integer is meant."""
    if not isinstance(value, numbers.Real | numpy.bool_):
        return str(value)
    number = float(value)
    return str(int(number)) if number.is_integer() else repr(number)


def _check_folder(path: str | os.PathLike[str]) -> None:
    """Fails before the training, and not after it."""
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(f"`model_filename`: there is no folder {str(Path(path).parent)!r}")


def _array_of(lists: list[Any]) -> NDArray[numpy.object_]:
    """It has one dimension, even where the lists happen to be of one length."""
    return numpy.fromiter(lists, dtype=object, count=len(lists))
