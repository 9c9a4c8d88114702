"""Zones of several classes under an uneven prior, with what neighbours say of them.

A state is "no zone", which comes first, or a class with a thickness.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from seisinv.core.arrays import Array, Indices
from seisinv.core.checks import Fit
from seisinv.core.gaussian import OUTSIDE_RANGE
from seisinv.core.zones.by_thickness import ByThickness
from seisinv.core.zones.fit import FitTest
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood
from seisinv.core.zones.posterior import ZonePosterior
from seisinv.errors import ModelError

_TINY = 1e-30


@dataclass(frozen=True)
class ZonePrior:
    p_no_zone: float
    classes: Array
    """Probabilities given a zone, as are those of `thickness`."""
    thickness: Array
    top: Array
    """Weights, which each thickness shares among the tops that it can have."""

    @cached_property
    def states(self) -> Array:
        zones = (1 - self.p_no_zone) * np.outer(self.classes, self.thickness)
        return np.append(self.p_no_zone, zones)


class StateModel:
    def __init__(
        self, likelihoods: list[ZoneLikelihood], prior: ZonePrior, fit_test: FitTest
    ) -> None:
        """The likelihoods, one for each class, differ only in their contrast."""
        self.likelihood, self.grid, self.prior = likelihoods[0], likelihoods[0].grid, prior
        self.classes = [ByThickness(each, prior.top) for each in likelihoods]
        self._fit_test = fit_test
        with np.errstate(divide="ignore"):
            self.log_prior = np.log(prior.states)[:, None]
        self.thicknesses = np.append(0, np.tile(self.grid.thicknesses, len(likelihoods)))
        self.class_numbers = np.append(-1, np.arange(len(likelihoods)).repeat(len(prior.thickness)))
        self.log_room = np.concatenate([[0], *(each.log_room for each in self.classes)])[:, None]
        """Of each state, as are `thicknesses` and `class_numbers`."""

    def _log_none(self, evidence: Evidence) -> Array:
        return self.likelihood.score(evidence, slice(self.grid.none, None)).log_likelihood[0]

    def log_likelihood(self, evidence: Evidence) -> Array:
        """Of each state, (states, traces), up to a constant for each trace."""
        none = self._log_none(evidence) - self.classes[0].log_unit(evidence)
        zones = [each.log_likelihood(evidence) for each in self.classes]
        return np.vstack([none[None].astype(zones[0].dtype), *zones])

    def alone(self, log_likelihood: Array) -> Array:
        """The posterior over states of traces that have no neighbours."""
        joint = log_likelihood + self.log_prior
        if np.isneginf(joint).all(axis=0).any():
            raise ModelError(OUTSIDE_RANGE)
        return special.softmax(joint, axis=0)

    def posterior(
        self, evidence: Evidence, missing: Indices | int = 0, states: Array | None = None
    ) -> ZonePosterior:
        """`states` are the probabilities that coupling gave. All else is each trace's own."""
        if states is None:
            states = self.alone(self.log_likelihood(evidence))
        p_zone = states[1:].sum(axis=0, dtype=float)
        # A state too improbable for floating point still has a posterior, given a zone.
        given = states[1:] + _TINY * (self.prior.states[1:, None] > 0).astype(states.dtype)
        given /= np.maximum(given.sum(axis=0), _TINY)
        by_class = given.reshape(len(self.classes), len(self.grid.thicknesses), len(evidence))
        spreads, logs = zip(
            *(each.spread(evidence, p) for each, p in zip(self.classes, by_class, strict=True)),
            strict=True,
        )
        with np.errstate(divide="ignore"):
            log_given = np.log(np.outer(self.prior.classes, self.prior.thickness)).reshape(-1, 1)
            log_shares = np.log([self.prior.p_no_zone, 1 - self.prior.p_no_zone])
        log_zone = self.classes[0].log_unit(evidence) + _log_sum(np.vstack(logs), log_given)
        log_none = self._log_none(evidence)

        heaviest = np.vstack([each.heaviest for each in spreads]).argmax(axis=0)
        best, fit = self._best(evidence, heaviest, p_zone < 0.5, missing)
        total = p_zone + states[0]
        return ZonePosterior(
            grid=self.grid,
            p_zone=p_zone / total,
            p_no_zone=states[0] / total,
            log_evidence=np.logaddexp(log_none + log_shares[0], log_zone + log_shares[1]),
            log_bayes_factor=log_zone - log_none,
            log_likelihood_no_zone=log_none,
            top=_normalised(sum(each.top for each in spreads)),
            base=_normalised(sum(each.base for each in spreads)),
            thickness=_normalised(by_class.sum(axis=0)),
            best=best,
            p_edge=p_zone / total * np.clip(sum(each.on_limits for each in spreads), 0, 1),
            fit=fit,
            by_class=by_class,
        )

    def _best(
        self, evidence: Evidence, state: Indices, is_empty: Array, missing: Indices | int
    ) -> tuple[Indices, Fit]:
        """The best zone, and the fit of that or of no zone, whichever is the more likely."""
        numbers, rows = np.divmod(state, len(self.grid.thicknesses))
        count = len(evidence)
        best = np.empty(count, np.intp)
        fit = Fit(np.empty(count), np.empty(count), np.empty(count, np.uint8))
        for number, each in enumerate(self.classes):
            which = np.flatnonzero(numbers == number)
            part = evidence if len(which) == count else evidence[which]
            best[which] = each.best(part, rows[which])
            chosen = np.where(is_empty[which], self.grid.none, best[which])
            absent = np.broadcast_to(missing, count)[which]
            found = self._fit_test(each.likelihood, part, chosen, absent)
            for name, values in vars(found).items():
                getattr(fit, name)[which] = values
        return best, fit

    def probabilities(self, evidence: Evidence, states: Array | None = None) -> Array:
        """Of every candidate, "no zone" too, summed over the classes; (candidates, traces)."""
        logs = self.log_likelihood(evidence)
        states = self.alone(logs) if states is None else states
        grid, unit = self.grid, self.classes[0].log_unit(evidence)
        p = np.zeros((len(grid) + 1, len(evidence)))
        p[grid.none] = states[0]
        for number, each in enumerate(self.classes):
            own = 1 + number * len(grid.thicknesses) + grid.thickness - grid.thicknesses[0]
            joint = each.likelihood.score(evidence, grid.zones).log_likelihood
            joint += each.log_top[:, None] - unit - np.nan_to_num(logs[own], neginf=0)
            p[grid.zones] += states[own] * np.exp(joint)
        return p / p.sum(axis=0)


def _log_sum(logs: Array, log_weights: Array) -> Array:
    terms = logs + log_weights.astype(logs.dtype)
    peak = np.nan_to_num(terms.max(axis=0), neginf=0)
    with np.errstate(divide="ignore"):
        return peak + np.log(np.exp(np.maximum(terms - peak, -80)).sum(axis=0, dtype=float))


def _normalised(marginal: Array | int) -> Array:
    """In double precision, since means of sample numbers are taken over it."""
    values = np.asarray(marginal, float)
    return values / np.maximum(values.sum(axis=0), _TINY)
