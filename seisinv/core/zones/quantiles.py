"""Quantiles of distributions over a grid's values, with a distribution in each column."""

from collections.abc import Sequence

import numpy as np

from seisinv.core.arrays import Array, Indices


def _cumulative(marginal: Array) -> Array:
    """Sum down the columns, several times faster than `cumsum` does."""
    cumulative = marginal.copy()
    for row in range(1, len(cumulative)):
        cumulative[row] += cumulative[row - 1]
    return cumulative


def quantiles(marginal: Array, values: Indices, levels: tuple[float, ...]) -> list[Indices]:
    """Find, for each level, the smallest value whose cumulative probability reaches it."""
    cumulative = _cumulative(marginal[:-1])
    return [values[(cumulative < level).sum(axis=0, dtype=np.int16)] for level in levels]


def smooth_quantiles(
    marginal: Array, values: Indices, levels: Sequence[Array | float]
) -> list[Array]:
    """Find quantiles with each probability spread over its cell. That of 1 reaches down to 0."""
    cumulative, traces = _cumulative(marginal), np.arange(marginal.shape[1])
    found = []
    for level in levels:
        row = (cumulative[:-1] < level).sum(axis=0, dtype=np.int16)
        beyond = (cumulative[row, traces] - level) / np.maximum(marginal[row, traces], 1e-30)
        width = np.where(values[row] == 1, 1.5, 1.0)
        found.append(values[row] + 0.5 - width * np.clip(beyond, 0, 1))
    return found
