"""Blocks of traces: light descriptions that any thread or process can load."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.io.records import Columns
from seisinv.io.segy.store import SegyStore
from seisinv.io.stores import Cut
from seisinv.survey.background import Background
from seisinv.survey.layout import Part, Status, Survey
from seisinv.survey.windows import Windows


@dataclass(frozen=True)
class Batch:
    """The live traces of a block."""

    values: Array
    """(traces, stacks × samples)."""
    prior_mean: Array
    """(size,) if all traces share it, else (traces, size)."""
    origin_ms: Array
    rows: Indices
    """Each trace's 0-based number in its file."""
    level_variance: Array
    """Of each trace's prior mean."""
    part: int
    """Which of the inputs the traces are from, counted from 0."""

    muted: Indices | None = None
    """The missing samples at the start and at the end of each window, in any stack, (traces, 2)."""
    attached: dict[str, Array] = field(default_factory=dict)
    """What earlier passes found, with a row for each trace."""

    def __len__(self) -> int:
        return len(self.values)

    def only(self, which: slice | Mask | Indices) -> "Batch":
        return Batch(
            self.values[which],
            self.prior_mean if self.prior_mean.ndim == 1 else self.prior_mean[which],
            self.origin_ms[which],
            self.rows[which],
            self.level_variance[which],
            self.part,
            None if self.muted is None else self.muted[which],
            {name: values[which] for name, values in self.attached.items()},
        )


class Destination(NamedTuple):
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
    from_gathers: bool


class Block(NamedTuple):
    identity: Columns
    """The fields that name each trace."""
    rows: Indices
    header_rows: Indices
    """In the SEG-Y file, for as many of the first traces as have a header there."""
    status: NDArray[np.uint8]
    origin_ms: Array
    windows: Windows
    read_mean: Cut
    level_variance: Array
    attached: dict[str, Array]
    destination: Destination
    opens_part: bool
    opens_run: bool

    def load(self, skip_constant: bool = False) -> tuple[Batch, NDArray[np.uint8]]:
        """The live traces, which may be none, and the final status of all."""
        placed, mean = self.status == Status.OK, self.read_mean()
        values, muted, found = self.windows.load(skip_constant)
        if mean.ndim == 2:
            found[(found == Status.OK) & ~np.isfinite(mean).all(axis=1)] = Status.NO_BACKGROUND
        status = self.status.copy()
        status[placed] = found
        batch = Batch(
            values,
            mean,
            self.origin_ms[placed],
            self.rows[placed],
            self.level_variance[placed],
            self.destination.part,
            muted,
            self.attached,
        )
        return batch.only(found == Status.OK) if found.any() else batch, status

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
    inputs = survey.unselected or survey.parts
    number = next(n for n, each in enumerate(inputs, 1) if each.file is part.file)
    start, relief = part.extent
    segy = part.file.segy
    return Destination(
        part=number - 1,
        prefix=f"{number}-{file_name(part.name)}-" if len(survey.parts) > 1 else "",
        traces=len(part.rows),
        start_ms=start,
        step_ms=part.file.step_ms,
        relief=relief,
        segy=segy.store if segy else None,
        from_gathers=segy is not None and segy.of_gathers is not None,
    )


def blocks_of(
    survey: Survey, part: Part, background: Background, size: int, is_single: bool = False
) -> Iterator[Block]:
    """The part's traces in file order, at most `size` at a time."""
    to, file = _destination(survey, part), part.file
    for start in range(0, len(part.rows), size):
        which = slice(start, start + size)
        some = part.subset(which)
        placed = some.subset(np.flatnonzero(some.status == Status.OK))
        read_mean: Cut = partial(np.zeros, background.size)
        if len(placed.rows):
            read_mean = background.cut(file, placed.rows, placed.origin_ms(slice(None)))
        yield Block(
            identity=_identity(survey, part, some.rows),
            rows=some.rows,
            header_rows=file.segy.rows(some.rows) if file.segy else some.rows,
            status=some.status,
            origin_ms=some.origin_ms(slice(None)),
            windows=Windows.of(placed, survey.frame.samples, survey.needed, is_single),
            read_mean=read_mean,
            level_variance=background.level_variance(file, some.rows),
            attached={name: find(to.part, placed.rows) for name, find in survey.attached.items()},
            destination=to,
            opens_part=start == 0,
            opens_run=start == 0 and part is survey.parts[0],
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
