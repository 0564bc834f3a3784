"""Training a model."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core, _features, _options
from ._corpus import Corpus, sources_of
from ._errors import TrellisError
from ._features import FeatureFunction
from ._files import find_shipped
from ._progress import Epoch, Progress, ProgressBar
from ._tagger import Tagger

if TYPE_CHECKING:
    from typing_extensions import Unpack


class TrainingInterrupted(KeyboardInterrupt):
    """Ctrl-C, in the course of `train`. The work that was done need not be lost."""

    def __init__(self, finish: Callable[[], Tagger]) -> None:
        super().__init__("training was stopped; sys.last_value.best_model() is its best so far")
        self._finish = finish

    def best_model(self) -> Tagger:
        """The best model so far."""
        return self._finish()

    def __reduce__(self) -> tuple[Any, ...]:
        # The run itself cannot leave its process.
        return KeyboardInterrupt, ()


def _take_function(keywords: dict[str, Any]) -> FeatureFunction | None:
    """Takes the feature function out of the options. By default it is that of `init`."""
    function = keywords.pop("features") if callable(keywords.get("features")) else None
    start = keywords.get("init")
    if isinstance(start, Tagger) and start.features is not None:
        if keywords.get("features") is not None:
            raise TrellisError("`init` has a feature function, so `features` must be one too")
        function = function or start.features
        keywords["init"] = start._as_start()
    if function is not None:
        card = keywords.get("card") or {}
        keywords["card"] = {**card, _features.CHECK_KEY: _features.check_of(function)}
    return function


@_options.documented(_options.Train)
def train(
    corpus: Corpus,
    *,
    dev: Corpus | None = None,
    progress: bool | Callable[[Progress], object] | None = None,
    **options: Unpack[_options.Train],
) -> Tagger:
    """Learns a model, by default a CRF, from a corpus: a path, or sentences with their labels.

    >>> def features(words, i):
    ...     return {"word": words[i].lower(), "capital": words[i][0].isupper()}
    >>> model = train([[("Ana", "B-PER"), ("left", "O")]], model="memm", features=features)

    `features` may be such a function, which gives a dict as sklearn-crfsuite takes it. The model
    then has those features and no others, unless you give a `template` too.

    `dev` is held-out data, which is scored after each epoch to stop early. By default a run that
    takes long shows a bar, in a terminal or a notebook. `progress` may be True, False, or a
    function that is called with a `Progress`. Ctrl-C raises `TrainingInterrupted`.
    """
    keywords: dict[str, Any] = dict(options)
    function = _take_function(keywords)
    source, held_out = sources_of(keywords, corpus, dev)
    name = _features.name_of(function) if function else ""
    run = _core.TrainingRun(source, held_out, function, name, keywords)
    if run.needs_shipped_base() and (base := find_shipped("models/en-base.trellis")):
        run.supply_base(base.read_bytes())

    def state() -> Progress:
        fraction, epochs, history = run.progress()
        return Progress(fraction, epochs, [Epoch(*epoch) for epoch in history])

    def finish() -> Tagger:
        return Tagger(run.finish(), function, state().history)

    bar = ProgressBar(is_wanted=progress is True)
    listener = progress if callable(progress) else None if progress is False else bar
    try:
        run.run(lambda: listener and listener(state()))
    except KeyboardInterrupt:
        if state().epochs == 0:
            raise
        raise TrainingInterrupted(finish) from None
    finally:
        bar.close(state())
    return finish()
