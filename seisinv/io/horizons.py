"""Picked horizons, as interpretation packages export them."""

import re
from dataclasses import dataclass

import numpy as np

from seisinv.config.files import Window
from seisinv.config.values import Source
from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError, printable
from seisinv.io.arrays import as_table, is_npy
from seisinv.io.files import label, read_text
from seisinv.io.table import Table, parse_table, without_nulls
from seisinv.io.traces import TraceFile

_NAMES = {
    "inline": r"in-?line|i-?line|il|inl",
    "crossline": r"cross-?line|x-?line|xl|crl|cdp",
    "x": r"x|cdp_?x|easting|x[ _-]?coord\w*",
    "y": r"y|cdp_?y|northing|y[ _-]?coord\w*",
    "z": r"z|twt|time|t",
}
_MAP_SIZED = 100_000
"""Line numbers, times and attributes are smaller than this; UTM coordinates are not."""


@dataclass(frozen=True)
class Horizon:
    """Picks with their line numbers, their coordinates or both. A null pick is NaN."""

    source: str
    z: Array
    lines: Array | None
    """(2, picks). Picks along a 2-D line are on inline 1."""
    points: Array | None
    """(2, picks)."""
    unit: str | None
    """What the file itself says of `z`: "s", "depth" or nothing."""


def read_horizon(
    source: Source, window: Window, decimal: str | None = None, survey: TraceFile | None = None
) -> Horizon:
    """The survey, if given, helps to tell line numbers from coordinates."""
    if source.path and not is_npy(source.path):
        text = read_text(source.path)
        if re.search(r"(?im)^\s*INLINE\s*:\s*-?\d", text[:20_000]):  # Charisma
            text = re.sub(r"(?i)(?:IN|X)LINE\s*:", " ", text)
        table = parse_table(text, label(source.path), decimal, many_columns=True)
    else:
        table = as_table(source, "window.horizon", decimal)
    values = _named_rows(table.rectangular(), window.horizon_name)
    roles = window.horizon_columns or _roles_from_header(table) or _roles(values, table, survey)
    column = dict(zip(roles, values.T, strict=False))
    if "crossline" in column:
        column.setdefault("inline", np.ones(len(values)))
    lines, points = (
        np.array([column[a], column[b]]) if a in column and b in column else None
        for a, b in (("inline", "crossline"), ("x", "y"))
    )
    place = lines if lines is not None else points
    if "z" not in column or place is None:
        raise InputError(
            f"{table.source}: a horizon needs inline and crossline, or x and y, and then a time. "
            "Name its columns with --set 'window.horizon_columns=[inline, crossline, z]'."
        )
    if not (np.abs(place) < 2**31).all() or (lines is not None and not _are_whole(lines)):
        raise InputError(
            f"{table.source}: a pick's position is missing, or a line number is not whole. "
            "Remove that row, or name the columns with window.horizon_columns."
        )
    preamble = "\n".join(table.preamble).lower()
    unit = "depth" if re.search(r"data_domain\W*_*\W*depth", preamble) else None
    if re.search(r"\b(z|twt|time)(_s\b|\s*[(\[]s[)\]])", preamble):
        unit = "s"
    return Horizon(table.source, without_nulls(column["z"]), lines, points, unit)


def _named_rows(table: Table, name: str | None) -> Array:
    """The rows of one horizon, where each row starts with its horizon's name."""
    names = list(dict.fromkeys(table.labels or []))
    if all(each.isdigit() for each in names) and name not in names:
        return table.values  # No names, or row numbers.
    if name is None and len(names) == 1:
        return table.values
    if name not in names:
        listed = ", ".join(printable(each) for each in names[:10])
        raise InputError(
            f"{table.source} holds the horizons {listed}. "
            "Choose one of them with --set window.horizon_name=NAME."
        )
    return table.values[np.array(table.labels) == name]


def _roles_from_header(table: Table) -> list[str] | None:
    """From OpendTect's "# 1: Inline" lines, or from a row of column names."""
    numbered = [re.fullmatch(r"#\s*\d+:\s*(.+?)\s*", line) for line in table.preamble]
    names = [found[1] for found in numbered if found] or table.header or []
    roles: list[str] = []
    for name in names:
        word = re.sub(r"\s*[(\[].*|_m?s$", "", name.strip('"').lower())
        matches = (role for role, pattern in _NAMES.items() if re.fullmatch(pattern, word))
        roles.append(next((role for role in matches if role not in roles), "skip"))
    if "z" not in roles and "skip" in roles:
        roles[roles.index("skip")] = "z"
    is_placed = "crossline" in roles or {"x", "y"} <= set(roles)
    return roles if is_placed and len(roles) == table.values.shape[1] else None


def _are_whole(values: Array) -> bool:
    return bool((values == np.round(values)).all())


def _roles(values: Array, table: Table, survey: TraceFile | None) -> list[str]:
    """From the numbers alone."""
    if values.shape[1] < 3:
        return ["crossline", "z"]
    sample = values[:: max(1, len(values) // 2000)]
    first, second = sample[:, :2], sample[:, 2:4]
    if values.shape[1] >= 5 and _are_the_same_places(first, second):
        sizes = [np.abs(pair).max() + np.ptp(pair, axis=0).sum() for pair in (first, second)]
        if _are_whole(first) and (sizes[0] < sizes[1] or not _are_whole(second)):
            return ["inline", "crossline", "x", "y", "z"]
        return ["x", "y", "inline", "crossline", "z"]
    as_lines, as_points = ["inline", "crossline", "z"], ["x", "y", "z"]
    if not _are_whole(first):
        return as_points
    if survey is not None and survey.lines and survey.x is not None and survey.y is not None:
        on_lines = _overlap(values[:, :2], *survey.lines)
        on_map = _overlap(values[:, :2], survey.x, survey.y)
        if on_lines > 4 * on_map or on_map > 4 * on_lines:
            return as_lines if on_lines > on_map else as_points
        if on_lines > 0:
            raise InputError(
                f"{table.source}: its first two columns fit both the line numbers and the "
                f"coordinates of {survey.source}. Say which with "
                "--set 'window.horizon_columns=[inline, crossline, z]' or [x, y, z]."
            )
    return as_points if np.abs(first).max() >= _MAP_SIZED else as_lines


def _are_the_same_places(first: Array, second: Array) -> bool:
    """Whether one pair of columns is line numbers and the other their coordinates."""
    if not (np.abs(np.hstack([first, second])) < 2**31).all():
        return False
    for lines, points in ((first, second), (second, first)):
        if not _are_whole(lines):
            continue
        if np.abs(lines).max() < _MAP_SIZED <= np.abs(points).min():
            return True
        design = np.column_stack([lines, np.ones(len(lines))])
        residual = points - design @ np.linalg.lstsq(design, points, rcond=None)[0]
        spread = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
        dimensions = np.linalg.matrix_rank(lines - lines.mean(axis=0))
        if (
            len(lines) > 4
            and dimensions
            and np.linalg.norm(residual) < 0.01 * spread[dimensions - 1]
        ):
            return True
    return False


def _overlap(pairs: Array, *survey: Array | Indices) -> float:
    """The area that two bounding boxes share, over the area of the box around both."""
    share = 1.0
    for picks, traces in zip(pairs.T, survey, strict=True):
        lows, highs = (picks.min(), float(traces.min())), (picks.max(), float(traces.max()))
        share *= max(min(highs) - max(lows) + 1, 0) / (max(highs) - min(lows) + 1)
    return share
