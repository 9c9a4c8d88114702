"""Tables of check shots: which columns are depth and time, in what units, and in what order."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.errors import InputError
from seisinv.io.tables.headings import FOOT
from seisinv.io.tables.sheet import Sheet
from seisinv.io.wells.tables import DepthKind, depth_columns, depths_or_times, stated_metres

_PICKING_ERROR_MS = 5.0
"""How far a check shot may be from its repeat, or earlier than the one above it."""


class Reading(NamedTuple):
    """One way to read a table."""

    kind: DepthKind
    depth_m: Array
    time_ms: Array
    is_guess: bool
    """Whether the unit of depth is neither stated nor that of the logs."""
    facts: dict[str, str]


def readings(table: Sheet, own_kind: DepthKind, own_unit: float) -> Iterator[Reading]:
    """The ways to read a table, the likeliest first. A table seldom states its units or order."""
    kinds, time = depth_columns(table), table.column("time", "twt", "owt")
    preferred: list[DepthKind] = [own_kind, "tvd", "tvdss", "md"]
    kind = next((each for each in preferred if each in kinds), own_kind)
    if kinds and time is not None:
        orders = [(kinds[kind], time)]
    else:
        pairs = permutations(table.numeric, 2) if len(table.numeric) == 2 else ()
        orders = [(d, t) for d, t in pairs if kinds.get(kind, d) == d and time in (None, t)]
    if not orders or table.headings[orders[0][0]].kind == "foreign depth":
        raise InputError(
            f"{table.source} {table.described}. Give two columns, depth and two-way time, or head "
            "them MD, TVD or TVDSS, and TWT."
        )
    stated = stated_metres(table, orders[0][0])
    units = [stated] if stated else [own_unit, 1.0 if own_unit != 1 else FOOT]
    for metres, (at_depth, at_time) in product(units, orders):
        depths, times = depths_or_times(table, at_depth), depths_or_times(table, at_time)
        named = table.headings[at_time]
        unit = named.unit if named.unit in ("ms", "s") else "ms" if (times >= 20).any() else "s"
        way = "OWT" if named.kind == "owt" else "TWT"
        facts = {"depth_unit": "ft" if metres == FOOT else "m", "time_kind": way, "time_unit": unit}
        times = times * (1000 if unit == "s" else 1) * (2 if way == "OWT" else 1)
        yield Reading(kind, depths * metres, times, metres != units[0], facts)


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
