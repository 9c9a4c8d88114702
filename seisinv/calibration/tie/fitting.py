"""The fine tie: one wavelet and noise for all wells, and a warp for each.

Near a guess the synthetic is linear in the wavelet's unknowns and the warp's, so each round is a
Gaussian posterior. A well's warp is integrated out on its own, so the work grows with the number
of wells and no faster.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from seisinv.calibration.noise import fit_noise, lag_products
from seisinv.calibration.tie.search import JointSearch, TieData
from seisinv.calibration.tie.wavelet_prior import PHASE, Equations, Shape, Solution, WaveletPrior
from seisinv.calibration.wells.warp import Warp, stretch_basis
from seisinv.core import wavelet
from seisinv.core.arrays import Array, squared_norms
from seisinv.core.gaussian import square_root
from seisinv.model.priors import StationaryNoise

_ROUNDS = 5
_VELOCITY_ERRORS = np.array([0.004, 0.012, 0.03])
"""The sds that the relative error of a well's velocities may have. The evidence weighs them."""
_LARGEST_TURN, _LARGEST_MOVE = 0.6, 0.2
"""As far as one round may move the phase, in radians, and a warp, in dominant periods."""
_NOISE_MEMORY = 1.0
"""The order of the noise's autoregression, in dominant periods; at least 6."""


class WellEquations:
    """One well's data as linear in the unknowns, with those of its warp integrated out."""

    def __init__(
        self,
        well: TieData,
        basis: Array,
        weights: Array,
        noise: StationaryNoise,
        columns: Array,
        unknowns: Array,
    ) -> None:
        """The warp's shifts are `basis @ weights`, and the wavelet's taps `columns @ unknowns`."""
        half, warp = len(columns) // 2, Warp(well.times, basis @ weights)
        self.well, self._unknowns = well, unknowns
        self.by_wavelet = well.reflections(warp, half) @ columns
        slope = well.log.slope(warp.to_log(well.padded_times(half)))
        moved = -slope[:, None] * np.pad(basis, ((half, half), (0, 0)), "edge")
        self.by_warp = wavelet.impedance_operator(columns @ unknowns, len(well.times)) @ moved
        self.data = well.trace + self.by_warp @ weights
        self._integrate_warp(noise)

    def _integrate_warp(self, noise: StationaryNoise) -> None:
        used, count = self.well.used, self.by_warp.shape[1]
        lower = linalg.cholesky(
            noise.covariance(len(used))[used][:, used], True, check_finite=False
        )
        table = np.column_stack([self.by_warp, self.by_wavelet, self.data])[used]
        table = linalg.solve_triangular(lower, table, lower=True, check_finite=False)
        products = table.T @ table
        own, cross, rest = (
            products[:count, :count],
            products[:count, count:],
            products[count:, count:],
        )
        sds = self._warp_sds(own, cross @ np.append(-self._unknowns, 1))
        self.warp_covariance = np.linalg.inv(own + np.diag(sds**-2.0))
        self._regression = self.warp_covariance @ cross
        rest = rest - cross.T @ self._regression
        self.equations = Equations(rest[:-1, :-1], rest[:-1, -1])

    def _warp_sds(self, products: Array, matches: Array) -> Array:
        """The prior of the shift, and of the stretch at the size that the data support."""
        shift = max(self.well.max_shift, 1e-6)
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
        noise = np.column_stack([self.data - fitted, of_warp, of_wavelet])
        return noise * self.well.used[:, None], of_wavelet * self.well.used[:, None]


@dataclass(frozen=True)
class Tie:
    prior: WaveletPrior
    shape: Shape
    solution: Solution
    warps: list[Warp]
    noise: StationaryNoise
    """With what the wavelet's uncertainty does to a trace, which is noise to whoever uses it."""
    wells: list[WellEquations]
    weights: Array

    @property
    def taps(self) -> Array:
        return self.prior.at(wavelet.reflection_lags(self.prior.half_length), self.shape)

    def relative_gain(self, index: int) -> float:
        """What one well alone would multiply the wavelet by."""
        (products, matches), unknowns = self.wells[index].equations, self.solution.mean
        return float(unknowns @ matches / (unknowns @ products @ unknowns + 1e-300))

    def taps_without(self, index: int) -> Array:
        """From all wells but one."""
        others = self.weights * (np.arange(len(self.wells)) != index)
        solution = self.prior.solve(_summed(self.wells, others), self.shape)
        shape = self.prior.moved(self.shape, solution.mean)
        return self.prior.at(wavelet.reflection_lags(self.prior.half_length), shape)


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

    def fit(self, wells: list[TieData], may_stretch: list[bool]) -> Tie:
        prior, lags = self.prior, wavelet.reflection_lags(self.prior.half_length)
        start = self.search.start(wells, may_stretch, self.weights)
        bases = [_warp_basis(*each) for each in zip(wells, may_stretch, strict=True)]
        weights = [_straight(*each) for each in zip(bases, start.warps, strict=True)]
        shape = prior.ricker(start.period, start.phase, 1.0)
        gain, residuals = self._first_gain(wells, start.warps, prior.at(lags, shape))
        shape = shape._replace(gain=gain)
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
            reach = _LARGEST_MOVE * prior.period * wells[0].step
            weights = [_towards(*each, reach) for each in zip(bases, weights, targets, strict=True)]
        warps = [Warp(w.times, b @ x) for w, b, x in zip(wells, bases, weights, strict=True)]
        noise = self._pooled_noise(wells, [np.hstack(each) for each in errors])
        return Tie(prior, shape, solution, warps, noise, parts, self.weights)

    def _first_gain(
        self, wells: list[TieData], warps: list[Warp], taps: Array
    ) -> tuple[float, list[Array]]:
        """By least squares, with what it leaves of each trace."""
        synthetics = [
            well.reflections(warp, self.prior.half_length) @ taps * well.used
            for well, warp in zip(wells, warps, strict=True)
        ]
        pairs = list(zip(wells, synthetics, strict=True))
        match = self.weights @ [well.trace @ synthetic for well, synthetic in pairs]
        gain = float(match / (self.weights @ [each @ each for each in synthetics] + 1e-300))
        return gain, [well.trace * well.used - gain * synthetic for well, synthetic in pairs]

    def _pooled_noise(self, wells: list[TieData], errors: list[Array]) -> StationaryNoise:
        samples = self.weights @ [well.used.sum() for well in wells]
        order = int(np.clip(round(_NOISE_MEMORY * self.prior.period), 6, max(6, samples // 8)))
        products = self.weights @ np.array([lag_products(each, order) for each in errors])
        # Even a perfect tie has noise.
        products[0] += 1e-6 * self.weights @ [squared_norms(w.trace[w.used]) for w in wells]
        return fit_noise(products / samples)

    def _each_noise(self, wells: list[TieData], errors: list[Array]) -> list[StationaryNoise]:
        """Of one colour, at each well's own level, so that a poor well counts for less."""
        pooled = self._pooled_noise(wells, errors)
        levels = [
            np.square(e).sum() / well.used.sum() for well, e in zip(wells, errors, strict=True)
        ]
        least = 0.2 * pooled.variance
        return [StationaryNoise(max(level, least), pooled.autoregression) for level in levels]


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
