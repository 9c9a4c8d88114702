"""Summing the candidates' likelihoods by top, by base and by thickness."""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array, Indices, at, pieces
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood

_SAFE_EXPONENT = 600
"""Traces whose weights span more than this, in the logarithm, are summed the general way."""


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
    for traces in grid.pieces(count):
        weights = likelihood.score(evidence[traces]).log_likelihood[grid.zones]
        peak = weights.max(axis=0)
        best = (weights == peak).argmax(axis=0)
        weights -= np.where(np.isfinite(peak), peak, 0.0)
        if not likelihood.is_constrained:  # exp is slow near underflow, and e⁻⁵⁰⁰ is as good as 0.
            np.maximum(weights, -500, out=weights)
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
        log_shared = -0.5 * likelihood.expected_match[grid.zones] @ likelihood.contrast.mean
        self._log_peak = log_shared.max()
        self._shared = np.exp(log_shared - self._log_peak)
        self._matrix = grid.as_matrix(self._shared, 0.0)

    @staticmethod
    def applies_to(likelihood: ZoneLikelihood) -> bool:
        return not (
            likelihood.contrast.covariance.any() or likelihood.scale or likelihood.is_constrained
        )

    def __call__(self, evidence: Evidence) -> WeightSums:
        likelihood, grid = self._likelihood, self._likelihood.grid
        factors = np.einsum("p,pet->et", likelihood.contrast.mean, evidence.whitened.at_edges)
        low, high = factors.min(axis=0), factors.max(axis=0)
        factors -= (low + high) / 2
        factors[:, high - low > _SAFE_EXPONENT] = 0.0
        np.exp(factors, out=factors)
        top, base = 1 / factors[grid.top_edges], factors[grid.base_edges]
        no_zone = likelihood.model.log_evidence(evidence.whitened.distance)
        by_top = top * (self._matrix @ base)
        sums = WeightSums(
            by_top,
            base * (self._matrix.T @ top),
            self._by_thickness(top, base),
            no_zone + self._log_peak,
            self._best(top, base, by_top),
        )
        # A term lost to underflow is below e⁻⁷⁰⁸ times the largest product of two factors.
        room = high - low - _SAFE_EXPONENT
        unsafe = np.flatnonzero((room > 0) | (by_top.sum(axis=0) < np.exp(np.minimum(room, 0.0))))
        if len(unsafe):
            sums.put(unsafe, sum_scores(likelihood, evidence[unsafe]))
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
        base, rivals = base.T.copy(), by_top.T.copy()

        def best_base(tops: Indices, traces: Indices) -> tuple[Indices, Array]:
            weights = self._matrix.take(tops, axis=0)
            weights *= base.take(traces, axis=0)
            bases = weights.argmax(axis=1)
            return bases, at(weights, np.arange(len(tops)), bases) * at(top, tops, traces)

        everyone = np.arange(len(base))
        best_tops = rivals.argmax(axis=1)
        best_bases, heaviest = best_base(best_tops, everyone)
        rivals[everyone, best_tops] = 0.0
        all_traces, all_tops = np.divmod(np.flatnonzero(rivals > heaviest[:, None]), len(by_top))
        for part in pieces(len(all_tops), base.shape[1]):
            tops, traces = all_tops[part], all_traces[part]
            bases, weights = best_base(tops, traces)
            np.maximum.at(heaviest, traces, weights)
            won = weights == heaviest[traces]
            best_tops[traces[won]], best_bases[traces[won]] = tops[won], bases[won]
        return self._likelihood.grid.numbers[best_tops, best_bases]
