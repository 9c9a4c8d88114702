"""Each key of a config, with what the manual's tables say of it. They are the one source."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from seisinv.config.keys import all_keys

_PACKAGE = Path(__file__).parent.parent
_MANUALS = (_PACKAGE / "docs", _PACKAGE.parent / "docs")
"""In an installed wheel, and in the source tree."""


class DescribedKey(NamedTuple):
    name: str
    default: str
    meaning: str


class _Row(NamedTuple):
    keys: list[str]
    default: str
    meaning: str


def described_keys() -> list[DescribedKey]:
    """In the config's order. The keys of a list's items cannot be set, and are left out."""
    rows, known, described = list(_rows()), all_keys(), []
    for name, key in known.items():
        section = name.rpartition(".")[0]
        if key.is_section or name == "run" or (section and not known[section].is_section):
            continue
        naming = [row for row in rows if name in row.keys]
        default = next((_own_default(row, name) for row in naming if row.default), "")
        if key.default not in (None, ()):
            default = msgspec.json.encode(key.default).decode().strip('"').removesuffix(".0")
        meaning = next((row.meaning for row in naming if row.meaning), "")
        described.append(DescribedKey(name, default, meaning))
    return described


def _own_default(row: _Row, name: str) -> str:
    """A row of several keys lists their defaults in order, or that of the first."""
    defaults = re.split(r", (?![^\[]*\])", row.default) + [""] * len(row.keys)
    return defaults[row.keys.index(name)]


def _rows() -> Iterator[_Row]:
    """Of every table whose first heading is "Key"."""
    for page in sorted(page for folder in _MANUALS for page in folder.glob("*.md")):
        for table in re.findall(
            r"^\| Key \|.*\n(?:\|.*\n?)+", page.read_text("utf-8"), re.MULTILINE
        ):
            headings, _, *rows = (line.strip("|").split("|") for line in table.splitlines())
            for row in rows:
                cells = dict(zip(map(str.strip, headings), map(_plain, row), strict=False))
                meaning = ": ".join(filter(None, [cells.get("Values"), cells.get("Meaning")]))
                yield _Row(re.findall("`(.+?)`", row[0]), cells.get("Default", ""), meaning)


def _plain(markdown: str) -> str:
    return re.sub(r"\[([^\[\]]+)\]\(.+?\)", r"\1", markdown).replace("`", "").strip()
