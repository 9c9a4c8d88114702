"""The posterior over candidate zones and "no zone", for a lone trace, a survey and learning.

A state is "no zone", which comes first, or a class with a thickness.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.core.checks import Fit
from seisinv.core.gaussian import OUTSIDE_RANGE, DataModel
from seisinv.core.scale import InverseGamma
from seisinv.core.zones.factorised import FactorisedSums
from seisinv.core.zones.fit import assess_zone_fit
from seisinv.core.zones.grid import ZoneGrid
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood
from seisinv.core.zones.prior import ZonePrior
from seisinv.core.zones.weights import Messages, ZoneWeights, normalise
from seisinv.errors import ModelError


@dataclass(frozen=True)
class ZonePosterior:
    """What a batch of traces says about the zone. Traces are on the last axis.

    `top`, `base` and `by_class` are probabilities over the grid's values, given a zone. They are
    zero for a trace that rules out every zone.
    """

    grid: ZoneGrid
    p_zone: Array
    p_no_zone: Array
    log_evidence: Array
    log_bayes_factor: Array
    log_likelihood_no_zone: Array
    top: Array
    base: Array
    by_class: Array
    """(classes, thicknesses, traces)."""
    best: Indices
    best_class: Indices
    """The most probable candidate and its class, given a zone."""
    p_edge: Array
    fit: Fit

    @cached_property
    def thickness(self) -> Array:
        return self.by_class[0] if len(self.by_class) == 1 else self.by_class.sum(axis=0)


class Probabilities(NamedTuple):
    """The probability of every candidate. Traces are on the last axis."""

    zones: Array
    """(classes, zones, traces)."""
    absent: Array
    """The probabilities of the candidates for "no zone"."""
    log_evidence: Array

    @property
    def by_candidate(self) -> Array:
        """The sum over the classes, with "no zone" as one last row."""
        return np.vstack([self.zones.sum(axis=0), self.absent.sum(axis=0)], dtype=float)


class LocalLikelihood(NamedTuple):
    """What each trace says by itself, in logarithms and up to a constant for each trace."""

    states: Array
    top: Array


class _Absence(NamedTuple):
    shares: Array
    """The probability of each candidate for "no zone", given that there is none."""
    log_likelihood: Array


class ZoneModel:
    """A likelihood for each class of zone, and a prior over classes, thicknesses and tops."""

    def __init__(
        self,
        likelihoods: list[ZoneLikelihood],
        prior: ZonePrior,
        dispersion: InverseGamma | None = None,
        is_fast: bool = False,
    ) -> None:
        """The likelihoods share their covariance and grid.

        `dispersion` is how the misfit varies over a survey, where that was learned. `is_fast`
        allows single precision.
        """
        self.likelihoods, self.likelihood, self.grid = (
            likelihoods,
            likelihoods[0],
            likelihoods[0].grid,
        )
        self.prior, self._dispersion = prior, dispersion
        self.thicknesses = np.append(0, np.tile(self.grid.thicknesses, len(likelihoods)))
        self.class_numbers = np.append(-1, np.arange(len(likelihoods)).repeat(len(prior.thickness)))
        with np.errstate(divide="ignore"):
            self.log_prior = np.log(prior.states)[:, None]
            """For each state, as are `thicknesses` and `class_numbers`."""
            self._log_presence = np.log([prior.p_no_zone, 1 - prior.p_no_zone])
        self._weights = ZoneWeights(likelihoods, prior, is_fast)
        self._factorised = None
        if FactorisedSums.applies_to(likelihoods, prior):
            self._factorised = FactorisedSums(self.likelihood, self._weights)

    @property
    def is_factorised(self) -> bool:
        """Whether a trace alone costs a number for each edge, and not for each candidate."""
        return self._factorised is not None

    def on_samples(self, kept: Mask) -> "ZoneModel":
        """Give the model of some of the samples, with the others integrated out."""
        whole = self.likelihood.model
        part, back = (
            DataModel(whole.data_covariance[kept][:, kept]),
            whole.colour(np.eye(whole.rank)),
        )
        likelihoods = [
            ZoneLikelihood(part, each.basis.transformed(back.T[kept]), each.contrast, each.scale)
            for each in self.likelihoods
        ]
        return ZoneModel(likelihoods, self.prior, is_fast=True)

    def _absence(self, evidence: Evidence) -> _Absence:
        logs = self.likelihood.score(evidence, self.grid.absent).log_likelihood
        if len(logs) == 1:
            return _Absence(np.ones_like(logs), logs[0])
        return _Absence(*normalise(logs + np.log(self.prior.top / self.prior.top.sum())[:, None]))

    def _presence(
        self, log_zone: Array, absence: _Absence, messages: Messages | None
    ) -> tuple[Array, Array, Array]:
        """Give the probabilities of no zone and of a zone, and the trace's own log evidence."""
        none = absence.log_likelihood + self._log_presence[0]
        zone = log_zone + self._log_presence[1]
        if (np.isneginf(none) & np.isneginf(zone)).any():
            raise ModelError(OUTSIDE_RANGE)
        if messages is None:
            return special.expit(none - zone), special.expit(zone - none), np.logaddexp(none, zone)
        p_zone = messages.states[1:].sum(axis=0, dtype=float)
        total = p_zone + messages.states[0]
        return messages.states[0] / total, p_zone / total, np.logaddexp(none, zone)

    def posterior(
        self, evidence: Evidence, missing: Indices | int = 0, messages: Messages | None = None
    ) -> ZonePosterior:
        """Give marginals and summaries. `missing` counts each trace's muted samples."""
        if self._factorised is not None and messages is None:
            sums = self._factorised(evidence)
        else:
            sums = self._weights.sums(evidence, messages)
        absence, limits = self._absence(evidence), self.grid.limits
        p_no_zone, p_zone, log_evidence = self._presence(sums.log_likelihood, absence, messages)
        top, base, by_class = (_in_double(each) for each in (sums.top, sums.base, sums.by_class))
        on_limits = top[limits.tops].sum(axis=0) + base[limits.bases].sum(axis=0) - sums.on_corners
        on_limits += by_class[:, limits.thicknesses].sum(axis=(0, 1))
        return ZonePosterior(
            grid=self.grid,
            p_zone=p_zone,
            p_no_zone=p_no_zone,
            log_evidence=log_evidence,
            log_bayes_factor=sums.log_likelihood - absence.log_likelihood,
            log_likelihood_no_zone=absence.log_likelihood,
            top=top,
            base=base,
            by_class=by_class,
            best=sums.best,
            best_class=sums.best_class,
            p_edge=p_zone * np.clip(on_limits, 0.0, 1.0),
            fit=self._fit(evidence, sums.best, sums.best_class, absence, missing),
        )

    def _fit(
        self,
        evidence: Evidence,
        best: Indices,
        best_class: Indices,
        absence: _Absence,
        missing: Indices | int,
    ) -> Fit:
        """Judge the best zone, or no zone if the prior allows it and it fits the trace better."""
        count = len(evidence)
        missing = np.broadcast_to(missing, count)
        fit = Fit(np.empty(count), np.empty(count), np.empty(count, np.uint8))
        options = np.array([best, self.grid.none + absence.shares.argmax(axis=0)])
        for number, likelihood in enumerate(self.likelihoods):
            which = np.flatnonzero(best_class == number)
            some = evidence if len(which) == count else evidence[which]
            zone, none = likelihood.score(some, options[:, which]).log_likelihood
            is_empty = (none > zone) & (self.prior.p_no_zone > 0)
            chosen = options[is_empty.astype(int), which]
            found = assess_zone_fit(likelihood, some, chosen, missing[which], self._dispersion)
            for name, values in vars(found).items():
                getattr(fit, name)[which] = values
        return fit

    def probabilities(self, evidence: Evidence, messages: Messages | None = None) -> Probabilities:
        zones, log_zone = self._weights.each_zone(evidence, messages)
        return self._with_absence(zones, log_zone, self._absence(evidence), messages)

    def probabilities_and_fit(
        self, evidence: Evidence, missing: Indices | int, messages: Messages | None
    ) -> tuple[Probabilities, Fit]:
        """Give `probabilities`, and the fit that `posterior` would, from one scoring."""
        zones, log_zone = self._weights.each_zone(evidence, messages)
        heaviest = zones.reshape(len(zones) * len(self.grid), len(evidence)).argmax(axis=0)
        best_class, best = np.divmod(heaviest, len(self.grid))
        absence = self._absence(evidence)
        fit = self._fit(evidence, best, best_class, absence, missing)
        return self._with_absence(zones, log_zone, absence, messages), fit

    def _with_absence(
        self, zones: Array, log_zone: Array, absence: _Absence, messages: Messages | None
    ) -> Probabilities:
        p_no_zone, p_zone, log_evidence = self._presence(log_zone, absence, messages)
        zones *= p_zone.astype(zones.dtype)
        return Probabilities(zones, p_no_zone * absence.shares, log_evidence)

    def mean_response(self, found: Probabilities) -> Array:
        """Give the expected whitened response at the classes' mean contrasts, (traces, rank)."""
        parts = [(each, self.grid.zones) for each in self.likelihoods]
        total = np.zeros((len(found.log_evidence), self.likelihood.model.rank))
        for p, (each, which) in zip(
            [*found.zones, found.absent], [*parts, (self.likelihood, self.grid.absent)], strict=True
        ):
            used = np.flatnonzero(p.max(axis=1) > 1e-9)
            responses = each.basis.of(used + (which.start or 0))
            total += p[used].T @ np.tensordot(each.contrast.mean, responses, 1)
        return total

    def local_likelihood(self, evidence: Evidence) -> LocalLikelihood:
        """Give what each trace would tell its neighbours: by state, and by top."""
        parts = [self._local(evidence[some]) for some in self._weights.pieces(len(evidence))]
        return LocalLikelihood(*map(np.hstack, zip(*parts, strict=True)))

    def _local(self, evidence: Evidence) -> LocalLikelihood:
        (zones, tops), absence = self._weights.states_and_tops(evidence), self._absence(evidence)
        p_no_zone, p_zone, _ = self._presence(
            self._weights.log_zone(evidence, zones), absence, None
        )
        prior = (self.prior.top / self.prior.top.sum())[:, None]
        absent = absence.shares / prior if len(absence.shares) > 1 else 1.0
        top = p_zone * tops / prior + p_no_zone * absent
        log_top = np.log(top + 1e-30).astype(zones.dtype)
        return LocalLikelihood(self._all_states(evidence, zones, absence), log_top)

    def _all_states(self, evidence: Evidence, zones: Array, absence: _Absence) -> Array:
        none = absence.log_likelihood - self._weights.log_unit(evidence)
        return np.vstack([none, *zones], dtype=zones.dtype)

    def state_likelihood(self, evidence: Evidence) -> Array:
        """Give only the `states` of `local_likelihood`, in less time."""
        pieces = self._weights.pieces(len(evidence))
        zones = np.dstack([self._weights.log_states(evidence[some]) for some in pieces])
        return self._all_states(evidence, zones, self._absence(evidence))

    def states_alone(self, evidence: Evidence) -> Array:
        """Give the posterior over states of traces that have no neighbours."""
        return normalise(self.state_likelihood(evidence) + self.log_prior)[0]


def _in_double(marginal: Array) -> Array:
    """Normalise a marginal in double precision, since means of edge numbers are taken over it."""
    if marginal.dtype == float:
        return marginal
    values = marginal.astype(float)
    return values / np.maximum(values.sum(axis=tuple(range(values.ndim - 1))), 1e-30)
