"""The one reader of text tables, shared by traces, matrices, horizons, wavelets and logs."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError, printable
from seisinv.io.dialect import MISSING, Dialect, detect_dialect
from seisinv.io.files import label, read_text

_NULLS = (-999, -999.25, -999.99, -9999, -9999.25, -9999.99, -99999, 99999, -999999, 999999)
TIME_NAME = re.compile(r"(twt|time|tid|ms|t)([\W_]+(ms|s|sec)\W*)?$", re.IGNORECASE)

_COMMENT = re.compile(rf'^\s*(?:[@!%]|//).*|^\s*"#.*|(?:^|(?<=[\s,;]))(?!{MISSING})#.*')
_NUMBERS = re.compile(rf"""(?:[-+\d.,;\s"']++|(?<=[\d.,])[eEdD]|{MISSING})++""")
_LABEL = re.compile(r'\s*(?:"[^"]*"|[^\W\d][^,;\t]*+(?=[,;\t])|[^\W\d][^\s,;]*+)(?=[\s,;])')
_ROW_NAME = re.compile(r'\s*"\d+"(?=[^"]*$)(?=[\s,;]+\S)')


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

    def rectangular(self) -> "Table":
        if self.lacking:
            width = self.values.shape[1]
            raise _ragged(self.source, self.lines[-1], width - self.lacking, width)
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
        names = [] if self.header_is_comment else self.header or []
        at = next((n for n, name in enumerate(names) if TIME_NAME.match(name)), 0)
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
    text: str, source: str, decimal: str | None = None, many_columns: bool = False
) -> Table:
    """Find the rows of numbers under any titles, and read them in their own dialect."""
    if not text.isascii():
        text = re.sub("(?<=[0-9])[\u00a0\u202f](?=[0-9]{3}(?![0-9]))", "", text)
        text = re.sub("[\u00a0\u202f]", " ", re.sub("[\u2212\u2013]", "-", text))
        text = re.sub("[\ufeff\u200b]", "", text)
    original = text.rstrip("\x1a").splitlines()
    lines = [
        _COMMENT.sub("", line) if "#" in line or line.lstrip()[:1] in "@!%/" else line
        for line in original
    ]
    filled = [number for number, line in enumerate(lines) if line.strip(" \t,;")]
    while filled and lines[filled[-1]].strip() in ("EOD", "EOB"):
        filled.pop()
    _strip_remarks(lines, filled)
    first, labelled = _first_row([lines[number] for number in filled], source)
    rows = [lines[number] for number in filled[first:]]
    heading = lines[filled[first - 1]] if first else ""
    numbers = [_LABEL.sub("0", row, count=1) for row in rows] if labelled else rows
    if many_columns and not decimal and all(re.fullmatch(r"\s*-?\d+,\d+\s*", r) for r in numbers):
        decimal = "point"
    dialect = detect_dialect(numbers, heading, source, decimal)
    if len(rows) > 1 and _is_numbered_heading(dialect.split(rows[0])):
        first, heading, rows, numbers = first + 1, rows[0], rows[1:], numbers[1:]

    at = np.array(filled[first:]) + 1
    values, lacking = _values(numbers, at, dialect, source)
    preamble = original[: at[0] - 1]
    cells = _trimmed(dialect.split(heading))
    if not labelled and len(cells) == values.shape[1] and _is_spoilt_row(cells):
        _numbers(cells, filled[first - 1] + 1, dialect, source)
    comment = next((line for line in reversed(preamble) if line.strip()), "").lstrip("#% ")
    between = np.flatnonzero(np.diff(at) > 1)
    gaps = [int(at[row]) + 1 for row in between if not original[at[row]].strip()]
    table = Table(
        source=source,
        values=values,
        lines=at,
        header=cells or _trimmed(dialect.split(comment)),
        header_is_comment=not heading,
        labels=[dialect.split(row)[0] for row in rows] if labelled else None,
        preamble=preamble,
        lacking=lacking,
        gaps=gaps if len(gaps) < len(rows) - 1 else [],
    )
    return _without_empty_columns(_without_row_names(table))


def _strip_remarks(lines: list[str], filled: list[int]) -> None:
    """Take off a last column that has words and never a number."""
    for delimiter in ";\t,":
        last_cell = re.compile(rf'{delimiter} *("(?:[^"]|"")*"|[^{delimiter}"]*) *$')

        def are_remarks(numbers: list[int], last_cell: re.Pattern[str] = last_cell) -> bool:
            cells = [found[1] for n in numbers if (found := last_cell.search(lines[n][-500:]))]
            words = [cell for cell in cells if cell.strip('" ')]
            return (
                2 * len(cells) > len(numbers)
                and bool(words)
                and not any(map(_NUMBERS.fullmatch, words))
            )

        if are_remarks(filled[-50:]) and are_remarks(filled):  # The first test is the quick one.
            lines[:] = [last_cell.sub("", line) for line in lines]
            return


def _first_row(lines: list[str], source: str) -> tuple[int, bool]:
    """Where the numbers start, and whether each row opens with a name."""

    def kind(line: str) -> bool | None:
        if _NUMBERS.fullmatch(line):
            return bool(_ROW_NAME.match(line))
        name = _LABEL.match(line)
        return True if name and _NUMBERS.fullmatch(line, name.end()) else None

    kinds = Counter(kind(line) for line in lines[-40:])
    labelled = kinds[True] > kinds[False]
    for number, line in enumerate(lines):
        # A spreadsheet writes "" for an empty cell, and also for an empty row under a title.
        is_empty_cell = line == '""' and kind("".join(lines[number + 1 : number + 2])) is not None
        if kind(line) is labelled and (is_empty_cell or re.search(rf"\d|{MISSING}", line)):
            return number, labelled
    seen = f"its last line is {printable(lines[-1][:60])!r}" if lines else "it is empty"
    raise InputError(f"{source} holds no row of plain numbers: {seen}. Check the file.")


def _is_spoilt_row(cells: list[str]) -> bool:
    """Whether the line above the numbers is a first row with a typo, and so no heading."""
    numeric = sum(bool(re.fullmatch(r"\W?[.,]?\d\S*", cell)) for cell in cells)
    names_by_number = numeric == len(cells) - 1 > 1 and cells[0].isalpha()
    return 2 * numeric >= len(cells) and bool(cells[0]) and not names_by_number


def _is_numbered_heading(cells: list[str]) -> bool:
    """As pandas writes above unnamed columns: an empty corner, then 0, 1, 2."""
    return cells[:2] == ["", "0"] and cells[1:] == [str(number) for number in range(len(cells) - 1)]


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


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
    numbers = [_numbers(row, line, dialect, source) for row, line in zip(cells, at, strict=True)]
    width = max(1, *(len(_trimmed(row)) for row in cells))
    if any(len(row) < width for row in cells[:-1]):
        counts = [min(len(row), width) for row in cells]
        usual = Counter(counts).most_common(1)[0][0]
        odd = next(index for index, count in enumerate(counts) if count != usual)
        raise _ragged(source, at[odd], counts[odd], usual)
    lacking = max(width - len(cells[-1]), 0)
    numbers[-1] += [np.nan] * lacking
    return np.array([row[:width] for row in numbers]), lacking


def _numbers(cells: list[str], line: int, dialect: Dialect, source: str) -> list[float]:
    numbers = []
    for cell in cells:
        number = dialect.number(cell)
        if number is None:
            raise InputError(
                f"{source}, line {line}: {printable(cell[:40])!r} is not a number. "
                "Correct it, or start the line with # if it is a remark."
            )
        numbers.append(number)
    return numbers


def _ragged(source: str, line: int, count: int, usual: int) -> InputError:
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
