"""Matrix products that skip the parts of a triangular or banded matrix that are zero."""

import numpy as np

from seisinv.core.arrays import Array

_PANEL = 64


class Banded:
    """A matrix to multiply batches by, cut into panels of columns.

    Each panel keeps only the rows that change its product by more than rounding does. Whitening
    is triangular, and a sample's posterior depends only on data near it, so a long window costs
    in proportion to its length and not to its square.
    """

    def __init__(self, matrix: Array) -> None:
        self._width = matrix.shape[1]
        self._panels = []
        for start in range(0, self._width, _PANEL):
            columns = slice(start, start + _PANEL)
            size = np.abs(matrix[:, columns])
            kept = np.flatnonzero((size > np.finfo(float).eps * size.max(axis=0)).any(axis=1))
            rows = slice(kept[0], kept[-1] + 1) if len(kept) else slice(0)
            self._panels.append((rows, columns, np.ascontiguousarray(matrix[rows, columns])))
        if sum(panel.size for _, _, panel in self._panels) > 0.85 * matrix.size:
            self._panels = [(slice(None), slice(None), matrix)]

    def after(self, batch: Array) -> Array:
        """`batch @ matrix`."""
        product = np.empty((*batch.shape[:-1], self._width))
        for rows, columns, panel in self._panels:
            np.matmul(batch[..., rows], panel, out=product[..., columns])
        return product
