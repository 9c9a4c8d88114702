"""Angle stacks along a well, each with the log that its angle sees."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from seisinv.calibration.priors.elastic import Readings
from seisinv.calibration.tie.equations import WellStacks
from seisinv.calibration.tie.search import TieData
from seisinv.calibration.wells.site import WellSite
from seisinv.calibration.wells.warp import Warp
from seisinv.core.arrays import Array, Indices
from seisinv.core.elastic import reflection_weights
from seisinv.errors import InputError
from seisinv.io.traces import Cut, Store, TraceFile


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
    is_recorded = np.isfinite(traces)
    used = data.used & is_recorded.all(axis=0)
    for angle, trace, recorded in zip(file.angles, traces, is_recorded, strict=True):
        if (recorded & data.used).sum() < data.used.sum() / 2 or not np.any(trace[used]):
            raise InputError(
                f"The stack at {angle:g}° is dead or muted at {site.timed.logs.source} over "
                f"most of the tie, {data.times[0]:g} to {data.times[-1]:g} ms. Give a deeper "
                "--window, or leave that stack out."
            )
    timed, ends = site.timed, site.log.times[[0, -1]]
    is_near = (timed.times_ms >= ends[0]) & (timed.times_ms <= ends[1])
    curves = np.where(is_near, Readings.of(timed).values, np.nan)
    ratios = timed.in_time(curves[1] - curves[0], data.step).at(warp.to_log(data.times[used]))
    vs_vp = float(np.exp(np.median(ratios)))
    seen = 2 * reflection_weights(file.angles, vs_vp) @ curves
    stacks = [
        replace(data, trace=np.nan_to_num(trace), used=used, log=timed.in_time(log, data.step))
        for trace, log in zip(traces, seen, strict=True)
    ]
    return WellStacks(stacks, file.angles, vs_vp)
