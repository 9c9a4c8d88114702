"""A horizon's time at every trace: between sparse picks, but not across holes or past the rim."""

import numpy as np

from seisinv.config.schema import Settings
from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError
from seisinv.io.surfaces.horizons import Horizon, read_horizon
from seisinv.io.traces import LineIndex, TraceFile

_LONGEST_RECORD_S = 20


def window_picks(file: TraceFile, settings: Settings) -> Array:
    """Give the time of `window.horizon` at each trace. It is read once for each opened file."""
    window = settings.window
    assert window.horizon is not None
    if "picks" not in file.facts:
        horizon = read_horizon(window.horizon, window, settings.text.decimal, file)
        file.facts["picks"] = picks_at_traces(horizon, file, window.horizon_unit)
    return file.facts["picks"]


def picks_at_traces(horizon: Horizon, file: TraceFile, unit: str | None) -> Array:
    """In ms, and NaN where there is none. `unit` is `window.horizon_unit`."""
    z = _milliseconds(horizon, file, unit)
    if horizon.lines is not None and file.lines is not None:
        return _on_lattice(horizon.source, horizon.lines.astype(np.int64), z, *file.lines)
    if (grid := horizon.grid(z)) and file.x is not None and file.y is not None:
        return grid.at(file.x, file.y)
    if horizon.points is not None and file.x is not None and file.y is not None:
        lines = _as_line_numbers(horizon.points, file)
        if lines is not None and file.lines is not None:
            return _on_lattice(horizon.source, lines, z, *file.lines)
        return _scattered(horizon.points.T, z, np.column_stack([file.x, file.y]))
    if horizon.lines is not None and (horizon.lines[0] == 1).all():
        numbers = np.ones(file.count, np.int64), np.arange(file.count) + 1
        return _on_lattice(horizon.source, horizon.lines.astype(np.int64), z, *numbers)
    needed = "line numbers" if horizon.lines is not None else "coordinates"
    raise InputError(
        f"{horizon.source} places its picks by {needed}, but {file.source} has none. Say where the "
        "headers keep them (segy.inline_byte, segy.crossline_byte, segy.x_byte, segy.y_byte), or "
        "give the horizon as two columns: trace number and time."
    )


def _milliseconds(horizon: Horizon, file: TraceFile, unit: str | None) -> Array:
    z, known = horizon.z, horizon.z[~np.isnan(horizon.z)]
    if not len(known):
        raise InputError(f"{horizon.source}: every pick is a null value. Check the export.")
    stated = horizon.stated
    if unit is None and stated.unit in ("depth", "attribute"):
        raise InputError(
            f"{horizon.source} holds {'depths' if stated.unit == 'depth' else 'an attribute'}: "
            f"{stated.evidence}. A window needs two-way times. Export those or, if these are "
            "such times, use --set window.horizon_unit=ms."
        )
    if unit is None and stated.unit == "s":
        unit = "s"
    if unit is None and 0 < np.abs(known).max() < _LONGEST_RECORD_S:
        raise InputError(
            f"{horizon.source}: no pick exceeds {np.abs(known).max():g}, which looks like seconds, "
            "not ms. Say which with --set window.horizon_unit=s or --set window.horizon_unit=ms."
        )
    z = z * 1000 if unit == "s" else z
    earliest = 0.0 if file.start_ms is None else file.start_ms.min()
    is_elevation = (known <= 0).all() and np.nanmin(z) < earliest  # As Petrel writes times.
    return -z if is_elevation else z


def _as_line_numbers(points: Array, file: TraceFile) -> Indices | None:
    """The picks' inline and crossline, if they were made on this survey's own lattice."""
    matrix = file.lines_to_map
    if matrix is None:
        return None
    lines = np.linalg.solve(matrix[:2].T, points - matrix[2][:, None])
    whole = np.round(lines)
    return whole.astype(np.int64) if np.abs(lines - whole).max() < 0.2 else None


def _on_lattice(
    source: str, lines: Indices, z: Array, inline: Indices, crossline: Indices
) -> Array:
    index = LineIndex(lines[0], lines[1])
    clash = np.flatnonzero((np.diff(index.keys) == 0) & (np.abs(np.diff(z[index.order])) > 0.01))
    if len(clash):
        one, other = index.order[clash[0] : clash[0] + 2]
        raise InputError(
            f"{source} has two picks, {z[one]:g} and {z[other]:g} ms, at inline {lines[0, one]}, "
            f"crossline {lines[1, one]}. Export one horizon to a file, or check its columns."
        )
    z = np.append(z, np.nan)  # Where `find` gives −1.
    picks = z[index.find(inline, crossline)]
    axes = np.unique(lines[0]), np.unique(lines[1])
    unpicked = np.flatnonzero(np.isnan(picks))
    for start in range(0, len(unpicked), 2**17):
        rows = unpicked[start : start + 2**17]
        picks[rows] = sum(
            weight * cross_weight * z[index.find(line, cross_line)]
            for line, weight in _neighbours(axes[0], inline[rows])
            for cross_line, cross_weight in _neighbours(axes[1], crossline[rows])
        )
    return picks


def _neighbours(picked: Indices, wanted: Indices) -> list[tuple[Indices, Array]]:
    """The picked lines on either side of each wanted one, with linear weights.

    A gap wider than the usual spacing of picks is a hole, and gets NaN for weights.
    """
    before = picked[np.maximum(np.searchsorted(picked, wanted, "right") - 1, 0)]
    after = picked[np.minimum(np.searchsorted(picked, wanted), len(picked) - 1)]
    spacing = np.median(np.diff(picked)) if len(picked) > 1 else 0
    inside = (before <= wanted) & (wanted <= after) & (after - before <= 1.5 * spacing)
    weight = np.where(inside, (wanted - before) / np.maximum(after - before, 1), np.nan)
    return [(before, 1 - weight), (after, weight)]


def _scattered(points: Array, z: Array, traces: Array) -> Array:
    """Weigh the nearest picks by inverse distance, within the picks' own spacing."""
    from scipy.spatial import KDTree

    points, first = np.unique(points, axis=0, return_index=True)
    z, tree = np.append(z[first], np.nan), KDTree(points)
    sample = points[:: max(1, len(points) // 2000)]
    spacing = np.median(tree.query(sample, k=[2])[0]) if len(points) > 1 else 1.0
    distance, nearest = tree.query(traces, k=4, distance_upper_bound=spacing)
    # Falling to zero at one spacing, these weights are linear interpolation along a line.
    weights = np.maximum(1 / np.maximum(distance, 1e-9 * spacing) - 1 / spacing, 0.0) ** 0.5
    usable = ~np.isnan(z[nearest])
    total = (weights * usable).sum(axis=1)
    picks = (weights * np.where(usable, z[nearest], 0.0)).sum(axis=1) / np.maximum(total, 1e-300)
    return np.where(usable[:, 0] & (distance[:, 0] <= 0.75 * spacing), picks, np.nan)
