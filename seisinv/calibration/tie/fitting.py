"""The fine tie: one wavelet and noise for all wells and stacks, and a warp for each well.

Near a guess the synthetics are linear in all unknowns, so each round is a Gaussian posterior. The
stacks are fitted together: what they share of the noise then cancels, and it is the differences
between them that tell the fluid.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from seisinv.calibration.noise import fit_noise, lag_products
from seisinv.calibration.tie.equations import WellEquations, WellStacks
from seisinv.calibration.tie.search import JointSearch, TieData
from seisinv.calibration.tie.wavelet_prior import PHASE, Equations, Shape, Solution, WaveletPrior
from seisinv.calibration.wells.warp import Warp, stretch_basis
from seisinv.core.arrays import Array, squared_norms
from seisinv.core.gaussian import square_root
from seisinv.model.priors import StackNoise, StationaryNoise

_ROUNDS = 5
_LARGEST_TURN, _LARGEST_MOVE = 0.6, 0.2
"""As far as one round may move the phase, in radians, and a warp, in dominant periods."""
_NOISE_MEMORY = 1.0
"""The order of the noise's autoregression, in dominant periods; at least 6."""
_LEAST_OWN_NOISE = 0.01
"""A share of each stack's noise, so that no difference of stacks is taken to be free of it."""


@dataclass(frozen=True)
class Tie:
    prior: WaveletPrior
    shape: Shape
    solution: Solution
    warps: list[Warp]
    noises: StackNoise
    """With what the wavelet's uncertainty does to a trace, which is noise to whoever uses it."""
    wells: list[WellEquations]
    weights: Array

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
        return self.wells[index].well.synthetics(self.warps[index], taps)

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
        bases = [_warp_basis(*each) for each in zip(nearest, may_stretch, strict=True)]
        weights = [_straight(*each) for each in zip(bases, start.warps, strict=True)]
        unit = prior.ricker(start.period, start.phase, np.ones(len(prior.angles)))
        gains, residuals = self._first_gains(wells, start.warps, prior.at(lags, unit))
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
            targets = [
                part.warp_weights(unknowns + share * (solution.mean - unknowns)) for part in parts
            ]
            reach = _LARGEST_MOVE * prior.period * nearest[0].step
            weights = [_towards(*each, reach) for each in zip(bases, weights, targets, strict=True)]
        warps = [Warp(w.times, b @ x) for w, b, x in zip(nearest, bases, weights, strict=True)]
        noise = self._pooled_noise(wells, [np.dstack(each) for each in errors])
        return Tie(prior, shape, solution, warps, noise, parts, self.weights)

    def _first_gains(
        self, wells: list[WellStacks], warps: list[Warp], taps: Array
    ) -> tuple[Array, list[Array]]:
        """Find each stack's gain by least squares, with what it leaves of each well's traces."""
        pairs = [
            (well.traces * well.data.used, well.synthetics(warp, taps) * well.data.used)
            for well, warp in zip(wells, warps, strict=True)
        ]
        match = self.weights @ [(traces * made).sum(axis=1) for traces, made in pairs]
        gains = match / (self.weights @ [squared_norms(made) for _, made in pairs] + 1e-300)
        return gains, [(traces - gains[:, None] * made)[..., None] for traces, made in pairs]

    def _pooled_noise(self, wells: list[WellStacks], errors: list[Array]) -> StackNoise:
        """Its colour is that of the stacks' independent combinations, so that small ones count."""
        samples = self.weights @ [well.data.used.sum() for well in wells]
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

    def _each_noise(self, wells: list[WellStacks], errors: list[Array]) -> list[StackNoise]:
        """Of one colour, at each well's own level, so that a poor well counts for less."""
        pooled = self._pooled_noise(wells, errors)
        levels = [
            np.mean(np.square(each).sum(axis=(1, 2)) / np.diag(pooled.between)) / w.data.used.sum()
            for w, each in zip(wells, errors, strict=True)
        ]
        return [replace(pooled, between=max(level, 0.2) * pooled.between) for level in levels]


def _summed(parts: list[WellEquations], weights: Array) -> Equations:
    products = np.tensordot(weights, [part.equations.products for part in parts], 1)
    return Equations(products, weights @ np.array([part.equations.matches for part in parts]))


def _root(covariance: Array) -> Array:
    """Of unknowns whose units differ by many powers of ten."""
    sds = np.sqrt(np.maximum(np.diag(covariance), 1e-300))
    return sds[:, None] * square_root(covariance / sds / sds[:, None])


def _warp_basis(well: TieData, may_stretch: bool) -> Array:
    shift = np.ones((len(well.times), 1))
    return np.hstack([shift, stretch_basis(well.times)]) if may_stretch else shift


def _straight(basis: Array, warp: Warp) -> Array:
    """The weights that give a straight warp."""
    weights = np.linalg.lstsq(basis[:, :2], warp.shifts, rcond=None)[0]
    return np.pad(weights, (0, basis.shape[1] - len(weights)))


def _towards(basis: Array, weights: Array, target: Array, reach: float) -> Array:
    """As far as the linear model holds."""
    furthest = np.abs(basis @ (target - weights)).max()
    return weights + (target - weights) * min(1.0, reach / max(furthest, 1e-9))
