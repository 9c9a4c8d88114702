"""Which traces a run covers, and where each one's window lies."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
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
from seisinv.io.stores import as_slice
from seisinv.io.traces import TraceFile
from seisinv.survey.lattice import Lattice, lattice_of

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
    MUTED = 7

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
    past_first: Array | None = None
    """How much later each window would start if it followed its pick exactly, in samples."""
    is_aligned: bool = False
    """Whether it does. The samples are then interpolated."""

    def origin_ms(self, which: slice | Indices) -> Array:
        """The time of the first sample in some of the windows."""
        file, first = self.file, self.first[which]
        if file.start_ms is None or file.step_ms is None:
            return np.zeros(len(first))
        if self.is_aligned and self.past_first is not None:
            return file.start_ms[self.rows[which]] + (first + self.past_first[which]) * file.step_ms
        return file.start_ms[self.rows[which]] + first * file.step_ms

    @cached_property
    def extent(self) -> Extent:
        origins, step = self.origin_ms(np.flatnonzero(self.status == Status.OK)), self.file.step_ms
        if not len(origins):
            return Extent(0.0, 0)
        relief = round(float(np.ptp(origins)) / step) if step else 0
        return Extent(float(origins.min()), relief)

    @property
    def lattice(self) -> Lattice:
        """Of the whole input, whatever is selected."""
        return lattice_of(self.file)

    def subset(self, which: Indices | slice) -> "Part":
        return replace(
            self,
            rows=self.rows[which],
            first=self.first[which],
            status=self.status[which],
            past_first=None if self.past_first is None else self.past_first[which],
        )

    @classmethod
    def whole_traces(cls, file: TraceFile) -> "Part":
        """Every trace from its first sample."""
        status = np.zeros(file.count, np.uint8)
        if file.marked_dead is not None:
            status[file.marked_dead] = Status.DEAD
        zeros = np.broadcast_to(np.int32(0), file.count)
        return cls(file, file.name, np.arange(file.count), zeros, status)


Attachment = Callable[[int, Indices], Array]
"""What an earlier pass found: from an input's number and some of its rows, a row for each."""


@dataclass(frozen=True)
class Survey:
    parts: list[Part]
    frame: Frame
    unselected: list[Part] = field(default_factory=list)
    """The same inputs with all their traces, where those are known. Neighbours are among them."""
    needed: range | None = None
    """The samples of a window that may not be muted. With `None`, zeros are data like any other."""
    attached: Mapping[str, Attachment] = field(default_factory=dict)

    def with_attached(self, name: str, attachment: Attachment) -> "Survey":
        return replace(self, attached={**self.attached, name: attachment})

    def aligned(self) -> "Survey":
        """With windows that follow the picks between samples."""
        return replace(
            self,
            parts=[replace(part, is_aligned=True) for part in self.parts],
            unselected=[replace(part, is_aligned=True) for part in self.unselected],
        )

    def __len__(self) -> int:
        return sum(len(part.rows) for part in self.parts)


def lay_out(files: list[TraceFile], settings: Settings) -> Survey:
    """Select traces and place a window on each."""
    parts, unselected, frames = [], [], []
    for file, name in zip(files, distinct_names(files), strict=True):
        frame, whole = place_windows(file, settings)
        unselected.append(replace(whole, name=name))
        parts.append(unselected[-1].subset(as_slice(selected_rows(file, settings.select))))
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
    return Survey(parts, frames[0], unselected)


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


def place_windows(file: TraceFile, settings: Settings) -> tuple[Frame, Part]:
    """The frame, and every trace with its window and what is already known of its status."""
    window, part = settings.window, Part.whole_traces(file)
    is_set = window.horizon is not None or window.start is not None or window.end is not None
    if not is_set and settings.wavelet is None:
        return Frame(file.samples, 0.0, file.step_ms), part
    starts, step = file.times("a wavelet or a window")
    frame, exact = _timed_windows(file, starts, step, settings)
    first, status = np.floor(exact + 0.5), np.zeros(file.count, np.uint8)
    status[(first < 0) | (first + frame.samples > file.samples)] = Status.OUTSIDE_RECORD
    status[np.isnan(first)] = Status.NO_PICK
    if status.all():
        raise _no_window(file, starts, frame, first)
    status[part.status == Status.DEAD] = Status.DEAD
    placed = status == Status.OK
    return frame, replace(
        part,
        first=np.where(placed, first, 0).astype(np.int32),
        status=status,
        past_first=np.where(placed, exact - first, 0) if frame.follows_horizon else None,
    )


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
    from seisinv.survey.picks import window_picks

    frame, picks = frame_between(window, step, 0.0, (0.0, 0.0)), window_picks(file, settings)
    return frame, (picks - starts) / step + round(frame.start_ms / step)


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
