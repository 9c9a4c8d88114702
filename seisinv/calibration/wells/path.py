"""Which traces a well passes through, and the seismic along them."""

from dataclasses import dataclass

import numpy as np

from seisinv.calibration.wells.times import TimedWell
from seisinv.calibration.wells.warp import Warp
from seisinv.config.schema import Select
from seisinv.config.wells import Well
from seisinv.core.arrays import Array, Indices
from seisinv.errors import ConfigError, InputError
from seisinv.io.traces import TraceFile
from seisinv.survey.layout import selected_rows
from seisinv.survey.mutes import muted_ends

_REACH_M = 100.0
"""A trace further from the hole than this is not at the well."""


@dataclass(frozen=True)
class WellPath:
    file: TraceFile
    times_ms: Array
    """The well's own, rising."""
    rows: Indices
    """The nearest trace at each of those times, or −1 where the hole is outside the survey."""
    wellhead: tuple[float, float] | None = None
    """Given if the hole leaves the trace at the wellhead."""

    def rows_at(self, times_ms: Array, warp: Warp) -> Indices:
        """At times of the seismic."""
        at = np.interp(warp.to_log(times_ms), self.times_ms, np.arange(len(self.rows)))
        return self.rows[np.rint(at).astype(np.intp)]

    def seismic(self, times_ms: Array, warp: Warp) -> Array:
        """Each sample from the trace that the hole is at then; NaN if there is none, or a mute."""
        starts, step = self.file.times("a well tie")
        rows, samples = self.rows_at(times_ms, warp), self.file.samples
        distinct, which = np.unique(np.maximum(rows, 0), return_inverse=True)
        traces = self.file.store.cut(distinct, np.zeros_like(distinct), samples)()
        traces = np.where(np.abs(traces) < 1e50, traces, np.nan)
        if (muted := muted_ends(np.nan_to_num(traces))) is not None:
            index = np.arange(samples)
            traces[(index < muted[:, :1]) | (index >= samples - muted[:, 1:])] = np.nan
        if self.file.marked_dead is not None:
            traces[self.file.marked_dead[distinct]] = np.nan
        at = np.rint((times_ms - starts[rows]) / step).astype(np.intp)
        is_recorded = (rows >= 0) & (at >= 0) & (at < samples)
        return np.where(is_recorded, traces[which, np.clip(at, 0, samples - 1)], np.nan)


def follow(timed: TimedWell, file: TraceFile, select: Select) -> WellPath:
    """A lone trace is taken to be the seismic along the well already."""
    well = timed.well
    known = np.flatnonzero(np.isfinite(timed.times_ms))
    points = known[np.unique(np.linspace(0, len(known) - 1, 2000).astype(np.intp))]
    offsets = timed.borehole.offsets(timed.down_m[points])
    if file.count == 1 or (well.x is None and not offsets.any()):
        return WellPath(file, np.zeros(1), np.array([stated_row(well, file, select)]))
    if file.x is None or file.y is None or file.metres_per_unit is None:
        raise InputError(
            f"{file.source} has no map coordinates, so {timed.logs.source} cannot be placed by x "
            "and y or followed along its deviation. Say where the headers keep them (segy.x_byte, "
            "segy.y_byte), or give a file of one trace that was taken along the well."
        )
    if well.x is None or well.y is None:
        row = stated_row(well, file, select)
        head = float(file.x[row]), float(file.y[row])
    else:
        head = well.x, well.y
    hole = np.array(head) + offsets / file.metres_per_unit
    rows = _nearest(file, hole, _REACH_M / file.metres_per_unit)
    if (rows < 0).all():
        raise InputError(
            f"{timed.logs.source}, at x {head[0]:.0f} and y {head[1]:.0f}, is nowhere within "
            f"{_REACH_M:g} m of a trace of {file.source}, whose x runs from {file.x.min():.0f} to "
            f"{file.x.max():.0f} and y from {file.y.min():.0f} to {file.y.max():.0f}. Give the "
            "wellhead in the same coordinates."
        )
    is_stated_twice = (well.trace, well.inline, well.crossline) != (None, None, None)
    if is_stated_twice and not offsets.any() and stated_row(well, file, select) != rows[0]:
        raise ConfigError(
            f"The x and y of {timed.logs.source} are not at its inline and crossline, or trace. "
            "Remove one or the other."
        )
    return WellPath(file, timed.times_ms[points], rows, head)


def stated_row(well: Well, file: TraceFile, select: Select) -> int:
    if (well.trace, well.inline, well.crossline) != (None, None, None):
        lines = (None if line is None else (line, line) for line in (well.inline, well.crossline))
        select = Select(well.trace, *lines)
    rows = selected_rows(file, select)
    if len(rows) > 1:
        raise ConfigError(
            f"{len(rows):,} traces of {file.source} could be the one at {well.las}. Say where the "
            "well is with --inline and --crossline, --trace or --xy; for several wells, use --at."
        )
    return int(rows[0])


def _nearest(file: TraceFile, points: Array, reach: float) -> Indices:
    """The nearest live trace to each point, or −1."""
    from scipy.spatial import KDTree

    assert file.x is not None and file.y is not None
    low, high = points.min(axis=0) - reach, points.max(axis=0) + reach
    is_near = (file.x >= low[0]) & (file.x <= high[0]) & (file.y >= low[1]) & (file.y <= high[1])
    near = np.flatnonzero(is_near if file.marked_dead is None else is_near & ~file.marked_dead)
    tree = KDTree(np.column_stack([file.x[near], file.y[near]]))
    return np.append(near, -1)[tree.query(points, distance_upper_bound=reach)[1]]
