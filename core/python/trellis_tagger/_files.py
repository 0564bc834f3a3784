"""Finding, reading and writing files. The core touches none."""

from __future__ import annotations

import json
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ._errors import TrellisError

FilePath: TypeAlias = str | os.PathLike[str]

PACKAGE = Path(__file__).parent


def find_shipped(name: str) -> Path | None:
    """A file or folder that comes with Trellis. A wheel lays them out as a clone does."""
    installed = PACKAGE / "share" / "trellis"
    own = installed if installed.exists() else PACKAGE.parent.parent.parent
    homes = (Path(home) for home in (os.environ.get("TRELLIS_HOME"), own) if home)
    return next((home / name for home in homes if (home / name).exists()), None)


def shipped_models() -> list[str]:
    """The names of the models that come with Trellis, any of which `load` takes."""
    folder = find_shipped("models")
    return sorted(path.stem for path in folder.glob("*.trellis")) if folder else []


def model_path(model: FilePath) -> Path:
    """The file of this name if there is one, and else the shipped model's."""
    path = Path(model)
    if not isinstance(model, str) or path.name != model or path.is_file():
        return path
    if shipped := find_shipped(f"models/{model}.trellis"):
        return shipped
    names = ", ".join(shipped_models())
    raise FileNotFoundError(f"{model!r} is neither a file nor a shipped model; those are {names}")


def write_whole(path: FilePath, content: bytes) -> None:
    """Writes a file in such a way that a failure leaves any earlier one as it was."""
    if os.path.exists(path) and not os.path.isfile(path):
        Path(path).write_bytes(content)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        # It is given the earlier file's permissions before it has anything to keep private.
        draft.touch(target.stat().st_mode & 0o777 if target.exists() else 0o666)
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


class OptionFile(NamedTuple):
    """The value of an option that takes a file, as the core takes it."""

    content: bytes
    name: str = ""
    """Empty if the content is the name of one of the option's choices."""
    key: str = ""


def _option_file(keyword: str, given: object, choices: Sequence[str], is_model: bool) -> OptionFile:
    if isinstance(given, OptionFile):
        return given
    if isinstance(given, str) and given in choices:
        return OptionFile(given.encode())
    if isinstance(given, str) and "\n" in given and not is_model:
        return OptionFile(given.encode(), keyword)
    if isinstance(given, str | os.PathLike):
        if choices and not is_model and not os.path.exists(given):
            raise FileNotFoundError(
                f"`{keyword}`: {os.fspath(given)!r} is no file, and not one of {', '.join(choices)}"
            )
        path = model_path(given) if is_model else Path(given)
        return OptionFile(path.read_bytes(), str(path))
    if isinstance(given, bytes | bytearray | memoryview):
        return OptionFile(bytes(given), keyword)
    if is_model and hasattr(given, "to_bytes") and not isinstance(given, int):
        return OptionFile(given.to_bytes(), keyword)
    kinds = "a Tagger, a model's name, a path" if is_model else "a path, a file's lines in a str"
    raise TypeError(f"`{keyword}` must be {kinds} or bytes, not {type(given).__name__}")


def _is_many(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(
        given, str | bytes | bytearray | memoryview | Mapping | OptionFile
    )


def pattern_files(given: object, choices: Sequence[str] = ("en-values",)) -> Iterator[OptionFile]:
    """The files that `patterns` stands for. Each run of spaCy's dicts in it makes one."""
    lines: list[str] = []
    for item in given if isinstance(given, Iterable) and _is_many(given) else [given]:
        if isinstance(item, Mapping):
            lines.append(json.dumps(dict(item)) + "\n")
            continue
        if lines:
            yield OptionFile("".join(lines).encode(), "patterns")
            lines.clear()
        yield _option_file("patterns", item, choices, False)
    if lines:
        yield OptionFile("".join(lines).encode(), "patterns")


def _word_lists(given: object) -> Iterator[OptionFile]:
    if not isinstance(given, Mapping):
        raise TypeError(f"`word_lists` must be a dict, not {type(given).__name__}")
    for name, words in given.items():
        if _is_many(words):
            # A set's order changes from run to run, and a model should not.
            ordered = sorted(words) if isinstance(words, set | frozenset) else words
            yield OptionFile("\n".join(ordered).encode(), name, name)
        else:
            yield _option_file("word_lists", words, (), False)._replace(key=name)


def option_files(
    keyword: str, given: object, choices: Sequence[str], is_model: bool
) -> Iterable[OptionFile]:
    """The files that an option's value stands for. The extension module calls this."""
    if keyword == "patterns":
        return pattern_files(given, choices)
    if keyword == "word_lists":
        return _word_lists(given)
    return [_option_file(keyword, given, choices, is_model)]


class CorpusFiles:
    """A corpus's files, which the core asks for by name. A folder stands for its .ann files."""

    def __init__(self, paths: Iterable[FilePath], encoding: str | None = None) -> None:
        self.names = [os.fsencode(name) for path in paths for name in self._files_at(Path(path))]
        self._encoding = encoding
        self._contents: dict[bytes, bytes] = {}

    @classmethod
    def in_memory(cls, name: str, content: str) -> CorpusFiles:
        """One file that is on no disk."""
        files = cls([])
        files.names = [name.encode()]
        files._contents[name.encode()] = content.encode(errors="replace")
        return files

    @staticmethod
    def _files_at(path: Path) -> list[Path]:
        if not path.is_dir():
            return [path]
        # Hidden files are an editor's, or what macOS adds to an archive.
        found = [
            file
            for file in sorted(path.rglob("*.ann"))
            if not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
        if not found:
            raise TrellisError(f"{path}: this folder has none of brat's .ann files; name its files")
        return found

    def has(self, name: bytes) -> bool:
        """Whether there is such a file, and it can be read again."""
        return name in self._contents or os.path.isfile(name)

    def read(self, name: bytes) -> bytes:
        """The file's text, in UTF-8."""
        if name in self._contents:
            return self._contents[name]
        path = Path(os.fsdecode(name))
        content = path.read_bytes()
        try:
            return content.decode(self._encoding).encode() if self._encoding else content
        except UnicodeError as error:
            raise TrellisError(
                f"{path}: this is not {self._encoding} text; name the right one with `encoding`"
            ) from error
