"""Tables of check shots: which columns are depth and time, in what units, and in what order."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.errors import InputError
from seisinv.io.tables.headings import first_with, heading
from seisinv.io.wells.tables import FOOT, DepthKind, WellTable, downwards, metres_in, unit_of

_PICKING_ERROR_MS = 5.0
"""How far a check shot may be from its repeat, or earlier than the one above it."""


class Columns(NamedTuple):
    """One way to read a table."""

    kind: DepthKind
    depth: int
    time: int
    metres_per_unit: float
    is_guess: bool = False
    """Whether the unit is neither stated nor that of the logs."""


def _time_column(table: WellTable) -> int | None:
    two_way = first_with([heading(name) for name in table.names], "time")
    return table.column("twt|time|owt|one.?way") if two_way is None else two_way


def stated_unit(table: WellTable, column: int) -> float | None:
    return metres_in(unit_of(table.names[column])) if table.names else None


def readings(table: WellTable, own_kind: DepthKind, own_unit: float) -> Iterator[Columns]:
    """The ways to read a table, the likeliest first. A table seldom states its units or order."""
    kinds, time = table.depth_columns(), _time_column(table)
    preferred: list[DepthKind] = [own_kind, "tvd", "tvdss", "md"]
    kind = next((each for each in preferred if each in kinds), own_kind)
    if kinds and time is not None:
        orders = [(kinds[kind], time)]
    elif table.values.shape[1] != 2:
        raise InputError(
            f"{table.source} has {table.values.shape[1]} column(s). Give two, depth and two-way "
            "time, or head them MD, TVD or TVDSS, and TWT."
        )
    else:
        depth = kinds.get(kind, None if time is None else 1 - time)
        orders = [(0, 1), (1, 0)] if depth is None else [(depth, 1 - depth)]
    stated = stated_unit(table, orders[0][0])
    yield from (Columns(kind, *order, stated or own_unit) for order in orders)
    if stated is None:
        other = 1.0 if own_unit != 1 else FOOT
        yield from (Columns(kind, *order, other, is_guess=True) for order in orders)


def time_unit(table: WellTable, column: int) -> str:
    stated = heading(table.names[column]).unit if table.names else None
    if stated in ("ms", "s"):
        return str(stated)
    return "s" if np.nanmax(np.abs(table.values[:, column]), initial=0) < 20 else "ms"


def is_one_way(table: WellTable, column: int) -> bool:
    return bool(table.names and re.search("owt|one.?way", table.names[column]))


def depths_and_times(table: WellTable, columns: Columns) -> tuple[Array, Array]:
    """Depths in m and two-way times in ms."""
    depth, time = (downwards(table.values[:, each]) for each in (columns.depth, columns.time))
    time = time * (1000 if time_unit(table, columns.time) == "s" else 1)
    return depth * columns.metres_per_unit, time * (2 if is_one_way(table, columns.time) else 1)


def rising(depth: Array, time: Array, source: str) -> tuple[Array, Array]:
    """Sorted, with repeated shots averaged and reversals within the picking error evened out."""
    from scipy.optimize import isotonic_regression

    known = np.flatnonzero(np.isfinite(depth) & np.isfinite(time))
    order = known[np.lexsort((time[known], depth[known]))]
    depth, time = depth[order], time[order]
    gaps = np.diff(depth)
    if not gaps.any() or time[-1] <= time[0]:
        raise InputError(f"{source} has no two depths with rising times. Check its columns.")
    level = np.append(0, np.cumsum(gaps > min(1.0, 0.05 * float(np.median(gaps[gaps > 0])))))
    shots = np.bincount(level)
    depths, times = np.bincount(level, depth) / shots, np.bincount(level, time) / shots
    times = isotonic_regression(times, weights=shots).x
    errors = np.abs(time - times[level])
    if errors.max() > _PICKING_ERROR_MS / 2:
        worst = errors.argmax()
        raise InputError(
            f"{source}: the time of {time[worst]:g} ms at a depth of {depth[worst]:g} m is out of "
            "line with the rows beside it, but time must rise with depth. Correct that row."
        )
    return depths, times
