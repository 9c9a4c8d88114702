"""Array types, and cutting work into pieces that stay in the processor's cache."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

CACHE_VALUES = 200_000


def pieces(count: int, values_each: int, at_least: int = 1) -> Iterator[slice]:
    """Yield slices that cover `count` items of `values_each` numbers, a cache's worth at a time."""
    size = max(at_least, CACHE_VALUES // max(values_each, 1))
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def squared_norms(rows: Array) -> Array:
    """Sum the squares along the last axis."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.vecdot(rows, rows)


def at(matrix: Array, rows: Indices, columns: Indices) -> Array:
    """Take `matrix[..., rows, columns]` in a third of the time that indexing needs."""
    flat = matrix.reshape(*matrix.shape[:-2], -1)
    return flat.take(rows * matrix.shape[-1] + columns, axis=-1)


def rms(values: Array) -> float:
    """Give the root mean square of all values."""
    return float(np.sqrt(np.mean(np.square(values))))
