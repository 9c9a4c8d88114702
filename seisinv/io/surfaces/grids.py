"""Values on a regular grid of any rotation: sampling them, and writing them as ZMAP."""

import math
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.config.version import __version__
from seisinv.core.arrays import Array, Indices, pieces

_SLACK = 0.1
"""The share of a value that may rest on null nodes, so that rounded coordinates lose no rim."""

_NULL = -99_999.0
"""Exact in single precision, in which some programs compare values with it."""
_PER_LINE = 5
_CELL = np.dtype([("lead", "u4"), ("digits", "u4"), ("last", "u2"), ("exponent", "u4")])
"""The 14 characters of a number such as " -1.234567E+03"."""


class _Stencil(NamedTuple):
    """Where points lie among the nodes of a grid that has a ring of nulls around it."""

    inside: Indices
    """Which of the points are on the grid."""
    corner: Indices
    """The flat index of the node before each, in both directions."""
    down: Array
    across: Array
    """How far each is towards the next row and column, from 0 to 1."""

    def interpolate(self, values: Array) -> Array:
        """Bilinearly, at the points that are inside."""
        nodes = np.pad(np.asarray(values, float), 1, constant_values=np.nan)
        offsets = np.array([0, 1, nodes.shape[1], nodes.shape[1] + 1])[:, None]
        found = np.empty(len(self.corner))
        for part in pieces(len(found), 16):
            down, across = self.down[part], self.across[part]
            around = nodes.take(self.corner[part] + offsets)
            weights = np.array([1 - down, down])[:, None] * np.array([1 - across, across])
            weights = weights.reshape(4, -1)
            is_null = ~np.isfinite(around)
            around[is_null] = weights[is_null] = 0
            known = weights.sum(axis=0)
            known[known < 1 - _SLACK] = np.nan
            found[part] = np.einsum("ij,ij->j", weights, around) / known
        return found


@dataclass(frozen=True)
class Nodes:
    """Where the nodes of a grid lie. Node (i, j) is at `origin + i row_step + j column_step`."""

    shape: tuple[int, int]
    origin: tuple[float, float]
    row_step: tuple[float, float]
    column_step: tuple[float, float]

    @property
    def steps(self) -> Array:
        return np.array([self.row_step, self.column_step])

    @property
    def corners(self) -> Array:
        """x and y, (2, 4)."""
        rows, columns = np.subtract(self.shape, 1)
        indices = np.array([[0, 0], [rows, 0], [0, columns], [rows, columns]])
        return (self.origin + indices @ self.steps).T

    def stencil(self, x: Array, y: Array) -> _Stencil:
        """For points whose x and y broadcast together, in flat order."""
        east, north = x - self.origin[0], y - self.origin[1]
        row, column = ((east * a + north * b).ravel() for a, b in np.linalg.inv(self.steps).T)
        rows, columns = self.shape
        inside = np.flatnonzero((row > -1) & (row < rows) & (column > -1) & (column < columns))
        row, column = row[inside], column[inside]
        above, left = np.floor(row), np.floor(column)
        corner = ((above + 1) * (columns + 2) + left + 1).astype(np.intp)
        return _Stencil(inside, corner, row - above, column - left)


@dataclass(frozen=True)
class Grid:
    nodes: Nodes
    values: Array
    """NaN where there is none."""

    def at(self, x: Array, y: Array) -> Array:
        """Bilinear between the nodes. NaN past the rim, and in a cell with a null corner."""
        stencil = self.nodes.stencil(x, y)
        found = np.full(len(x), np.nan)
        found[stencil.inside] = stencil.interpolate(self.values)
        return found


def zmap_bytes(name: str, values: Array, origin: tuple[float, float], steps: Array) -> bytes:
    """A map as a ZMAP Plus file, with seven significant digits.

    ZMAP has no rotation. A survey along the axes keeps its bins as nodes; any other is resampled
    bilinearly, at the shorter side of its bins.

    Args:
        name: What the map shows.
        values: (inlines, crosslines), with NaN for no value.
        origin: The x and y of `values[0, 0]`.
        steps: (2, 2). The change in x and y from one row to the next, and from one column.
    """
    row_step, column_step = map(tuple, np.asarray(steps, float).tolist())
    survey = Nodes((len(values), values.shape[1]), (origin[0], origin[1]), row_step, column_step)
    target, stencil = _upright(survey)
    if stencil is None:
        cells = _cells(_turned_upright(values, survey).ravel())
    else:
        cells = np.repeat(_cells(np.array([np.nan])), target.shape[0] * target.shape[1])
        cells[stencil.inside] = _cells(stencil.interpolate(values))
    x, y = target.corners
    header = [
        f"! seisinv {__version__}",
        f"@{re.sub(r'[^A-Za-z0-9_.-]+', '_', name)} HEADER, GRID, {_PER_LINE}",
        f"{_CELL.itemsize}, {_NULL}, , 6, 1",
        f"{target.shape[1]}, {target.shape[0]}, "
        f"{x.min():.4f}, {x.max():.4f}, {y.min():.4f}, {y.max():.4f}",
        "0.0, 0.0, 0.0",
        "@\n",
    ]
    return b"".join(["\n".join(header).encode(), _lines(cells.reshape(target.shape)).data])


def zmap_nodes(shape: tuple[int, int], west: float, north: float, spacing: Array) -> Nodes:
    """In ZMAP's order: the first index runs from west to east, the second from north to south."""
    return Nodes(shape, (west, north), (float(spacing[0]), 0.0), (0.0, -float(spacing[1])))


@lru_cache(maxsize=1)
def _upright(survey: Nodes) -> tuple[Nodes, _Stencil | None]:
    """The unrotated lattice for a survey's maps. No stencil is needed if it has the same nodes."""
    low, high = survey.corners.min(axis=1), survey.corners.max(axis=1)
    lengths = np.abs(survey.steps)
    drift = lengths.min(axis=1) * survey.shape
    if (drift < _SLACK * lengths.max(axis=1).min()).all():
        rows, columns = survey.shape
        shape = (rows, columns) if lengths[0, 0] > lengths[0, 1] else (columns, rows)
        return zmap_nodes(shape, low[0], high[1], lengths.max(axis=0)), None
    spacing = np.linalg.norm(survey.steps, axis=1).min()
    along_x, along_y = (math.ceil(extent / spacing) + 1 for extent in high - low)
    target = zmap_nodes((along_x, along_y), low[0], high[1], np.full(2, spacing))
    x, y = low[0] + spacing * np.arange(along_x), high[1] - spacing * np.arange(along_y)
    return target, survey.stencil(x[:, None], y)


def _turned_upright(values: Array, survey: Nodes) -> Array:
    """The bins of a survey along the axes, in ZMAP's order."""
    steps = survey.steps
    if abs(steps[0, 0]) <= abs(steps[0, 1]):
        values, steps = values.T, steps[::-1]
    return values[:: int(np.sign(steps[0, 0])), :: -int(np.sign(steps[1, 1]))]


@cache
def _spellings() -> dict[str, NDArray[np.unsignedinteger]]:
    """For each part of a cell, the characters of all its values."""
    texts = {
        "lead": [f" {sign}{digit}." for sign in " -" for digit in range(10)],
        "digits": [f"{number:04}" for number in range(10_000)],
        "last": [f"{number:02}" for number in range(100)],
        "exponent": [f"E{power:+03}" for power in range(-99, 100)],
    }
    return {part: np.frombuffer("".join(texts[part]).encode(), _CELL[part]) for part in texts}


def _cells(values: Array) -> NDArray[np.void]:
    """Numbers as text. Looking up groups of digits is some ten times faster than formatting."""
    spelt, cells = _spellings(), np.empty(len(values), _CELL)
    for part in pieces(len(values), 16):
        numbers = np.asarray(values[part], float)
        numbers = np.where(np.abs(numbers) < 1e30, numbers, _NULL)
        sizes = np.abs(numbers)
        # A size that rounds up to ten moves to the next exponent.
        power = np.floor(np.log10(np.where(sizes > 1e-30, sizes, 1) * (1 + 6e-8))).astype(np.int32)
        digits = np.rint(sizes * (10.0 ** np.arange(36, -25, -1))[power + 30]).astype(np.int32)
        lead, hundreds = digits // 1_000_000, digits // 100
        cells["lead"][part] = spelt["lead"].take(lead + 10 * (numbers < 0))
        cells["digits"][part] = spelt["digits"].take(hundreds - 10_000 * lead)
        cells["last"][part] = spelt["last"].take(digits - 100 * hundreds)
        cells["exponent"][part] = spelt["exponent"].take(power + 99)
    return cells.view(f"V{_CELL.itemsize}")


def _lines(cells: NDArray[np.void]) -> NDArray[np.uint8]:
    """Each row of cells, broken into lines. ZMAP starts every one on a new line."""
    text, width = cells.view(np.uint8), _PER_LINE * _CELL.itemsize
    breaks = [*range(width, text.shape[1], width), text.shape[1]]
    lines = np.full((len(text), text.shape[1] + len(breaks)), ord("\n"), np.uint8)
    for number, end in enumerate(breaks):
        start = number * width
        lines[:, start + number : end + number] = text[:, start:end]
    return lines
