"""One well's stacks as linear in the wavelet's unknowns, with the well's own integrated out."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from seisinv.calibration.tie.adjustment import Adjustment, AdjustmentBasis
from seisinv.calibration.tie.search import TieData
from seisinv.calibration.tie.wavelet_prior import Equations, Solution
from seisinv.calibration.wells.logs import FINE
from seisinv.calibration.wells.warp import Warp
from seisinv.core.arrays import Array, Mask
from seisinv.core.gaussian import square_root
from seisinv.model.priors import StackNoise, StationaryNoise

_NOISE_REACH_MS = 250.0
"""The sd of the Gaussian within which the noise is taken to be the same."""


class WellStacks(NamedTuple):
    """The stacks along a well, on the same samples. Each has the log that its angle sees."""

    stacks: list[TieData]
    angles: tuple[float, ...] = (0.0,)
    focus: Mask | None = None
    """The samples that the wavelet and noise are wanted for; by default, all alike."""

    @property
    def data(self) -> TieData:
        """Any stack, for the times and the samples that all share."""
        return self.stacks[0]

    @property
    def traces(self) -> Array:
        return np.array([each.trace for each in self.stacks])

    def nearness(self) -> Array:
        """Return how far the noise at each sample tells of that at each other, up to 1."""
        times, reach = self.data.times, np.inf if self.focus is None else _NOISE_REACH_MS
        return np.exp(-0.5 * (np.subtract.outer(times, times) / reach) ** 2) + 1e-9

    def says(self) -> Array:
        """Return how far the noise at each sample tells of that in the focus."""
        return np.average(self.nearness(), axis=0, weights=self.focus)

    def synthetics(self, adjustment: Adjustment, taps: Array) -> Array:
        """Return (stacks, samples, ...) for the taps of each stack, (stacks, lags, ...)."""
        warp, gains, lengths = adjustment
        return np.array(
            [
                gains[:, None] * data.reflections(warp, len(own) // 2, lengths) @ own
                for data, own in zip(self.stacks, taps, strict=True)
            ]
        )

    def slopes(self, adjustment: Adjustment, taps: Array) -> Array:
        """Return what each of the adjustment's curves does to the synthetics, sample by sample."""
        warp, gains, lengths = adjustment
        # A log is straight between its fine points, so a smaller step would show their corners.
        cell, sides = self.data.step / FINE, (1, -1)
        later, earlier = (
            self.synthetics(
                Adjustment(Warp(warp.times, warp.shifts + side * cell), gains, lengths), taps
            )
            for side in sides
        )
        longer, shorter = (
            self.synthetics(Adjustment(warp, gains, lengths * (1 + side * 0.02)), taps)
            for side in sides
        )
        by_gain = self.synthetics(adjustment, taps)
        return np.array([(later - earlier) / (2 * cell), by_gain, (longer - shorter) / 0.04])


class WellNoise(NamedTuple):
    shared: StackNoise
    levels: Array
    """They multiply its variance, at each sample of one well."""


class WellEquations:
    """Near a guess, a well's synthetics are linear in the wavelet's unknowns and in its own."""

    def __init__(
        self,
        well: WellStacks,
        basis: AdjustmentBasis,
        weights: Array,
        noise: WellNoise,
        columns: Array,
        unknowns: Array,
    ) -> None:
        """The guess is `basis.at(weights)`, and `columns @ unknowns` for each stack's taps."""
        self.well, self._unknowns, adjustment = well, unknowns, basis.at(weights)
        self.by_wavelet = well.synthetics(adjustment, columns)
        slopes = well.slopes(adjustment, columns @ unknowns)
        self.by_own = np.einsum("csn,cnw->snw", slopes, basis.curves)
        self.data = well.traces + self.by_own @ weights
        self._integrate_own(basis, noise)

    def _integrate_own(self, basis: AdjustmentBasis, noise: WellNoise) -> None:
        used, count = self.well.data.used, self.by_own.shape[2]
        in_time = StationaryNoise(1.0, noise.shared.autoregression).covariance(len(used))
        lower = linalg.cholesky(in_time[used][:, used], True, check_finite=False)
        table = np.dstack([self.by_own, self.by_wavelet, self.data]) / noise.levels[:, None] ** 0.5
        whitener = np.linalg.inv(np.linalg.cholesky(noise.shared.between))
        table = np.tensordot(whitener, table[:, used], 1)
        table = np.vstack([linalg.solve_triangular(lower, each, lower=True) for each in table])
        products = table.T @ table
        own, cross = products[:count, :count], products[:count, count:]
        sds = basis.supported_sds(own, cross @ np.append(-self._unknowns, 1))
        scales = np.outer(sds, sds)
        self.own_covariance = scales * np.linalg.inv(np.eye(count) + scales * own)
        self._regression = self.own_covariance @ cross
        rest = products[count:, count:] - cross.T @ self._regression
        self.equations = Equations(rest[:-1, :-1], rest[:-1, -1])

    def own_weights(self, unknowns: Array) -> Array:
        return self._regression @ np.append(-unknowns, 1)

    def shift_sd(self, solution: Solution) -> float:
        through_wavelet = self._regression[0, :-1]
        variance = through_wavelet @ solution.covariance @ through_wavelet
        return float(np.sqrt(self.own_covariance[0, 0] + variance))

    def errors(self, unknowns: Array, root: Array) -> tuple[Array, Array]:
        """Columns whose products sum to the noise's, and to what the wavelet's doubt adds to it."""
        fitted = self.by_wavelet @ unknowns + self.by_own @ self.own_weights(unknowns)
        of_wavelet = (self.by_wavelet - self.by_own @ self._regression[:, :-1]) @ root
        of_own = self.by_own @ square_root(self.own_covariance)
        used = self.well.data.used[:, None]
        return np.dstack([self.data - fitted, of_own, of_wavelet]) * used, of_wavelet * used
