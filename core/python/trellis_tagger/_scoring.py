"""Scoring models and labels against gold ones."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _core, _options
from ._corpus import Corpus, Example, Source, sources_of
from ._errors import TrellisError
from ._files import FilePath
from ._reports import Comparison, Evaluation
from ._tagger import Tagger, load

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _tagger_of(model: Tagger | FilePath | bytes) -> Tagger:
    return model if isinstance(model, Tagger) else load(model)


@_options.documented(_options.Evaluate)
def evaluate(
    model: Tagger | FilePath | bytes, corpus: Corpus, **options: Unpack[_options.Evaluate]
) -> Evaluation:
    """Tags a labelled corpus, and scores the result.

    The result has the scores, the confusion matrix and, unless `errors` sets a limit, every error.
    """
    tagger, keywords = _tagger_of(model), dict(options)
    (source,) = sources_of(keywords, corpus)
    return Evaluation.of(*_core.evaluate(tagger._engine, source, tagger.features, keywords))


def _is_only_labels(source: Source | None) -> bool:
    """Whether each sentence was a bare list of strings, which `score` takes for its labels."""
    return isinstance(source, list) and all(example.labels is None for example in source)


def _with_words(labels: Any, words: list[Any], what: str) -> list[Example]:  # noqa: ANN401
    if len(labels) != len(words):
        raise TrellisError(f"there are {len(words)} sentences, but {what} labels for {len(labels)}")
    return [Example(each, example.words) for each, example in zip(words, labels, strict=True)]


@_options.documented(_options.Score)
def score(gold: Corpus, predicted: Corpus, /, **options: Unpack[_options.Score]) -> Evaluation:
    """Scores any tool's labels against gold ones.

    Each is a corpus, or just a list of labels for each sentence, as seqeval takes them.
    """
    keywords: dict[str, Any] = dict(options)
    right, guessed = sources_of(keywords, gold, predicted)
    if isinstance(right, list) and _is_only_labels(right):
        # The list of errors then shows each token as its gold label.
        right = _with_words(right, [example.words for example in right], "gold")
        if isinstance(guessed, list) and not _is_only_labels(guessed):
            right = _with_words(right, [example.words for example in guessed], "gold")
    if isinstance(guessed, list) and _is_only_labels(guessed):
        reading = {key: keywords[key] for key in keywords.keys() & _options.Reading.__annotations__}
        if isinstance(right, list):
            words = [example.words for example in right]
        else:
            words = [fields[0] for fields in _core.read_corpus(right, reading)]
        guessed = _with_words(guessed, words, "predicted")
    return Evaluation.of(*_core.score(right, guessed, keywords))


@_options.documented(_options.Compare)
def compare(
    models: Mapping[str, Tagger | FilePath | bytes] | Tagger,
    corpus: Corpus,
    **options: Unpack[_options.Compare],
) -> Comparison:
    """Scores each model, by its name, under each decoder: by default greedy, beam and Viterbi.

    The result tells search errors, where a decoder missed the model's best path, from model errors.
    """
    named = {models.kind: models} if isinstance(models, Tagger) else models
    if not isinstance(named, Mapping):
        raise TypeError('compare() takes models by their names, as in {"CRF": crf, "MEMM": memm}')
    taggers = {name: _tagger_of(model) for name, model in named.items()}
    keywords = dict(options)
    (source,) = sources_of(keywords, corpus)
    entries = [(name, tagger._engine, tagger.features) for name, tagger in taggers.items()]
    return Comparison.of(*_core.compare(entries, source, keywords))
