"""Angle stacks along a well, each with the log that its angle sees."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import ndimage

from seisinv.calibration.priors.elastic import Readings
from seisinv.calibration.tie.equations import WellStacks
from seisinv.calibration.tie.search import TieData
from seisinv.calibration.wells.logs import FINE, TimeLog
from seisinv.calibration.wells.site import WellSite
from seisinv.calibration.wells.warp import Warp
from seisinv.core.arrays import Array, Indices
from seisinv.core.elastic import reflection_weights
from seisinv.errors import InputError
from seisinv.io.stores import Cut, Store
from seisinv.io.traces import TraceFile

_VS_VP_MS = 300
"""The Vs/Vp that weighs a reflection is the median over this long, as a background's would be."""


@dataclass(frozen=True)
class _OneStack:
    store: Store
    number: int

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        columns = slice(self.number * width, (self.number + 1) * width)
        return partial(_columns, self.store.cut(rows, first, width), columns)


def _columns(read: Cut, columns: slice) -> Array:
    return read()[:, columns]


def one_stack(file: TraceFile, number: int) -> TraceFile:
    return replace(file, store=_OneStack(file.store, number), angles=None)


def nearest_stack(file: TraceFile) -> TraceFile:
    """The one that is tied. Post-stack data are their own."""
    return one_stack(file, int(np.argmin(file.angles))) if file.angles else file


def stacks_at(file: TraceFile, site: WellSite, data: TieData, warp: Warp) -> WellStacks:
    """Take every stack over the window of `data`, where all of them were recorded."""
    if not file.angles or file.angles == (0,):
        return WellStacks([data])
    paths = (replace(site.path, file=one_stack(file, n)) for n in range(len(file.angles)))
    traces = np.array([path.seismic(data.times, warp) for path in paths])
    used = data.used & np.isfinite(traces).all(axis=0)
    live = np.count_nonzero(np.nan_to_num(traces[:, data.used]), axis=1)
    if used.sum() < data.used.sum() / 2 or not live.all():
        raise InputError(
            f"The stack at {file.angles[live.argmin()]:g}° is dead or muted at "
            f"{site.timed.logs.source} over most of the tie, {data.times[0]:g} to "
            f"{data.times[-1]:g} ms. Give a deeper --window, or leave that stack out."
        )
    stacks = [
        replace(data, trace=np.nan_to_num(trace), used=used, log=log)
        for trace, log in zip(traces, _logs_seen(site, file.angles), strict=True)
    ]
    return WellStacks(stacks, file.angles)


def _logs_seen(site: WellSite, angles: tuple[float, ...]) -> list[TimeLog]:
    """Make for each angle the log whose steps it reflects, as 0° does those of ln impedance."""
    timed, ends, step = site.timed, site.log.times[[0, -1]], site.log.step
    is_near = (timed.times_ms >= ends[0]) & (timed.times_ms <= ends[1])
    logs = [
        timed.in_time(np.where(is_near, each, np.nan), step) for each in Readings.of(timed).values
    ]
    values = np.array([log.values for log in logs])
    vs_vp = np.exp(ndimage.median_filter(values[1] - values[0], round(_VS_VP_MS / step * FINE)))
    steps = np.diff(values, prepend=values[:, :1])
    without_shear, with_shear = (2 * reflection_weights(angles, each) @ steps for each in (0, 1))
    seen = np.cumsum(without_shear + vs_vp**2 * (with_shear - without_shear), axis=1)
    return [replace(logs[0], values=each) for each in seen]
