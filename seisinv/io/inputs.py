"""Opening whatever the user gives as traces."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from seisinv.config.files import Text
from seisinv.config.schema import Settings
from seisinv.errors import InputError, printable
from seisinv.io.arrays import NpyStore, is_npy, numeric
from seisinv.io.files import STANDARD_INPUT, label, read_text
from seisinv.io.segy import is_segy
from seisinv.io.stores import ArrayStore
from seisinv.io.tables.table import Table, parse_table
from seisinv.io.tables.traces import arrange
from seisinv.io.traces import TraceFile

FINEST_STEP_MS = 0.05
"""A time axis with a smaller step than this is more likely in seconds."""


def open_traces(
    given: Path | ArrayLike, settings: Settings, samples: int | None, layer: int | None = None
) -> TraceFile:
    """`samples` is the length that a matrix operator expects, and `layer` a stack of a `.npy`."""
    if not isinstance(given, Path):
        try:
            values = np.atleast_2d(numeric(np.asarray(given), "The array of traces"))
        except ValueError:
            raise InputError("The traces differ in length. Give a rectangular array.") from None
        if np.ma.is_masked(given):
            values = np.atleast_2d(np.ma.filled(np.ma.asarray(given, float), np.nan))
        file = TraceFile("array", "the array", None, ArrayStore(values), *values.shape)
    elif is_npy(given):
        count, length = NpyStore(given, layer).mapped().shape
        store = NpyStore(given.absolute(), layer)
        file = TraceFile(printable(given.stem), label(given), given, store, count, length)
        file.facts["format"] = "numpy array"
    elif is_segy(given):
        from seisinv.io.segy.opening import open_segy

        file = open_segy(given, settings.segy, settings.axis)
    else:
        file = _open_text(given, settings, samples)
    axis = settings.axis
    if file.step_ms is None and axis.step_ms is not None:
        start = np.broadcast_to(axis.start_ms or 0.0, file.count)
        file = replace(file, start_ms=start, step_ms=axis.step_ms)
    return file


def milliseconds_per_unit(table: Table, step: float, unit: str | None, key: str) -> float:
    """Of a table's first column. Seconds need a heading or the setting at `key` to say so."""
    heading = table.heading(0)
    if unit is None and heading.role == "depth":
        raise InputError(
            f"{table.source}: the first column is headed {heading.name!r}, so it holds depths, not "
            f"times. Convert them to two-way time or, if they are times, use --set {key}=ms."
        )
    if (unit or heading.unit) == "s":
        return 1000.0
    if unit is None and step < FINEST_STEP_MS:
        raise InputError(
            f"{table.source}: the times rise by {step:g}, which looks like seconds, not ms. "
            f"Convert them, or say which with --set {key}=s or --set {key}=ms."
        )
    return 1.0


def _read_traces_table(path: Path, settings: Text, samples: int | None) -> Table:
    """With a first row of numbers settled as either a header or samples."""
    parse = partial(parse_table, read_text(path), label(path), settings.decimal)
    table = parse(numbered_header=settings.numbered_header)
    rows, columns = table.values.shape
    if not table.first_row_may_be_header or samples in (rows, table.values.size - table.lacking):
        return table
    if samples == rows - 1:
        return parse(numbered_header=True)
    first = ", ".join(f"{value:g}" for value in table.values[0, :4]) + ", ..." * (columns > 4)
    raise InputError(
        f"{table.source}, line {table.lines[0]}: the first row ({first}) may be samples, or "
        "numbers that head the columns, as pandas writes them. Say which with "
        "--set text.numbered_header=false or --set text.numbered_header=true."
    )


def _open_text(path: Path, settings: Settings, samples: int | None) -> TraceFile:
    table = _read_traces_table(path, settings.text, samples).axis_first()
    traces = arrange(table, samples, settings.text.layout)
    count, length = traces.values.shape
    file = TraceFile(
        name="stdin" if path == STANDARD_INPUT else printable(path.stem),
        source=table.source,
        path=path,
        store=ArrayStore(traces.values),
        count=count,
        samples=length,
        names=traces.names,
        facts={"format": "text", "empty_lines": table.gaps},
    )
    if traces.lines is not None:
        return replace(file, inline=traces.lines[0], crossline=traces.lines[1])
    if traces.axis is None or samples is not None:
        return file
    start, step = traces.axis
    says_ms = settings.axis.time_unit or table.heading(0).unit == "ms"
    if step == 1 and start in (0, 1) and not says_ms:
        return file  # Sample numbers, not times.
    unit = milliseconds_per_unit(table, step, settings.axis.time_unit, "axis.time_unit")
    start, step = round(start * unit, 9), round(step * unit, 9)
    return replace(file, start_ms=np.broadcast_to(start, count), step_ms=step, states_times=True)
