"""The reader of tables of numbers: traces, matrices, horizons and wavelets."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError, printable
from seisinv.io.files import label, read_text
from seisinv.io.tables.dialect import Dialect, detect_dialect, trimmed
from seisinv.io.tables.header_rows import column_names, numbers_as_headings
from seisinv.io.tables.headings import Heading, heading
from seisinv.io.tables.rows import find_rows

_NULLS = (-999, -999.25, -999.99, -9999, -9999.25, -9999.99, -99999, 99999, -999999, 999999)


@dataclass(frozen=True)
class Table:
    """The numbers in a text file. A missing value is NaN, never zero."""

    source: str
    values: Array
    lines: Indices
    """The line of the file that each row is on."""
    header: list[str] | None
    header_is_comment: bool
    labels: list[str] | None
    """A first column of names, which is not among the values."""
    preamble: list[str]
    """All lines above the numbers."""
    lacking: int
    """How many cells the last row is short of. They are NaN in `values`."""
    gaps: list[int]
    """Empty lines between rows, where a spreadsheet may have meant an empty cell."""
    header_is_numbers: bool = False
    first_row_may_be_header: bool = False
    """It is among the values, but could as well be numbers that name the columns."""

    def heading(self, column: int) -> Heading:
        return heading(self.header[column]) if self.header else Heading()

    @property
    def headings(self) -> list[Heading]:
        return [self.heading(column) for column in range(self.values.shape[1])]

    def rectangular(self) -> "Table":
        if self.lacking:
            width = self.values.shape[1]
            raise ragged(self.source, self.lines[-1], width - self.lacking, width)
        return self

    def finite(self) -> Array:
        """The values, if none is missing."""
        missing = ~np.isfinite(self.values).ravel()[: self.values.size - self.lacking]
        if missing.any():
            row, column = divmod(int(missing.argmax()), self.values.shape[1])
            raise InputError(
                f"{self.source}, line {self.lines[row]}: value {column + 1} is missing or not "
                "finite (NA, nan, inf or an empty cell). Fill it in: it cannot be taken as zero."
            )
        return self.values

    def axis_first(self) -> "Table":
        """With the column that the heading calls time, if there is one, in front."""
        if self.header_is_comment or self.header_is_numbers:
            return self
        names = self.header or []
        times = (n for n, each in enumerate(self.headings) if each.role == "time" and each.is_plain)
        at = next(times, 0)
        if at == 0 or self.lacking:
            return self
        order = [at, *(n for n in range(len(names)) if n != at)]
        return replace(self, values=self.values[:, order], header=[names[n] for n in order])

    def even_step(self) -> float:
        """The step of a first column that must rise evenly."""
        axis = self.values[:, 0]
        steps = np.diff(axis)
        usual = float(np.median(steps)) if len(steps) else 0.0
        uneven = ~(np.abs(steps - usual) < 0.05 * usual)
        if uneven.any() or not len(steps):
            row = int(uneven.argmax()) + 1 if len(steps) else 0
            raise InputError(
                f"{self.source}, line {self.lines[row]}: the first column reaches {axis[row]:g} "
                f"from {axis[row - 1]:g}, but an axis must rise in equal steps. "
                "Look for a missing, repeated or unsorted row."
            )
        return float(f"{(axis[-1] - axis[0]) / len(steps):.12g}")


def without_nulls(values: Array) -> Array:
    """Times or depths, with NaN for the stand-ins that interpretation packages write for none."""
    is_null = np.isin(values, _NULLS) | ~(np.abs(values) < 9e6)
    # Among elevations near −999, such a value is a reading like its neighbours.
    is_reading = ((np.abs(values + 999) < 20) & ~is_null).any(axis=0) & (np.abs(values + 999) < 1)
    return np.where(is_null & ~is_reading, np.nan, values)


def read_table(path: Path, decimal: str | None = None, many_columns: bool = False) -> Table:
    """`many_columns` says that the format has several, so that "1,0" is two numbers."""
    return parse_table(read_text(path), label(path), decimal, many_columns)


def parse_table(
    text: str,
    source: str,
    decimal: str | None = None,
    many_columns: bool = False,
    numbered_header: bool | None = None,
) -> Table:
    """Find the rows of numbers under any titles, and read them in their own dialect.

    `numbered_header` says whether the first row of numbers is a header, if that is known.
    """
    rows = find_rows(text, source)
    numbers = rows.numbers
    if many_columns and not decimal and all(re.fullmatch(r"\s*-?\d+,\d+\s*", r) for r in numbers):
        decimal = "point"
    dialect = detect_dialect(numbers, rows.heading, source, decimal)
    if len(dialect.cells(rows.heading)) == len(dialect.cells(rows.text[0])):
        numbered_header = False  # The columns have names already.
    verdict = numbers_as_headings(rows.text, dialect) if numbered_header is None else None
    header_is_numbers = verdict == "surely" or bool(numbered_header and len(numbers) > 1)
    if header_is_numbers:
        rows, numbers = rows.under_first(), numbers[1:]

    values, lacking = _values(numbers, rows.lines, dialect, source)
    cells = dialect.cells(rows.heading)
    may_be_a_row = not rows.are_labelled and len(cells) == values.shape[1]
    if may_be_a_row and _is_spoilt_row(cells):
        as_numbers(cells, repeat(rows.heading_line), dialect, source)
    table = Table(
        source=source,
        values=values,
        lines=rows.lines,
        header=column_names(rows, dialect, values.shape[1]),
        header_is_comment=not rows.heading,
        labels=[dialect.split(row)[0] for row in rows.text] if rows.are_labelled else None,
        preamble=rows.preamble,
        lacking=lacking,
        gaps=rows.gaps,
        header_is_numbers=header_is_numbers,
        first_row_may_be_header=verdict == "perhaps",
    )
    return _without_empty_columns(_without_row_names(table))


def _is_spoilt_row(cells: list[str]) -> bool:
    """Whether the line above the numbers is a first row with a typo, and so no heading."""
    numeric = sum(bool(re.fullmatch(r"\W?[.,]?\d\S*", cell)) for cell in cells)
    names_by_number = numeric == len(cells) - 1 > 1 and cells[0].isalpha()
    return 2 * numeric >= len(cells) and bool(cells[0]) and not names_by_number


def _values(rows: list[str], at: Indices, dialect: Dialect, source: str) -> tuple[Array, int]:
    """The rows as an array, and how many cells the last one lacks."""
    try:
        # loadtxt would skip a row of nothing but white space, and so shift the rest.
        plain = [row if row.strip() else "?" for row in rows]
        if dialect.decimal_comma:
            plain = [row.replace(".", "?").replace(",", ".") for row in plain]
        return np.loadtxt(plain, delimiter=dialect.delimiter, comments=None, ndmin=2), 0
    except ValueError:
        pass  # Not plain numbers throughout: go cell by cell, and name what is wrong.
    cells = [dialect.split(row) for row in rows]
    numbers = [as_numbers(row, repeat(at[n]), dialect, source) for n, row in enumerate(cells)]
    width = max(1, *(len(trimmed(row)) for row in cells))
    if any(len(row) < width for row in cells[:-1]):
        counts = [min(len(row), width) for row in cells]
        usual = Counter(counts).most_common(1)[0][0]
        odd = next(index for index, count in enumerate(counts) if count != usual)
        raise ragged(source, at[odd], counts[odd], usual)
    lacking = max(width - len(cells[-1]), 0)
    numbers[-1] += [np.nan] * lacking
    return np.array([row[:width] for row in numbers]), lacking


def as_numbers(cells: list[str], at: Iterable[int], dialect: Dialect, source: str) -> list[float]:
    numbers = []
    for cell, line in zip(cells, at, strict=False):
        number = dialect.number(cell)
        if number is None:
            raise InputError(
                f"{source}, line {line}: {printable(cell[:40])!r} is not a number. "
                "Correct it, or start the line with # if it is a remark."
            )
        numbers.append(number)
    return numbers


def ragged(source: str, line: int, count: int, usual: int) -> InputError:
    return InputError(
        f"{source}, line {line}: the row has {count} values where the others have {usual}. "
        "Look for an empty cell, a stray separator, or a file that was cut short."
    )


def _without_row_names(table: Table) -> Table:
    """Drop names, and the row numbers that R and pandas write under a short or blank heading."""
    header, values = table.header or [], table.values
    rows, width = values.shape
    unnamed = len(header) == width - 1 or (len(header) == width and header[0] == "")
    counts = values[0, 0] in (0, 1) and np.array_equal(values[:, 0], values[0, 0] + np.arange(rows))
    numbered = width > 1 and unnamed and counts and not table.header_is_comment
    if table.labels is not None or numbered:
        values, header = values[:, 1:], header[1:] if len(header) == width else header
    return replace(table, values=values, header=header)


def _without_empty_columns(table: Table) -> Table:
    """Drop the empty columns left of a table that was indented or placed so in a spreadsheet."""
    values, header = table.values, table.header or []
    if not values.shape[1]:
        raise InputError(f"{table.source} holds names but no numbers. Check the file.")
    start, header = 0, header if len(header) == values.shape[1] else []
    while len(values) > 1 and start < values.shape[1] - 1 and np.isnan(values[:, start]).all():
        if header and header[start] and not table.header_is_comment:
            break
        start += 1
    names = [printable(name) for name in header[start:]]
    return replace(table, values=values[:, start:], header=names or None)
