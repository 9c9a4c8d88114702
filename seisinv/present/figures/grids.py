"""Maps of a value for each candidate zone, with the top across and the base downward."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from seisinv.core.arrays import Array
from seisinv.io.records import Columns
from seisinv.present.figures import style
from seisinv.results.base import Result

_ENCLOSED = (0.95, 0.5)
_OUT_OF_VIEW = 0.002
"""The probability that a zoomed map may leave out on each side."""


def zone_name(table: Columns, row: Any) -> str:
    return f"({table['top'][row]:g}, {table['base'][row]:g})"


def _as_matrix(table: Columns, values: Array) -> tuple[Array, Array, Array]:
    """The tops, the bases, and the values as (bases, tops) with NaN where there is none."""
    tops, at_top = np.unique(table["top"], return_inverse=True)
    bases, at_base = np.unique(table["base"], return_inverse=True)
    matrix = np.full((len(bases), len(tops)), np.nan)
    matrix[at_base, at_top] = np.where(np.isfinite(values), values, np.nan)
    return tops, bases, matrix


def _paint(ax: Axes, result: Result, table: Columns, values: Array, **options: Any) -> AxesImage:
    tops, bases, matrix = _as_matrix(table, values)
    extent = (*style.edges(tops), *style.edges(bases)[::-1])
    shown = style.image(ax, matrix, extent, interpolation_stage="rgba", **options)
    ax.set(xlabel=style.position_label(result, "Top"), ylabel=style.position_label(result, "Base"))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    return shown


def _contours(ax: Axes, table: Columns, values: Array, labels: dict[float, str]) -> None:
    tops, bases, matrix = _as_matrix(table, values)
    if min(matrix.shape) > 1 and labels:
        lines = ax.contour(
            tops, bases, matrix, sorted(labels), colors=style.INK, linewidths=0.7, linestyles="-"
        )
        ax.clabel(lines, fmt=labels, fontsize=8, inline_spacing=2)


def level_map(ax: Axes, result: Result, table: Columns, values: Array, colours: str) -> None:
    """All candidates, with labelled contours in place of a colour bar."""
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    # The darkest colours are left out, so that the labels can be read.
    spare = 0.6 * (high - low)
    limits = (low - spare, high) if colours.endswith("_r") else (low, high + spare)
    _paint(ax, result, table, values, cmap=colours, norm=Normalize(*limits))
    levels = MaxNLocator(5).tick_values(low, high)
    _contours(ax, table, values, {level: f"{level:g}" for level in levels if low < level < high})


def _enclosing_levels(probability: Array) -> dict[float, str]:
    """The heights above which the most probable candidates hold each stated probability."""
    falling = np.append(np.sort(probability)[::-1], 0)
    last = np.searchsorted(np.cumsum(falling), _ENCLOSED)
    levels = (falling[last] + falling[last + 1]) / 2
    return {
        level: f"{share:.0%}" for level, share in zip(levels[::-1], _ENCLOSED[::-1], strict=True)
    }


def _view(positions: Array, probability: Array) -> tuple[float, float]:
    """The stretch that holds nearly all of the probability, and a cell more on each side."""
    cells, at = np.unique(positions, return_inverse=True)
    cumulative = np.cumsum(np.bincount(at, probability)) / probability.sum()
    first, last = np.searchsorted(cumulative, [_OUT_OF_VIEW, 1 - _OUT_OF_VIEW])
    return style.edges(cells[max(first - 1, 0) : last + 2])


def probability_maps(
    posteriors: dict[str, Array], axes: list[Axes], result: Result, table: Columns
) -> AxesImage:
    """Each posterior given a zone, by title: on one scale, and zoomed to where any of them lies."""
    given = [values / (values.sum() or 1) for values in posteriors.values()]
    together = np.sum(given, axis=0)
    for ax, title, probability in zip(axes, posteriors, given, strict=True):
        darkest = 1.3 * np.max(given) or 1
        shown = _paint(ax, result, table, probability, cmap="Oranges", vmin=0, vmax=darkest)
        ax.set_title(title)
        if probability.any():
            ax.set_xlim(_view(table["top"], together))
            ax.set_ylim(_view(table["base"], together)[::-1])
            _contours(ax, table, probability, _enclosing_levels(probability))
    return shown
