"""Opening the inputs as the stacks that `angles` names."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from seisinv.config.schema import Settings
from seisinv.errors import ConfigError, InputError
from seisinv.io.arrays import is_npy, map_npy
from seisinv.io.inputs import open_traces
from seisinv.io.segy import is_segy
from seisinv.io.segy.opening import open_stack_or_gathers
from seisinv.io.traces import TraceFile
from seisinv.survey.stacks.joining import Stack, join_stacks


def open_stacks(
    inputs: Sequence[Path | ArrayLike], settings: Settings, samples: int | None
) -> TraceFile:
    """All inputs as one file. A stack that is given a range has the angle in its middle."""
    assert settings.angles is not None
    ranges = [(float(np.min(each)), float(np.max(each))) for each in settings.angles]
    if 0 < (widest := np.max(ranges)) < 1:
        raise ConfigError(
            f"The angles reach only {widest:g}, so they seem to be in radians. Give them in "
            f"degrees: {widest:g} is {np.degrees(widest):.0f}."
        )
    if len(inputs) == 1:
        files = _stacks_in_one(inputs[0], ranges, settings, samples)
    else:
        files = [open_traces(each, settings, samples) for each in inputs]
    if len(files) != len(ranges):
        raise InputError(
            f"--angles gives {len(ranges)} and the inputs {len(files)} "
            f"({', '.join(file.source for file in files)}), but each stack needs one angle. Give "
            "a file for each angle, in the same order, or one file of angle gathers."
        )
    stacks = [
        file if file.angles else replace(file, angles=((low + high) / 2,))
        for file, (low, high) in zip(files, ranges, strict=True)
    ]
    return join_stacks(stacks, settings.window.align_stacks)


def _stacks_in_one(
    given: Path | ArrayLike,
    ranges: list[tuple[float, float]],
    settings: Settings,
    samples: int | None,
) -> list[TraceFile]:
    """From gathers, from (angles, traces, samples), from a trace for each angle, or a lone one."""
    if isinstance(given, Path) and is_segy(given):
        found = open_stack_or_gathers(given, settings.segy, settings.axis)
        return [found] if isinstance(found, TraceFile) else found.stacks(ranges)
    if isinstance(given, Path):
        shape = map_npy(given, most_dimensions=3).shape if is_npy(given) else ()
        if len(shape) == 3:
            return [open_traces(given, settings, samples, layer) for layer in range(shape[0])]
    elif _is_several(given):
        return [
            replace(open_traces(each, settings, samples), source=f"array {number}")
            for number, each in enumerate(given, 1)  # type: ignore[arg-type]
        ]
    file = open_traces(given, settings, samples)
    if file.count != len(ranges) or file.count == 1 or file.lines is not None:
        return [file]
    return [_one_trace(file, row) for row in range(file.count)]


def _is_several(given: ArrayLike) -> bool:
    """Whether it holds matrices, which need not be of one shape."""
    if isinstance(given, list | tuple):
        return any(map(_has_rows, given))
    return np.ndim(given) == 3


def _has_rows(values: object) -> bool:
    if isinstance(values, list | tuple):
        return any(isinstance(row, list | tuple | np.ndarray) for row in values[:1])
    return getattr(values, "ndim", 0) == 2


def _one_trace(file: TraceFile, row: int) -> TraceFile:
    store = Stack(file.store, np.array([row]), np.zeros(1, np.intp))
    start = None if file.start_ms is None else file.start_ms[[row]]
    return replace(file, store=store, count=1, start_ms=start, names=None)
