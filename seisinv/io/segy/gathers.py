"""Angle gathers, whose headers hold the angles: their traces by position, and their stacks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError
from seisinv.io.blanks import SHORTEST_MUTE, cut_padded, in_mute
from seisinv.io.segy.store import SegyStore
from seisinv.io.stores import Cut
from seisinv.io.traces import Headers, TraceFile, line_keys

_RIGHT_ANGLE = 90
_VALUES_AT_ONCE, _BYTES_AT_ONCE = 2**17, 2**25
_SAMPLED_GATHERS = 64


@dataclass(frozen=True)
class Gathers:
    """A file of gathers, before any are stacked."""

    traces: TraceFile
    """Every trace of every gather."""
    offsets: Array
    cdp: Indices
    evidence: str
    """Why it is taken for gathers."""

    def refusal(self) -> InputError:
        """For a run that has no angles."""
        low, high = self._offset_range
        return InputError(
            f"{self.traces.source} holds pre-stack gathers, not post-stack traces: its offsets run "
            f"from {low:g} to {high:g}, and {self.evidence}. If those are angles, give it alone "
            "with the ranges to stack, such as --angles 5:12,13:20. Otherwise stack it first or, "
            "if it is a stack, use --set segy.stacked=true."
        )

    @property
    def _offset_range(self) -> tuple[float, float]:
        live = self.offsets[self.traces.live_rows]
        return float(live.min()), float(live.max())

    def stacks(self, ranges: list[tuple[float, float]]) -> list[TraceFile]:
        """One for each range of degrees, which includes its ends. Angles count unsigned."""
        traces, (least, most) = self.traces, self._offset_range
        if max(-least, most) > _RIGHT_ANGLE:
            raise InputError(
                f"{traces.source}: its offsets run from {least:g} to {most:g}, so they are "
                "distances such as metres, not angles in degrees. Give angle gathers or a stack "
                "for each angle or, for hundredths of a degree, --set segy.angle_scale=0.01."
            )
        rows = np.arange(traces.count)[traces.live_rows]
        offsets, column = np.unique(self.offsets[rows], return_inverse=True)
        file, table = self._by_position(rows, column, len(offsets))
        file.facts.update(gather_traces=len(rows), gather_angle_min=least, gather_angle_max=most)
        return [_stack(file, table, np.abs(offsets), *each) for each in ranges]

    def _groupings(self, rows: Indices) -> Iterator[tuple[NDArray[Any], TraceFile]]:
        """What may name the traces' gathers, best first, with the traces numbered to match."""
        traces = self.traces
        assert traces.lines is not None and traces.segy is not None
        store = traces.segy.store

        def numbered(inline: Indices | None, crossline: Indices | None) -> TraceFile:
            placement = replace(store.placement, lines=None, by_cdp=inline is not None)
            return replace(
                traces,
                inline=inline,
                crossline=crossline,
                segy=Headers(replace(store, placement=placement)),
                facts=traces.facts | {"line_numbers": placement.where_numbered},
            )

        if (keys := line_keys(*traces.lines)[rows]).any():
            yield keys, traces
        if self.cdp[rows].any():
            yield self.cdp[rows], numbered(np.ones_like(self.cdp), self.cdp)
        points = np.zeros(len(rows))
        if traces.x is not None and traces.y is not None:
            points = traces.x[rows] + 1j * traces.y[rows]
        yield points, numbered(None, None)

    def _by_position(self, rows: Indices, column: Indices, width: int) -> tuple[TraceFile, Indices]:
        """A file of one trace for each gather, and the rows by gather and offset, or −1."""
        for keys, traces in self._groupings(rows):
            _, firsts, gather = np.unique(keys, return_index=True, return_inverse=True)
            table = np.full((len(firsts), width), -1, np.int32)
            table[gather, column] = rows
            if len(firsts) < len(rows) == np.count_nonzero(table >= 0):
                order = np.argsort(firsts)
                _require_one_delay(traces, rows, rows[firsts][gather])
                return _of_rows(traces, rows[firsts[order]]), table[order]
        raise InputError(
            f"{self.traces.source}: no line numbers, CDPs or coordinates group its traces into "
            "gathers with one trace at each angle. Say where the numbers are with "
            "--set segy.inline_byte=N --set segy.crossline_byte=N, or stack repeated angles first."
        )


def _require_one_delay(traces: TraceFile, rows: Indices, firsts: Indices) -> None:
    starts, _ = traces.times("stacking")
    if np.ptp(starts) and (differs := starts[rows] != starts[firsts]).any():
        row, first = rows[differs.argmax()], firsts[differs.argmax()]
        raise InputError(
            f"{traces.source}: traces {first + 1} and {row + 1} are of one gather, but start at "
            f"{starts[first]:g} and {starts[row]:g} ms. Export it again with one delay for all."
        )


def _of_rows(traces: TraceFile, rows: Indices) -> TraceFile:
    assert traces.segy is not None
    names = ("start_ms", "inline", "crossline", "x", "y", "marked_dead")
    kept = {name: each[rows] for name in names if (each := getattr(traces, name)) is not None}
    return replace(traces, count=len(rows), segy=Headers(traces.segy.store, rows), **kept)


def _stack(file: TraceFile, table: Indices, angles: Array, low: float, high: float) -> TraceFile:
    """Its angle is the mean of those of its traces, less the share that a sample finds empty."""
    assert file.segy is not None
    wanted = (angles >= low) & (angles <= high)
    store = GatherStore(file.segy.store, table[:, wanted])
    weights = (store.members >= 0).sum(axis=0) * store.share_with_data()
    if not weights.any():
        held = [f"{angle:g}" for angle in np.unique(angles)]
        listed = ", ".join(held if len(held) < 10 else [*held[:3], "...", held[-1]])
        raise InputError(
            f"--angles {low:g}:{high:g} holds no live trace of {file.source}, whose angles are "
            f"{listed}. Give ranges that hold some of those."
        )
    return replace(
        file,
        store=store,
        marked_dead=store.members.max(axis=1) < 0,
        angles=(round(float(np.average(angles[wanted], weights=weights)), 6),),
    )


@dataclass(frozen=True)
class GatherStore:
    """The mean of some traces of each gather, over those that hold data at each time."""

    store: SegyStore
    members: Indices
    """Rows of the file, (gathers, angles), or −1."""

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        return partial(_stacked, self.store, self.members[rows], first, width)

    def share_with_data(self) -> Array:
        """Of each angle's traces, in a sample of them."""
        shares = np.zeros(self.members.shape[1])
        for angle, rows in enumerate(self.members.T):
            rows = rows[rows >= 0]
            if len(rows := rows[:: 1 + len(rows) // _SAMPLED_GATHERS]):
                values = self.store.cut(rows, np.zeros_like(rows), self.store.samples)()
                shares[angle] = (np.isfinite(values) & (values != 0)).any(axis=1).mean()
        return shares


def _stacked(store: SegyStore, members: Indices, first: Indices, width: int) -> Array:
    """A few gathers at a time, so that memory does not grow with their fold."""
    margin, fold = SHORTEST_MUTE - 1, members.shape[1]
    apart = store.record.itemsize * max(np.ptp(members.max(axis=1)) // len(members), fold)
    step = max(1, min(_VALUES_AT_ONCE // (fold * width), _BYTES_AT_ONCE // apart))
    stack = np.empty((len(members), width))
    for start in range(0, len(members), step):
        some = slice(start, start + step)
        present = members[some] >= 0
        rows = np.where(present, members[some], max(members[some].max(), 0)).ravel()
        starts = np.repeat(first[some] - margin, fold)
        values = cut_padded(store, store.samples, rows, starts, width + 2 * margin)()
        values = values.reshape(len(present), fold, -1)
        values[~present] = 0
        stack[some] = _mean_of_data(values)[:, margin:-margin]
    return stack


def _mean_of_data(values: Array) -> Array:
    """Over the middle axis. With no data it is 0, or NaN where a sample was not finite."""
    fold, missing = values.shape[1], in_mute(values)
    with np.errstate(invalid="ignore"):
        total = values.sum(axis=1)
    spoilt = ~np.isfinite(total)
    if spoilt.any():
        missing |= ~np.isfinite(values)
        total = values.sum(axis=1, where=~missing)
    live = fold - missing.sum(axis=1, dtype=np.int16)
    return np.where(spoilt & (live == 0), np.nan, total / np.maximum(live, 1))
