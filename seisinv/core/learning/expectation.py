"""The expectation step: what some traces say of the parameters, averaged over their zones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood
from seisinv.core.zones.posterior import ZoneModel
from seisinv.core.zones.weights import Messages

_LEAST_SHARE = 1e-6
"""A candidate with less of the traces' probability than this is left out."""


class FillStatistics(NamedTuple):
    """Means over the traces, for the candidates of one fill that have any weight."""

    likelihood: ZoneLikelihood
    candidates: Indices
    shares: Array
    first: Array
    """The mean of each trace's contrast and factors, (parameters, candidates)."""
    second: Array
    """The mean of their outer product, (candidates, parameters, parameters)."""
    pulls: Array | None
    """The mean of the type log's strength times the whitened residual that is left, (candidates,
    rank). It is `None` for a bare box."""


@dataclass(frozen=True)
class Expectation:
    zones: ZoneModel
    layering: Array
    """The model under which the traces were scored."""
    fills: list[FillStatistics]
    shares: Array
    """The mean probability of each zone, (fills, zones)."""
    mean_left: Array
    scatter_left: Array
    """The mean of the residuals that the candidates leave, and of their outer product."""
    log_evidence: Array
    distance: Array
    """Each trace's log evidence, and its expected whitened sum of squares."""

    @classmethod
    def of(
        cls, zones: ZoneModel, residuals: Array, layering: Array, labels: Messages | None = None
    ) -> "Expectation":
        """Score (traces, samples) of residuals. `labels` are what wells say of those traces."""
        evidence = zones.likelihood.evidence(residuals - layering)
        found, whitened = zones.probabilities(evidence, labels), evidence.whitened.values
        fills, distance = [], np.zeros(len(whitened))
        fitted, scatter = np.zeros_like(whitened), np.zeros((whitened.shape[1],) * 2)
        for number, likelihood in enumerate(zones.likelihoods):
            weights = found.zones[number]
            if number == 0:
                weights = np.vstack([weights, found.absent], dtype=weights.dtype)
            statistics, weighted, distances = _statistics(likelihood, evidence, weights)
            fitted += likelihood.basis.summed(weighted, statistics.candidates)
            scatter += likelihood.basis.scatter(statistics.second, statistics.candidates)
            fills.append(statistics)
            distance += distances
        scatter += whitened.T @ (whitened - 2 * fitted) / len(whitened)
        colour = zones.likelihood.model.colour
        mean, scatter = (whitened - fitted).mean(axis=0), colour(colour(scatter + scatter.T).T) / 2
        shares = found.zones.mean(axis=2, dtype=float)
        return cls(
            zones, layering, fills, shares, colour(mean), scatter, found.log_evidence, distance
        )

    @property
    def p_no_zone(self) -> float:
        return float(np.clip(1 - self.shares.sum(), 0, 1))

    @property
    def separation(self) -> float:
        """The mean separation of the zones that were found."""
        separations = [each.separation for each in self.zones.likelihoods]
        return float(np.average(separations, weights=self.shares + 1e-300))


def _statistics(
    likelihood: ZoneLikelihood, evidence: Evidence, weights: Array
) -> tuple[FillStatistics, Array, Array]:
    """Give a fill's statistics, each trace's contrasts times their weights, and its distance."""
    used = np.flatnonzero(weights.mean(axis=1) > _LEAST_SHARE)
    weights, count = weights[used], len(evidence)
    scores = likelihood.score(evidence, used)
    weighted, shares = weights * scores.contrast_mean, weights.mean(axis=1, dtype=float)
    means = np.broadcast_to(scores.contrast_mean, weighted.shape)
    second = weighted.swapaxes(0, 1) @ means.transpose(1, 2, 0) / count
    second += likelihood.left_over[used] * shares[:, None, None]
    pulls, strength = None, likelihood.basis.strength
    if strength is not None:
        pulls = weighted[strength] @ evidence.whitened.values / count
        pulls -= np.einsum("cp,pcr->cr", second[:, strength], likelihood.basis.of(used))
    statistics = FillStatistics(likelihood, used, shares, weighted.mean(axis=2), second, pulls)
    return statistics, weighted, np.einsum("ct,ct->t", weights, scores.distance)
