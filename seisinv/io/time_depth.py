"""The two-way time of a well's depths, from a table, a curve in its LAS or a second LAS."""

import re

import numpy as np

from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.core.arrays import Array
from seisinv.errors import InputError
from seisinv.io.arrays import as_table, describe
from seisinv.io.table import without_nulls
from seisinv.io.wells import FOOT, Logs, is_las, read_logs

_TYPICAL_VELOCITY = 3000.0
_AGREEMENT = 1.6
"""Times from a table and from the sonic never differ by this factor, unless a unit is wrong."""


def read_time_depth(logs: Logs, well: Well, decimal: str | None) -> tuple[Array, Array]:
    """Depths in m and two-way times in ms, both rising."""
    given = well.time_depth
    if given is not None and not (given.path and is_las(given.path)):
        return _from_table(given, logs, decimal)
    timed = read_logs(given.path, well, only_time=True) if given and given.path else logs
    if timed.time_ms is None:
        raise InputError(
            f"{timed.source} has no time curve (TWT or TIME). Give a table or a second LAS with "
            "--time-depth FILE, or name the curve with --time NAME."
        )
    return _rising(timed.depth_m, timed.time_ms, timed.source)


def _rising(depth: Array, time: Array, source: str) -> tuple[Array, Array]:
    known = np.isfinite(depth) & np.isfinite(time)
    depth, first = np.unique(depth[known], return_index=True)
    time = time[known][first]
    if len(depth) < 2 or time[-1] <= time[0]:
        raise InputError(f"{source} has no two depths with rising times. Check its columns.")
    reversal = np.maximum.accumulate(time) - time
    if reversal.max() > 1e-3 * np.ptp(time):
        raise InputError(
            f"{source}: the time falls to {time[reversal.argmax()]:g} at depth "
            f"{depth[reversal.argmax()]:g}, but it must rise with depth. Correct that row."
        )
    return depth, np.maximum.accumulate(time)


def _from_table(given: Source, logs: Logs, decimal: str | None) -> tuple[Array, Array]:
    """A table seldom states its units or order. The sonic log shows which reading is right."""
    table = as_table(given, "time_depth", decimal, many_columns=True).rectangular()
    names = [name.lower() for name in table.header or []]
    values = without_nulls(table.values)
    values *= np.where((values > 0).any(axis=0), 1, -1)  # Petrel writes elevations.

    def named(*patterns: str) -> int | None:
        matches = (n for p in patterns for n, name in enumerate(names) if re.match(p, name))
        return next(matches, None)

    depth, time = named("md", "dept|dyb|djup", "tvd|z"), named("twt", "time|tid|owt|t$")
    if depth is not None and time is not None:
        orders = [(depth, time)]
    elif values.shape[1] == 2:
        orders = [(0, 1), (1, 0)]
    else:
        raise InputError(
            f"{table.source} has {values.shape[1]} columns. Give two, depth and two-way time, or "
            "head them MD and TWT."
        )
    ways = 2 if time is not None and re.search("owt|one.way", names[time]) else 1
    ratios = []
    for metres in (logs.metres_per_unit, FOOT / logs.metres_per_unit):
        fitting = []
        for at_depth, at_time in orders:
            to_ms = ways * (1000 if np.nanmax(values[:, at_time], initial=0) < 20 else 1)
            pair = _rising(values[:, at_depth] * metres, values[:, at_time] * to_ms, table.source)
            ratios.append(_against_sonic(*pair, logs))
            tolerance = _AGREEMENT if logs.velocity is not None else 2.2
            if abs(np.log(ratios[-1])) < np.log(tolerance if len(ratios) <= len(orders) else 1.2):
                fitting.append((abs(np.log(ratios[-1])), pair))
        if fitting:
            # Near 2000 m/s either order fits, and depth comes first unless plainly worse.
            swapped = len(fitting) == 2 and fitting[0][0] > max(0.12, 2 * fitting[1][0])
            return fitting[int(swapped)][1]
    cause = (
        "its depths miss the log"
        if np.isinf(ratios[0])
        else f"its times are {ratios[0]:.2g} times the sonic's"
    )
    raise InputError(
        f"{describe(given, 'time_depth')} does not fit {logs.source}: {cause}. Give measured depth "
        "and two-way time; head a column of one-way times OWT."
    )


def _against_sonic(depth: Array, time: Array, logs: Logs) -> float:
    """The table's time through the logged interval, over the time that the sonic gives."""
    velocity = (
        np.full(len(logs.depth_m), _TYPICAL_VELOCITY) if logs.velocity is None else logs.velocity
    )
    shared = np.isfinite(velocity) & (logs.depth_m >= depth[0]) & (logs.depth_m <= depth[-1])
    if shared.sum() < 2:
        return np.inf
    at = logs.depth_m[shared]
    elapsed = np.ptp(np.interp(at[[0, -1]], depth, time))
    return float(elapsed / np.trapezoid(2000 / velocity[shared], at)) if elapsed else np.inf
