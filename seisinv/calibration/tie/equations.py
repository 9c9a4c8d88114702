"""One well's stacks as linear in the wavelet's unknowns, with the well's own integrated out."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from seisinv.calibration.tie.search import TieData
from seisinv.calibration.tie.wavelet_prior import Equations, Solution
from seisinv.calibration.wells.warp import Warp
from seisinv.core.arrays import Array
from seisinv.core.gaussian import square_root
from seisinv.core.wavelet import impedance_operator
from seisinv.model.priors import StackNoise, StationaryNoise

_VELOCITY_ERRORS = np.array([0.004, 0.012, 0.03])
"""The sds that the relative error of a well's velocities may have. The evidence weighs them."""


class WellStacks(NamedTuple):
    """The stacks along a well, on the same samples. Each has the log that its angle sees."""

    stacks: list[TieData]
    angles: tuple[float, ...] = (0.0,)
    vs_vp: float = np.nan
    """What those logs were made with, if the stacks have angles."""

    @property
    def data(self) -> TieData:
        """Any stack, for the times and the samples that all share."""
        return self.stacks[0]

    @property
    def traces(self) -> Array:
        return np.array([each.trace for each in self.stacks])

    def synthetics(self, warp: Warp, taps: Array) -> Array:
        """Return (stacks, samples, ...) for the taps of each stack, (stacks, lags, ...)."""
        pairs = zip(self.stacks, taps, strict=True)
        return np.array([data.reflections(warp, len(own) // 2) @ own for data, own in pairs])


class WellEquations:
    """Near a guess, a well's synthetics are linear in the wavelet's unknowns and the warp's."""

    def __init__(
        self,
        well: WellStacks,
        basis: Array,
        weights: Array,
        noise: StackNoise,
        columns: Array,
        unknowns: Array,
    ) -> None:
        """The warp's shifts are `basis @ weights`, and each stack's taps `columns @ unknowns`."""
        times, half = well.data.times, columns.shape[1] // 2
        self.well, self._unknowns, warp = well, unknowns, Warp(times, basis @ weights)
        self.by_wavelet = well.synthetics(warp, columns)
        around = warp.to_log(well.data.padded_times(half))
        shifts = np.pad(basis, ((half, half), (0, 0)), "edge")
        self.by_warp = -np.array(
            [
                impedance_operator(taps, len(times)) * stack.log.slope(around) @ shifts
                for stack, taps in zip(well.stacks, columns @ unknowns, strict=True)
            ]
        )
        self.data = well.traces + self.by_warp @ weights
        self._integrate_warp(noise)

    def _integrate_warp(self, noise: StackNoise) -> None:
        used, count = self.well.data.used, self.by_warp.shape[2]
        in_time = StationaryNoise(1.0, noise.autoregression).covariance(len(used))[used][:, used]
        lower = linalg.cholesky(in_time, True, check_finite=False)
        table = np.dstack([self.by_warp, self.by_wavelet, self.data])[:, used]
        table = np.tensordot(np.linalg.inv(np.linalg.cholesky(noise.between)), table, 1)
        table = np.vstack([linalg.solve_triangular(lower, each, lower=True) for each in table])
        products = table.T @ table
        own, cross = products[:count, :count], products[:count, count:]
        sds = self._warp_sds(own, cross @ np.append(-self._unknowns, 1))
        self.warp_covariance = np.linalg.inv(own + np.diag(sds**-2.0))
        self._regression = self.warp_covariance @ cross
        rest = products[count:, count:] - cross.T @ self._regression
        self.equations = Equations(rest[:-1, :-1], rest[:-1, -1])

    def _warp_sds(self, products: Array, matches: Array) -> Array:
        """The prior of the shift, and of the stretch at the size that the data support."""
        shift = max(self.well.data.max_shift, 1e-6)
        options = [np.r_[shift, np.full(len(matches) - 1, each)] for each in _VELOCITY_ERRORS]
        log_evidences = []
        for sds in options:
            precision, pull = np.eye(len(sds)) + products * np.outer(sds, sds), sds * matches
            log_evidences.append(
                pull @ np.linalg.solve(precision, pull) - np.linalg.slogdet(precision)[1]
            )
        return np.sqrt(special.softmax(0.5 * np.array(log_evidences)) @ np.square(options))

    def warp_weights(self, unknowns: Array) -> Array:
        return self._regression @ np.append(-unknowns, 1)

    def shift_sd(self, solution: Solution) -> float:
        through_wavelet = self._regression[0, :-1]
        variance = through_wavelet @ solution.covariance @ through_wavelet
        return float(np.sqrt(self.warp_covariance[0, 0] + variance))

    def errors(self, unknowns: Array, root: Array) -> tuple[Array, Array]:
        """Columns whose products sum to the noise's, and to what the wavelet's doubt adds to it."""
        fitted = self.by_wavelet @ unknowns + self.by_warp @ self.warp_weights(unknowns)
        of_wavelet = (self.by_wavelet - self.by_warp @ self._regression[:, :-1]) @ root
        of_warp = self.by_warp @ square_root(self.warp_covariance)
        used = self.well.data.used[:, None]
        return np.dstack([self.data - fitted, of_warp, of_wavelet]) * used, of_wavelet * used
