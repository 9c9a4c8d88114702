"""Cutting windows from the samples of traces, wherever those are stored."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Indices

Cut = Callable[[], Array]
"""Reads windows of some traces, (traces, width). It can be sent to another process."""


class Store(Protocol):
    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        """`width` samples from sample `first[i]` of trace `rows[i]`."""


def windows(traces: NDArray[Any], rows: Indices, first: Indices, width: int) -> NDArray[Any]:
    """Pick windows from a 2-D array, with no copy where they form one rectangle."""
    if (first == first[0]).all():
        return traces[as_slice(rows), first[0] : first[0] + width]
    return sliding_window_view(traces, width, axis=1)[rows, first]


def as_slice(rows: Indices) -> slice | Indices:
    """The rows as a slice, if they are consecutive."""
    return slice(rows[0], rows[-1] + 1) if (np.diff(rows) == 1).all() else rows


class ArrayStore(NamedTuple):
    values: NDArray[Any]

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        return partial(np.asarray, windows(self.values, rows, first, width), np.float64)
