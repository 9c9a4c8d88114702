"""Learning a survey's model from a sample of its traces, by expectation-maximisation.

Each round scores every zone exactly, and then sets the layering that all traces share, the
covariance of all but the zone, the contrasts and the prior. Traces count by how many of them are
independent, so a short line stays near the model that it started from.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from seisinv.core.arrays import Array
from seisinv.core.gaussian import DataModel
from seisinv.core.scale import InverseGamma
from seisinv.core.stationary import smoothed_covariance
from seisinv.core.zones.by_thickness import ByThickness
from seisinv.core.zones.grid import ZoneBasis
from seisinv.core.zones.likelihood import Contrast, Scores, ZoneLikelihood
from seisinv.core.zones.shapes import Moments, learn_moments, learned_shape
from seisinv.core.zones.states import ZonePrior

LAYERING_SHARE = 0.1
"""The prior variance of the survey-wide layering, against that of one trace."""

_ROUNDS_BEFORE_LAYERING = 2
"""The zones are placed first. Otherwise the layering would take the flat base of a sand."""

CONTRAST_WEIGHT = 0.03
"""What an independent trace counts for against the wells: shale can pass for a dimmer sand."""

LEAST_DOUBT = 0.2
_USUAL_SPREAD, _LEAST_SPREAD, _MOST_SPREAD = 0.12, 0.05, 0.25
"""Shares of a contrast: the sd of its mean before learning, and of its change between traces."""

_CLASSES_HELD = 1.0
"""What the classes' stated shares count for against the survey's: a dim one can pass for shale."""

_SPREAD_TRACES = 5
"""As how many traces the usual spread counts."""


class Independent(NamedTuple):
    """As how many independent traces a survey counts: for a mean, and for a variance."""

    means: float
    variances: float


@dataclass(frozen=True)
class Lesson:
    """A model of the residuals from the prior mean. Moments are in edges."""

    layering: Array
    covariance: Array
    contrasts: list[Contrast]
    p_no_zone: float
    class_shares: Array
    top: Moments | None = None
    thickness: Moments | None = None
    dispersion: InverseGamma | None = None
    """Of the misfit, from trace to trace."""


@dataclass(frozen=True)
class Start:
    """What is known before the survey is seen."""

    basis: ZoneBasis
    covariance: Array
    contrasts: list[Contrast]
    prior: ZonePrior
    stacks: int = 1
    holds_presence: bool = False
    holds_thickness: bool = False
    """Whether the prior's `p_no_zone`, and its `thickness`, were stated and so are not learned."""

    def lesson(self) -> Lesson:
        layering, prior = np.zeros(len(self.covariance)), self.prior
        return Lesson(layering, self.covariance, self.contrasts, prior.p_no_zone, prior.classes)

    def prior_of(self, lesson: Lesson) -> ZonePrior:
        grid, top, thickness = self.basis.grid, self.prior.top, self.prior.thickness
        if lesson.top is not None:
            top = learned_shape(grid.tops * 1.0, lesson.top, top)
        if lesson.thickness is not None and not self.holds_thickness:
            thickness = learned_shape(grid.thicknesses * 1.0, lesson.thickness, thickness)
        return ZonePrior(lesson.p_no_zone, lesson.class_shares, thickness, top)


@dataclass(frozen=True)
class Expectation:
    """The sample under one lesson. Lists are by class."""

    likelihoods: list[ZoneLikelihood]
    scores: list[Scores]
    weights: list[Array]
    """The probability of each zone, (zones, traces)."""
    p_no_zone: Array
    log_evidence: Array
    distance: Array

    @classmethod
    def of(cls, start: Start, lesson: Lesson, residuals: Array) -> "Expectation":
        model, prior, grid = DataModel(lesson.covariance), start.prior_of(lesson), start.basis.grid
        likelihoods = [ZoneLikelihood(model, start.basis, each) for each in lesson.contrasts]
        evidence = likelihoods[0].evidence(residuals - lesson.layering)
        scores = [each.score(evidence, grid.zones) for each in likelihoods]
        with np.errstate(divide="ignore"):
            log_states = np.log(prior.states)
        by_class = log_states[1:].reshape(len(scores), -1)[:, grid.thickness - grid.thicknesses[0]]
        by_class += ByThickness(likelihoods[0], prior.top).log_top
        none = model.log_evidence(evidence.whitened.distance) + log_states[0]
        weights = [
            each.log_likelihood + p[:, None] for each, p in zip(scores, by_class, strict=True)
        ]
        peak = np.max([none, *(each.max(axis=0) for each in weights)], axis=0)
        for each in weights:
            each -= peak
            np.exp(np.maximum(each, -100, out=each), out=each)
        none = np.exp(none - peak)
        total = none + sum(each.sum(axis=0) for each in weights)
        distance = none / total * evidence.whitened.distance
        for each, score in zip(weights, scores, strict=True):
            each /= total
            distance += np.einsum("ct,ct->t", each, score.distance)
        return cls(likelihoods, scores, weights, none / total, peak + np.log(total), distance)

    @property
    def separation(self) -> float:
        """Of the zones that were found, on average."""
        counts = [each.sum(axis=1) for each in self.weights]
        pairs = zip(counts, self.likelihoods, strict=True)
        return float(sum(n @ each.separation for n, each in pairs) / np.sum(counts))


def learn(
    start: Start, residuals: Array, independent: Independent, rounds: int
) -> tuple[Lesson, Expectation]:
    """`residuals` are (traces, samples). The expectation is that of the last round but one."""
    lesson = start.lesson()
    for done in range(rounds):
        expected = Expectation.of(start, lesson, residuals)
        lesson = _maximised(start, lesson, expected, residuals, independent, done)
    return replace(lesson, dispersion=_dispersion(expected.distance, residuals.shape[1])), expected


def _maximised(
    start: Start,
    lesson: Lesson,
    expected: Expectation,
    residuals: Array,
    independent: Independent,
    done: int,
) -> Lesson:
    basis, count, worth = start.basis, len(residuals), independent.variances
    zones, zones_squared = np.zeros_like(residuals), np.zeros_like(lesson.covariance)
    contrasts = []
    for number, (weights, scores) in enumerate(zip(expected.weights, expected.scores, strict=True)):
        weighted = weights * scores.contrast_mean
        shares = weights.sum(axis=1) / count
        second = np.einsum("pct,qct->pqc", weighted, scores.contrast_mean) / count
        second += scores.contrast_covariance[..., 0] * shares
        for p, responses in enumerate(basis.responses):
            zones += basis.grid.at_edges(weighted[p]).T @ responses
            for q, others in enumerate(basis.responses):
                zones_squared += responses.T @ basis.grid.edge_products(second[p, q]) @ others
        sums = _Sums(shares, weighted.sum(axis=(1, 2)) / count, second.sum(axis=2))
        likelihood = expected.likelihoods[number]
        contrasts.append(_contrast(likelihood, sums, start.contrasts[number], worth))

    layering = lesson.layering
    if done >= _ROUNDS_BEFORE_LAYERING:
        trust = independent.means * LAYERING_SHARE
        layering = (residuals - zones).mean(axis=0) * trust / (trust + 1)
    centred = residuals - layering
    mixed = centred.T @ zones / count
    scatter = centred.T @ centred / count - mixed - mixed.T + zones_squared
    covariance = smoothed_covariance(scatter, start.stacks, is_stationary=done == 0)
    covariance = (worth * covariance + start.covariance) / (worth + 1)
    lesson = replace(lesson, layering=layering, covariance=covariance, contrasts=contrasts)
    return _with_prior(
        start, lesson, [worth * each.mean(axis=1) for each in expected.weights], worth
    )


def _with_prior(start: Start, lesson: Lesson, counts: list[Array], worth: float) -> Lesson:
    """`counts` are of independent traces, by class and zone. The start counts as one more."""
    grid, before = start.basis.grid, start.prior
    by_class = np.sum(counts, axis=1)
    top, _, thickness = grid.marginals(np.sum(counts, axis=0)[:, None])
    held = 1 + _CLASSES_HELD * by_class.sum()
    p_no_zone = (worth - by_class.sum() + before.p_no_zone) / (worth + 1)
    return replace(
        lesson,
        p_no_zone=before.p_no_zone if start.holds_presence else float(p_no_zone),
        class_shares=(by_class + held * before.classes) / (by_class.sum() + held),
        top=learn_moments(grid.tops * 1.0, top[:, 0], before.top, lesson.top),
        thickness=learn_moments(
            grid.thicknesses * 1.0, thickness[:, 0], before.thickness, lesson.thickness
        ),
    )


class _Sums(NamedTuple):
    """Means over the traces, for one class."""

    shares: Array
    """Of each zone."""
    first: Array
    second: Array
    """Of the contrast, and of its outer product."""


def _contrast(likelihood: ZoneLikelihood, sums: _Sums, anchor: Contrast, worth: float) -> Contrast:
    """A Newton step for the mean, which the anchor holds back; and the spread around it."""
    now, share = likelihood.contrast, sums.shares.sum()
    zones = likelihood.grid.zones
    energy, left_over = likelihood.energy[zones], likelihood.left_over[zones]
    information = np.tensordot(sums.shares, energy - energy @ left_over @ energy, 1)
    slope = np.linalg.pinv(now.covariance) @ (sums.first - share * now.mean)
    doubt = _clipped(anchor.covariance, LEAST_DOUBT * anchor.size, np.inf)
    pull = np.linalg.inv(doubt) / (worth * CONTRAST_WEIGHT)
    step = np.linalg.solve(information + pull, slope - pull @ (now.mean - anchor.mean))

    mixed = np.outer(sums.first, now.mean)
    scatter = sums.second - mixed - mixed.T + share * np.outer(now.mean, now.mean)
    usual = (_USUAL_SPREAD * anchor.size) ** 2 * np.eye(len(step)) / len(step)
    spread = (worth * scatter + _SPREAD_TRACES * usual) / (worth * share + _SPREAD_TRACES)
    widest = max(_MOST_SPREAD * anchor.size, anchor.sd.max())
    return Contrast(now.mean + step, _clipped(spread, _LEAST_SPREAD * anchor.size, widest))


def _clipped(covariance: Array, least_sd: float, most_sd: float) -> Array:
    values, vectors = np.linalg.eigh(covariance)
    return (vectors * np.clip(values, least_sd**2, most_sd**2)) @ vectors.T


def _dispersion(distance: Array, samples: int) -> InverseGamma:
    """The factor on the covariance that would make the misfits vary as much as they do."""
    logs = np.log(np.maximum(distance, 1e-12) / samples)
    excess = max(logs.var() - special.polygamma(1, samples / 2), 0.0)
    shape = 0.5 + 1 / (excess + 0.02)
    return InverseGamma(shape, shape * float(np.exp(logs.mean())))
