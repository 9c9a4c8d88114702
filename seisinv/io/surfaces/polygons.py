"""The outline of an area on the map."""

import re

import numpy as np

from seisinv.config.values import Source
from seisinv.core.arrays import Array, Indices, Mask
from seisinv.errors import InputError
from seisinv.io.arrays import as_table, is_npy
from seisinv.io.files import label, read_text
from seisinv.io.tables.headings import first_with
from seisinv.io.tables.table import Table, parse_table
from seisinv.io.traces import MAP_SIZED

_TERMINATOR = 999
"""Irap ends each polygon with a row of these."""
_LAST_TERMINATOR = re.compile(r"\n(?:[ \t,;]*999(?:[.,]0*)?){3}\s*\Z")
_POLYGON_NUMBER = re.compile(r"(?i)(?:poly(?:gon)?|part|ring|segment)[ _]?(?:id|no|number|index)?")
_NOT_ON_THE_MAP = re.compile(r"(?i)(?:lat|latitude|lon|long|longitude)\b")


def read_polygon(source: Source, decimal: str | None = None) -> Array:
    """The x and y of one polygon's corners, (corners, 2). The first is not repeated at the end."""
    table = _table(source, decimal).rectangular()
    points = table.values[:, _columns(table)]
    is_end = (table.values[:, :3] == _TERMINATOR).all(axis=1)
    is_unplaced = ~np.isfinite(points).all(axis=1)
    if is_unplaced.any():
        raise InputError(
            f"{table.source}, line {table.lines[is_unplaced.argmax()]}: the corner's x or y is "
            "missing. Fill it in, or delete the row."
        )
    # A row starts a polygon if it follows a terminator or an empty line, or changes name or number.
    starts = np.roll(is_end, 1) | np.isin(table.lines, _lines_after_gaps(table))
    names = enumerate(table.header or [])
    identities = [table.values[:, n] for n, name in names if _POLYGON_NUMBER.fullmatch(name)]
    if table.labels and len(set(table.labels)) < len(table.labels) - 1:
        identities.append(np.array(table.labels))
    for identity in identities:
        starts[1:] |= identity[1:] != identity[:-1]
    rows = np.flatnonzero(~is_end & (starts | _differs_from_previous(points)))
    corners, starts = points[rows], starts[rows]
    # So does one that follows the return to the first corner.
    starts[2:] |= (corners[1:-1] == corners[:1]).all(axis=1)
    if starts[1:].any():
        raise InputError(
            f"{table.source} holds several polygons: the second starts on line "
            f"{table.lines[rows][1:][starts[1:].argmax()]}. Keep one in the file, with no empty "
            "line among its corners."
        )
    if len(corners) > 1 and (corners[0] == corners[-1]).all():
        corners = corners[:-1]
    if len(corners) < 3 or np.linalg.matrix_rank(corners - corners[0]) < 2:
        raise InputError(
            f"{table.source} has {len(corners)} corners, which enclose no area. "
            "A polygon needs three or more that are not on one line."
        )
    return corners


def _table(source: Source, decimal: str | None) -> Table:
    if not source.path or is_npy(source.path):
        return as_table(source, "polygon", decimal)
    # The last row has three values even where the corners have two.
    text = _LAST_TERMINATOR.sub("", read_text(source.path))
    return parse_table(text, label(source.path), decimal, many_columns=True)


def _columns(table: Table) -> list[int]:
    """Those of x and y."""
    headings = table.headings
    x, y = first_with(headings, "x"), first_with(headings, "y")
    if x is not None and y is not None:
        return [x, y]
    if any(each.role == "crossline" or _NOT_ON_THE_MAP.match(each.name) for each in headings):
        raise InputError(
            f"{table.source} is headed {', '.join(table.header or [])}, but a polygon needs x and "
            "y in the survey's own coordinates. Export it with those."
        )
    if table.values.shape[1] not in (2, 3):
        raise InputError(
            f"{table.source} has {table.values.shape[1]} columns. Give a row of x and y, or of x, "
            "y and z, for each corner, or head two of the columns X and Y."
        )
    sizes = np.median(np.abs(table.values), axis=0)
    is_numbered = len(sizes) == 3 and sizes[0] < 1000 and sizes[1:].min() >= MAP_SIZED
    return [1, 2] if is_numbered else [0, 1]


def _lines_after_gaps(table: Table) -> Indices:
    """An empty line parts two polygons only if it has room for one on each side."""
    rows = np.searchsorted(table.lines, table.gaps)
    return table.lines[rows[(rows >= 3) & (rows <= len(table.lines) - 3)]]


def _differs_from_previous(points: Array) -> Mask:
    return np.append(True, np.diff(points, axis=0).any(axis=1))
