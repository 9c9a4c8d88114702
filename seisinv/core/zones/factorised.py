"""A fast way to sum over boxes of one fixed contrast, under an even prior and a known scale.

The likelihood ratio `exp(δ b − δ² g / 2)` is then a top's factor times a base's factor times a
matrix that all traces share, so a trace needs an exponential for each edge only.
"""

import numpy as np

from seisinv.core.arrays import Array, Indices, at, pieces
from seisinv.core.zones.basis import StepBasis
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood
from seisinv.core.zones.prior import ZonePrior
from seisinv.core.zones.weights import ZoneSums, ZoneWeights

_SAFE_EXPONENT = 600
"""Traces whose weights span more than this, in the logarithm, are summed the general way."""


class FactorisedSums:
    def __init__(self, likelihood: ZoneLikelihood, general: ZoneWeights) -> None:
        self._likelihood, self._general, grid = likelihood, general, likelihood.grid
        log_shared = -0.5 * likelihood.expected_match[grid.zones] @ likelihood.contrast.mean
        self._log_peak = log_shared.max()
        self._shared = np.exp(log_shared - self._log_peak)
        self._matrix = grid.as_matrix(self._shared, 0.0)

    @staticmethod
    def applies_to(likelihoods: list[ZoneLikelihood], prior: ZonePrior) -> bool:
        first, by_zone = likelihoods[0], prior.by_zone(likelihoods[0].grid)
        is_box = len(likelihoods) == 1 and isinstance(first.basis, StepBasis)
        is_fixed = first.is_quadratic and not first.contrast.covariance.any()
        return is_box and is_fixed and np.allclose(by_zone * len(by_zone), 1, rtol=1e-12, atol=0)

    def __call__(self, evidence: Evidence) -> ZoneSums:
        runs = list(pieces(len(evidence), 2 * len(self._likelihood.grid.edges), 1000))
        return ZoneSums.joined([self._sums(evidence[some]) for some in runs or [slice(None)]])

    def _sums(self, evidence: Evidence) -> ZoneSums:
        likelihood, grid = self._likelihood, self._likelihood.grid
        factors = np.einsum("p,pet->et", likelihood.contrast.mean, evidence.whitened.products)
        low, high = factors.min(axis=0), factors.max(axis=0)
        factors -= (low + high) / 2
        factors[:, high - low > _SAFE_EXPONENT] = 0.0
        np.exp(factors, out=factors)
        top, base = 1 / factors[grid.top_edges], factors[grid.base_edges]
        by_top = top * (self._matrix @ base)
        total, corners = np.maximum(by_top.sum(axis=0), 1e-300), grid.limits.corners
        on_corners = top[grid.top_index[corners]] * base[grid.base_index[corners]]
        log_unit = likelihood.model.log_evidence(evidence.whitened.distance) + self._log_peak
        sums = ZoneSums(
            top=by_top,
            base=base * (self._matrix.T @ top),
            by_class=self._by_thickness(top, base)[None],
            on_corners=self._shared[corners] @ on_corners,
            best=self._best(top, base, by_top),
            best_class=np.zeros(len(evidence), np.intp),
            log_likelihood=log_unit + np.log(total) - np.log(len(grid)),
        )
        for marginal in (sums.top, sums.base, sums.by_class, sums.on_corners):
            marginal *= 1 / total
        # A term lost to underflow is below e⁻⁷⁰⁸ times the largest product of two factors.
        room = high - low - _SAFE_EXPONENT
        unsafe = np.flatnonzero((room > 0) | (total < np.exp(np.minimum(room, 0.0))))
        if len(unsafe):
            sums.put(unsafe, self._general.sums(evidence[unsafe]))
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
        """Find the heaviest zone. A top whose whole sum is below one zone's cannot hold it."""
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
