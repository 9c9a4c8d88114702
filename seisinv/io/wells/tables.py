"""What tables about wells share: named columns, kinds of depth, and Petrel's layout."""

import re
from dataclasses import dataclass
from typing import Literal

from seisinv.config.values import Source
from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError, printable
from seisinv.io.arrays import as_table, is_npy
from seisinv.io.files import label, read_text
from seisinv.io.tables.table import Table, parse_table, without_nulls

FOOT = 0.3048

DepthKind = Literal["md", "tvd", "tvdss"]
"""Along the hole, or straight down from the rig floor, or straight down from sea level."""

_DEPTH_KINDS: dict[DepthKind, str] = {
    "tvdss": r"(tvd|true vertical depth|depth).*(ss\b|msl|sub.?sea|srd|sea level)|ss.?tvd|z\b|elev",
    "tvd": r"tvd(.?r?(kb|t|df))?\b|true vertical|vertical depth",
    "md": r"md|measured|dept|dyb|djup|ahd",
}
_LENGTHS = {
    r"m|met(er|re)s?|mtrs?": 1.0,
    r"f|ft|feet|foot|ft.?us|us.?ft": FOOT,
    r"0?\.?1 ?in": FOOT / 120,
    r"in|inch(es)?": FOOT / 12,
    r"cm": 0.01,
}
_UNIT = re.compile(r"[\s_(\[](m|ft|feet|ms|msec|s|sec|deg|rad)[)\]]?$")
_PETREL_HEADER = re.compile(r"(?ims)^\s*BEGIN HEADER\s*$(.*?)^\s*END HEADER[ \t]*$")


def metres_in(unit: str) -> float | None:
    """`None` if the unit is no length."""
    matches = (size for name, size in _LENGTHS.items() if re.fullmatch(name, unit.strip().lower()))
    return next(matches, None)


def depth_kind(name: str) -> DepthKind | None:
    words = name.lower().replace("_", " ").strip()
    return next((kind for kind, pattern in _DEPTH_KINDS.items() if re.match(pattern, words)), None)


def unit_of(name: str) -> str:
    """Of a heading such as `TWT (ms)` or `md_ft`; empty if it states none."""
    found = _UNIT.search(name.lower().strip())
    return found[1] if found else ""


def downwards(values: Array) -> Array:
    """Depths or times that were written as elevations, as Petrel does, with their sign turned."""
    return -values if (values < 0).sum() > (values > 0).sum() else values


def same_name(one: str, other: str) -> bool:
    """Whatever the case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", one).casefold() == re.sub(r"[\W_]", "", other).casefold()


def rows_of_well(names: list[str], well: str | None, source: str) -> list[bool]:
    """Which rows of a file that may hold several wells belong to this one."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) < 2 or well is None:
        return [name == distinct[0] for name in names]
    if not any(same_name(name, well) for name in distinct):
        raise InputError(
            f"{source} holds the wells {printable(', '.join(distinct[:8]))}, but not {well}, as "
            "its LAS file calls it. Give a file of this well alone, or make the names agree."
        )
    return [same_name(name, well) for name in names]


def petrel_rows(text: str) -> list[list[str]] | None:
    """The heading and then each row, if the text has Petrel's block of column names."""
    header = _PETREL_HEADER.search(text)
    if header is None:
        return None
    names = [line.strip().rpartition(",")[2] for line in header[1].splitlines() if line.strip()]
    lines = [line for line in text[header.end() :].splitlines() if line.strip()]
    return [names, *(re.findall(r'"[^"]*"|\S+', line) for line in lines if line[0] != "#")]


@dataclass(frozen=True)
class WellTable:
    source: str
    names: list[str]
    """In lower case; none if the file has no heading."""
    values: Array
    """With NaN for nulls."""
    lines: Indices

    def column(self, pattern: str) -> int | None:
        """The first whose name starts so."""
        return next((n for n, name in enumerate(self.names) if re.match(pattern, name)), None)

    def depth_columns(self) -> dict[DepthKind, int]:
        kinds = [depth_kind(name) for name in self.names]
        return {kind: kinds.index(kind) for kind in kinds if kind}


def read_well_table(given: Source, key: str, decimal: str | None, well: str | None) -> WellTable:
    if given.path is None or is_npy(given.path):
        table, names = as_table(given, key, decimal), []
    else:
        text, source = "\n".join(read_text(given.path).splitlines()), label(given.path)
        if rows := petrel_rows(text):
            text = _as_plain_table(rows, text, well, source)
        table = parse_table(text, source, decimal, many_columns=True).rectangular()
        names = [name.lower() for name in table.header or []]
        if table.labels and table.values.shape[1] > 1 and _is_headed_by_well(table):
            keep = rows_of_well(table.labels, well, source)
            return WellTable(source, names, without_nulls(table.values[keep]), table.lines[keep])
    return WellTable(table.source, names, without_nulls(table.values), table.lines)


def _is_headed_by_well(table: Table) -> bool:
    return bool(table.preamble and re.match(r"(?i)\W*(well|uwi)", table.preamble[-1]))


def _as_plain_table(rows: list[list[str]], text: str, well: str | None, source: str) -> str:
    """One well's columns of numbers under a heading, each row on the line where it was."""
    names, *rows = rows
    if not rows or any(len(row) != len(names) for row in rows):
        raise InputError(
            f"{source}: its rows do not all have {len(names)} values. Export it again."
        )
    keep = [True] * len(rows)
    if "Well" in names:
        keep = rows_of_well([row[names.index("Well")].strip('"') for row in rows], well, source)
    numeric = [n for n, cell in enumerate(rows[0]) if re.match(r"[-+.\d]", cell)]
    numeric = [n for n in numeric if names[n] != "Well"]
    depth_unit = " (ft)" if re.search(r"(?im)^#\s*unit in depth\W*f", text) else ""
    heading = "\t".join(names[n] + depth_unit * bool(depth_kind(names[n])) for n in numeric)
    body = ["\t".join(row[n] for n in numeric) * kept for row, kept in zip(rows, keep, strict=True)]
    above = len(text.rstrip().splitlines()) - len(rows) - 1
    return "\n" * above + "\n".join([heading, *body])
