"""Zones summed over their tops, a thickness at a time, under any prior for the top.

This is the form in which neighbouring traces tell each other about their zones.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.zones.grid import Diagonal
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood

_SINGLE_PRECISION_BELOW = 200.0
"""A separation at which log-likelihoods still keep three decimals in single precision."""

_NEGLIGIBLE = -60.0
"""In the logarithm. `exp` is slow near underflow."""


class Spread(NamedTuple):
    """Probabilities of thickness, spread over the tops. Traces are on the last axis."""

    top: Array
    base: Array
    on_limits: Array
    heaviest: Array
    """The probability of the best candidate of each thickness."""


class ByThickness:
    def __init__(self, likelihood: ZoneLikelihood, top_weights: Array) -> None:
        self.likelihood, self.grid = likelihood, likelihood.grid
        grid = self.grid
        weights = top_weights[grid.top_index]
        totals = grid.marginals(weights[:, None]).thickness[:, 0]
        self.log_top = np.log(weights / totals[grid.thickness - grid.thicknesses[0]])
        """The log prior of each zone, given its thickness."""
        self.log_room = np.log(np.minimum(2 * totals / totals.max(), 1))
        """Of each thickness: negative if the ranges leave it only tops that are unlikely."""
        self._is_quadratic = likelihood.scale is None and not likelihood.is_constrained
        is_mild = likelihood.separation.max() < _SINGLE_PRECISION_BELOW
        self._type: Any = np.float32 if is_mild and self._is_quadratic else np.float64

        # Against no zone, the log-likelihood is γ + βᵀb + ½ bᵀV b.
        delta, expected = likelihood.contrast.mean, likelihood.expected_match[grid.zones]
        covariance = likelihood.left_over[grid.zones]
        linear = delta - np.einsum("cpq,cq->cp", covariance, expected)
        constant = -0.5 * ((expected * linear).sum(axis=1) + likelihood.log_widening[grid.zones])
        self._constant = (constant + self.log_top).astype(self._type)[:, None]
        self._linear = linear.T.astype(self._type)[..., None]
        halved = np.tril(covariance) - 0.5 * covariance * np.eye(len(delta))
        self._quadratic = np.moveaxis(halved, 0, -1).astype(self._type)[..., None]

    def _log_ratios(self, c: Array, diagonal: Diagonal) -> Array:
        grid, zones = self.grid, diagonal.candidates
        b = c[:, grid.base_edges][:, diagonal.bases] - c[:, grid.top_edges][:, diagonal.tops]
        total = self._constant[zones]
        for p in range(len(b)):
            term = b[0] * self._quadratic[p, 0, zones]
            for q in range(1, p + 1):
                term += b[q] * self._quadratic[p, q, zones]
            term += self._linear[p, zones]
            term *= b[p]
            total = np.add(term, total, out=term)
        return total

    def _weights(self, evidence: Evidence) -> Iterator[tuple[Array, Array]]:
        """For each thickness, the log of its heaviest zone, and all its zones against that."""
        likelihood = self.likelihood
        c: Array = evidence.whitened.at_edges.astype(self._type)
        unit = self.log_unit(evidence)
        for diagonal in self.grid.diagonals:
            if self._is_quadratic:
                logs = self._log_ratios(c, diagonal)
            else:
                logs = likelihood.score(evidence, diagonal.candidates).log_likelihood
                logs += self.log_top[diagonal.candidates, None] - unit
            peak = logs.max(axis=0)
            logs -= np.where(np.isfinite(peak), peak, 0) if likelihood.is_constrained else peak
            logs.clip(_NEGLIGIBLE, 0.0, out=logs)  # In half the time of `maximum`.
            yield peak, np.exp(logs, out=logs)

    def log_unit(self, evidence: Evidence) -> Array:
        """What `log_likelihood` counts from: the Gaussian log-likelihood of no zone."""
        return self.likelihood.model.log_evidence(evidence.whitened.distance)

    def log_likelihood(self, evidence: Evidence) -> Array:
        """`log p(d | thickness)` less `log_unit`, (thicknesses, traces)."""
        sums = [peak + np.log(weights.sum(axis=0)) for peak, weights in self._weights(evidence)]
        return np.array(sums)

    def spread(self, evidence: Evidence, thickness: Array) -> tuple[Spread, Array]:
        """Each trace's exact posterior of the top, given each thickness; and `log_likelihood`."""
        grid, count = self.grid, len(evidence)
        top = np.zeros((len(grid.tops), count), self._type)
        base = np.zeros((len(grid.bases), count), self._type)
        heaviest, log_likelihood = np.empty((2, *thickness.shape), self._type)
        corners = np.zeros(count)
        for row, (peak, weights) in enumerate(self._weights(evidence)):
            diagonal, total = grid.diagonals[row], weights.sum(axis=0)
            log_likelihood[row], heaviest[row] = peak + np.log(total), thickness[row] / total
            weights *= heaviest[row]
            top[diagonal.tops] += weights
            base[diagonal.bases] += weights
            for corner in grid.limits.corners.tolist():
                if diagonal.candidates.start <= corner < diagonal.candidates.stop:
                    corners += weights[corner - diagonal.candidates.start]
        on_limits = (
            top[grid.limits.tops].sum(axis=0) + base[grid.limits.bases].sum(axis=0) - corners
        )
        return Spread(top, base, on_limits, heaviest), log_likelihood

    def best(self, evidence: Evidence, rows: Indices) -> Indices:
        """The heaviest candidate of each trace's own thickness, given as a row of the grid's."""
        starts = np.array(
            [each.candidates.start for each in self.grid.diagonals] + [len(self.grid)]
        )
        longest = np.diff(starts).max()
        options = np.minimum(starts[rows] + np.arange(longest)[:, None], starts[rows + 1] - 1)
        logs = self.likelihood.score(evidence, options).log_likelihood + self.log_top[options]
        return options[logs.argmax(axis=0), np.arange(len(rows))]
