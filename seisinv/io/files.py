"""Finding input files, reading them as text, and working through several."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from seisinv import limits
from seisinv.errors import InputError, printable

STANDARD_INPUT = Path("-")

_Item = TypeVar("_Item")
_Found = TypeVar("_Found")


def locate(path: Path) -> Path:
    """A bare name that is not in the current folder is looked up in `data/`."""
    in_data = "data" / path
    is_bare = len(path.parts) == 1 and path != STANDARD_INPUT
    return in_data if is_bare and not path.exists() and in_data.exists() else path


def label(path: Path) -> str:
    """How messages name a file."""
    return "standard input" if path == STANDARD_INPUT else printable(path)


def is_stream(path: Path) -> bool:
    """Tell whether a path leads to a pipe or the like, which no later run can read again."""
    return path == STANDARD_INPUT or (path.exists() and not path.resolve().is_file())


def require_files(paths: Mapping[str, Path]) -> None:
    """List everything that is missing at once. The keys say what each file is for."""
    problems = [
        f"{label(path)} ({role}) {'is a folder, not a file' if path.is_dir() else 'does not exist'}"
        for role, path in paths.items()
        if path != STANDARD_INPUT and (path.is_dir() or not path.exists())
    ]
    if problems:
        raise InputError(
            "; ".join(problems) + ". Check the name: paths in a config are relative to the config."
        )


def in_threads(work: Callable[[_Item], _Found], items: Iterable[_Item]) -> list[_Found]:
    """Work on a few files, or pieces of one, at a time, since each mostly waits for the disk."""
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(work, items))


def read_bytes(path: Path, limit: int = limits.TEXT_BYTES) -> bytes:
    """The whole of a file. A pipe can be read only once."""
    if path == STANDARD_INPUT:
        return sys.stdin.buffer.read()
    remedy = "Store large sets of traces as SEG-Y or .npy, and keep arrays out of configs."
    limits.require_within(path.stat().st_size, limit, f"{label(path)}: bytes of text", remedy)
    return path.read_bytes()


def read_text(path: Path, limit: int = limits.TEXT_BYTES) -> str:
    return as_text(read_bytes(path, limit), label(path))


def as_text(data: bytes, source: str) -> str:
    """From UTF-8 or UTF-16. Other encodings can spoil only names, not numbers."""
    text = data.decode(json.detect_encoding(data), errors="replace")
    if "\0" in text:
        raise InputError(
            f"{source} is a binary file, not text. Save a spreadsheet as CSV, a shapefile as "
            "GeoJSON, and a grid as ZMAP or Irap; give SEG-Y the ending .sgy, and an array .npy."
        )
    return text
