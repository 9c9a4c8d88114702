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
from seisinv.io.tables.headings import Heading, first_with, heading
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
_TITLE = re.compile(r"(?i)[:=]|\b(?:table|relation|listing)\b")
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
    is_as_wide = width in (len(cells), len(trimmed(cells))) and not _TITLE.search(cells[0])
    return found >= numbers or 2 * found > filled or (is_as_wide and found >= numbers // 2)


def _is_heading(line: str, names: list[str], numeric: list[int], width: int) -> bool:
    """A title may have a known word too, but not two above their columns, nor one word for each."""
    named = enumerate(map(heading, names[:50]))
    fit = [n for n, h in named if h.is_known and (n in numeric) != (h.kind in ("well", "name"))]
    is_parted = "?" not in names and bool(re.search(r'[,;\t"]|\S {2,}\S', line))
    is_exact = len(phrases(line.lstrip("#%! "))) == width and not set(fit).isdisjoint(numeric)
    if line.startswith(("#", "%", "!")):
        return len(names) == width and (len(fit) > 1 or is_exact)
    if _TITLE.search(line) and not is_parted:
        return False
    return len(fit) > 1 or is_exact or (bool(fit) and is_parted and len(names) > 1)


def _layout(original: list[str], rows: dict[int, list[str]], mark: str | None) -> _Layout:
    """`rows` are the cells of each line that is no comment, when they are parted by `mark`."""
    places = {at: [n for n, cell in enumerate(row) if is_number(cell)] for at, row in rows.items()}
    shapes = Counter((len(trimmed(rows[at])), *each) for at, each in places.items() if each)
    width, *numeric = max(shapes, key=lambda each: shapes[each] * len(each), default=(0,))
    if width < 2:
        return _Layout((-1,), [], 0, [])
    full = {at for at in rows if places[at] and _is_row(rows[at], width, len(numeric))}
    body = max((list(run) for is_row, run in groupby(rows, full.__contains__) if is_row), key=len)
    firsts = [rows[at][0] for at in body]
    is_counted = firsts in ([str(n + one) for n in range(len(body))] for one in (0, 1))

    def split(at: int) -> list[str]:
        names = split_names(original[at].lstrip("#%! "), Dialect(mark, False), width)
        is_short = len(names) == width - 1 and (mark or '"' in original[at])  # As R heads rows.
        return ["", *names] if is_short and is_counted else names

    above = {at: split(at) for at in range(max(body[0] - _JUDGED_BY, 0), body[0]) if at not in full}
    heads = [at for at, names in above.items() if _is_heading(original[at], names, numeric, width)]
    heads = [at for at in heads if not are_units(above[at])]
    names, start = listed_names(original[: body[0]])[:width], min(full)
    if heads and len(names) < width:
        names = above[max(heads, key=lambda at: (len(above[at]) >= width, known(above[at]), at))]
        start = min(at for at in heads if above[at] == names) + 1  # It may head every page.
        under = next(at for at in range(start, body[0] + 1) if WORD.search(original[at]))
        if are_units(above.get(under, [])):
            names, start = with_units(names, above[under]), under + 1
    elif rows[start] == list(map(str, range(width))) and min(map(len, rows[body[-1]])) > 2:
        start += 1  # As pandas heads columns that have no names.
    if is_counted and (names or above.get(start - 1, []))[:1] == [""] and width > 2:
        numeric = numeric[1:]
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
    repeats = {line for line in lines[:start] if not any(map(is_number, split(line)))}
    rows = {at: split(lines[at]) for at in filled if at >= start and lines[at] not in repeats}
    end = next((at for at in reversed(rows) if _is_row(rows[at], len(names), len(numeric))), -1) + 1
    if not (end and numeric):
        raise no_rows(source, [lines[at] for at in filled], "two or more cells with a number")
    kept = [at for at in rows if at < end]
    remarks = "\n".join(original[:start] + original[end:])
    cells, headings = [rows[at] for at in kept], [heading(printable(name)) for name in names]
    return Sheet(source, cells, np.array(kept) + 1, headings, numeric, remarks, decimal, mark)
