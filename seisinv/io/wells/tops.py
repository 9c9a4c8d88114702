"""Formation tops: rows of a name and a depth, for one well or several."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

from seisinv.errors import InputError, printable
from seisinv.io.files import label, read_text
from seisinv.io.tables.dialect import Dialect
from seisinv.io.wells.logs import Logs
from seisinv.io.wells.tables import (
    DepthKind,
    depth_kind,
    metres_in,
    petrel_rows,
    rows_of_well,
    same_name,
    unit_of,
)

_NAME = r"surface|formation|horizon|marker|pick|strat|unit|zone|name|tops?$|top.?name"
_WELL = r"well|uwi"


@dataclass(frozen=True)
class Tops:
    source: str
    names: list[str]
    depths_m: list[float]
    kind: DepthKind

    def depth_m(self, name: str) -> float:
        pairs = zip(self.names, self.depths_m, strict=True)
        found = sorted({depth for each, depth in pairs if same_name(each, name)})
        if not found:
            raise InputError(
                f"{self.source} has no top named {printable(name)!r} in this well. Choose among "
                f"{printable(', '.join(self.names[:40]))}."
            )
        if len(found) > 1:
            raise InputError(
                f"{self.source} has {printable(name)!r} at both {found[0]:g} and {found[1]:g} m. "
                "Rename one, or give the zone with zone_depth."
            )
        return found[0]


def _number(cell: str) -> float | None:
    """The last point or comma in a depth is its decimal mark."""
    value = Dialect(None, cell.rfind(",") > cell.rfind(".")).number(re.sub(r"\s", "", cell))
    return value if value is not None and math.isfinite(value) else None


def _kind(name: str) -> DepthKind | None:
    return depth_kind(re.sub(r"(?i)^top[\W_]*", "", name))


def _words(line: str) -> list[str]:
    """Split at wide gaps if there are any, and else around the numbers."""
    if '"' in line:
        return re.findall(r'"[^"]*"|\S+', line)
    if re.search(r"\S {2,}\S", line):
        return re.split(r" {2,}", line)
    words = re.sub(r" (?=[(\[])", "_", line).split()
    if len(words) > 2 and _number(words[-1]) is not None and _number(words[-2]) is None:
        return [" ".join(words[:-1]), words[-1]]
    return words


def _rows(text: str) -> list[list[str]]:
    rows = petrel_rows(text)
    if rows is None:
        lines = [line.strip(" ") for line in text.splitlines() if line.strip(" \t,;")]
        lines = [line for line in lines if not line.startswith("#")]
        last = next((line for line in reversed(lines) if re.search(r"\d", line)), "")
        marks = [mark for mark in ";\t" if mark in last]
        marks += [","] if re.search(r"\D,|,\D", last) else []
        rows = list(csv.reader(lines, delimiter=marks[0])) if marks else list(map(_words, lines))
    return [[cell.strip('" ') for cell in row] for row in rows]


def _first(heading: list[str], pattern: str, other_than: int | None = None) -> int | None:
    matches = (n for n, name in enumerate(heading) if re.match(pattern, name.lower()))
    return next((n for n in matches if n != other_than), None)


def read_tops(path: Path, logs: Logs) -> Tops:
    """Depths are of the kind and unit of their heading, or else of the logs'."""
    text, source = "\n".join(read_text(path).splitlines()), label(path)
    rows = _rows(text)
    has_number = [len(row) > 1 and any(_number(cell) is not None for cell in row) for row in rows]
    if not any(has_number):
        raise InputError(f"{source} holds no row with a name and a depth. Check the file.")
    start = has_number.index(True)
    headings = (row for row in rows[:start] if len(row) > 1 and any(map(_kind, row)))
    heading, rows = next(headings, []), rows[start:]
    kinds = [_kind(name) for name in heading]
    stated = [kind for kind in (logs.depth_kind, "md", "tvd", "tvdss") if kind in kinds]
    numeric = [n for n, cell in enumerate(rows[0]) if _number(cell) is not None]
    at_well = _first(heading, _WELL)
    at_name = _first(heading, _NAME, at_well)
    if at_name is None:
        at_name = next((n for n in range(len(rows[0])) if n not in [*numeric, at_well]), None)
    if at_name is None or (not stated and len(rows[0]) != 2 + (at_well is not None)):
        raise InputError(
            f"{source}: its columns are not plain. Give a name and a depth in each row, or head "
            "them Formation and MD, with commas or tabs between."
        )
    at_depth = kinds.index(stated[0]) if stated else numeric[-1]
    widest = max(at_name, at_depth, at_well or 0)
    rows = [row for row in rows if len(row) > widest and _number(row[at_depth]) is not None]
    if at_well is not None and rows:
        keep = rows_of_well([row[at_well] for row in rows], logs.name, source)
        rows = [row for row, kept in zip(rows, keep, strict=True) if kept]
    unit = unit_of(heading[at_depth]) if stated else ""
    if petrel := re.search(r"(?im)^#\s*unit in depth\W*(\w+)", text):
        unit = petrel[1]
    metres = metres_in(unit) or logs.metres_per_unit
    depths = [abs(_number(row[at_depth]) or 0.0) * metres for row in rows]
    return Tops(
        source, [row[at_name] for row in rows], depths, stated[0] if stated else logs.depth_kind
    )
