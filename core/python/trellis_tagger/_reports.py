"""What scoring gives. Each report prints as the command line's does, and draws itself."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _html
from ._errors import respell
from ._html import Markup, block, chip, more, note, percent, table, text

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(repr=False)
class Report:
    """A result that is shown as its `text`."""

    text: str = field(kw_only=True)
    """What the command line prints."""

    def __repr__(self) -> str:
        return self.text.rstrip("\n")


class Scores(NamedTuple):
    """How well one type of span, or one label, was found. Shares are from 0 to 1."""

    name: str
    precision: float
    recall: float
    f1: float
    gold: int
    predicted: int
    correct: int


class Mistake(NamedTuple):
    """A token with the wrong label, among the words around it."""

    before: str
    text: str
    after: str
    gold: str
    predicted: str
    sentence: int
    """Counted from 0, as is `token`."""
    token: int
    file: str
    line: int
    """0 if the corpus was no file."""


class Mistakes(list[Mistake]):
    """The tokens with wrong labels, in the corpus's order."""

    def where(self, gold: str | None = None, predicted: str | None = None) -> Mistakes:
        """Those of one cell, row or column of the confusion matrix."""
        return Mistakes(
            mistake
            for mistake in self
            if gold in (None, mistake.gold) and predicted in (None, mistake.predicted)
        )

    def __getitem__(self, index: Any) -> Any:  # noqa: ANN401
        found = super().__getitem__(index)
        return Mistakes(found) if isinstance(index, slice) else found

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:  # noqa: ANN401
        # A notebook keeps this beside the drawing, and should not swell with thousands of rows.
        printer.pretty(list(self[: _html.MOST_ROWS]))
        if len(self) > _html.MOST_ROWS:
            printer.text(f" and {len(self) - _html.MOST_ROWS} more")

    def _repr_html_(self) -> str:
        if not self:
            return block(note("There are no such errors."))
        rows = [
            (
                chip(each.gold),
                chip(each.predicted),
                Markup(f"{text(each.before)} <b><u>{text(each.text)}</u></b> {text(each.after)}"),
            )
            for each in self[: _html.MOST_ROWS]
        ]
        drawn = table(("Gold", "Predicted", "In context"), rows, "l")
        return block(drawn, more(len(self), len(rows), "errors"))


@dataclass(repr=False)
class Confusion(Report):
    """How often each gold label, a row, was given each label, a column."""

    labels: list[str]
    rows: list[list[int]]
    svg: str
    """The drawing, to save as a file."""

    @property
    def counts(self) -> NDArray[np.int64]:
        """The rows as an array: `counts[gold, predicted]`."""
        import numpy as np

        return np.array(self.rows, dtype=np.int64)

    def _repr_html_(self) -> str:
        legend = note("Each row is a gold label, and each column a predicted one.")
        return block(legend, _html.themed(self.svg))


@dataclass(repr=False)
class Evaluation(Report):
    """How predicted labels compare with gold ones. Shares are from 0 to 1."""

    accuracy: float
    """The share of tokens with the right label."""
    precision: float | None
    """Of whole spans, as are `recall` and `f1`. All three are None if the labels mark no spans."""
    recall: float | None
    f1: float | None
    types: list[Scores]
    """A row for each type of span."""
    labels: list[Scores]
    """A row for each label, which counts tokens."""
    confusion: Confusion
    errors: Mistakes
    details: dict[str, Any]
    """All that `trellis eval --json` gives, such as a confidence interval and a baseline."""

    @classmethod
    def of(cls, report: str, printed: str, matrix: str, svg: str) -> Evaluation:
        """From the core's JSON, text and drawing."""
        found = json.loads(report)
        return cls(
            found["accuracy"],
            found.get("precision"),
            found.get("recall"),
            found.get("f1"),
            [Scores(name, **row) for name, row in found.get("types", {}).items()],
            [Scores(name, **row) for name, row in found["labels"].items()],
            Confusion(found["confusion"]["labels"], found["confusion"]["counts"], svg, text=matrix),
            Mistakes(Mistake(**error) for error in found["errors"]),
            found,
            text=respell(printed),
        )

    def _repr_html_(self) -> str:
        interval = self.details["interval"]
        within = f"(95% interval {percent(interval['low'])} to {percent(interval['high'])})"
        tokens = f"{percent(self.accuracy)}% of {self.details['tokens']:,} tokens are right"
        if self.f1 is None:
            headline, head, rows = f"{tokens} {within}.", "Label", self.labels
        else:
            headline = f"Span F1 is {percent(self.f1)} {within}, and {tokens}."
            head, rows = "Type", [*self.types, Scores("", **self.details[self.details["mode"]])]
        cells = [
            (chip(row.name) if row.name else "All", *map(percent, row[1:4]), f"{row.gold:,}")
            for row in rows
        ]
        return block(
            note(headline), table((head, "Precision", "Recall", "F1", "Gold"), cells, "lr")
        )


class Contender(NamedTuple):
    """One model under one decoder."""

    model: str
    decoder: str
    beam: int | None
    accuracy: float
    precision: float | None
    recall: float | None
    f1: float | None
    search_errors: int
    """The sentences in which the decoder missed the path that the model scores best."""
    model_errors: int
    """The sentences in which that best path is not the gold one."""
    tokens_per_second: float


@dataclass(repr=False)
class Comparison(Report):
    """Several models and decoders on one corpus."""

    results: list[Contender]
    details: dict[str, Any]
    """All that `trellis compare --json` gives, such as the sentences on which they disagree."""

    @classmethod
    def of(cls, report: str, printed: str) -> Comparison:
        """From the core's JSON and text."""
        found = json.loads(report)
        results = [Contender(*map(row.get, Contender._fields)) for row in found["results"]]
        return cls(results, found, text=respell(printed))

    def _repr_html_(self) -> str:
        has_spans = self.results[0].f1 is not None
        head = ["Model", "Decoder", "Accuracy", "F1", "Search errors", "Model errors"]
        rows = [
            [
                each.model,
                Markup(f"{text(each.decoder)}&nbsp;{each.beam or ''}"),
                percent(each.accuracy),
                percent(each.f1),
                f"{each.search_errors:,}",
                f"{each.model_errors:,}",
            ]
            for each in self.results
        ]
        if not has_spans:
            for row in (head, *rows):
                del row[3]
        sentences = self.details["sentences"]
        return block(table(head, rows, "llr"), note(f"Errors count sentences, of {sentences:,}."))


class Tally(NamedTuple):
    """How often a label, or a type of span, occurs."""

    name: str
    occurrences: int
    distinct: int
    """How many different texts have it."""


@dataclass(repr=False)
class Statistics(Report):
    """What a corpus holds."""

    sentences: int
    tokens: int
    labels: list[Tally]
    types: list[Tally]
    svg: str
    """The histogram, to save as a file."""
    details: dict[str, Any]
    """All that `trellis stats --json` gives."""

    @classmethod
    def of(cls, report: str, printed: str, svg: str) -> Statistics:
        """From the core's JSON, text and drawing."""
        found = json.loads(report)
        labels, types = (
            [Tally(row["name"], row["count"], row["distinct"]) for row in found[kind]]
            for kind in ("labels", "types")
        )
        return cls(found["sentences"], found["tokens"], labels, types, svg, found, text=printed)

    def _repr_html_(self) -> str:
        totals = note(f"{self.sentences:,} sentences and {self.tokens:,} tokens.")
        return block(totals, _html.themed(self.svg))
