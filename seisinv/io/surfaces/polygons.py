"""The outline of an area on the map, in one ring or several."""

import json
import re
from itertools import permutations
from typing import Any

import numpy as np

from seisinv.config.values import Source
from seisinv.core.arrays import Array, Mask, pieces
from seisinv.errors import InputError
from seisinv.io.arrays import is_npy, read_sheet
from seisinv.io.files import label, read_text
from seisinv.io.tables.sheet import Sheet, parse_sheet
from seisinv.io.traces import MAP_SIZED

_PARTING = re.compile(r"(?m)^(?:-?>|FF[A-Z]{4} ).*")
"""The lines by which CPS-3 and GMT part their rings."""
_END = re.compile(r"(?: ?-?999(?:[.,]0*)?)+")
"""Irap ends each ring with a row of 999."""
_COUNT = re.compile(r"([3-9]|[1-9]\d{1,5})(?:[ ,][01](?: \D.*)?)?")
"""Surfer starts each with its number of corners, a flag and perhaps a name."""


def read_polygon(source: Source, decimal: str | None = None) -> Array:
    """The x and y of the corners, (corners, 2), anticlockwise around an area but not a hole.

    Where there are several rings, each returns to its first corner and ends with a row of NaN.
    """
    if not source.path or is_npy(source.path):
        rings = _from_sheet(read_sheet(source, "polygon", decimal))
    elif (text := read_text(source.path)).lstrip().startswith("{"):
        rings = _from_geojson(text, label(source.path))
    else:
        rings = _from_sheet(parse_sheet(_PARTING.sub("999", text), label(source.path), decimal))
    if len(rings) == 1:
        return rings[0]
    return np.vstack([part for ring in rings for part in (ring, ring[0], [np.nan, np.nan])])


def _polygons(shape: Any) -> list[Any]:
    """Those of a GeoJSON object, each as its outer ring and then its holes."""
    if shape["type"] == "Feature":
        return _polygons(shape["geometry"])
    if parts := shape.get("features") or shape.get("geometries"):
        return [polygon for part in parts for polygon in _polygons(part)]
    lines = shape["coordinates"]
    return {"MultiPolygon": lines, "Polygon": [lines], "LineString": [[lines]]}[shape["type"]]


def _from_geojson(text: str, source: str) -> list[Array]:
    try:
        rings = [each for polygon in _polygons(json.loads(text)) for each in enumerate(polygon)]
        corners = [np.array(ring, float)[:, [0, 1]] for _, ring in rings or [(0, [])]]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{source} is not GeoJSON of polygons alone. Export it again.") from None
    return [_ring(each, source)[:: -1 if rings[n][0] else 1] for n, each in enumerate(corners)]


def _are_corners(sheet: Sheet) -> Mask:
    """Which rows are neither terminators nor counts."""
    rows = [" ".join(row).strip() for row in sheet.rows]
    counts, at = list[int](), 0
    while at < len(rows) and (count := _COUNT.fullmatch(rows[at])):
        counts, at = [*counts, at], at + int(count[1]) + 1
    are_corners = np.array([not _END.fullmatch(row) for row in rows])
    are_corners[counts if at == len(rows) else []] = False
    return are_corners


def _corners(sheet: Sheet) -> tuple[list[int], Array]:
    """The columns of x and y, and their values."""
    columns = [n for n in (sheet.column("x", "east"), sheet.column("y", "north")) if n is not None]
    if len(columns) < 2 and sheet.column("crossline", "degrees") is None:
        columns = [at for at in sheet.numeric if MAP_SIZED <= np.abs(sheet.numbers(at)).max() < 1e9]
        columns = sheet.numeric[:2] if len(columns) != 2 and len(sheet.numeric) < 4 else columns
    if len(columns) != 2:
        raise InputError(
            f"{sheet.source} {sheet.described}, but a polygon needs x and y in the survey's own "
            "coordinates. Export it with those, and head them X and Y."
        )
    points = np.column_stack([sheet.numbers(at) for at in columns])
    sizes = np.abs(points)
    usual = np.median(np.nan_to_num(sizes), axis=0)
    is_unplaced = (~(sizes < 1e9) | ((usual >= MAP_SIZED) & (sizes < usual / 50))).any(axis=1)
    if is_unplaced.any():
        raise InputError(
            f"{sheet.source}, line {sheet.lines[is_unplaced.argmax()]}: the corner's x or y is "
            "missing, or is nowhere near the others. Correct it, or delete the row."
        )
    return columns, points


def _changes(sheet: Sheet, columns: list[int]) -> tuple[Mask, Mask]:
    """After which corners but the last another ring is named, and after which one may start."""
    gaps = np.diff(sheet.lines)
    sure, possible = np.zeros(len(gaps), bool), gaps > gaps.min()
    for at in set(range(len(sheet.headings))) - set(columns):
        names, named = np.array(sheet.groups(at)), sheet.headings[at]
        changes = names[1:] != names[:-1]
        may_be_z = at == max(columns) + 1 and at in sheet.numeric
        if named.kind in ("ring", "name") or not (named.name or may_be_z):
            sure |= changes & (3 * changes.sum() < len(names))  # Else they name the corners.
        elif named.role == "other" and np.diff(np.flatnonzero([1, *changes, 1])).min() >= 3:
            possible |= changes
    return sure, possible


def _from_sheet(whole: Sheet) -> list[Array]:
    """A ring ends at a terminator, a count, a change of name or number, or its own first corner."""
    from matplotlib.path import Path

    kept = np.flatnonzero(_are_corners(whole))
    if len(kept) < 3:
        raise _no_area(whole.source, len(kept))
    sheet = whole.taking(kept)
    columns, points = _corners(sheet)
    ends, may_end = _changes(sheet, columns)
    ends = np.append(ends | (np.diff(kept) > 1), True)
    moves = np.append(np.diff(points, axis=0).any(axis=1), True)
    rings, first = [], 0
    for last in np.flatnonzero(ends | moves).tolist():
        is_closed = (points[last] == points[first]).all() and moves[first:last].any()
        if ends[last] and not is_closed and (doubts := may_end[first + 2 : last][:-2]).any():
            raise InputError(
                f"{sheet.source}, line {sheet.lines[first + 3 + doubts.argmax()]}: another polygon "
                "may start here. End each with its first corner, or number them in a column ID."
            )
        if ends[last] or is_closed:
            rings.append(_ring(points[first : last + 1], sheet.source))
            first = last + 1
    for outer, inner in permutations(rings, 2):
        if Path(np.vstack([outer, outer[0]])).contains_points(inner).all():
            raise InputError(
                f"{sheet.source}: the ring through {inner[0].tolist()} lies within another, so it "
                "may be a hole or a second outline. Remove one, or give holes in GeoJSON."
            )
    return rings


def _no_area(source: str, corners: int) -> InputError:
    return InputError(
        f"{source} has a ring of {corners} corners, which enclose no area. "
        "A polygon needs three or more that are not on one line."
    )


def _ring(points: Array, source: str) -> Array:
    """The distinct corners, anticlockwise, if they enclose one area."""
    corners = points[(points != np.roll(points, -1, axis=0)).any(axis=1)]
    is_placed = len(corners) > 2 and (np.abs(corners) < 1e9).all()
    if not is_placed or np.linalg.matrix_rank(corners - corners[0]) < 2:
        raise _no_area(source, len(corners))
    starts = (corners - corners[0]) @ [1, 1j]
    edges = np.roll(starts, -1) - starts
    if where := _crossing(starts, edges):
        one, other = corners[list(where)].tolist()
        raise InputError(
            f"{source}: the edges from {one} and from {other} cross or touch. List the corners "
            "in their order around the area."
        )
    return corners if (starts.conj() * edges).imag.sum() > 0 else corners[::-1]


def _crossing(starts: Any, edges: Any) -> tuple[int, int] | None:
    """Two edges that cross or touch, of a ring in the complex plane."""
    for some in pieces(len(starts), 4 * len(starts)):
        apart, edge = starts - starts[some, None], edges[some, None]
        turn = (edge.conj() * edges).imag
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = np.array([(apart.conj() * edges).imag, (apart.conj() * edge).imag]) / turn
        # An edge has its start and not its end, so that a crossing at a corner is found too.
        meets = ((shares > -1e-9) & (shares < 1 - 1e-9)).all(axis=0) & (np.abs(turn) > 1e-3)
        for one, other in np.argwhere(meets):
            return some.start + one, other
    return None
