"""How results draw themselves in a notebook.

Every colour is the text's own or is translucent, so that one drawing suits light and dark themes.
All of the user's text goes through `text()`.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Sentence

# The page's eight colours, which readers with any colour vision can tell apart.
_HUES = ("e69f00", "56b4e9", "009e73", "cc79a7", "5a5fd8", "d9cb1e", "d55e00", "8a8f98")
_USUAL_HUES = {
    name: hue
    for hue, names in enumerate(
        (
            "per propn nnp np",
            "org noun nn nns",
            "loc geo verb vp",
            "misc date time adj",
            "gpe adp pp",
            "tim det pron",
            "money percent adv",
            "punct . ,",
        )
    )
    for name in names.split()
}
_MOST_TOKENS = 2000
MOST_ROWS = 20


class Markup(str):
    """HTML that is ready to be shown, where any other string is escaped first."""

    __slots__ = ()


def text(value: object) -> Markup:
    """The value as HTML that shows just its text."""
    if isinstance(value, Markup):
        return value
    # MathJax would set "$5 or $6" as a formula, but does not look for one across elements.
    escaped = escape(str(value)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
    return Markup(escaped.encode(errors="replace").decode())


def block(*parts: str) -> str:
    """The frame around every drawing, which scrolls sideways where the screen is narrow."""
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{"".join(parts)}</div>'
    )


def note(words: str) -> str:
    """A line of prose above or below a drawing."""
    return f'<p style="margin:.5em 0">{text(words)}</p>'


def percent(share: float | None) -> str:
    """A share from 0 to 1, as the command line prints it."""
    return "" if share is None else f"{100 * share:.2f}"


def _tint(label: str) -> str:
    name = label.lower()
    name = name[2:] if name[1:2] == "-" else name
    hue = _USUAL_HUES.get(name, zlib.crc32(name.encode(errors="replace")) % len(_HUES))
    return f"background:#{_HUES[hue]}48;border-radius:4px;padding:.15em .35em"


def chip(label: str) -> Markup:
    """A label in its colour."""
    tint = "" if label == "O" else _tint(label)
    return Markup(f'<span style="white-space:nowrap;{tint}">{text(label)}</span>')


def table(head: Sequence[str], rows: Iterable[Sequence[object]], alignment: str) -> str:
    """A table. `alignment` has an l or an r for each column, and its last serves the rest."""

    def row(tag: str, cells: Sequence[object]) -> str:
        sides = alignment.ljust(len(cells), alignment[-1])
        drawn = (
            f'<{tag} style="text-align:{"left" if side == "l" else "right"}">{text(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=False)
        )
        return f"<tr>{''.join(drawn)}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    top = f"<thead>{row('th', head)}</thead>" if head else ""
    return f'<table style="margin:.5em 0;table-layout:auto">{top}<tbody>{body}</tbody></table>'


def more(count: int, shown: int, things: str) -> str:
    """The line under a drawing that leaves some things out."""
    return note(f"… and {count - shown:,} more {things}.") if count > shown else ""


def themed(svg: str) -> str:
    """One of the core's figures, without its white paper and in the colour of the text."""
    svg = svg.replace('<rect width="100%" height="100%" fill="#fff"/>', "", 1)
    # It shrinks to fit for as long as it stays legible, and beyond that it scrolls.
    width = int(svg.partition(' width="')[2].partition('"')[0])
    style = f"width:100%;height:auto;max-width:{width}px;min-width:{width * 0.7:.0f}px"
    return svg.replace("<svg ", f'<svg fill="currentColor" style="{style}" ', 1)


def _caption(label: str, confidence: float | None) -> str:
    share = "" if confidence is None else f" {confidence:.0%}"
    style = "font-size:.75em;font-weight:600;white-space:nowrap"
    return f'<span style="{style}">{text(label)}{share}</span>'


def _with_spans(sentence: Sentence) -> str:
    parts = []
    passed = 0
    for span in sentence.spans:
        parts.append(text(sentence.text[passed : span.start - sentence.start]))
        caption = _caption(span.type, span.confidence)
        style = f"{_tint(span.type)};box-decoration-break:clone"
        parts.append(Markup(f'<span style="{style}">{text(span.text)}&nbsp;{caption}</span>'))
        passed = span.end - sentence.start
    return "".join(parts) + text(sentence.text[passed:])


def _with_labels(sentence: Sentence) -> str:
    style = "display:inline-block;text-align:center;line-height:1.3;margin:.15em 0"
    return " ".join(
        f'<span style="{style};{_tint(token.label)}">{text(token.text)}<br>'
        f"{_caption(token.label, token.confidence)}</span>"
        for token in sentence.tokens
    )


def sentences(tagged: Sequence[Sentence], remark: str | None = None) -> str:
    """Sentences with their spans marked or, if the model has none, each token's label."""
    lines: list[str] = []
    tokens = 0
    for sentence in tagged:
        if tokens > _MOST_TOKENS:
            break
        tokens += len(sentence.tokens)
        has_spans = sentence.spans or all(token.label == "O" for token in sentence.tokens)
        drawn = _with_spans(sentence) if has_spans else _with_labels(sentence)
        lines.append(f'<div dir="auto" style="line-height:2;margin:.25em 0">{drawn}</div>')
    return block(*lines, more(len(tagged), len(lines), "sentences"), note(remark) if remark else "")
