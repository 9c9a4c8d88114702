"""The posterior over candidate zones and "no zone"."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.checks import Fit
from seisinv.core.gaussian import OUTSIDE_RANGE
from seisinv.core.zones.fit import FitTest
from seisinv.core.zones.grid import ZoneGrid
from seisinv.core.zones.likelihood import Evidence, Scores, ZoneLikelihood
from seisinv.core.zones.weights import FactorisedWeights, sum_scores
from seisinv.errors import ModelError


class ZonePosterior(NamedTuple):
    """What a batch of traces says about the zone. Traces are on the last axis.

    `top`, `base` and `thickness` are probabilities over the grid's values, given a zone.
    They are zero for a trace that rules out every zone.
    """

    grid: ZoneGrid
    p_zone: Array
    p_no_zone: Array
    log_evidence: Array
    log_bayes_factor: Array
    log_likelihood_no_zone: Array
    top: Array
    base: Array
    thickness: Array
    best: Indices
    """The most probable candidate, given a zone."""
    p_edge: Array
    fit: Fit
    by_class: Array
    """`thickness` shared out among the classes of zone, (classes, thicknesses, traces)."""


def _cumulative(marginal: Array) -> Array:
    """Several times faster than `cumsum` down columns."""
    cumulative = marginal.copy()
    for row in range(1, len(cumulative)):
        cumulative[row] += cumulative[row - 1]
    return cumulative


def quantiles(marginal: Array, values: Indices, levels: tuple[float, ...]) -> list[Indices]:
    """For each level and trace, the smallest value whose cumulative probability reaches it."""
    cumulative = _cumulative(marginal[:-1])
    return [values[(cumulative < level).sum(axis=0, dtype=np.int16)] for level in levels]


def smooth_quantiles(
    marginal: Array, values: Indices, levels: Sequence[Array | float]
) -> list[Array]:
    """With each value's probability spread evenly over its cell. That of 1 reaches down to 0."""
    cumulative, traces = _cumulative(marginal), np.arange(marginal.shape[1])
    found = []
    for level in levels:
        row = (cumulative[:-1] < level).sum(axis=0, dtype=np.int16)
        beyond = (cumulative[row, traces] - level) / np.maximum(marginal[row, traces], 1e-30)
        width = np.where(values[row] == 1, 1.5, 1.0)
        found.append(values[row] + 0.5 - width * np.clip(beyond, 0, 1))
    return found


class ZoneModel:
    """A zone likelihood with a prior: `p_no_zone` for none, the rest shared evenly by the grid."""

    def __init__(self, likelihood: ZoneLikelihood, p_no_zone: float) -> None:
        self.likelihood, self.grid, self.p_no_zone = likelihood, likelihood.grid, p_no_zone
        with np.errstate(divide="ignore"):
            self._log_prior_zone, self._log_prior_none = np.log([1 - p_no_zone, p_no_zone])
        self._sum_weights = (
            FactorisedWeights(likelihood)
            if FactorisedWeights.applies_to(likelihood)
            else partial(sum_scores, likelihood)
        )

    def posterior(self, evidence: Evidence, missing: Indices | int = 0) -> ZonePosterior:
        """Marginals and summaries, without holding a number for every candidate and trace."""
        sums = self._sum_weights(evidence)
        total = sums.top.sum(axis=0)
        total[total == 0] = 1.0  # No zone is possible; the unit of the sums is then zero.
        log_sum = sums.log_unit + np.log(total)
        log_zone = log_sum - np.log(len(self.grid))
        none = self.likelihood.score(evidence, slice(self.grid.none, None))
        log_none = none.log_likelihood[0]
        joint_zone, joint_none = log_zone + self._log_prior_zone, log_none + self._log_prior_none
        if (np.isneginf(joint_zone) & np.isneginf(joint_none)).any():
            raise ModelError(OUTSIDE_RANGE)
        odds = joint_zone - joint_none
        p_zone = np.exp(-np.logaddexp(0.0, -odds))
        for marginal in (sums.top, sums.base, sums.thickness):
            marginal *= 1 / total

        tops, bases, corners = self.grid.limits
        on_both = self.likelihood.score(evidence, corners).log_likelihood
        on_both -= np.where(np.isfinite(log_sum), log_sum, 0.0)
        on_limits = sums.top[tops].sum(axis=0) + sums.base[bases].sum(axis=0)
        on_limits -= np.exp(np.minimum(on_both, 0.0)).sum(axis=0)
        best = self.likelihood.score(evidence, sums.best[None]).log_likelihood[0]
        chosen = np.where((log_none > best) & (self.p_no_zone > 0), self.grid.none, sums.best)
        return ZonePosterior(
            grid=self.grid,
            p_zone=p_zone,
            p_no_zone=np.exp(-np.logaddexp(0.0, odds)),
            log_evidence=np.logaddexp(joint_zone, joint_none),
            log_bayes_factor=log_zone - log_none,
            log_likelihood_no_zone=log_none,
            top=sums.top,
            base=sums.base,
            thickness=sums.thickness,
            best=sums.best,
            p_edge=p_zone * np.clip(on_limits, 0.0, 1.0),
            fit=FitTest()(self.likelihood, evidence, chosen, missing),
            by_class=sums.thickness[None],
        )

    def probabilities(self, scores: Scores) -> Array:
        """The probability of every candidate, "no zone" too, (candidates, traces)."""
        log_weights = scores.log_likelihood.copy()
        log_weights[self.grid.zones] += self._log_prior_zone - np.log(len(self.grid))
        log_weights[self.grid.none] += self._log_prior_none
        log_weights -= log_weights.max(axis=0)
        weights = np.exp(log_weights, out=log_weights)
        weights /= weights.sum(axis=0)
        return weights
