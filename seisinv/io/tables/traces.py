"""Which numbers in a text table are traces, which are an axis, and which are line numbers."""

from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError
from seisinv.io.tables.header_rows import rises_evenly
from seisinv.io.tables.table import Table

_SHORTEST_TRACE = 9
_R_WRITE_WIDTH = 5
_COUNTERS = ("sample", "index", "i", "position")


class TextTraces(NamedTuple):
    values: Array
    """(traces, samples)."""
    names: list[str] | None = None
    axis: tuple[float, float] | None = None
    """Start and step, in the file's own unit."""
    lines: Indices | None = None
    """Inline and crossline, (2, traces)."""


def arrange(table: Table, samples: int | None, layout: str | None) -> TextTraces:
    """Read the table as traces. `samples` is their length, if the operator gives it."""
    layout = layout or _layout(table, samples)
    if layout == "wrapped":
        return TextTraces(table.finite().reshape(1, -1)[:, : table.values.size - table.lacking])
    values = table.rectangular().finite()
    if layout == "rows":
        return TextTraces(values, table.labels, _axis_in_header(table))
    if layout == "lines":
        if values.shape[1] < 3 or not _are_line_numbers(values[:, :2], lowest=-(2**31)):
            raise InputError(
                f"{table.source}: text.layout is lines, but the rows do not start with a whole "
                "inline and crossline number followed by samples. Choose another layout."
            )
        return TextTraces(values[:, 2:], lines=values[:, :2].T.astype(np.int32))
    has_axis = _has_axis(table)
    names = table.header if has_axis or not table.header_is_comment else None
    if has_axis:
        axis = (float(values[0, 0]), table.even_step())
        return TextTraces(values[:, 1:].T.copy(), names and names[1:], axis)
    if table.gaps and samples is None:
        raise InputError(
            f"{table.source}, line {table.gaps[0]}: an empty line among the samples may be a "
            "missing value, which would shift those after it. Fill it in or delete it."
        )
    return TextTraces(values.T.copy(), names)


def _axis_in_header(table: Table) -> tuple[float, float] | None:
    """Start and step, where each column is headed by its sample's time."""
    try:
        times = np.array([name.replace(",", ".") for name in table.header or []], float)
    except ValueError:
        return None
    if len(times) < 2 or not rises_evenly(times):
        return None
    return float(times[0]), float(f"{np.diff(times).mean():.12g}")


def _has_axis(table: Table) -> bool:
    """Also true of an axis with a fault in it, which `Table.even_step` then names."""
    rows, columns = table.values.shape
    if columns < 2 or rows < 2:
        return False
    first = table.heading(0)
    is_named = (first.role == "time" and first.is_plain) or first.name.lower() in _COUNTERS
    if is_named and not table.header_is_comment:
        return True
    steps = np.diff(table.values[:, 0])
    usual = np.median(steps)
    even = np.abs(steps - usual) < 0.05 * abs(usual)
    if rows < _SHORTEST_TRACE:
        return bool(rows > 2 and usual > 0 and even.all())
    return bool(even.mean() > 0.7 or (steps > 0).all())


def _are_line_numbers(pairs: Array, lowest: int = 1) -> bool:
    return bool(((pairs >= lowest) & (pairs < 2**31) & (pairs == np.round(pairs))).all())


def _layout(table: Table, samples: int | None) -> str:
    values = table.finite()
    rows, columns = values.shape
    count = values.size - table.lacking
    named = table.header is not None and not table.header_is_comment
    if columns == 1:
        return "columns"
    if table.lacking:
        is_wrapped = count == samples or (columns == _R_WRITE_WIDTH and not _has_axis(table))
        return "wrapped" if is_wrapped and not named else "columns"

    numbered = columns > 2 and _are_line_numbers(values[:, :2])
    moves = np.diff(values[:, :2], axis=0) != 0
    follows_lines = numbered and rows > 1 and (moves.sum(axis=1) == 1).mean() >= 0.5
    if follows_lines or (numbered and samples == columns - 2 != rows):
        return "lines"
    if samples is not None:
        if rows == columns == samples and not (named or _has_axis(table)):
            raise _ambiguous(table, "in its columns or in its rows", "columns", "rows")
        if rows != samples and columns == samples:
            return "rows"
        return "wrapped" if rows != samples == count or rows == 1 else "columns"

    if rows == 1:
        if not numbered or columns < _SHORTEST_TRACE:
            return "rows"
        # Line numbers stand out from fractional samples, or from the mute that follows them.
        if not values[0, 2:5].any() or (values[0, 2:5] % 1).any():
            return "lines"
        raise _ambiguous(table, "after an inline and a crossline, or alone", "lines", "rows")
    if rows < _SHORTEST_TRACE <= columns:
        return "rows"
    # Numbers head the samples of a row as often as the traces of a column.
    if (named and not table.header_is_numbers) or _has_axis(table):
        return "columns"
    if columns == _R_WRITE_WIDTH and not named:
        raise _ambiguous(table, "in its columns, or be one trace from R", "columns", "wrapped")
    if columns >= _SHORTEST_TRACE:
        raise _ambiguous(table, "in its columns or in its rows", "columns", "rows")
    return "columns"


def _ambiguous(table: Table, readings: str, one: str, other: str) -> InputError:
    rows, columns = table.values.shape
    return InputError(
        f"{table.source}: this table of {rows} × {columns} values may hold traces {readings}. "
        f"Say which with --set text.layout={one} or --set text.layout={other}."
    )
