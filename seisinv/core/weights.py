"""Summing the candidates' likelihoods by top, by base and by thickness."""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array, Indices, pieces
from seisinv.core.gaussian import log_normal_density
from seisinv.core.likelihood import Evidence, ZoneLikelihood

_SAFE_EXPONENT = 600
"""A sum above e⁻⁶⁰⁰ cannot notice the terms that underflow at e⁻⁷⁰⁸."""


@dataclass
class WeightSums:
    """Sums of `likelihood / exp(log_unit)` over the zones. Traces are on the last axis."""

    top: Array
    base: Array
    thickness: Array
    log_unit: Array
    best: Indices

    def put(self, traces: slice | Indices, part: "WeightSums") -> None:
        for name, values in vars(part).items():
            getattr(self, name)[..., traces] = values


def sum_scores(likelihood: ZoneLikelihood, evidence: Evidence) -> WeightSums:
    """The general way: exponentiate every candidate's score."""
    grid, count = likelihood.grid, len(evidence)
    sums = WeightSums(
        np.empty((len(grid.tops), count)),
        np.empty((len(grid.bases), count)),
        np.empty((len(grid.thicknesses), count)),
        np.empty(count),
        np.empty(count, dtype=np.intp),
    )
    for traces in pieces(count, len(grid), at_least=8):
        weights = likelihood.score(evidence[traces]).log_likelihood[:-1]
        peak = weights.max(axis=0)
        best = (weights == peak).argmax(axis=0)
        weights -= np.where(np.isfinite(peak), peak, 0.0)
        np.exp(weights, out=weights)
        sums.put(traces, WeightSums(*grid.marginals(weights), peak, best))
    return sums


class FactorisedWeights:
    """The fast way, for a fixed contrast and a known scale.

    The likelihood ratio `exp(δ b − δ² g / 2)` is then a top's factor times a base's factor times
    a matrix that all traces share, so a trace needs an exponential for each edge only.
    """

    def __init__(self, likelihood: ZoneLikelihood) -> None:
        self._likelihood = likelihood
        grid = likelihood.grid
        log_shared = -0.5 * likelihood.contrast**2 * likelihood.energy[:-1]
        self._log_peak = log_shared.max()
        self._shared = np.exp(log_shared - self._log_peak)
        self._matrix = grid.as_matrix(self._shared, 0.0)

    @staticmethod
    def applies_to(likelihood: ZoneLikelihood) -> bool:
        return not (likelihood.contrast_sd or likelihood.scale or likelihood.is_constrained)

    def __call__(self, evidence: Evidence) -> WeightSums:
        likelihood, model = self._likelihood, self._likelihood.model
        at_edges = evidence.whitened.at_edges
        top, top_unit = _scaled_exp(-likelihood.contrast * at_edges[likelihood.top_edges])
        base, base_unit = _scaled_exp(likelihood.contrast * at_edges[likelihood.base_edges])
        no_zone = log_normal_density(evidence.whitened.distance, model.rank, model.log_determinant)
        by_top = top * (self._matrix @ base)
        sums = WeightSums(
            by_top,
            base * (self._matrix.T @ top),
            self._by_thickness(top, base),
            no_zone + top_unit + base_unit + self._log_peak,
            self._best(top, base, by_top),
        )
        underflowed = np.flatnonzero(by_top.sum(axis=0) < np.exp(-_SAFE_EXPONENT))
        if len(underflowed):
            sums.put(underflowed, sum_scores(likelihood, evidence[underflowed]))
        return sums

    def _by_thickness(self, top: Array, base: Array) -> Array:
        diagonals = self._likelihood.grid.diagonals
        sums, scratch = np.empty((len(diagonals), top.shape[1])), np.empty_like(top)
        for row, diagonal in enumerate(diagonals):
            pairs = scratch[: diagonal.tops.stop - diagonal.tops.start]
            np.multiply(top[diagonal.tops], base[diagonal.bases], out=pairs)
            np.dot(self._shared[diagonal.candidates], pairs, out=sums[row])
        return sums

    def _best(self, top: Array, base: Array, by_top: Array) -> Indices:
        """The heaviest candidate. A top whose whole sum is below one candidate cannot hold it."""
        base = np.ascontiguousarray(base.T)

        def best_base(tops: Indices, traces: Indices) -> tuple[Indices, Array]:
            weights = self._matrix.take(tops, axis=0)
            weights *= base.take(traces, axis=0)
            bases = weights.argmax(axis=1)
            return bases, weights[np.arange(len(tops)), bases] * top[tops, traces]

        everyone = np.arange(len(base))
        best_tops = by_top.argmax(axis=0)
        best_bases, heaviest = best_base(best_tops, everyone)
        rivals = by_top > heaviest
        rivals[best_tops, everyone] = False
        all_tops, all_traces = np.nonzero(rivals)
        for part in pieces(len(all_tops), base.shape[1]):
            tops, traces = all_tops[part], all_traces[part]
            bases, weights = best_base(tops, traces)
            np.maximum.at(heaviest, traces, weights)
            won = weights == heaviest[traces]
            best_tops[traces[won]], best_bases[traces[won]] = tops[won], bases[won]
        return self._likelihood.grid.numbers[best_tops, best_bases]


def _scaled_exp(exponents: Array) -> tuple[Array, Array]:
    """Exponentials with each column's largest scaled to 1, and the log of that unit."""
    unit = exponents.max(axis=0)
    exponents -= unit
    return np.exp(exponents, out=exponents), unit
