"""Corpora: the forms in which one can be given, and reading one into lists."""

from __future__ import annotations

import json
import os
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core, _options
from ._errors import TrellisError
from ._features import Features
from ._files import CorpusFiles, FilePath, find_shipped
from ._reports import Statistics
from ._results import Sentence

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(slots=True)
class Example:
    """A sentence of a corpus. Every list has an entry for each token."""

    words: Sequence[str]
    labels: Sequence[str] | None = None
    columns: Sequence[Sequence[str]] = ()
    """The other input columns, such as parts of speech."""
    features: Sequence[Features] | None = None
    """Features that come with each token, as in a file of CRFsuite's."""
    starts_document: bool = False


Corpus: TypeAlias = FilePath | Iterable[Any]
"""A path or several, a data frame with a row for each token, or sentences. A sentence is:

- an `Example`, or a `Sentence` that a tagger has labelled;
- a list of tokens, each `(word, label)` or `(word, other columns..., label)`;
- a tuple `(words, labels)`, as `zip` gives it;
- a dict, as a line of Hugging Face's, doccano's or Prodigy's JSON would have it.
"""

Source: TypeAlias = CorpusFiles | list[Example]

_FILE_OPTIONS = ("format", "word_column", "label_column", "label_names", "encoding")


def _example_of(given: Any, index: int) -> Example:  # noqa: ANN401
    if isinstance(given, Example):
        return given
    if isinstance(given, Sentence):
        return Example(given.words, given.labels)
    if isinstance(given, tuple) and len(given) == 2:
        return Example(*given)
    if isinstance(given, list) and all(isinstance(token, tuple | list) for token in given):
        if len(widths := {len(token) for token in given}) > 1 or 0 in widths:
            raise TrellisError(f"the tokens of sentence {index} must all have the same fields")
        words, *rest = zip(*given, strict=True) if given else [()]
        return Example(words, rest[-1] if rest else None, rest[:-1])
    if isinstance(given, list) and all(isinstance(token, str) for token in given):
        return Example(given)
    raise TypeError(
        f"sentence {index} must be a list of (word, label) tuples, a tuple (words, labels), a dict "
        f"or an Example, not {given!r:.60}"
    )


def _plain(value: Any) -> Any:  # noqa: ANN401
    """NumPy's arrays and numbers, for JSON."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def source_of(corpus: Corpus, encoding: str | None = None) -> Source:
    """The corpus as the extension module takes it. The core's readers parse dicts and frames."""
    if isinstance(corpus, str) and "\n" in corpus:
        return CorpusFiles.in_memory("the corpus", corpus)
    if isinstance(corpus, str | os.PathLike):
        return CorpusFiles([corpus], encoding)
    if hasattr(corpus, "to_csv") and hasattr(corpus, "columns"):
        return CorpusFiles.in_memory("the data frame", corpus.to_csv(index=False))
    if not isinstance(corpus, Iterable) or isinstance(corpus, Mapping | bytes):
        raise TypeError(f"a corpus must be a path or sentences, not {type(corpus).__name__}")
    items: list[Any] = list(corpus)
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        return CorpusFiles(items, encoding)
    if items and all(isinstance(item, Mapping) for item in items):
        lines = (json.dumps(dict(item), default=_plain) + "\n" for item in items)
        return CorpusFiles.in_memory("the records", "".join(lines))
    return [_example_of(item, index) for index, item in enumerate(items)]


def sources_of(keywords: dict[str, Any], *corpora: Corpus | None) -> list[Source | None]:
    """The sources of a call's corpora. This takes `encoding`, which is ours, out of `keywords`."""
    encoding = keywords.get("encoding")
    sources = [None if corpus is None else source_of(corpus, encoding) for corpus in corpora]
    if not any(isinstance(source, CorpusFiles) for source in sources):
        for name in _FILE_OPTIONS:
            if keywords.get(name) is not None:
                raise TypeError(f"`{name}` is for reading files, and would do nothing to lists")
    keywords.pop("encoding", None)
    return sources


def sentence_of(given: str | Sequence[str] | Example | Sentence) -> str | list[str] | Example:
    """One sentence to be tagged, as the extension module takes it."""
    if isinstance(given, str | list | Example):
        return given
    if isinstance(given, Sentence):
        return given.words
    if not isinstance(given, Iterable):
        raise TypeError(f"a sentence must be a list of words, not {type(given).__name__}")
    return list(given)


@_options.documented(_options.Reading)
def read_corpus(corpus: Corpus, **options: Unpack[_options.Reading]) -> list[Example]:
    """Reads a corpus in any format that Trellis knows, which it recognises by itself.

    The result is a plain list, to slice, shuffle or filter before you give it to `train`.
    """
    keywords = dict(options)
    (source,) = sources_of(keywords, corpus)
    return [Example(*fields) for fields in _core.read_corpus(source, keywords)]


def practice_corpus(seed: int = 1) -> list[Example]:
    """About 900 short English sentences with people, organisations and places marked, shuffled.

    It is for trying things out where you have no corpus. The sentences and the lists of names that
    fill them are model-written, and say nothing true. `en-ner` has learnt from them.
    """
    folder = find_shipped("models/names")
    if folder is None:
        raise TrellisError("the folder models/names, which comes with Trellis, is missing")
    sentences, *names = (
        (folder / f"{name}.txt").read_text(encoding="utf-8")
        for name in ("sentences", "organisations", "people", "places", "others")
    )
    corpus = read_corpus(_core.fill_slots(sentences, names, seed))
    random.Random(seed).shuffle(corpus)
    return corpus


@_options.documented(_options.Reading)
def stats(
    corpus: Corpus, *, by_label: bool = False, **options: Unpack[_options.Reading]
) -> Statistics:
    """Counts a corpus's sentences, tokens, labels and spans.

    The result draws the counts of the types of span or, with `by_label`, of the labels.
    """
    keywords = dict(options)
    (source,) = sources_of(keywords, corpus)
    return Statistics.of(*_core.statistics(source, by_label, keywords))
