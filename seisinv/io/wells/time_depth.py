"""The two-way time of a well's depths: from a table, a LAS curve, an anchor or the water depth."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.core.arrays import Array
from seisinv.errors import ConfigError, InputError, SeisinvError
from seisinv.io.arrays import is_npy, read_sheet
from seisinv.io.files import label, read_text
from seisinv.io.tables.sheet import Sheet, parse_sheet
from seisinv.io.wells import check_shots as shots
from seisinv.io.wells.borehole import DOWN, Borehole
from seisinv.io.wells.deviation import read_deviation
from seisinv.io.wells.las import is_las, parse_las
from seisinv.io.wells.logs import Logs, logs_of
from seisinv.io.wells.tables import depth_columns, depths_or_times, of_well, stated_metres

WATER_VELOCITY = 1480.0
_TYPICAL_VELOCITY = 3000.0
_AGREEMENT = 1.6
"""Times from a table and from the sonic never differ by this factor, unless a unit is wrong."""


@dataclass(frozen=True)
class TimeDepth:
    """Points of known time, both rising. One is enough where there is a sonic."""

    depth_m: Array
    """Vertical, from the logs' datum."""
    time_ms: Array
    borehole: Borehole
    origin: str
    """Where the times come from, in a few words."""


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
        hole = read_deviation(well.deviation, logs, kb_m, decimal, (well.x, well.y))
    if well.replacement_velocity is not None or well.water_depth_m is not None:
        return _from_sea_level(hole, well)
    if well.anchor is not None:
        return _from_anchor(hole, *well.anchor)
    source = well.time_depth
    if source is None:
        return _from_curve(logs, hole)
    if source.path is None or is_npy(source.path):
        table = read_sheet(source, "time_depth", decimal)
    elif is_las(text := read_text(source.path)):
        las = parse_las(text, label(source.path), source.path.stem)
        return _from_curve(logs_of(las, well, only_time=True), hole)
    else:
        table = of_well(parse_sheet(text, label(source.path), decimal), logs.name, logs.aliases)
    return _from_table(table, _with_table(hole, table, well))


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
    found = TimeDepth(*shots.rising(down, timed.time_ms, timed.source), hole, "time curve")
    ratio = _against_sonic(found)
    if hole.logs.velocity is not None and abs(np.log(ratio)) > np.log(_AGREEMENT):
        raise _misfit(f"The curve {timed.curves['time']} of {timed.source}", ratio, hole.logs)
    return found


def _with_table(hole: Borehole, table: Sheet, well: Well) -> Borehole:
    """A table with several kinds of depth shows the rig floor, or how the hole leans."""
    logs = hole.logs
    depths = {
        kind: depths_or_times(table, at) * (stated_metres(table, at) or logs.metres_per_unit)
        for kind, at in depth_columns(table).items()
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
        if len(measured) < 2:
            return hole
        if "tvd" not in depths:  # Any height of the rig floor would give the same times.
            kb_m = float(measured[0] - down[0]) if kb_m is None else kb_m
            down = down + kb_m
        return Borehole.through(logs, kb_m, measured, np.outer(down, DOWN))
    return Borehole(logs, kb_m, hole.measured, hole.position)


def _from_table(table: Sheet, hole: Borehole) -> TimeDepth:
    """The sonic log shows which reading is right."""
    logs, ratios = hole.logs, list[float]()
    fitting: list[_Fit] = []
    for kind, depth, time, is_guess, _ in shots.readings(
        table, logs.depth_kind, logs.metres_per_unit
    ):
        if is_guess and fitting and not fitting[0].is_guess:
            break
        down = hole.down(depth, kind, table.source)
        try:
            found = TimeDepth(
                *shots.rising(down, time, table.source), hole, f"{kind.upper()} table"
            )
        except InputError:
            if not ratios:
                raise
            continue
        ratios.append(_against_sonic(found))
        tolerance = 1.2 if is_guess else _AGREEMENT if logs.velocity is not None else 2.2
        if (misfit := abs(np.log(ratios[-1]))) < np.log(tolerance):
            fitting.append(_Fit(misfit, is_guess, found))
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
        table = read_sheet(Source(path), "time_depth", decimal)
        wells = table.column("well")
        table = table if wells is None else of_well(table, table.words(wells)[0])
        readings = list(shots.readings(table, "md", 1.0))
    except SeisinvError:
        return None
    if table.is_headed and not depth_columns(table):
        return None
    for kind, depth, time, _, facts in readings:
        try:
            depth, time = shots.rising(depth, time, table.source)
        except InputError:
            continue
        velocities = 2000 * np.array([np.ptp(depth), depth[-1]]) / [np.ptp(time), time[-1] or 1]
        if ((velocities > 1200) & (velocities < 8000)).all():
            return {
                "rows": len(table.rows),
                "depth_kind": kind.upper(),
                **facts,
                "depth_m_min": float(depth[0]),
                "depth_m_max": float(depth[-1]),
                "time_ms_min": float(time[0]),
                "time_ms_max": float(time[-1]),
            }
    return None
