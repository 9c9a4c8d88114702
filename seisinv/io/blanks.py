"""Samples that hold no data: beyond the record, or in a run of zeros that a mute left."""

from functools import partial

import numpy as np

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.io.stores import Cut, Store

SHORTEST_MUTE = 3
"""Fewer zeros in a row can be chance, among integer samples."""


def cut_padded(store: Store, samples: int, rows: Indices, first: Indices, width: int) -> Cut:
    """Windows that may reach beyond the record of `samples`. They are zero there."""
    if first.min() >= 0 and first.max() + width <= samples:
        return store.cut(rows, first, width)
    held = min(width, samples)
    start = np.clip(first, 0, samples - held)
    return partial(_padded, store.cut(rows, start, held), start - first, width)


def _padded(read: Cut, missing: Indices, width: int) -> Array:
    """`missing` is how much later than wanted each read starts."""
    values = read()
    padded = np.zeros((len(values), width))
    for late in np.unique(missing).tolist():
        rows = missing == late if np.ptp(missing) else slice(None)
        begin, end = max(late, 0), min(late + values.shape[1], width)
        if begin < end:
            padded[rows, begin:end] = values[rows, begin - late : end - late]
    return padded


def in_mute(values: Array) -> Mask:
    """Whether each sample is in a run of zeros along the last axis."""
    zero, reach = values == 0, SHORTEST_MUTE - 1
    if not zero.any():
        return zero
    runs = zero.shape[-1] - reach
    starts = np.all([zero[..., lag : lag + runs] for lag in range(SHORTEST_MUTE)], axis=0)
    muted = np.zeros_like(zero)
    for lag in range(SHORTEST_MUTE):
        muted[..., lag : lag + runs] |= starts
    return muted
