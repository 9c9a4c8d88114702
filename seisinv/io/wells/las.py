"""The sections of a LAS file: headers through lasio, and the readings cell by cell.

lasio guesses the number of columns from the first lines of data, which in a wrapped file, or after
a missing value, puts readings under the wrong curve.
"""

import io
import logging
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.errors import InputError, printable
from seisinv.io.tables.table import without_nulls

_NO_NAME = r"(?i)\W*(?:unknown|well|none|n/a|999\.25)?"


class Item(NamedTuple):
    """A line of the ~Well or ~Parameter section."""

    value: str
    unit: str


@dataclass(frozen=True)
class Curve:
    source: str
    name: str
    """With `:1` and `:2` added where two curves share a mnemonic."""
    mnemonic: str
    unit: str
    description: str
    cells: list[str]
    null: float

    @cached_property
    def _numbers(self) -> Array | None:
        try:
            return np.array(self.cells, float)
        except ValueError:
            return None

    @property
    def holds_text(self) -> bool:
        return self._numbers is None

    def values(self) -> Array:
        """With NaN for nulls, declared or not."""
        if self._numbers is None:
            raise InputError(
                f"{self.source}: the curve {self.name} holds text. Replace it with numbers or the "
                "null value."
            )
        values = np.where(
            (self._numbers == self.null) | ~(np.abs(self._numbers) < 1e20), np.nan, self._numbers
        )
        return np.where(values > 0, values, without_nulls(values))


@dataclass(frozen=True)
class LasFile:
    source: str
    well_name: str
    aliases: tuple[str, ...]
    items: dict[str, Item]
    curves: list[Curve]


def is_las(text: str) -> bool:
    return bool(re.search(r"(?i)(?:^|[\r\n])\s*~V", text[:4000]))


def _as_version_2(text: str) -> str:
    """Of LAS 3, only the sections of the logs, under their earlier names and on their own lines."""
    for new, old in (("Definition", "Curve"), ("Data", "ASCII"), ("Parameter", "Parameter")):
        text = re.sub(rf"(?im)^[ \t]*~Log(?:_{new})(?:\[1\])?(?![\w\[]).*", f"~{old}", text)
    others = r"(?im)^[ \t]*~\w+_(?:Definition|Data|Parameter).*(?:\n(?![ \t]*~).*)*"
    return re.sub(others, lambda section: "\n" * section[0].count("\n"), text)


def parse_las(text: str, source: str, stem: str) -> LasFile:
    text = _as_version_2("\n".join(text.rstrip("\x1a").splitlines()).replace("\u2212", "-"))
    start = re.search(r"(?im)^[ \t]*~A.*\n", text)
    if start is None or not re.search(r"(?im)^[ \t]*~C", text):
        raise InputError(f"{source} is not a LAS file with ~Curve and ~ASCII sections. Check it.")
    head = text[: start.end()]
    header = _header(head, source)
    items = {
        item.mnemonic.upper(): Item(str(item.value).strip(), item.unit)
        for section in (header.params, header.well, header.version)
        for item in section
    }
    is_wrapped = "WRAP" in items and items["WRAP"].value.upper() == "YES"
    count = len(header.curves)
    cells = _cells(text[start.end() :], count, is_wrapped, head.count("\n"), source)
    null = number(items.get("NULL"))
    curves = [
        Curve(
            source,
            printable(curve.mnemonic),
            printable(curve.original_mnemonic),
            printable(curve.unit),
            curve.descr,
            cells[column::count],
            np.nan if null is None else null,
        )
        for column, curve in enumerate(header.curves)
    ]
    names = [printable(_spelt(key, head, items)) for key in ("WELL", "UWI", "API")]
    aliases = tuple(name for name in names if not re.fullmatch(_NO_NAME, name))
    return LasFile(source, names[0] or printable(stem), aliases, items, curves)


def number(item: Item | None) -> float | None:
    try:
        return float(item.value) if item else None
    except ValueError:
        return None


def _header(head: str, source: str) -> Any:
    import lasio

    logging.getLogger("lasio").setLevel(logging.CRITICAL)
    try:
        return lasio.read(io.StringIO(head), ignore_data=True, ignore_header_errors=True)
    except Exception as error:  # lasio has no exception root, and lets its own slips through.
        cause = printable(str(error).strip().rpartition("\n")[2])[:200]
        raise InputError(f"{source} cannot be read as LAS ({cause}). Export it again.") from None


def _spelt(key: str, head: str, items: dict[str, Item]) -> str:
    """An item's own text: lasio makes a number of a name such as 0012."""
    item, line = items.get(key), re.search(rf"(?im)^[ \t]*{key}[ \t]*\.(.*)", head)
    if item is None or line is None:
        return ""
    spellings = (word.strip() for word in line[1].split(":"))
    as_number = number(item)
    same = (word for word in spellings if number(Item(word, "")) == as_number)
    return item.value if as_number is None else next(same, item.value)


def _split(row: str, has_commas: bool) -> list[str]:
    if has_commas:
        return [cell.strip() or "nan" for cell in row.split(",")]
    row = row.replace(",", ".")
    if '"' in row:
        return re.findall(r'"[^"]*"|\S+', row)
    return row.split()


def _cells(data: str, curves: int, is_wrapped: bool, lines_above: int, source: str) -> list[str]:
    """Every reading in order, if each depth has one for each curve."""
    rows = re.split(r"(?m)^[ \t]*~", data, maxsplit=1)[0].split("\n")
    filled = [
        (line, row)
        for line, row in enumerate(rows, lines_above + 1)
        if row.strip() and not row.lstrip().startswith("#")
    ]
    first = filled[0][1] if filled else ""
    has_commas = first.count(",") == curves - 1 and not re.search(r"\d\s+[-\d]", first)
    cells: list[str] = []
    waiting, line = 0, lines_above
    for line, row in filled:  # noqa: B007
        found = _split(row, has_commas)
        if len(found) != curves and not has_commas:  # A wide negative value may touch the last.
            found = _split(re.sub(r"(?<=\d)-(?=\d+\.)", " -", row), has_commas)
        cells += found
        waiting = (waiting or curves) - len(found)
        if waiting < 0 or (waiting and not is_wrapped):
            break
    if waiting:
        raise InputError(
            f"{source}, line {line}: the values do not match the {curves} curves of the ~Curve "
            "section, so columns would shift. Write the null value for a missing reading."
        )
    return cells
