"""Finding input files, and reading them as text."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

from seisinv import limits
from seisinv.errors import InputError, printable

STANDARD_INPUT = Path("-")


def locate(path: Path) -> Path:
    """A bare name that is not in the current folder is looked up in `data/`."""
    in_data = "data" / path
    is_bare = len(path.parts) == 1 and path != STANDARD_INPUT
    return in_data if is_bare and not path.exists() and in_data.exists() else path


def label(path: Path) -> str:
    """How messages name a file."""
    return "standard input" if path == STANDARD_INPUT else printable(path)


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


def read_text(path: Path, limit: int = limits.TEXT_BYTES) -> str:
    """The whole of a UTF-8 or UTF-16 file. Other encodings can spoil only names, not numbers."""
    remedy = "Store large sets of traces as SEG-Y or .npy, and keep arrays out of configs."
    what = f"{label(path)}: bytes of text"
    if path == STANDARD_INPUT:
        data = sys.stdin.buffer.read()
    else:
        limits.require_within(path.stat().st_size, limit, what, remedy)
        data = path.read_bytes()
    text = data.decode(json.detect_encoding(data), errors="replace")
    if "\0" in text:
        raise InputError(
            f"{label(path)} is a binary file, not text. Save a spreadsheet as CSV; give a SEG-Y "
            "file or a numpy array the ending .sgy or .npy."
        )
    return text
