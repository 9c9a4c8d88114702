"""Matrix products that skip the parts of a triangular or banded matrix that are zero."""

from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Mask, pieces

_PANEL = 32
_FEWEST_TRACES = 1000
_SHORTEST_GAP = 24
"""Rows that are worth skipping, at the price of a further product."""


class _Panel(NamedTuple):
    rows: slice
    columns: slice
    values: Array
    is_first: bool
    """Among those with the same columns."""


class Banded:
    """A matrix to multiply batches by, cut into panels of columns.

    Each panel keeps only the runs of rows that change its product by more than rounding does.
    Whitening is triangular, and a sample's posterior depends only on data near it, in each stack.
    So a long window costs in proportion to its length and not to its square.
    """

    def __init__(self, matrix: Array, negligible: Array | float = 0.0) -> None:
        """Products have the matrix's precision. Entries up to `negligible` may be left out."""
        self._width, self._type = matrix.shape[1], matrix.dtype
        size = np.abs(matrix)
        matters = size > np.maximum(np.finfo(float).eps * size.max(axis=0, initial=0), negligible)
        self._panels = []
        for start in range(0, self._width, _PANEL):
            columns = slice(start, start + _PANEL)
            for number, rows in enumerate(_runs(matters[:, columns].any(axis=1))):
                values = np.ascontiguousarray(matrix[rows, columns])
                self._panels.append(_Panel(rows, columns, values, number == 0))
        if sum(each.values.size for each in self._panels) > 0.85 * matrix.size:
            self._panels = [_Panel(slice(None), slice(None), matrix, True)]

    def after(self, batch: Array) -> Array:
        """Compute `batch @ matrix`, for one trace or a trace in each row."""
        traces = np.atleast_2d(batch)
        product = np.empty((len(traces), self._width), self._type)
        for some in pieces(len(traces), self._width, _FEWEST_TRACES):
            given, found = traces[some].astype(self._type, copy=False), product[some]
            for rows, columns, values, is_first in self._panels:
                if is_first:
                    np.matmul(given[:, rows], values, out=found[:, columns])
                else:
                    found[:, columns] += given[:, rows] @ values
        return product.reshape(*batch.shape[:-1], self._width)


def _runs(kept: Mask) -> list[slice]:
    rows = np.flatnonzero(kept)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > _SHORTEST_GAP) + 1)
    return [slice(each[0], each[-1] + 1) if len(each) else slice(0) for each in runs]
