"""Seeded, smooth, standard normal fields on a lattice, of which any piece can be made alone."""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array

_RANGE_IN_KNOTS = 1.82
"""The integral of the correlation that quadratic splines through white noise have."""

_KNOTS_PER_STREAM = 32


@dataclass(frozen=True)
class SmoothField:
    ranges: tuple[float, float]
    """The integral of the correlation, in rows and in columns."""
    seed: tuple[int, ...]
    draws: int

    def piece(self, rows: range, columns: range) -> Array:
        """Make a piece, (rows, columns, draws). Draw `k` is the same whatever `draws` is."""
        first_row, down = _splines(rows, self.ranges[0])
        first_column, across = _splines(columns, self.ranges[1])
        knots = [
            self._noise(first_row + k, first_column, across.shape[1]) for k in range(down.shape[1])
        ]
        return across @ np.tensordot(down, np.array(knots), 1)

    def _noise(self, row: int, first: int, count: int) -> Array:
        streams = range(first // _KNOTS_PER_STREAM, (first + count - 1) // _KNOTS_PER_STREAM + 1)
        shape = self.draws, _KNOTS_PER_STREAM
        drawn = [
            np.random.default_rng([*self.seed, row, stream]).standard_normal(shape, np.float32)
            for stream in streams
        ]
        return np.hstack(drawn).T[first % _KNOTS_PER_STREAM :][:count]


def _splines(cells: range, reach: float) -> tuple[int, Array]:
    """Give the first knot that the cells need, and their weights on the knots, of unit length."""
    places = np.array(cells) / max(reach / _RANGE_IN_KNOTS, 1) + 1.5
    first = int(places[0] - 1.5)
    distance = np.abs(places[:, None] - np.arange(first, int(places[-1] + 1.5) + 1))
    weights = np.where(distance < 0.5, 0.75 - distance**2, 0.5 * np.maximum(1.5 - distance, 0) ** 2)
    return first, (weights / np.linalg.norm(weights, axis=1, keepdims=True)).astype(np.float32)
