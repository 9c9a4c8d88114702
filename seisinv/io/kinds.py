"""What kind of file a path holds, judged by its content."""

from pathlib import Path
from typing import Literal

import numpy as np

from seisinv.config.schema import Settings
from seisinv.core.arrays import Array
from seisinv.errors import InputError
from seisinv.io.arrays import is_npy
from seisinv.io.files import as_text, label, read_bytes
from seisinv.io.segy import is_segy
from seisinv.io.surfaces.grid_files import parse_grid
from seisinv.io.surfaces.horizon_columns import named_places
from seisinv.io.surfaces.horizons import horizon_table
from seisinv.io.tables.header_rows import rises_evenly
from seisinv.io.tables.table import Table, without_nulls
from seisinv.io.traces import MAP_SIZED
from seisinv.io.wavelets import is_landmark, states_its_timing
from seisinv.io.wells.las import is_las
from seisinv.io.wells.time_depth import describe_table

Kind = Literal["traces", "horizon", "wavelet", "well", "time-depth"]

_HEAD = 100_000
"""Characters that are enough to judge by, and to hold any wavelet."""
_MOST_COLUMNS = 12
"""A longer row after an inline and a crossline is a trace, not a pick and its attributes."""
_LONGEST_WAVELET = 1000
"""In ms."""


def kind_of(path: Path, settings: Settings) -> Kind:
    """A file holds traces unless it shows otherwise. A pipe is not read ahead."""
    if not path.is_file() or is_npy(path) or is_segy(path):
        return "traces"
    data = read_bytes(path)
    if parse_grid(data, label(path)):
        return "horizon"
    text = as_text(data, label(path))
    if is_las(text) or path.suffix.lower() == ".las":
        return "well"
    if settings.text.layout is not None:
        return "traces"
    head = text[:_HEAD]
    if states_its_timing(head):
        return "wavelet"
    if len(text) > _HEAD:
        head = "\n".join(head.splitlines()[:-1])
    try:
        table = horizon_table(head, label(path), settings.text.decimal)
    except InputError:
        # Words among the columns. If it is no table of wells, the traces' reader names the fault.
        return "time-depth" if describe_table(path, settings.text.decimal) else "traces"
    if _is_horizon(table, settings):
        return "horizon"
    if _is_wavelet(table.axis_first().values, settings):
        return "wavelet"
    is_narrow = 2 <= table.values.shape[1] <= _MOST_COLUMNS
    return "time-depth" if is_narrow and describe_table(path, settings.text.decimal) else "traces"


def _is_horizon(table: Table, settings: Settings) -> bool:
    columns = table.values.shape[1]
    if any(each.kind == "md" for each in table.headings[:50]):
        return False  # Points along a well, which may have an x and a y.
    if places := named_places(table.headings[:50]):
        roles = [each.role for each in table.headings[:50]]
        names_a_pick = not {"time", "z", "depth"}.isdisjoint(roles)
        if "inline" in places or "x" in places:
            return names_a_pick or columns <= _MOST_COLUMNS
        # "Time, trace 1" heads an axis and a trace, and "Trace, time" a pick along a line.
        return names_a_pick and places[0] == "crossline"
    if not 3 <= columns <= _MOST_COLUMNS or table.lacking:
        return False
    picks = without_nulls(table.values[:, 2])
    has_one_sign = not ((picks > 0).any() and (picks < 0).any())
    return has_one_sign and _are_places(table.values[:, :2])


def _are_places(pairs: Array) -> bool:
    """Coordinates are large, and line numbers recur. An axis and a trace are neither."""
    if not np.isfinite(pairs).all():
        return False
    if (pairs >= MAP_SIZED).all(axis=0).any() and (np.abs(pairs) > 1000).all():
        return True
    moves = np.count_nonzero(np.diff(pairs, axis=0), axis=1)
    recur = all(2 * len(np.unique(column)) <= len(pairs) for column in pairs.T)
    follows_lines = len(moves) > 0 and (moves == 1).mean() >= 0.5
    return bool((pairs >= 0).all() and (recur or follows_lines))


def _is_wavelet(values: Array, settings: Settings) -> bool:
    """One column cannot be told from a trace, unless a count heads it or the settings time it."""
    if not np.isfinite(values).all():
        return False
    if values.shape[1] == 1:
        is_timed = settings.wavelet is not None and settings.wavelet.step_ms is not None
        return is_landmark(values[:, 0]) or (is_timed and _is_a_pulse(values[:, 0]))
    if values.shape[1] != 2 or len(values) < 3:
        return False
    times, amplitudes = values.T
    spans_zero = times[0] <= 0 < times[-1] <= _LONGEST_WAVELET and rises_evenly(times)
    is_two_sided = times[0] <= -0.5 * times[-1]
    peak = times[np.abs(amplitudes).argmax()]
    starts_with_a_pulse = _is_a_pulse(amplitudes) and peak < 0.3 * times[-1]
    return bool(spans_zero and (is_two_sided or starts_with_a_pulse))


def _is_a_pulse(amplitudes: Array) -> bool:
    """Whether the last quarter has died away."""
    sizes = np.abs(amplitudes)
    return bool(sizes[3 * len(sizes) // 4 :].max() < 0.1 * sizes.max())
