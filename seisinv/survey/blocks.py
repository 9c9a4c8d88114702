"""Blocks of traces: light descriptions that any thread or process can load."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Indices, Mask, squared_norms
from seisinv.io.records import Columns
from seisinv.io.segy import SegyStore
from seisinv.io.traces import Cut
from seisinv.survey.background import Background
from seisinv.survey.layout import Part, Status, Survey


@dataclass(frozen=True)
class Batch:
    """The live traces of a block."""

    values: Array
    """(traces, samples)."""
    prior_mean: Array
    """(size,) if all traces share it, else (traces, size)."""
    origin_ms: Array
    rows: Indices
    """Each trace's 0-based number in its file."""
    level_variance: Array
    """Of each trace's prior mean."""
    part: int
    """Which of the inputs the traces are from, counted from 0."""

    def __len__(self) -> int:
        return len(self.values)

    def only(self, row: int) -> "Batch":
        one = slice(row, row + 1)
        return replace(
            self,
            values=self.values[one],
            prior_mean=self.prior_mean if self.prior_mean.ndim == 1 else self.prior_mean[one],
            origin_ms=self.origin_ms[one],
            rows=self.rows[one],
            level_variance=self.level_variance[one],
        )


@dataclass(frozen=True)
class Destination:
    """What the outputs for one input have in common."""

    part: int
    prefix: str
    """Of file names, to keep several inputs apart."""
    traces: int
    start_ms: float
    step_ms: float | None
    relief: int
    """Samples between the start of the earliest window and that of the latest."""
    segy: SegyStore | None


@dataclass(frozen=True)
class Block:
    identity: Columns
    """The fields that name each trace."""
    rows: Indices
    status: NDArray[np.uint8]
    origin_ms: Array
    read: Cut
    read_mean: Cut
    level_variance: Array
    destination: Destination
    opens_part: bool
    opens_run: bool

    def load(self, skip_constant: bool = False) -> tuple[Batch, NDArray[np.uint8]]:
        """The live traces, which may be none, and the final status of all."""
        status = self.status.copy()
        values, mean = self.read(), self.read_mean()
        found = np.zeros(len(values), np.uint8)
        if mean.ndim == 2:
            found[~np.isfinite(mean).all(axis=1)] = Status.NO_BACKGROUND
        with np.errstate(over="ignore", invalid="ignore"):
            energy = squared_norms(values)
            if skip_constant:
                found[np.ptp(values, axis=1) == 0] = Status.CONSTANT
        found[energy == 0] = Status.DEAD
        found[~(energy < 1e100)] = Status.NON_FINITE
        status[status == Status.OK] = found
        if found.any():
            values = values[found == 0]
            if mean.ndim == 2:
                mean = mean[found == 0]
        live = status == Status.OK
        origin, rows, variance = self.origin_ms[live], self.rows[live], self.level_variance[live]
        return Batch(values, mean, origin, rows, variance, self.destination.part), status

    def on_one_axis(self, values: Array, live: Mask, fill: float) -> Array:
        """The live traces' windows, placed in time among the whole block."""
        to = self.destination
        if live.all() and not to.relief:
            return values
        placed = np.full((len(live), to.relief + values.shape[1]), fill, values.dtype)
        shift = np.round((self.origin_ms[live] - to.start_ms) / (to.step_ms or 1)).astype(np.intp)
        view = np.lib.stride_tricks.sliding_window_view(placed, values.shape[1], 1, writeable=True)
        view[np.flatnonzero(live), shift] = values
        return placed


def file_name(name: object) -> str:
    """A user's name, made safe as part of a file's."""
    return re.sub(r"[^\w.+-]+", "_", str(name)).strip(".")[:50] or "_"


def _destination(survey: Survey, part: Part) -> Destination:
    number = next(n for n, each in enumerate(survey.parts, 1) if each.file is part.file)
    start, relief = part.extent
    return Destination(
        part=number - 1,
        prefix=f"{number}-{file_name(part.name)}-" if len(survey.parts) > 1 else "",
        traces=len(part.rows),
        start_ms=start,
        step_ms=part.file.step_ms,
        relief=relief,
        segy=part.file.store if isinstance(part.file.store, SegyStore) else None,
    )


def blocks_of(survey: Survey, part: Part, background: Background, size: int) -> Iterator[Block]:
    """The part's traces in file order, at most `size` at a time."""
    to, file = _destination(survey, part), part.file
    for start in range(0, len(part.rows), size):
        which = slice(start, start + size)
        rows, status, origin = part.rows[which], part.status[which], part.origin_ms(which)
        placed = status == Status.OK
        read: Cut = partial(np.empty, (0, survey.frame.samples))
        read_mean: Cut = partial(np.zeros, background.size)
        if placed.any():
            read = file.store.cut(rows[placed], part.first[which][placed], survey.frame.samples)
            read_mean = background.cut(file, rows[placed], origin[placed])
        opens_run = start == 0 and part is survey.parts[0]
        identity = _identity(survey, part, rows)
        yield Block(
            identity,
            rows,
            status,
            origin,
            read,
            read_mean,
            background.level_variance(file, rows),
            to,
            start == 0,
            opens_run,
        )


def _identity(survey: Survey, part: Part, rows: Indices) -> Columns:
    """A one-trace file goes by its stem, and other traces by their heading or number."""
    file = part.file
    names: NDArray[np.generic] = rows + 1
    if file.count == 1:
        names = np.array([part.name], object)
    else:
        if file.names and len(set(file.names)) == file.count:
            names = np.array([file.names[row] for row in rows], object)
        if len(survey.parts) > 1:
            names = np.array([f"{part.name}:{name}" for name in names], object)
    columns: Columns = {"trace": names}
    for key in ("inline", "crossline", "x", "y"):
        if (values := getattr(file, key)) is not None:
            columns[key] = values[rows]
        elif any(getattr(other.file, key) is not None for other in survey.parts):
            lacking = np.ma.masked_all(len(rows), np.int32)
            columns[key] = np.full(len(rows), np.nan) if key in "xy" else lacking
    return columns
