"""The tagger, and loading one."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _core, _features, _html, _options
from ._analysis import Explanation, Inspection, Lattice, Reason
from ._batches import tag_in_batches
from ._corpus import Corpus, Example, sentence_of, sources_of
from ._errors import TrellisError
from ._features import FeatureFunction
from ._files import FilePath, OptionFile, model_path, pattern_files, write_whole
from ._options import documented
from ._progress import Epoch
from ._results import Sentence, TaggedText
from ._widget import Widget, make_widget

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._analysis import Floats

OneSentence: TypeAlias = str | Sequence[str] | Example | Sentence
"""A sentence's words, a text of just one sentence, or an `Example` with other columns too."""


class Tagger:
    """A trained model, as `load` and `train` give it.

    It never changes, so any number of threads can share it. It pickles, and so can go to workers.
    """

    def __init__(
        self,
        engine: _core.Engine,
        features: FeatureFunction | None = None,
        history: Sequence[Epoch] = (),
    ) -> None:
        if not isinstance(engine, _core.Engine):
            raise TypeError("make a Tagger with trellis_tagger.load() or train()")
        self._engine = engine
        self._function = features
        self._history = tuple(history)
        self._facts = _core.describe(engine)
        self._with_last_patterns: tuple[object, _core.Engine] = (None, engine)

    @property
    def kind(self) -> str:
        """How it was trained, such as "crf" or "hmm"."""
        return self._facts["kind"]

    @property
    def labels(self) -> list[str]:
        """Its labels, in the order of the columns of its arrays."""
        return list(self._facts["labels"])

    @property
    def types(self) -> list[str]:
        """The types of the spans that it marks."""
        return list(self._facts["types"])

    @property
    def scheme(self) -> str:
        """How its labels spell spans, such as "iob2"; "none" if they spell none."""
        return self._facts["scheme"]

    @property
    def tokenizer(self) -> str:
        """How it cuts raw text into tokens."""
        return self._facts["tokenizer"]

    @property
    def has_probabilities(self) -> bool:
        """False for a perceptron or an SVM, which give no confidences or marginals."""
        return self._facts["has_probabilities"]

    @property
    def card(self) -> Mapping[str, str]:
        """What it says of itself: its data, its training, its scores, its credit and its terms."""
        return MappingProxyType(self._facts["card"])

    @property
    def features(self) -> FeatureFunction | None:
        """Its feature function, if it was trained with one."""
        return self._function

    @property
    def history(self) -> list[Epoch]:
        """The loss and the held-out score after each epoch. Empty for a model from a file."""
        return list(self._history)

    @documented(_options.Tag)
    def tag(self, text: str, **options: Unpack[_options.Tag]) -> TaggedText:
        """Cuts a text into sentences and tokens, and labels them.

        >>> load("en-ner").tag("Maria Lopez moved to Oslo.").spans[1]
        Span(text='Oslo', start=21, end=25, type='LOC', confidence=None, pattern=False)

        A pin's token is counted through the whole text.
        """
        if not isinstance(text, str):
            raise TypeError(
                f"tag() takes a str, not {type(text).__name__}; tag_tokens() takes a sentence's "
                "words, and tag_many() takes texts"
            )
        return _core.tag_texts(self._engine_for(options), (text,), self._function, options)[0]

    @documented(_options.TagMany)
    def tag_many(
        self,
        texts: Iterable[str],
        *,
        threads: int = 1,
        batch_size: int = 256,
        **options: Unpack[_options.TagMany],
    ) -> Iterator[TaggedText]:
        """Gives what `tag` would for each text, lazily and in order, but faster.

        The texts may never end. They are read in batches of at most `batch_size`, and with several
        `threads` a few batches ahead. For a stream that waits for each answer, set that to 1.
        """
        if isinstance(texts, str) or hasattr(texts, "columns"):
            raise TypeError("tag_many() takes a list or a column of texts; tag() takes one")
        if "pins" in options:
            raise TypeError("`pins` are for one text; give them to tag()")
        for name, value, most in (("threads", threads, 256), ("batch_size", batch_size, 10**9)):
            if not 1 <= operator.index(value) <= most:
                raise TrellisError(f"`{name}` must be from 1 to {most:,}, not {value}")
        engine = self._engine_for(options)
        # Wrong options fail now, and not when the first result is wanted.
        _core.tag_texts(engine, (), None, options)
        if not self.has_probabilities:
            options.pop("confidence", None)  # That call has given the warning.
        return tag_in_batches(
            lambda batch: _core.tag_texts(engine, batch, self._function, options),
            iter(texts),
            batch_size,
            threads,
        )

    @documented(_options.Tag)
    def tag_tokens(self, words: OneSentence, **options: Unpack[_options.Tag]) -> Sentence:
        """Labels one sentence that is already cut. Offsets count in its words joined by spaces."""
        engine = self._engine_for(options)
        return _core.tag_sentence(engine, sentence_of(words), self._function, options)

    @documented(_options.Nbest)
    def nbest(
        self, words: OneSentence, count: int, **options: Unpack[_options.Nbest]
    ) -> TaggedText:
        """The `count` best labellings of one sentence, best first."""
        engine = self._engine_for(options)
        return TaggedText(_core.nbest(engine, sentence_of(words), count, self._function, options))

    @documented(_options.Write)
    def write(self, text: str, **options: Unpack[_options.Write]) -> str:
        """The file that `trellis tag` would write for a text, in the format that `output` names."""
        if self._function is not None:
            raise TrellisError("write() cannot call a feature function; use tag()")
        return _core.write(self._engine_for(options), text, options)

    @documented(_options.Tag)
    def redact(self, text: str, **options: Unpack[_options.Tag]) -> str:
        """The text with each span replaced by `[TYPE]`, and all else as it was."""
        if self._function is None:
            return self.write(text, output="redacted", **options)
        if self.scheme == "none":
            raise TrellisError("this model marks no spans, so nothing would be redacted")
        pieces, passed = [], 0
        for span in self.tag(text, **options).spans:
            pieces.append(f"{text[passed : span.start]}[{span.type}]")
            passed = span.end
        return "".join(pieces) + text[passed:]

    @documented(_options.Lattice)
    def lattice(self, words: OneSentence, **options: Unpack[_options.Lattice]) -> Lattice:
        """The scores of every labelling of one sentence, and its marginals, as NumPy arrays."""
        engine = self._engine_for(options)
        parts = _core.lattice(engine, sentence_of(words), self._function, options)
        return Lattice.of(parts, _core.describe(engine)["labels"])

    @documented(_options.Lattice)
    def marginals(self, words: OneSentence, **options: Unpack[_options.Lattice]) -> Floats:
        """The probability of each label at each token: a row for a token, a column for a label."""
        if not self.has_probabilities:
            raise TrellisError(f"a {self.kind} model's scores are not probabilities")
        marginals = self.lattice(words, **options).marginals
        if marginals is None:
            raise TrellisError("this HMM holds the sentence impossible; train it with smoothing")
        return marginals

    def log_likelihood(self, words: OneSentence) -> float:
        """The natural logarithm of a sentence's probability, which only an HMM has."""
        return _core.log_likelihood(self._engine, sentence_of(words))

    @documented(_options.Explain)
    def explain(
        self, words: OneSentence, token: int | str, **options: Unpack[_options.Explain]
    ) -> Explanation:
        """The features and weights by which a token's label beat its rival.

        `token` is an index into the sentence, or a word, which stands for its first occurrence.
        """
        engine = self._engine_for(options)
        parts = _core.explain(engine, sentence_of(words), token, self._function, options)
        parts["reasons"] = [Reason(*reason) for reason in parts["reasons"]]
        return Explanation(**parts)

    def inspect(self, top: int = 5) -> Inspection:
        """Its transitions, and for each label the `top` features with the greatest weights."""
        if top < 0:
            raise TrellisError(f"`top` must be 0 or more, not {top}")
        return Inspection.of(*_core.inspect(self._engine, top))

    def with_patterns(self, patterns: _options.Patterns) -> Tagger:
        """Another tagger, which shares this one's weights and also marks what these match.

        `patterns` is "en-values", a file's path, a dict as spaCy's EntityRuler takes it, such as
        `{"label": "ORG", "pattern": "Acme"}`, or a list of any of those.
        """
        engine = _core.with_patterns(self._engine, {"patterns": patterns})
        return Tagger(engine, self._function, self._history)

    @documented(_options.Compress)
    def compress(
        self, *, dev: Corpus | None = None, **options: Unpack[_options.Compress]
    ) -> Tagger:
        """A smaller tagger, pruned and in 8-bit integers. Its card gives its score on `dev`."""
        keywords = dict(options)
        (source,) = sources_of(keywords, dev)
        engine = _core.compress(self._engine, source, self._function, keywords)
        return Tagger(engine, self._function, self._history)

    def to_bytes(self) -> bytes:
        """Its model file, which the command line and the browser open too."""
        return _core.save(self._engine)

    def save(self, path: FilePath) -> None:
        """Writes its model file, whose name usually ends in .trellis."""
        write_whole(path, self.to_bytes())

    def widget(
        self,
        text: str | None = None,
        *,
        gold: Sequence[str] | None = None,
        beam: int | None = None,
        panels: Sequence[str] | None = None,
        theme: Literal["light", "dark"] | None = None,
    ) -> Widget:
        """The page's live tagger with this model, compressed, for a notebook to show.

        It opens with `text`, whose right labels are `gold`. `panels` names the parts to show, of
        text, highlights, decoders, why, trellis, nbest, gold, patterns and files. By default it
        follows the notebook's theme.
        """
        given = {"text": text, "gold": gold, "beam": beam, "panels": panels, "theme": theme}
        attributes = {
            name: str(value) if isinstance(value, str | int) else " ".join(value)
            for name, value in given.items()
            if value is not None
        }
        return make_widget(self._engine, attributes)

    def _engine_for(self, options: Any) -> _core.Engine:  # noqa: ANN401
        """Takes `patterns` out of a call's options. A loop of calls compiles them only once."""
        if not options or (patterns := options.pop("patterns", None)) is None:
            return self._engine
        files = list(pattern_files(patterns))
        wanted = {"patterns": files, "tokenizer": options.get("tokenizer")}
        last, engine = self._with_last_patterns
        if last != wanted:
            engine = _core.with_patterns(self._engine, wanted)
            self._with_last_patterns = (wanted, engine)
        return engine

    def _as_start(self) -> OptionFile:
        """Its file for `init`, whose new model will name its own feature function."""
        unmarked = {"card": {_features.NAME_KEY: "", _features.CHECK_KEY: ""}}
        return OptionFile(_core.save(_core.with_card(self._engine, unmarked)), "init")

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.to_bytes(), self._function, self._history)

    def __copy__(self) -> Tagger:
        return self

    def __deepcopy__(self, _memo: object) -> Tagger:
        return self

    def __repr__(self) -> str:
        name = f"{self.card['name']}: " if "name" in self.card else ""
        return f"<Tagger {name}{self.kind}, {len(self.labels)} labels>"

    def _repr_html_(self) -> str:
        labels = _html.Markup(" ".join(map(_html.chip, self.types or self.labels)))
        rows = [("model", self.kind), ("types" if self.types else "labels", labels)]
        return _html.block(_html.table((), [*rows, *self.card.items()], "l"))


def _unpickle(file: bytes, features: FeatureFunction | None, history: Sequence[Epoch]) -> Tagger:
    tagger = Tagger(_core.load(file, ""), features, history)
    _features.require_fit(tagger.card, features, "")
    return tagger


def load(
    model: FilePath | bytes,
    *,
    features: FeatureFunction | None = None,
    patterns: _options.Patterns | None = None,
) -> Tagger:
    """Loads a model: a shipped one by its name, such as "en-ner", or a file by its path or bytes.

    A model that was trained with a feature function needs that again, as `features`. `patterns` is
    as for `Tagger.with_patterns`. The model "none" marks nothing, for patterns to be used alone.
    """
    name = ""
    if isinstance(model, bytes | bytearray | memoryview):
        engine = _core.load(bytes(model), name)
    elif model == "none":
        engine = _core.blank()
    else:
        name = str(path := model_path(model))
        engine = _core.load(path.read_bytes(), name)
    tagger = Tagger(engine, features)
    _features.require_fit(tagger.card, features, name and f"{name}: ")
    return tagger if patterns is None else tagger.with_patterns(patterns)
