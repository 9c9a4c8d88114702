"""The fine tie: one wavelet and noise for all wells and stacks, and an adjustment of each well.

Near a guess the synthetics are linear in all unknowns, so each round is a Gaussian posterior. The
stacks are fitted together: what they share of the noise then cancels, and it is the differences
between them that tell the fluid.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from seisinv.calibration.noise import fit_noise, lag_products
from seisinv.calibration.tie.adjustment import Adjustment, AdjustmentBasis
from seisinv.calibration.tie.equations import WellEquations, WellNoise, WellStacks
from seisinv.calibration.tie.search import JointSearch, TieData
from seisinv.calibration.tie.wavelet_prior import PHASE, Equations, Shape, Solution, WaveletPrior
from seisinv.calibration.wells.warp import Warp
from seisinv.core.arrays import Array, squared_norms
from seisinv.core.gaussian import square_root
from seisinv.model.priors import StackNoise, StationaryNoise

_ROUNDS = 5
_LARGEST_TURN, _LARGEST_MOVE = 0.6, 0.2
"""As far as one round may move the phase, in radians, and a warp, in dominant periods."""
_LARGEST_FADING = 0.7, 0.2
"""The same for the logarithms of the wavelet's gain and length."""
_NOISE_MEMORY = 1.0
"""The order of the noise's autoregression, in dominant periods; at least 6."""
_LEAST_OWN_NOISE = 0.01
"""A share of each stack's noise, so that no difference of stacks is taken to be free of it."""


@dataclass(frozen=True)
class Tie:
    prior: WaveletPrior
    shape: Shape
    solution: Solution
    adjustments: list[Adjustment]
    noises: StackNoise
    """With what the wavelet's uncertainty does to a trace, which is noise to whoever uses it."""
    wells: list[WellEquations]
    weights: Array

    @property
    def warps(self) -> list[Warp]:
        return [each.warp for each in self.adjustments]

    @property
    def noise(self) -> StationaryNoise:
        """That of the nearest stack."""
        variance = np.diag(self.noises.between)[self.prior.nearest]
        return StationaryNoise(float(variance), self.noises.autoregression)

    def taps(self, later: float = 0.0) -> Array:
        """Return those of the nearest stack, taken so many samples later."""
        return self.prior.at(self.prior.lags + later, self.shape)[self.prior.nearest]

    def synthetics(self, index: int) -> Array:
        """Return one well's, (stacks, samples)."""
        taps = self.prior.at(self.prior.lags, self.shape)
        return self.wells[index].well.synthetics(self.adjustments[index], taps)

    def balanced(self, index: int) -> TieData:
        """Return one well's nearest stack, brought to the wavelet's gain at all times."""
        data = self.wells[index].well.stacks[self.prior.nearest]
        return replace(data, trace=data.trace / self.adjustments[index].gains)

    def relative_gain(self, index: int) -> float:
        """What one well alone would multiply the wavelet by."""
        (products, matches), unknowns = self.wells[index].equations, self.solution.mean
        return float(unknowns @ matches / (unknowns @ products @ unknowns + 1e-300))

    def taps_without(self, index: int) -> Array:
        """From all wells but one."""
        others = self.weights * (np.arange(len(self.wells)) != index)
        solution = self.prior.solve(_summed(self.wells, others), self.shape)
        return replace(self, shape=self.prior.moved(self.shape, solution.mean)).taps()


class Fitter(NamedTuple):
    """What the fits of the same wells share."""

    search: JointSearch
    prior: WaveletPrior
    weights: Array
    """1 for each well that has a say in wavelet and noise, and else 0."""

    @classmethod
    def of(cls, wells: list[TieData], trusted: list[bool], polarity: str | None) -> "Fitter":
        search = JointSearch(wells)
        counts = np.array(trusted) | (not any(trusted))
        counted = [well for well, count in zip(wells, counts, strict=True) if count]
        return cls(search, WaveletPrior.of(counted, search.period, polarity), counts * 1.0)

    def fit(self, wells: list[WellStacks], may_stretch: list[bool]) -> Tie:
        """Take Gauss-Newton steps from the coarse tie, and fit the noise again after each."""
        prior, lags = self.prior, self.prior.lags
        nearest = [well.stacks[prior.nearest] for well in wells]
        start = self.search.start(nearest, may_stretch, self.weights)
        bases = [
            AdjustmentBasis.of(well.data, is_free, well.focus)
            for well, is_free in zip(wells, may_stretch, strict=True)
        ]
        weights = list(map(AdjustmentBasis.straight, bases, start.warps))
        adjustments = list(map(AdjustmentBasis.at, bases, weights))
        reach = np.array([_LARGEST_MOVE * prior.period * nearest[0].step, *_LARGEST_FADING])
        unit = prior.ricker(start.period, start.phase, np.ones(len(prior.angles)))
        gains, residuals = self._first_gains(wells, adjustments, prior.at(lags, unit))
        shape = prior.ricker(start.period, start.phase, gains)
        noises = self._each_noise(wells, residuals)
        for _ in range(_ROUNDS):
            columns, unknowns = prior.columns(lags, shape), prior.unknowns(shape)
            parts = [
                WellEquations(*each, columns, unknowns)
                for each in zip(wells, bases, weights, noises, strict=True)
            ]
            solution = prior.solve(_summed(parts, self.weights), shape)
            root = _root(solution.covariance)
            errors = [part.errors(solution.mean, root) for part in parts]
            noises = self._each_noise(wells, [noise for noise, _ in errors])
            share = min(1.0, _LARGEST_TURN / max(abs(solution.mean[PHASE]), 1e-9))
            shape = prior.moved(shape, solution.mean, share)
            reached = unknowns + share * (solution.mean - unknowns)
            weights = [
                basis.towards(own, part.own_weights(reached), reach)
                for basis, own, part in zip(bases, weights, parts, strict=True)
            ]
        adjustments = list(map(AdjustmentBasis.at, bases, weights))
        says = [well.says() for well in wells]
        noise = self._pooled_noise(wells, [np.dstack(each) for each in errors], says)
        return Tie(prior, shape, solution, adjustments, noise, parts, self.weights)

    def _first_gains(
        self, wells: list[WellStacks], adjustments: list[Adjustment], taps: Array
    ) -> tuple[Array, list[Array]]:
        """Find each stack's gain by least squares, with what it leaves of each well's traces."""
        pairs = [
            (well.traces * well.data.used, well.synthetics(each, taps) * well.data.used)
            for well, each in zip(wells, adjustments, strict=True)
        ]
        match = self.weights @ [(traces * made).sum(axis=1) for traces, made in pairs]
        gains = match / (self.weights @ [squared_norms(made) for _, made in pairs] + 1e-300)
        return gains, [(traces - gains[:, None] * made)[..., None] for traces, made in pairs]

    def _pooled_noise(
        self, wells: list[WellStacks], errors: list[Array], says: list[Array]
    ) -> StackNoise:
        """Fit one noise to all wells, in which each sample counts as much as `says` has it.

        Its colour is that of the stacks' independent combinations, so that small ones count too.
        """
        errors = [each * np.sqrt(say)[:, None] for each, say in zip(errors, says, strict=True)]
        samples = float(self.weights @ [a @ w.data.used for w, a in zip(wells, says, strict=True)])
        order = int(np.clip(round(_NOISE_MEMORY * self.prior.period), 6, max(6, samples // 8)))
        products = [np.tensordot(each, each, ((1, 2), (1, 2))) for each in errors]
        between = np.tensordot(self.weights, products, 1)
        # Even a perfect tie has noise.
        floor = 1e-6 * self.weights @ [squared_norms(w.traces[:, w.data.used]) for w in wells]
        own = _LEAST_OWN_NOISE * np.diag(between) + floor
        between = (1 - _LEAST_OWN_NOISE) * between + np.diag(own)
        whitener = np.linalg.inv(np.linalg.cholesky(between))
        by_lag = self.weights @ [lag_products(whitener @ e.swapaxes(0, 1), order) for e in errors]
        by_lag[0] += squared_norms(whitener.T) @ floor
        return StackNoise(between / samples, fit_noise(by_lag).autoregression)

    def _each_noise(self, wells: list[WellStacks], errors: list[Array]) -> list[WellNoise]:
        """Fit one colour, and a level for each well and time, so that poor data count for less."""
        pooled = self._pooled_noise(wells, errors, [well.data.used * 1.0 for well in wells])
        noises = []
        for well, own in zip(wells, errors, strict=True):
            power = np.mean(squared_norms(own) / np.diag(pooled.between)[:, None], axis=0)
            nearness = well.nearness()
            levels = nearness @ power / (nearness @ well.data.used)
            noises.append(WellNoise(pooled, np.maximum(levels, 0.2)))
        return noises


def _summed(parts: list[WellEquations], weights: Array) -> Equations:
    products = np.tensordot(weights, [part.equations.products for part in parts], 1)
    return Equations(products, weights @ np.array([part.equations.matches for part in parts]))


def _root(covariance: Array) -> Array:
    """Of unknowns whose units differ by many powers of ten."""
    sds = np.sqrt(np.maximum(np.diag(covariance), 1e-300))
    return sds[:, None] * square_root(covariance / sds / sds[:, None])
