"""Finding the names of a table's columns, in the lines above its numbers or in the first row."""

import re
from typing import Literal

import numpy as np

from seisinv.core.arrays import Array
from seisinv.io.tables.dialect import Dialect
from seisinv.io.tables.headings import ANY_UNIT, heading, metres_in, unit_in
from seisinv.io.tables.rows import HEADER_BLOCK, Rows

_UNIT_CELL = re.compile(rf"(?i){ANY_UNIT}|units?|[(\[].*[)\]]")


def column_names(rows: Rows, dialect: Dialect, width: int) -> list[str]:
    """What may be the columns' names. They count only if there is one for each."""
    listed = listed_names(rows.preamble)
    if not rows.heading and len(listed) >= width - rows.are_labelled:
        return listed[:width]
    first_word = "".join((rows.heading or "".join(rows.comments[-1:])).split()[:1])
    if rows.are_labelled and heading(first_word).is_plain:
        width -= 1  # The column of names has no heading.
    if rows.headings:
        *above, names = (split_names(line, dialect, width) for line in rows.headings[-2:])
        if above and len(above[0]) == width and are_units(names):
            return with_units(above[0], names)
        return names
    # Among comments, the nearest with known names is the header, and failing that the last.
    comments = [split_names(line, dialect, width) for line in rows.comments[::-1][:5]]
    named = (names for names in comments if len(names) == width and known(names) > 1)
    return next(named, comments[0] if comments else [])


def split_names(line: str, dialect: Dialect, width: int) -> list[str]:
    """A line's cells, or `width` names where spaces part them and that many can be found."""
    cells = dialect.cells(line)
    is_spaced = dialect.delimiter is None or (dialect.delimiter == "\t" and "\t" not in line)
    if is_spaced and '"' not in line and len(cells) != width:
        return _spaced_names(line, width) or cells
    return cells


def known(names: list[str]) -> int:
    return sum(heading(name).is_known for name in names[:20])


def are_units(cells: list[str]) -> bool:
    others = [cell for cell in cells if not _UNIT_CELL.fullmatch(cell)]
    return len(others) < len(cells) and not known(others)


def with_units(names: list[str], units: list[str]) -> list[str]:
    """A row of units that leaves some out gives the depths its length, if it has only one."""
    bare = [unit.strip("()[]") for unit in units]
    if len(units) != len(names):
        lengths = [unit for unit in set(bare) if metres_in(unit)]
        length = lengths[0] if len(lengths) == 1 else ""
        bare = [length * (heading(name).role == "depth") for name in names]
    pairs = zip(names, bare, strict=True)
    return [f"{name} ({unit})" if unit_in(unit)[0] else name for name, unit in pairs]


def listed_names(preamble: list[str]) -> list[str]:
    """Names given one to a line, as by Petrel, ZMAP, OpendTect and EarthVision."""
    text = "\n".join(line.strip() for line in preamble)
    if block := HEADER_BLOCK.search(text):
        names = block["petrel"] or re.sub(",.*", "", block["zmap"])
        return [re.sub(r"^[A-Z]+,", "", name) for name in names.splitlines() if name]
    numbered = re.findall(r"(?m)^# *(?:(\d+):|Field: *(\d+)) *(.+)$", text)
    counts_up = all(int(a or b) == n for n, (a, b, _) in enumerate(numbered, 1))
    return [name for _, _, name in numbered] if counts_up else []


def _spaced_names(line: str, width: int) -> list[str] | None:
    """`width` names from a line where spaces part both the names and the words within them."""
    apart = [name.strip('"') for name in re.split(r" *\t\s*| {2,}", line.strip())]
    if len(apart) == width:
        return apart
    names = phrases(line)
    if len(names) <= width:
        return names if len(names) == width else None
    # Past the first unknown name it cannot be told which words belong to which column.
    sure = next((n for n, name in enumerate(names) if not heading(name).is_known), width)
    if sure == 0:
        return None
    if sure >= width - 1:
        return [*names[: width - 1], " ".join(names[width - 1 :])]
    return [*names[:sure], *["?"] * (width - sure)]


def phrases(line: str) -> list[str]:
    """A line's words, with those joined that make up one plain name, or a name and its unit."""
    words, found = re.findall(r"\S+(?:\s*[(\[][^)\]]*[)\]])?", line[:2000]), []
    while words:
        sizes = (n for n in (4, 3, 2) if heading(" ".join(words[:n])).is_plain)
        size = next(sizes, 1)
        if re.fullmatch(ANY_UNIT, "".join(words[size : size + 1])):
            size += 1
        found.append(" ".join(words[:size]))
        words = words[size:]
    return found


def numbers_as_headings(rows: list[str], dialect: Dialect) -> Literal["surely", "perhaps"] | None:
    """Whether the first row names the columns by number, as pandas does.

    Such names rise. They count the columns, or are written as whole numbers above columns whose
    values all have a decimal mark, or rise in equal steps for longer than any trace does.
    """
    first = dialect.cells(rows[0])
    counted = [str(number) for number in range(len(first))]
    if len(rows) > 1 and len(first) > 1 and first == ["", *counted[:-1]]:
        return "surely"
    numbers = np.array([dialect.number(cell) for cell in first], float)
    if len(rows) < 2 or not (np.abs(numbers) < 1e9).all() or (np.diff(numbers) <= 0).any():
        return None
    below = [dialect.cells(row) for row in rows[1:50]]
    if any(len(row) != len(first) for row in below):
        return None
    if len(first) > 8 and rises_evenly(numbers):
        second = np.array([dialect.number(cell) for cell in below[0]], float)
        return None if rises_evenly(second) else "surely"
    down = np.array([dialect.number(row[0]) for row in [first, *below]], float)
    if rises_evenly(down):
        return None  # An axis, of which the first row is a part.
    is_count = np.array_equal(numbers, np.arange(len(first)))
    has_whole_values = any(_is_whole(cell) for row in below for cell in row)
    if len(below) < 8 or has_whole_values or not all(map(_is_whole, first)):
        return "perhaps" if is_count and len(first) > 2 else None
    # A program that writes 3.0 among the values would have written 0.0 in the first row.
    keeps_marks = any(re.search(r"[.,]0$", cell) for row in below for cell in row)
    if len(first) > 2 or (is_count and (len(first) == 2 or keeps_marks)):
        return "surely"
    return "perhaps"


def _is_whole(cell: str) -> bool:
    return bool(re.fullmatch(r"-?\d+", cell))


def rises_evenly(numbers: Array) -> bool:
    if not (np.abs(numbers) < 1e9).all():
        return False
    steps = np.diff(numbers)
    return bool(steps[0] > 0 and np.allclose(steps, steps[0], rtol=1e-3, atol=0))
