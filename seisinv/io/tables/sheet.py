"""Tables whose columns hold words as well as numbers, such as tops, surveys and polygons."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.errors import printable
from seisinv.io.tables.dialect import Dialect, has_decimal_comma, is_number, trimmed
from seisinv.io.tables.header_rows import (
    are_units,
    known,
    listed_names,
    phrases,
    split_names,
    with_units,
)
from seisinv.io.tables.headings import NAMING_KINDS, Heading, first_with, heading
from seisinv.io.tables.rows import WORD, content, no_rows
from seisinv.io.tables.table import as_numbers, ragged

_JUDGED_BY = 300
"""So many lines show how the cells are parted."""


@dataclass(frozen=True)
class Sheet:
    """Cells as they are written. A row that cannot be read is kept, and named when it is used."""

    source: str
    rows: list[list[str]]
    lines: Indices
    headings: list[Heading]
    """One for each column, and blank if the file has none."""
    numeric: list[int]
    """The columns that hold numbers."""
    remarks: str = ""
    """The text above and below the rows."""
    decimal: str | None = None
    delimiter: str | None = None

    @property
    def is_headed(self) -> bool:
        return any(each.name for each in self.headings)

    @property
    def described(self) -> str:
        """For a message that its columns will not do."""
        names = ", ".join(each.name for each in self.headings if each.name)[:200]
        return f"is headed {names}" if names else f"has {len(self.headings)} columns and no heading"

    def column(self, *meanings: str) -> int | None:
        return first_with(self.headings, *meanings)

    def taking(self, rows: Iterable[int]) -> "Sheet":
        kept = list(rows)
        return replace(self, rows=[self.rows[row] for row in kept], lines=self.lines[kept])

    def words(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

    def groups(self, column: int) -> list[str]:
        """A name that is written only on the first of its rows holds for those below."""
        names = self.words(column)
        for row in range(1, len(names)):
            names[row] = names[row] or names[row - 1]
        return names

    def numbers(self, column: int) -> Array:
        """With NaN where one is missing."""
        width, cells = len(self.headings), self.words(column)
        for row, line in zip(self.rows, self.lines, strict=True):
            if len(row) <= max(self.numeric, default=0) or any(map(is_number, row[width:])):
                raise ragged(self.source, line, len(row), width)
        written = "\n".join(cell for row in self.rows for cell in row if is_number(cell))
        is_comma = has_decimal_comma(written, written, self.delimiter, self.source, self.decimal)
        return np.array(as_numbers(cells, self.lines, Dialect(None, is_comma), self.source))


def _around_numbers(line: str) -> list[str]:
    """Words that follow each other are one name."""
    runs = groupby(line.split(), is_number)
    return [cell for numeric, run in runs for cell in (run if numeric else [" ".join(run)])]


def _at_wide_gaps(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


_Split = Callable[[str], list[str]]
_SPLITS: list[tuple[str | None, _Split]] = [
    (";", Dialect(";", False).split),
    ("\t", Dialect("\t", False).split),
    (None, _at_wide_gaps),
    (None, _around_numbers),
    (None, Dialect(None, False).split),
    (",", Dialect(",", False).split),
]
_BADLY_SPLIT = re.compile(r'[;\t"]|,$|^[-+\d.,\s]*\d[\s,]+[-+]?\d[-+\d.,\s]*$')


class _Layout(NamedTuple):
    merit: tuple[int, ...]
    """How many names are known, how many rows are alike, and how few cells are split badly."""
    names: list[str]
    start: int
    """The first line that may be a row, from 0."""
    numeric: list[int]


def _is_row(cells: list[str], width: int, numbers: int) -> bool:
    """Whether a line is so like a row that it is no title or note, even if it is spoilt."""
    found, filled = sum(map(is_number, cells)), sum(map(bool, cells))
    is_as_wide = width in (len(cells), len(trimmed(cells)))
    return found >= numbers or 2 * found > filled or (is_as_wide and found >= numbers // 2)


def _layout(original: list[str], rows: dict[int, list[str]], mark: str | None) -> _Layout:
    """`rows` are the cells of each line that is no comment, when they are parted by `mark`."""
    places = {at: [n for n, cell in enumerate(row) if is_number(cell)] for at, row in rows.items()}
    shapes = Counter((len(trimmed(rows[at])), *each) for at, each in places.items() if each)
    width, *numeric = max(shapes, key=lambda each: shapes[each] * len(each), default=(0,))
    if width < 2:
        return _Layout((-1,), [], 0, [])
    full = [at for at in rows if places[at] and _is_row(rows[at], width, len(numeric))]
    body = max((list(run) for is_row, run in groupby(rows, full.__contains__) if is_row), key=len)

    def split(at: int) -> list[str]:
        return split_names(original[at].lstrip("#%! "), Dialect(mark, False), width)

    above = {at: split(at) for at in range(body[0]) if at not in full}
    merits = {at: (known(names) * (1 + (len(names) >= width)), at) for at, names in above.items()}
    # A comment heads the columns only if it has a name for each.
    heads = [at for at, names in above.items() if known(names) > (at not in rows or len(names) < 2)]
    heads = [at for at in heads if at in rows or len(above[at]) == width]
    heads = [at for at in heads if not are_units(above[at])]
    names, start = listed_names(original[: body[0]])[:width], full[0]
    if heads and len(names) < width:
        names = above[max(heads, key=merits.__getitem__)]
        start = min(at for at in heads if above[at] == names) + 1  # It may head every page.
        under = next(at for at in range(start, body[0] + 1) if WORD.search(original[at]))
        if are_units(split(under)):
            names, start = with_units(names, split(under)), under + 1
    elif rows[start] == [str(n) for n in range(width)] and len("".join(rows[body[-1]])) > 4 * width:
        start += 1  # As pandas heads columns that have no names.
    firsts = [rows[at][0] for at in body]
    is_counted = firsts in ([str(n + one) for n in range(len(body))] for one in (0, 1))
    if len(names) == width - 1 and (is_counted or heading(names[0]).kind not in NAMING_KINDS):
        names = ["", *names] if is_counted or 0 not in numeric else names  # As R writes row names.
    alike = [rows[at] for at in full if len(trimmed(rows[at])) == width]
    spoilt = sum(bool(_BADLY_SPLIT.search(c)) and not is_number(c) for row in alike for c in row)
    named = min(known(names), known(phrases(" ".join(names))))  # Half a name is none.
    merit = (named * (len(names) >= width), len(alike), -spoilt)
    names = names or [""] * width
    return _Layout(merit, names, start, [n for n in numeric if n < len(names)])


def parse_sheet(text: str, source: str, decimal: str | None) -> Sheet:
    """Part the cells in the way that best makes a table, and find its heading and its rows."""
    original, lines, filled = content(text)
    filled = [at for at in filled if WORD.search(lines[at])]
    layouts = [
        _layout(original, {at: split(lines[at]) for at in filled[:_JUDGED_BY]}, mark)
        for mark, split in _SPLITS
    ]
    best = max(range(len(layouts)), key=lambda number: layouts[number].merit)
    (_, names, start, numeric), (mark, split) = layouts[best], _SPLITS[best]
    if not numeric:
        raise no_rows(source, [lines[at] for at in filled], "two or more cells with a number")
    rows = {at: split(lines[at]) for at in filled if at >= start}
    end = next(at for at in reversed(rows) if _is_row(rows[at], len(names), len(numeric))) + 1
    kept = [at for at in rows if at < end]
    remarks = "\n".join(original[:start] + original[end:])
    cells, headings = [rows[at] for at in kept], [heading(printable(name)) for name in names]
    return Sheet(source, cells, np.array(kept) + 1, headings, numeric, remarks, decimal, mark)
