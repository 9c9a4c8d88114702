"""What a tie changes down one well: the log's times, and the wavelet's gain and length.

Absorption and processing change the wavelet with time. The tie's wavelet is the one that holds
around the zone, so gain and length are left as they are there, and wander away from it.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from seisinv.calibration.tie.search import TieData
from seisinv.calibration.wells.warp import Warp, stretch_basis
from seisinv.core.arrays import Array, Mask

_VELOCITY_ERRORS = (0.004, 0.012, 0.03)
"""The sds that the relative error of a well's velocities may have."""
_GAIN_SLOPES, _LENGTH_SLOPES = (0.0, 0.5e-3, 1.5e-3), (0.0, 0.2e-3, 0.5e-3)
"""The sds that the relative change of the wavelet in one ms may have."""
_ODDS_OF_STEADY = 20
"""Before the data, of a wavelet that does not change at all against one that does."""


class Adjustment(NamedTuple):
    warp: Warp
    gains: Array
    lengths: Array
    """Both multiply the wavelet's own, at each sample of the window."""


class AdjustmentBasis(NamedTuple):
    """The smooth curves that an adjustment is a weighted sum of, and the priors of the weights."""

    times: Array
    curves: Array
    """(3, times, weights): shifts, and the logarithms of gain and length."""
    sds: Array
    """(priors, weights). The evidence weighs the priors."""
    log_odds: Array

    @classmethod
    def of(cls, data: TieData, may_stretch: bool, focus: Mask | None) -> "AdjustmentBasis":
        """With no `focus`, the wavelet is the same at all times."""
        wander = stretch_basis(data.times)
        stretch = wander if may_stretch else wander[:, :0]
        fading = wander[:, :0] if focus is None else wander - wander[focus].mean(axis=0)
        blocks = [np.ones((len(wander), 1)), stretch, fading, fading]
        kinds = np.repeat(np.arange(4), [each.shape[1] for each in blocks])
        moves = np.array([0, 0, 1, 2])[kinds] == np.arange(3)[:, None, None]
        slopes = [(0.0,)] * 2 if focus is None else [_GAIN_SLOPES, _LENGTH_SLOPES]
        sizes = np.array(list(product([max(data.max_shift, 1e-6)], _VELOCITY_ERRORS, *slopes)))
        is_steady = ~sizes[:, 2:].any(axis=1)
        odds = np.where(is_steady, _ODDS_OF_STEADY, 1) / np.bincount(is_steady)[is_steady * 1]
        return cls(data.times, moves * np.hstack(blocks), sizes[:, kinds], np.log(odds))

    def at(self, weights: Array) -> Adjustment:
        shifts, log_gains, log_lengths = self.curves @ weights
        return Adjustment(Warp(self.times, shifts), np.exp(log_gains), np.exp(log_lengths))

    def supported_sds(self, products: Array, matches: Array) -> Array:
        """Average the priors by their evidence, given `XᵀX` and `Xᵀy` of whitened data."""
        precisions = np.eye(len(matches)) + products * self.sds[:, None] * self.sds[..., None]
        pulls = self.sds * matches
        fits = (pulls * np.linalg.solve(precisions, pulls[..., None])[..., 0]).sum(axis=1)
        log_evidences = 0.5 * (fits - np.linalg.slogdet(precisions)[1])
        return np.sqrt(special.softmax(self.log_odds + log_evidences) @ self.sds**2)

    def straight(self, warp: Warp) -> Array:
        """Return the weights that give a straight warp and a steady wavelet."""
        weights = np.linalg.lstsq(self.curves[0, :, :2], warp.shifts, rcond=None)[0]
        return np.pad(weights, (0, self.curves.shape[2] - len(weights)))

    def towards(self, weights: Array, target: Array, reach: Array) -> Array:
        """Go as far as the linear model holds: no curve moves by more than its `reach`."""
        furthest = np.abs(self.curves @ (target - weights)).max(axis=1) / reach
        return weights + (target - weights) / max(1.0, furthest.max())
