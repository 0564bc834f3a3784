"""scikit-learn's base class and exception, or stand-ins where it is not installed."""

from typing import TYPE_CHECKING

__all__ = ["BaseEstimator", "NotFittedError"]


class BaseEstimator:
    """Without scikit-learn there is nothing to clone or to search with."""


class NotFittedError(ValueError, AttributeError):
    """An estimator was used before it was fitted."""


if not TYPE_CHECKING:
    try:
        from sklearn.base import BaseEstimator
        from sklearn.exceptions import NotFittedError
    except ModuleNotFoundError:
        pass
