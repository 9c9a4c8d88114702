"""The two-way time of a well's depths: from a table, a LAS curve, an anchor or the water depth."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.core.arrays import Array
from seisinv.errors import ConfigError, InputError, SeisinvError
from seisinv.io.deviation import Borehole, read_deviation
from seisinv.io.well_tables import (
    FOOT,
    DepthKind,
    WellTable,
    downwards,
    metres_in,
    read_well_table,
    unit_of,
)
from seisinv.io.wells import Logs, is_las, read_logs

WATER_VELOCITY = 1480.0
_TYPICAL_VELOCITY = 3000.0
_AGREEMENT = 1.6
"""Times from a table and from the sonic never differ by this factor, unless a unit is wrong."""

_PICKING_ERROR_MS = 5.0
"""How far a check shot may be from its repeat, or earlier than the one above it."""


@dataclass(frozen=True)
class TimeDepth:
    """Points of known time, both rising. One is enough where there is a sonic."""

    depth_m: Array
    """Vertical, from the logs' datum."""
    time_ms: Array
    borehole: Borehole
    origin: str
    """Where the times come from, in a few words."""


class _Columns(NamedTuple):
    """One way to read a table."""

    kind: DepthKind
    depth: int
    time: int
    metres_per_unit: float
    is_guess: bool = False
    """Whether the unit is neither stated nor that of the logs."""


class _Fit(NamedTuple):
    misfit: float
    is_guess: bool
    times: TimeDepth


def read_time_depth(logs: Logs, well: Well, decimal: str | None) -> TimeDepth:
    keys = ("time_depth", "anchor", "replacement_velocity")
    given = [key for key in keys if getattr(well, key) is not None]
    if len(given) > 1:
        raise ConfigError(f"{logs.source} has both {given[0]} and {given[1]}. Keep one of them.")
    kb_m = logs.kb_m if well.kb_m is None else well.kb_m
    hole = Borehole.vertical(logs, kb_m)
    if well.deviation is not None:
        hole = read_deviation(well.deviation, logs, kb_m, decimal)
    if well.replacement_velocity is not None or well.water_depth_m is not None:
        return _from_sea_level(hole, well)
    if well.anchor is not None:
        return _from_anchor(hole, *well.anchor)
    source = well.time_depth
    if source is not None and not (source.path and is_las(source.path)):
        table = read_well_table(source, "time_depth", decimal, logs.name)
        return _from_table(table, _with_table(hole, table, well))
    return _from_curve(read_logs(source.path, well, True) if source and source.path else logs, hole)


def _sonic_depths(hole: Borehole) -> Array:
    logs = hole.logs
    if logs.velocity is None:
        raise InputError(
            f"{logs.source} has no sonic to give its times. Name the curve with --sonic NAME, or "
            "give a table with --time-depth FILE."
        )
    return hole.down(logs.depth_m[np.isfinite(logs.velocity)])


def _from_anchor(hole: Borehole, depth: float, time_ms: float) -> TimeDepth:
    logs, sonic = hole.logs, _sonic_depths(hole)
    down = hole.down(np.array([abs(depth) * logs.metres_per_unit]))
    if not sonic[0] - 50 <= down[0] <= sonic[-1] + 50 or time_ms < 20 < down[0] / 10:
        assert logs.velocity is not None
        first, last = logs.depth_m[np.isfinite(logs.velocity)][[0, -1]] / logs.metres_per_unit
        raise ConfigError(
            f"The anchor of {logs.source} is [{depth:g}, {time_ms:g}], but it must be a depth "
            f"where the sonic was logged, {first:g} to {last:g} in {logs.depth_unit}, and then "
            "its two-way time in ms. From above the sonic, use --replacement-velocity."
        )
    return TimeDepth(down, np.array([time_ms]), hole, "sonic and anchor")


def _from_sea_level(hole: Borehole, well: Well) -> TimeDepth:
    """Through the water, and then at the replacement velocity to the top of the sonic."""
    source, water = hole.logs.source, well.water_depth_m
    needed = {
        "kb_m": hole.kb_m,
        "water_depth_m": water,
        "replacement_velocity": well.replacement_velocity,
    }
    if well.replacement_velocity is None or hole.kb_m is None or water is None:
        missing = " and ".join(key for key, value in needed.items() if value is None)
        raise ConfigError(
            f"To take its times from the sonic, {source} also needs {missing}. Give --kb, "
            "--water-depth (0 on land) and --replacement-velocity, in m and m/s."
        )
    sea_level, first = hole.down(np.zeros(1), "tvdss")[0], _sonic_depths(hole)[0]
    start = max(first, sea_level + water)
    if start > _sonic_depths(hole)[-1]:
        raise ConfigError(f"water_depth_m is {water:g} m, below all of {source}. Correct it.")
    seconds = water / WATER_VELOCITY + (start - sea_level - water) / well.replacement_velocity
    return TimeDepth(np.array([start]), np.array([2000 * seconds]), hole, "sonic from sea level")


def _from_curve(timed: Logs, hole: Borehole) -> TimeDepth:
    if timed.time_ms is None:
        raise InputError(
            f"{timed.source} has no time curve (TWT or TIME). Give a table or a second LAS with "
            "--time-depth FILE, or name the curve with --time NAME. With no check shots, give "
            "--anchor DEPTH,MS, or --kb, --water-depth and --replacement-velocity."
        )
    down = hole.down(timed.depth_m, timed.depth_kind, timed.source)
    found = TimeDepth(*_rising(down, timed.time_ms, timed.source), hole, "time curve")
    ratio = _against_sonic(found)
    if hole.logs.velocity is not None and abs(np.log(ratio)) > np.log(_AGREEMENT):
        raise _misfit(f"The curve {timed.curves['time']} of {timed.source}", ratio, hole.logs)
    return found


def _rising(depth: Array, time: Array, source: str) -> tuple[Array, Array]:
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


def _time_column(table: WellTable) -> int | None:
    columns = (table.column(name) for name in ("twt|two.?way", r"time|tid|owt|one.?way|t\b"))
    return next((column for column in columns if column is not None), None)


def _metres_per_unit(table: WellTable, column: int) -> float | None:
    return metres_in(unit_of(table.names[column])) if table.names else None


def _with_table(hole: Borehole, table: WellTable, well: Well) -> Borehole:
    """A table with several kinds of depth shows the rig floor, or how the hole leans."""
    logs = hole.logs
    depths = {
        kind: downwards(table.values[:, column])
        * (_metres_per_unit(table, column) or logs.metres_per_unit)
        for kind, column in table.depth_columns().items()
    }
    known = np.isfinite(list(depths.values())).all(axis=0)
    if len(depths) < 2 or known.sum() < 2:
        return hole
    kb_m = hole.kb_m
    if kb_m is None and {"tvd", "tvdss"} <= depths.keys():
        kb_m = float(np.median((depths["tvd"] - depths["tvdss"])[known]))
    if well.deviation is None and "md" in depths and logs.depth_kind == "md":
        measured, first = np.unique(depths["md"][known], return_index=True)
        down = depths["tvd" if "tvd" in depths else "tvdss"][known][first]
        if "tvd" not in depths:  # Any height of the rig floor would give the same times.
            kb_m = float(measured[0] - down[0]) if kb_m is None else kb_m
            down = down + kb_m
        return Borehole.without_azimuth(logs, kb_m, measured, down)
    return Borehole(logs, kb_m, hole.measured, hole.position)


def _readings(table: WellTable, own_kind: DepthKind, own_unit: float) -> Iterator[_Columns]:
    """The ways to read a table, the likeliest first. A table seldom states its units or order."""
    kinds, time = table.depth_columns(), _time_column(table)
    preferred: list[DepthKind] = [own_kind, "tvdss", "tvd", "md"]
    if own_kind != "tvdss":
        preferred[1:3] = "tvd", "tvdss"
    kind = next((each for each in preferred if each in kinds), own_kind)
    if kinds and time is not None:
        orders = [(kinds[kind], time)]
    elif table.values.shape[1] != 2:
        raise InputError(
            f"{table.source} has {table.values.shape[1]} columns. Give two, depth and two-way "
            "time, or head them MD, TVD or TVDSS, and TWT."
        )
    else:
        depth = kinds.get(kind, None if time is None else 1 - time)
        orders = [(0, 1), (1, 0)] if depth is None else [(depth, 1 - depth)]
    stated = _metres_per_unit(table, orders[0][0])
    yield from (_Columns(kind, *order, stated or own_unit) for order in orders)
    if stated is None:
        other = 1.0 if own_unit != 1 else FOOT
        yield from (_Columns(kind, *order, other, is_guess=True) for order in orders)


def _time_unit(table: WellTable, column: int) -> str:
    stated = unit_of(table.names[column]) if table.names else ""
    if stated in ("ms", "msec", "s", "sec"):
        return stated.removesuffix("ec")
    return "s" if np.nanmax(np.abs(table.values[:, column]), initial=0) < 20 else "ms"


def _is_one_way(table: WellTable, column: int) -> bool:
    return bool(table.names and re.search("owt|one.?way", table.names[column]))


def _values(table: WellTable, columns: _Columns) -> tuple[Array, Array]:
    """Depths in m and two-way times in ms."""
    depth, time = (downwards(table.values[:, each]) for each in (columns.depth, columns.time))
    time = time * (1000 if _time_unit(table, columns.time) == "s" else 1)
    return depth * columns.metres_per_unit, time * (2 if _is_one_way(table, columns.time) else 1)


def _from_table(table: WellTable, hole: Borehole) -> TimeDepth:
    """The sonic log shows which reading is right."""
    logs, ratios = hole.logs, list[float]()
    fitting: list[_Fit] = []
    for columns in _readings(table, logs.depth_kind, logs.metres_per_unit):
        if columns.is_guess and fitting and not fitting[0].is_guess:
            break
        depth, time = _values(table, columns)
        down = hole.down(depth, columns.kind, table.source)
        try:
            found = TimeDepth(
                *_rising(down, time, table.source), hole, f"{columns.kind.upper()} table"
            )
        except InputError:
            if not ratios:
                raise
            continue
        ratios.append(_against_sonic(found))
        tolerance = 1.2 if columns.is_guess else _AGREEMENT if logs.velocity is not None else 2.2
        if (misfit := abs(np.log(ratios[-1]))) < np.log(tolerance):
            fitting.append(_Fit(misfit, columns.is_guess, found))
    if not fitting:
        raise _misfit(table.source, ratios[0], logs)
    # Near 2000 m/s either order fits, and depth comes first unless plainly worse.
    is_swapped = len(fitting) == 2 and fitting[0].misfit > max(0.12, 2 * fitting[1].misfit)
    return fitting[int(is_swapped)].times


def _misfit(source: str, ratio: float, logs: Logs) -> InputError:
    cause = f"its times are {ratio:.2g} times the sonic's"
    if np.isinf(ratio):
        cause = f"its depths miss the log, {logs.depth_m[0]:g} to {logs.depth_m[-1]:g} m"
    return InputError(
        f"{source} does not fit {logs.source}: {cause}. Give measured depth and two-way time, or "
        "head the columns TVD, TVDSS or OWT if they are so. A deviated well needs --deviation."
    )


def _against_sonic(found: TimeDepth) -> float:
    """The table's time through the logged interval, over the time that the sonic gives."""
    logs = found.borehole.logs
    down, velocity = found.borehole.down(logs.depth_m), logs.velocity
    if velocity is None:
        velocity = np.full(len(down), _TYPICAL_VELOCITY)
    shared = np.isfinite(velocity) & (down >= found.depth_m[0]) & (down <= found.depth_m[-1])
    if shared.sum() < 2:
        return np.inf
    at = down[shared]
    elapsed = np.ptp(np.interp(at[[0, -1]], found.depth_m, found.time_ms))
    return float(elapsed / np.trapezoid(2000 / velocity[shared], at)) if elapsed else np.inf


def describe_table(path: Path, decimal: str | None) -> dict[str, Any] | None:
    """What a time-depth table holds, or `None` if by its content the file is none."""
    try:
        table = read_well_table(Source(path), "time_depth", decimal, None)
        readings = list(_readings(table, "md", 1.0))
    except SeisinvError:
        return None
    if table.names and not table.depth_columns():
        return None
    for columns in readings:
        try:
            depth, time = _rising(*_values(table, columns), table.source)
        except InputError:
            continue
        velocities = 2000 * np.array([np.ptp(depth), depth[-1]]) / [np.ptp(time), time[-1] or 1]
        if ((velocities > 1200) & (velocities < 8000)).all():
            return {
                "rows": len(table.values),
                "depth_kind": columns.kind.upper(),
                "depth_unit": "ft" if columns.metres_per_unit == FOOT else "m",
                "depth_m_min": float(depth[0]),
                "depth_m_max": float(depth[-1]),
                "time_kind": "OWT" if _is_one_way(table, columns.time) else "TWT",
                "time_unit": _time_unit(table, columns.time),
                "time_ms_min": float(time[0]),
                "time_ms_max": float(time[-1]),
            }
    return None
