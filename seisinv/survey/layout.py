"""Which traces a run covers, and where each one's window lies."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv import limits
from seisinv.config.files import Window
from seisinv.config.schema import Select, Settings
from seisinv.core.arrays import Array, Indices
from seisinv.errors import ConfigError, InputError, printable
from seisinv.io.horizons import read_horizon
from seisinv.io.traces import TraceFile, as_slice, line_step
from seisinv.survey.picks import picks_at_traces

_TOLERANCE = 1e-6
"""In samples: times this close to a sample are on it."""


class Status(IntEnum):
    """Why a trace has no result."""

    OK = 0
    DEAD = 1
    NON_FINITE = 2
    NO_PICK = 3
    OUTSIDE_RECORD = 4
    NO_BACKGROUND = 5
    CONSTANT = 6

    @property
    def word(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Frame:
    """The window that all traces share. Its start counts from the horizon, if there is one."""

    samples: int
    start_ms: float = 0.0
    step_ms: float | None = None
    follows_horizon: bool = False


@dataclass(frozen=True)
class Lattice:
    """The extent of a cube's selected traces: first line, last line and increment."""

    inline: tuple[int, int, int]
    crossline: tuple[int, int, int]
    inline_spacing: float | None
    """Distance between neighbouring inlines over that between crosslines."""
    bin_area_m2: float | None


class Extent(NamedTuple):
    start_ms: float
    """Of the earliest window."""
    relief: int
    """Samples from there to the start of the latest."""


@dataclass(frozen=True)
class Part:
    """The selected traces of one input."""

    file: TraceFile
    name: str
    rows: Indices
    first: Indices
    """The sample at which each selected trace's window starts."""
    status: NDArray[np.uint8]

    def origin_ms(self, which: slice | Indices) -> Array:
        """The time of the first sample in some of the windows."""
        file, first = self.file, self.first[which]
        if file.start_ms is None or file.step_ms is None:
            return np.zeros(len(first))
        return file.start_ms[self.rows[which]] + first * file.step_ms

    @cached_property
    def extent(self) -> Extent:
        origins, step = self.origin_ms(np.flatnonzero(self.status == Status.OK)), self.file.step_ms
        if not len(origins):
            return Extent(0.0, 0)
        relief = round(float(np.ptp(origins)) / step) if step else 0
        return Extent(float(origins.min()), relief)

    def subset(self, which: Indices) -> "Part":
        return Part(self.file, self.name, self.rows[which], self.first[which], self.status[which])

    def lattice(self) -> Lattice | None:
        """`None` unless the traces span both directions."""
        if self.file.lines is None or len(self.rows) < 4:
            return None
        usable = self.rows[self.status != Status.DEAD]
        chosen = [line[as_slice(usable)] for line in self.file.lines] if len(usable) else []
        spans = [(int(line.min()), int(line.max()), line_step(line)) for line in chosen]
        if not spans or any(low == high for low, high, _ in spans):
            return None
        matrix, metres = self.file.lines_to_map, self.file.metres_per_unit
        if matrix is None or metres is None:
            return Lattice(spans[0], spans[1], None, None)
        cell = matrix[:2] * [[spans[0][2]], [spans[1][2]]] * metres
        lengths = np.linalg.norm(cell, axis=1)
        area = float(abs(np.linalg.det(cell)))
        return Lattice(spans[0], spans[1], float(lengths[0] / lengths[1]), area)


@dataclass(frozen=True)
class Survey:
    parts: list[Part]
    frame: Frame

    def __len__(self) -> int:
        return sum(len(part.rows) for part in self.parts)


def lay_out(files: list[TraceFile], settings: Settings) -> Survey:
    """Select traces and place a window on each."""
    parts, frames = [], []
    for file, name in zip(files, distinct_names(files), strict=True):
        frame, first, status = place_windows(file, settings)
        rows = selected_rows(file, settings.select)
        keep = as_slice(rows)
        parts.append(Part(file, name, rows, first[keep], status[keep]))
        frames.append(frame)
    for file, frame in zip(files, frames, strict=True):
        times_differ = settings.wavelet is not None and frame != frames[0]
        if times_differ or frame.samples != frames[0].samples:
            raise InputError(
                f"{files[0].source} gives windows of {_describe(frames[0])}, but {file.source} of "
                f"{_describe(frame)}. Run them separately, or set window.from and window.to."
            )
    remedy = "Set window.from and window.to around the target."
    limits.require_within(frames[0].samples, limits.SAMPLES, "Samples in a window", remedy)
    return Survey(parts, frames[0])


def _describe(frame: Frame) -> str:
    times = f" every {frame.step_ms:g} ms from {frame.start_ms:g} ms" if frame.step_ms else ""
    return f"{frame.samples} samples{times}"


def distinct_names(files: list[TraceFile]) -> list[str]:
    """Each file's stem, or as much more of its path as tells it from the others."""

    def choices(number: int, file: TraceFile) -> list[str]:
        path = file.path.absolute() if file.path else None
        longer = [path.name, f"{path.parent.name}/{file.name}"] if path else [file.name] * 2
        return [printable(name) for name in (file.name, *longer, f"{file.name} ({number})")]

    options = [choices(number, file) for number, file in enumerate(files, start=1)]
    uses = [Counter(name.casefold() for name in level) for level in zip(*options, strict=True)]
    return [
        next(name for name, count in zip(names, uses, strict=True) if count[name.casefold()] == 1)
        for names in options
    ]


def selected_rows(file: TraceFile, select: Select) -> Indices:
    keep = np.ones(file.count, bool)
    if select.trace is not None:
        if select.trace > file.count:
            raise InputError(
                f"{file.source} has {file.count:,} traces, so there is no trace {select.trace}. "
                "--trace counts from 1."
            )
        keep = np.arange(file.count) == select.trace - 1
    for word, numbers in (("inline", file.inline), ("crossline", file.crossline)):
        if (wanted := getattr(select, word)) is None:
            continue
        if numbers is None:
            raise InputError(
                f"{file.source} has no {word} numbers. Select with --trace, or say where the "
                f"headers keep them with --set segy.{word}_byte=N."
            )
        keep &= (numbers >= min(wanted)) & (numbers <= max(wanted))
        if not keep.any():
            raise InputError(
                f"No selected trace of {file.source} is on {word} {wanted[0]} to {wanted[1]}. "
                f"Its {word}s run from {numbers.min()} to {numbers.max()}."
            )
    return np.flatnonzero(keep)


def frame_between(
    window: Window, step: float, anchor: float, default: tuple[float, float]
) -> Frame:
    """The samples from `window.from` to `window.to`, on a grid that has one at `anchor`."""
    start = default[0] if window.start is None else window.start
    end = default[1] if window.end is None else window.end
    first = math.ceil((start - anchor) / step - _TOLERANCE)
    last = math.floor((end - anchor) / step + _TOLERANCE)
    if last <= first:
        raise ConfigError(
            f"The window from {start:g} to {end:g} ms holds fewer than two samples of {step:g} ms. "
            "Give window.from and window.to in ms, not seconds, with the earlier time first."
        )
    return Frame(
        last - first + 1, round(anchor + first * step, 9), step, window.horizon is not None
    )


def place_windows(file: TraceFile, settings: Settings) -> tuple[Frame, Indices, NDArray[np.uint8]]:
    """The frame, each trace's first sample, and what is already known of its status."""
    window = settings.window
    status = np.zeros(file.count, np.uint8)
    is_set = window.horizon is not None or window.start is not None or window.end is not None
    first: Array
    if not is_set and settings.wavelet is None:
        frame, first = Frame(file.samples, 0.0, file.step_ms), np.zeros(file.count)
    else:
        starts, step = file.times("a wavelet or a window")
        frame, first = _timed_windows(file, starts, step, settings)
        status[(first < 0) | (first + frame.samples > file.samples)] = Status.OUTSIDE_RECORD
        status[np.isnan(first)] = Status.NO_PICK
        if status.all():
            raise _no_window(file, starts, frame, first)
    if file.marked_dead is not None:
        status[file.marked_dead] = Status.DEAD
    return frame, np.where(status == Status.OK, first, 0).astype(np.int32), status


def _timed_windows(
    file: TraceFile, starts: Array, step: float, settings: Settings
) -> tuple[Frame, Array]:
    window = settings.window
    both_given = window.start is not None and window.end is not None
    if np.ptp(starts) > 0:
        lag = (starts - starts[0]) / step
        on_one_grid = np.abs(lag - np.round(lag)).max() < _TOLERANCE
        if not (on_one_grid and both_given):
            remedy = "Set window.from and window.to" if on_one_grid else "Resample them to one grid"
            raise InputError(
                f"{file.source}: the traces' delays differ, from {starts.min():g} to "
                f"{starts.max():g} ms, so they share no time axis. {remedy}."
            )
    if window.horizon is None:
        record = (float(starts[0]), float(starts[0]) + (file.samples - 1) * step)
        frame = frame_between(window, step, record[0], record)
        return frame, np.round((frame.start_ms - starts) / step)
    if not both_given:
        raise ConfigError(
            "window.from and window.to are needed with window.horizon. "
            "Give them in ms from the horizon, such as -120 and 160."
        )
    frame = frame_between(window, step, 0.0, (0.0, 0.0))
    horizon = read_horizon(window.horizon, window, settings.text.decimal, file)
    picks = picks_at_traces(horizon, file, window.horizon_unit)
    return frame, nearest_sample(picks, starts, step) + round(frame.start_ms / step)


def nearest_sample(picks: Array, starts: Array, step: float) -> Array:
    """A pick only chooses a sample. Results keep the samples' own times, and so do not jump."""
    return np.floor((picks - starts) / step + 0.5)


def _no_window(file: TraceFile, starts: Array, frame: Frame, first: Array) -> InputError:
    assert frame.step_ms is not None
    if np.isnan(first).all():
        return InputError(
            f"window.horizon has no pick at any trace of {file.source}. Check that both are from "
            "one survey, and name the horizon's columns with window.horizon_columns if needed."
        )
    begins, length = starts + first * frame.step_ms, (frame.samples - 1) * frame.step_ms
    return InputError(
        f"{file.source} runs from {starts.min():g} to "
        f"{starts.max() + (file.samples - 1) * frame.step_ms:g} ms, and no trace holds its whole "
        f"window, which lies within {np.nanmin(begins):g} to {np.nanmax(begins) + length:g} ms. "
        "Correct window.from, window.to or the horizon: all are in ms."
    )
