"""From zones whose edges lie between samples to zones of whole samples, with no bias."""

import math

import numpy as np

from seisinv.core.arrays import Array
from seisinv.core.zones.grid import ZoneGrid


class Rounding:
    """Top and base move by one random share of a sample, and are then rounded down."""

    def __init__(self, fine: ZoneGrid, per_sample: int) -> None:
        from scipy import sparse

        self._per_sample, reach = per_sample, math.ceil(per_sample / 2)
        tops, bases = (
            range((each[0] - reach) // per_sample, (each[-1] + reach) // per_sample + 2)
            for each in (fine.tops, fine.bases)
        )
        self.whole = whole = ZoneGrid(tops, bases)
        self._matrices = {}
        sources = np.tile(np.arange(len(fine) + 1), per_sample)
        for shift in range(-reach, reach + 1):
            moves = shift + np.arange(per_sample)[:, None]
            top, base = (fine.top + moves) // per_sample, (fine.base + moves) // per_sample
            is_zone = base > top
            targets = np.full((per_sample, len(fine) + 1), whole.none)
            found = whole.numbers[top[is_zone] - whole.tops[0], base[is_zone] - whole.bases[0]]
            targets[:, fine.zones][is_zone] = found
            shares = np.full(len(sources), 1 / per_sample)
            shape = (len(whole) + 1, len(fine) + 1)
            self._matrices[shift] = sparse.csr_array((shares, (targets.ravel(), sources)), shape)

    def __call__(self, probabilities: Array, later: Array) -> Array:
        """Round probabilities whose edges lie `later` than the samples', by up to half of one."""
        rounded = np.zeros((len(self.whole) + 1, len(later)))
        for shift, matrix in self._matrices.items():
            shares = np.maximum(1 - np.abs(later * self._per_sample - shift), 0)
            rounded += matrix @ probabilities * shares
        return rounded
