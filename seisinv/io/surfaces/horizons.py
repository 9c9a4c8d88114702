"""Picked horizons, as interpretation packages export them."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from seisinv.config.files import Window
from seisinv.config.values import Source
from seisinv.core.arrays import Array
from seisinv.errors import InputError, printable
from seisinv.io.arrays import as_table, is_npy
from seisinv.io.files import as_text, label, read_bytes
from seisinv.io.surfaces.grid_files import parse_grid
from seisinv.io.surfaces.grids import Grid, Nodes
from seisinv.io.surfaces.horizon_columns import are_whole, column_roles
from seisinv.io.tables.headings import Heading, names_depth, remarked_unit
from seisinv.io.tables.table import Table, parse_table, without_nulls
from seisinv.io.traces import TraceFile

_CHARISMA = re.compile(r"(?im)^\s*INLINE\s*:\s*-?\d")
_DOMAIN = re.compile(r"(?i)domain[\W_]*(depth|time|twt)|\b(depth|time)[ _-]domain")


class Statement(NamedTuple):
    """What a file says that its picks are."""

    unit: Literal["ms", "s", "depth", "attribute"] | None = None
    evidence: str = ""


@dataclass(frozen=True)
class Horizon:
    """Picks with their line numbers, their coordinates or both, or on a grid. A null one is NaN."""

    source: str
    z: Array
    stated: Statement
    lines: Array | None = None
    """(2, picks). Picks along a 2-D line are on inline 1."""
    points: Array | None = None
    """(2, picks)."""
    nodes: Nodes | None = None
    format: str = "table"

    def grid(self, z: Array) -> Grid | None:
        """A value for each pick, on the horizon's grid if it has one."""
        return None if self.nodes is None else Grid(self.nodes, z.reshape(self.nodes.shape))


def read_horizon(
    source: Source, window: Window, decimal: str | None = None, survey: TraceFile | None = None
) -> Horizon:
    """The survey, if given, helps to tell line numbers from coordinates."""
    if not source.path or is_npy(source.path):
        return _from_table(as_table(source, "window.horizon", decimal), "", window, survey)
    data, name = read_bytes(source.path), label(source.path)
    if (file := parse_grid(data, name)) is None:
        table = horizon_table(as_text(data, name), name, decimal)
        return _from_table(table, source.path.stem, window, survey)
    title = file.name.removesuffix("HEADER").strip()
    stated = _stated(Heading(), file.comments, [title, source.path.stem])
    z = without_nulls(file.grid.values.ravel())
    return Horizon(name, z, stated, nodes=file.grid.nodes, format=file.format)


def horizon_table(text: str, source: str, decimal: str | None) -> Table:
    """The rows of a table, in Charisma's layout too."""
    if _CHARISMA.search(text, 0, 20_000):
        text = re.sub(r"(?i)(?:IN|X)LINE\s*:", " ", text)
    return parse_table(text, source, decimal, many_columns=True)


def _from_table(table: Table, stem: str, window: Window, survey: TraceFile | None) -> Horizon:
    values = _named_rows(table.rectangular(), window.horizon_name)
    roles = [*(window.horizon_columns or column_roles(values, table, survey))]
    column = dict(zip(roles, values.T, strict=False))
    if "inline" not in column or _only_names_the_line(table, roles, column["inline"], survey):
        column["inline"] = np.ones(len(values))
    lines, points = (
        np.array([column[a], column[b]]) if a in column and b in column else None
        for a, b in (("inline", "crossline"), ("x", "y"))
    )
    place = lines if lines is not None else points
    if "z" not in column or place is None:
        raise InputError(
            f"{table.source}: a horizon needs inline and crossline, or x and y, and then a time. "
            "Name its columns with --set 'window.horizon_columns=[inline, crossline, z]'."
        )
    if not (np.abs(place) < 2**31).all() or (lines is not None and not are_whole(lines)):
        raise InputError(
            f"{table.source}: a pick's position is missing, or a line number is not whole. "
            "Remove that row, or name the columns with window.horizon_columns."
        )
    stated = _stated(table.heading(roles.index("z")), "\n".join(table.preamble), [stem])
    return Horizon(table.source, without_nulls(column["z"]), stated, lines, points)


def _only_names_the_line(
    table: Table, roles: list[str], numbers: Array, survey: TraceFile | None
) -> bool:
    """Whether a column headed "Line" holds the number of a 2-D line, which its traces lack."""
    named = table.heading(roles.index("inline"))
    if survey is None or named.role != "inline" or named.is_plain or np.ptp(numbers) > 0:
        return False
    return survey.inline is None or bool((survey.inline == 1).all())


def _stated(column: Heading, preamble: str, names: list[str]) -> Statement:
    """By the picks' own heading, failing that the lines above them, and last its names."""
    by_heading = f"its picks are headed {column.name!r}"
    if column.role == "depth" or column.role == "attribute":
        return Statement(column.role, by_heading)
    if column.unit == "ms" or column.unit == "s":
        return Statement(column.unit, by_heading)
    domain = _DOMAIN.search(preamble)
    if domain and "depth" in domain[0].lower() and column.role != "time":
        return Statement("depth", f"its header says {printable(domain[0])!r}")
    unit = remarked_unit(preamble, "z|vertical|twt|time|unit in depth", ("ms", "s")).unit
    if unit == "ms" or unit == "s":
        return Statement(unit)
    if domain or column.role == "time":
        return Statement()
    if (z_unit := remarked_unit(preamble, "(?:z|vertical)(?=.unit)|unit in depth")).unit:
        return Statement("depth", f"its header says {printable(z_unit.name)!r}")
    for name in names:
        if names_depth(name):
            return Statement("depth", f"it is named {printable(name)!r}")
    return Statement()


def _named_rows(table: Table, name: str | None) -> Array:
    """The rows of one horizon, where each row starts with its horizon's name."""
    names = list(dict.fromkeys(table.labels or []))
    if all(each.isdigit() for each in names) and name not in names:
        return table.values  # No names, or row numbers.
    if name is None and len(names) == 1:
        return table.values
    if name not in names:
        listed = ", ".join(printable(each) for each in names[:10])
        raise InputError(
            f"{table.source} holds the horizons {listed}. "
            "Choose one of them with --set window.horizon_name=NAME."
        )
    return table.values[np.array(table.labels) == name]
