"""Which columns of a horizon table hold the places, and which one the pick."""

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError
from seisinv.io.tables.headings import Heading, Role, first_with
from seisinv.io.tables.table import Table
from seisinv.io.traces import MAP_SIZED, TraceFile

_PLACES: tuple[Role, ...] = ("inline", "crossline", "x", "y")


def column_roles(values: Array, table: Table, survey: TraceFile | None) -> list[str]:
    """As `window.horizon_columns` would give them. `values` are the table's rows of one horizon."""
    headings = table.headings
    roles = named_places(headings)
    if roles is None:
        roles = _roles_from_numbers(values, table, survey)
        if any(each.role == "time" and each.is_plain for each in headings[len(roles) :]):
            raise _pick_in_doubt(table, roles[:-1])
        return roles
    if "skip" in roles:
        pick = _pick(headings, [column for column, role in enumerate(roles) if role == "skip"])
        if pick is None:
            raise _pick_in_doubt(table, roles)
        roles[pick] = "z"
    return roles


def named_places(headings: list[Heading]) -> list[str] | None:
    """Each column's role or "skip", if the headings name enough columns to place a pick."""
    roles = ["skip"] * len(headings)
    for role in _PLACES:
        if (column := first_with(headings, role)) is not None:
            roles[column] = role
    has_points = "x" in roles and "y" in roles
    if has_points and "crossline" in roles:
        # Beside x and y, a column such as "trace" may count anything.
        crossline = headings[roles.index("crossline")]
        if not crossline.is_plain and crossline.name.lower().startswith("trace"):
            roles[roles.index("crossline")] = "skip"
    return roles if has_points or "crossline" in roles else None


def _pick(headings: list[Heading], columns: list[int]) -> int | None:
    """Which of `columns` it is, unless the headings leave doubt.

    A column of depths or of an attribute is chosen only where there is nothing better. It is then
    refused as a window's horizon, by its heading.
    """
    others = [n for n in columns if headings[n].role not in _PLACES]
    choices = [
        [n for n in others if headings[n].role == "time" and headings[n].is_plain][:1],
        [n for n in others if headings[n].role in ("z", "time")],
        [n for n in others if headings[n].role == "depth"][:1],
    ]
    for choice in choices:
        if choice:
            return choice[0] if len(choice) == 1 else None
    # A column named after the horizon itself comes before its attributes.
    if others and all(headings[n].role == "attribute" for n in others[1:]):
        return others[0]
    return None


def _pick_in_doubt(table: Table, roles: list[str]) -> InputError:
    example = [*roles, *["skip"] * (table.values.shape[1] - len(roles))]
    example[len(example) - 1 - example[::-1].index("skip")] = "z"
    return InputError(
        f"{table.source}: its headings ({', '.join(table.header or [])[:200]}) do not show which "
        "column is the pick. Head that one TWT, or mark it z, as in "
        f"--set 'window.horizon_columns=[{', '.join(example[:20])}]'."
    )


def are_whole(values: Array) -> bool:
    return bool((values == np.round(values)).all())


def _roles_from_numbers(values: Array, table: Table, survey: TraceFile | None) -> list[str]:
    """The pick is the column after the places."""
    if values.shape[1] < 3:
        return ["crossline", "z"]
    sample = values[:: max(1, len(values) // 2000)]
    first, second = sample[:, :2], sample[:, 2:4]
    if values.shape[1] >= 5 and _are_the_same_places(first, second):
        sizes = [np.abs(pair).max() + np.ptp(pair, axis=0).sum() for pair in (first, second)]
        if are_whole(first) and (sizes[0] < sizes[1] or not are_whole(second)):
            return ["inline", "crossline", "x", "y", "z"]
        return ["x", "y", "inline", "crossline", "z"]
    as_lines, as_points = ["inline", "crossline", "z"], ["x", "y", "z"]
    if not are_whole(first):
        return as_points
    if survey is not None and survey.lines and survey.x is not None and survey.y is not None:
        live = survey.live_rows
        on_lines = _overlap(values[:, :2], survey.lines[0][live], survey.lines[1][live])
        on_map = _overlap(values[:, :2], survey.x[live], survey.y[live])
        if on_lines > 4 * on_map or on_map > 4 * on_lines:
            return as_lines if on_lines > on_map else as_points
        if on_lines > 0:
            raise InputError(
                f"{table.source}: its first two columns fit both the line numbers and the "
                f"coordinates of {survey.source}. Say which with "
                "--set 'window.horizon_columns=[inline, crossline, z]' or [x, y, z]."
            )
    return as_points if np.abs(first).max() >= MAP_SIZED else as_lines


def _are_the_same_places(first: Array, second: Array) -> bool:
    """Whether one pair of columns is line numbers and the other their coordinates."""
    if not (np.abs(np.hstack([first, second])) < 2**31).all():
        return False
    for lines, points in ((first, second), (second, first)):
        if not are_whole(lines):
            continue
        if np.abs(lines).max() < MAP_SIZED <= np.abs(points).min():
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
