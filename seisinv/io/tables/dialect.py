"""How a text table separates its cells and writes its numbers."""

import csv
import math
import re
from itertools import pairwise
from typing import NamedTuple

from seisinv.errors import InputError

MISSING = r"(?i:nan|n/a|na|null|none|infinity|inf)|#(?:N/A|I/T|NV\b|[A-ZÄÅÖ/0]+[!?])"
"""What R, numpy and spreadsheets in several languages write where they have no number."""

_IS_MISSING = re.compile(rf"[-+]?(?:{MISSING})|")
_PLAIN = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[, '][0-9]{3})+(?:\.[0-9]*)?")
_EITHER = re.compile(
    r"[-+]?(?=[.,]?\d)(?:\d{1,3}(?:[., ']\d{3})+|\d*)(?:\.\d*|,\d+)?(?:[eEdD][-+]?\d+)?"
)
_SWAP_MARKS = str.maketrans(".,", ",.")
_SURE_DECIMAL_COMMA = re.compile(r"(?<![\d.,])0?,\d|\d{4},\d|,\d\d?(?!\d)|,\d{4}|\.\d{3},|,\d+[eE]")


class Dialect(NamedTuple):
    delimiter: str | None
    """`None` is any run of white space."""
    decimal_comma: bool

    def split(self, line: str) -> list[str]:
        if '"' not in line:
            return [cell.strip() for cell in line.split(self.delimiter)]
        if self.delimiter is None:
            return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)]
        try:
            cells = next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
        except csv.Error:
            return [line]
        return [cell.strip() for cell in cells]

    def cells(self, line: str) -> list[str]:
        """Without the empty ones at the end."""
        return trimmed(self.split(line))

    def number(self, cell: str) -> float | None:
        """NaN for a missing value, and `None` for text that is no number."""
        plain = cell.translate(_SWAP_MARKS) if self.decimal_comma else cell
        if _PLAIN.fullmatch(plain):
            return float(plain)
        if _GROUPED.fullmatch(plain):
            return float(re.sub("[, ']", "", plain))
        if _PLAIN.fullmatch(fortran := re.sub("[dD]", "e", plain)):
            return float(fortran)
        return math.nan if _IS_MISSING.fullmatch(cell) else None


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return bool(_EITHER.fullmatch(cell))


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def detect_dialect(rows: list[str], heading: str, source: str, decimal: str | None) -> Dialect:
    """From rows of numbers without their labels, the line above them, and `text.decimal`."""
    sample = rows[:200] + rows[200:][-200:]
    body = "\n".join(rows)
    delimiter = _delimiter(sample, body, heading, source, decimal)
    cells = body
    if delimiter == ",":
        cells = " ".join(re.findall(r'"([^"\n]*)"', body)) if '"' in body else ""
    return Dialect(delimiter, has_decimal_comma(cells, body, delimiter, source, decimal))


def has_decimal_comma(
    cells: str, body: str, delimiter: str | None, source: str, decimal: str | None
) -> bool:
    """`cells` are those of the numbers in `body` that may hold a comma."""
    if decimal:
        return decimal == "comma"
    if "," not in cells or _SURE_DECIMAL_COMMA.search(cells):
        return "," in cells
    if "." not in body and delimiter != ";":
        raise _ambiguous(source, re.findall(r"\d*,\d*", cells)[0], "a thousands separator")
    return "." not in body


def _delimiter(
    sample: list[str], body: str, heading: str, source: str, decimal: str | None
) -> str | None:
    if any(";" in row for row in sample):
        return ";"
    tabbed = [row for row in sample if "\t" in row.strip()]
    if 2 * len(tabbed) > len(sample) and not any(re.search(r"\d +[-+.\d]|,\t", r) for r in tabbed):
        return "\t"
    bare = [re.sub(r'"[^"]*"', "0", row).strip() for row in sample]
    if not any("," in row for row in bare) and ('"' in body or "," not in body):
        return None
    spaced = any(re.search(r"\d\s+[-+\d]", row) for row in bare)
    if decimal == "point" or (not spaced and ('"' in body or "." in body)):
        return ","
    if spaced or decimal == "comma":
        return None
    if any(row.count(",") > 1 or re.search(r",[-+\s]|,$", row) for row in bare):
        return ","
    # Each row is like "12,5": one number, or two whole ones?
    if re.search(r",0\d|^\s*-0,|[eE]|^[^,\n]+$", body, re.MULTILINE):
        return None
    firsts = [int(found[0]) for row in bare[:200] if (found := re.match(r"[-+]?\d{1,18}", row))]
    steps = {later - earlier for earlier, later in pairwise(firsts)}
    if len(bare) == 1 or "," in heading or (len(bare) > 3 and len(steps) == 1 and min(steps) > 0):
        return ","
    raise _ambiguous(source, bare[0], "a separator between two whole numbers")


def _ambiguous(source: str, example: str, other: str) -> InputError:
    return InputError(
        f"{source}: the comma in {example[:30]!r} may be a decimal mark or {other}. "
        "Say which with --set text.decimal=comma or --set text.decimal=point."
    )
