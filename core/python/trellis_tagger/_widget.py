"""The page's widget in a notebook, with the model and the engine inside the cell's output."""

from __future__ import annotations

import functools
import gzip
from dataclasses import dataclass
from html import escape
from pathlib import Path

from . import _core
from ._errors import TrellisError
from ._files import FilePath, find_shipped, write_whole


@dataclass(repr=False)
class Widget:
    """A live tagger, which draws itself in a notebook. It needs no server and no network."""

    html: str
    """A whole web page."""

    def save(self, path: FilePath) -> None:
        """Writes it as one HTML file, which works from disk."""
        write_whole(path, self.html.encode())

    def __repr__(self) -> str:
        return "<Widget: a trusted notebook shows it, and save() writes it as a web page>"

    def _repr_html_(self) -> str:
        # In an attribute only these two need escaping. The page sets the frame's height itself.
        page = self.html.replace("&", "&amp;").replace('"', "&quot;")
        fallback = escape(repr(self))
        return (
            '<div><iframe title="Trellis" style="display:block;width:100%;height:480px;border:0" '
            f'allow="clipboard-write" srcdoc="{page}">{fallback}</iframe></div>'
        )


@functools.lru_cache(maxsize=1)
def _modules(site: Path) -> dict[str, bytes]:
    """The WebAssembly, compressed, since every widget in a notebook carries a copy."""
    names = ("tag.wasm", "lab.wasm")
    return {name: gzip.compress((site / name).read_bytes(), 6, mtime=0) for name in names}


def make_widget(engine: _core.Engine, attributes: dict[str, str]) -> Widget:
    """The widget for a model, with these attributes on its element."""
    page = find_shipped("dist/site/notebook.html")
    if page is None:
        raise TrellisError("the built site is not here; in a clone, run `npm run build`")
    template = page.read_text(encoding="utf-8")
    return Widget(_core.fill_page(engine, template, _modules(page.parent), attributes))
