"""Runs of zeros at the ends of a window, which a mute or padding left: they are not data."""

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.io.blanks import SHORTEST_MUTE

_FADED = 1e-3
"""A noise-free synthetic fades to this share of its peak before it reaches zero."""


def muted_ends(values: Array) -> Indices | None:
    """The missing samples at the start and at the end of each window, (traces, 2), if any are."""
    ends = np.zeros((len(values), 2), np.intp)
    for side, inward in enumerate((values, values[:, ::-1])):
        suspects = np.flatnonzero(inward[:, 0] == 0)
        suspects = suspects[~inward[suspects, :SHORTEST_MUTE].any(axis=1)]
        size = np.abs(inward[suspects])
        zeros = (size > 0).argmax(axis=1)
        following = np.minimum(zeros[:, None] + np.arange(SHORTEST_MUTE), size.shape[1] - 1)
        onset = np.take_along_axis(size, following, axis=1).max(axis=1)
        ends[suspects, side] = zeros * (onset > _FADED * size.max(axis=1))
    return ends if ends.any() else None
