"""The rounds of learning, and the maximisation step.

Each round scores every zone exactly, and then sets the type log, the contrasts, the covariance of
all that is left, and the prior. Traces count by how many of them are independent, so a short line
stays near the model that it started from.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from seisinv.core.arrays import Array, squared_norms
from seisinv.core.learning.expectation import Expectation, FillStatistics
from seisinv.core.learning.parameters import FittedParameters, Independent, InitialModel
from seisinv.core.scale import InverseGamma
from seisinv.core.stationary import smoothed_covariance
from seisinv.core.tuning import TUNING
from seisinv.core.zones.likelihood import Contrast
from seisinv.core.zones.prior import Moments, learn_moments
from seisinv.core.zones.weights import Messages

_SPREAD_LIMITS = np.array([0.4, 2.1])
"""The learned spread of a contrast stays within these multiples of the usual one."""


class Labelled(NamedTuple):
    """The traces at and beside the wells, with the zones that the wells logged."""

    residuals: Array
    labels: Messages
    wells: int


class Training(NamedTuple):
    residuals: Array
    """The traces less the prior mean's response, (traces, samples)."""
    independent: Independent
    labelled: Labelled | None = None
    is_everywhere: bool = False
    """Whether the wells are taken as typical of the whole survey, and so count for much more."""
    held_top: Moments | None = None
    """A prior of the top that is kept, so that another bed cannot capture the zone."""
    stationarity: float = 0.0
    """From 0 to 1, how far the layering is taken to vary as much at all times. What varies more at
    the zone's own time is then put down to the zone."""

    @property
    def share_of_wells(self) -> float:
        weight = TUNING.typical_well_weight if self.is_everywhere else TUNING.well_weight
        return 0.0 if self.labelled is None else min(weight * np.sqrt(self.labelled.wells), 0.5)


class Fitted(NamedTuple):
    parameters: FittedParameters
    expected: Expectation
    """The sample under the parameters of the round before."""
    penalty: float
    """What the freedom of the shared beds costs in log evidence."""


def fit(
    initial: InitialModel, training: Training, rounds: int, start: FittedParameters | None = None
) -> Fitted:
    """Learn for some rounds, from the initial model or from where earlier rounds ended."""
    now, residuals, labelled = start or initial.parameters(), training.residuals, training.labelled
    for done in range(rounds):
        zones = initial.zone_model(replace(now, top=training.held_top or now.top))
        expected = Expectation.of(zones, residuals, now.layering)
        sources = [(1.0, expected)]
        if labelled is not None:
            share = training.share_of_wells
            at_wells = Expectation.of(zones, labelled.residuals, now.layering, labelled.labels)
            sources = [(1 - share, expected), (share, at_wells)]
        now, penalty = _maximised(initial, now, sources, training, start is None and not done)
    dispersion, top = _dispersion(expected.distance, residuals.shape[1]), training.held_top
    return Fitted(replace(now, dispersion=dispersion, top=top or now.top), expected, penalty)


def from_labels(initial: InitialModel, training: Training, labels: Messages) -> FittedParameters:
    """Give a start from one round in which the zone of every sampled trace is taken as known."""
    now = initial.parameters()
    expected = Expectation.of(initial.zone_model(now), training.residuals, now.layering, labels)
    return _maximised(initial, now, [(1.0, expected)], training, True)[0]


def _maximised(
    initial: InitialModel,
    now: FittedParameters,
    sources: list[tuple[float, Expectation]],
    training: Training,
    is_first: bool,
) -> tuple[FittedParameters, float]:
    """Set all parameters from the sample, which comes first, and from any labelled traces."""
    expected, worth = sources[0][1], training.independent.variances
    contrasts = [_contrast(initial, n, now, expected, worth) for n in range(len(now.contrasts))]
    stationarity = 1.0 if is_first else training.stationarity
    covariance = smoothed_covariance(expected.scatter_left, initial.stacks, stationarity)
    covariance = (worth * covariance + initial.covariance) / (worth + 1)
    now, penalty = _with_shared_beds(initial, now, sources, training.independent.means)
    shares = expected.shares
    if training.is_everywhere:
        shares = np.sum([share * each.shares for share, each in sources], axis=0)
    now = _with_prior(initial, now, worth * shares, worth)
    return replace(now, covariance=covariance, contrasts=contrasts), penalty


def _with_shared_beds(
    initial: InitialModel,
    now: FittedParameters,
    sources: list[tuple[float, Expectation]],
    worth: float,
) -> tuple[FittedParameters, float]:
    """Correct the type log by a Newton step or, with no log, set the trace that all share.

    Also give what the corrections cost in log evidence.
    """
    model, strength = sources[0][1].zones.likelihood.model, len(initial.steps.responses)
    if initial.type_log is None:
        trust = worth * TUNING.shared_by_box
        mean = now.layering + sum(share * each.mean_left for share, each in sources)
        size = squared_norms(model.whiten(now.layering[None]))[0] / TUNING.shared_by_box
        penalty = (size + TUNING.signal_band * model.rank * np.log1p(trust)) / 2
        return replace(now, layering=mean * trust / (trust + 1)), float(penalty)
    assert now.corrections is not None
    operator, _, root = initial.type_log
    weights = np.zeros(len(sources[0][1].zones.likelihood.energy))
    pulls = np.zeros((len(weights), model.rank))
    for share, expected in sources:
        for each in expected.fills:
            assert each.pulls is not None
            pulls[each.candidates] += share * each.pulls
            weights[each.candidates] += share * each.second[:, strength, strength]
    gradient, curvature = operator.normal_equations(model.whitener, pulls, weights)
    factor = linalg.cho_factor(worth * root.T @ curvature @ root + np.eye(len(root)))
    step = linalg.cho_solve(factor, worth * root.T @ gradient - now.corrections)
    penalty = now.corrections @ now.corrections / 2 + np.log(np.diag(factor[0])).sum()
    return replace(now, corrections=now.corrections + step), float(penalty)


def _with_prior(
    initial: InitialModel, now: FittedParameters, counts: Array, worth: float
) -> FittedParameters:
    """Set the prior from counts of independent traces by fill and zone, and the initial prior.

    The fills keep half of their initial shares, since a dim one can pass for shale.
    """
    grid, before, by_fill = initial.steps.grid, initial.prior, counts.sum(axis=1)
    by_zone = counts.sum(axis=0)
    thickness = grid.by_thickness(by_zone)
    # Thick zones say where tops lie. A thin one may be a bright neighbour.
    top = np.bincount(grid.top_index, by_zone * grid.thickness**TUNING.top_power).astype(float)
    top *= by_zone.sum() / max(top.sum(), 1e-300)
    held = 1 + by_fill.sum()
    p_no_zone = (max(worth - by_fill.sum(), 0) + before.p_no_zone) / (worth + 1)
    return replace(
        now,
        p_no_zone=before.p_no_zone if initial.holds_presence else float(p_no_zone),
        fill_shares=(by_fill + held * before.classes) / (by_fill.sum() + held),
        top=learn_moments(grid.tops * 1.0, top, before.top, now.top),
        thickness=learn_moments(grid.thicknesses * 1.0, thickness, before.thickness, now.thickness),
    )


def doubt_of(contrast: Contrast) -> Array:
    """Give the covariance of the error in a mean contrast that wells or a config have given."""
    return _clipped(contrast.covariance, TUNING.contrast_doubt * contrast.size, np.inf)


def _contrast(
    initial: InitialModel,
    number: int,
    fitted: FittedParameters,
    expected: Expectation,
    worth: float,
) -> Contrast:
    """Move a class's mean by a Newton step, which the wells hold back, and set its spread."""
    now, anchor = fitted.contrasts[number], initial.contrasts[number]
    own = [s for s, fill in zip(expected.fills, initial.fills, strict=True) if fill.upper == number]
    sums = zip(*map(_sums, own), strict=True)
    share, first, second, information = (np.sum(each, axis=0) for each in sums)
    box = slice(len(anchor.mean))
    slope = (np.linalg.pinv(now.covariance) @ (first - share * now.mean))[box]
    pull = np.linalg.inv(doubt_of(anchor)) / (worth * TUNING.contrast_weight)
    mean = now.mean.copy()
    mean[box] += np.linalg.solve(
        information[box, box] + pull, slope - pull @ (now.mean[box] - anchor.mean)
    )

    mixed = np.outer(first, now.mean)
    scatter = second - mixed - mixed.T + share * np.outer(now.mean, now.mean)
    sizes, usual = np.ones((2, len(mean)))
    sizes[box], usual[box] = anchor.size, 1 / len(anchor.mean)
    units = np.outer(sizes, sizes)
    spread = worth * scatter / units
    spread += TUNING.spread_traces * TUNING.usual_spread**2 * np.diag(usual)
    least, most = TUNING.usual_spread * _SPREAD_LIMITS
    most = max(most, anchor.sd.max() / anchor.size)
    covariance = units * _clipped(spread / (worth * share + TUNING.spread_traces), least, most)
    # The swell of roof and floor can pass for thickness, so the survey would understate it.
    kept = slice(len(anchor.mean) + 1)
    swells = now.covariance[kept.stop :, kept.stop :]
    return Contrast(mean, linalg.block_diag(covariance[kept, kept], swells))


def _sums(fill: FillStatistics) -> tuple[float, Array, Array, Array]:
    """Sum the shares, the two moments and the information on the mean over a fill's candidates."""
    energy, left_over = fill.likelihood.energy, fill.likelihood.left_over
    energy, left_over = energy[fill.candidates], left_over[fill.candidates]
    shares = fill.shares * energy.any(axis=(1, 2))
    information = np.tensordot(fill.shares, energy - energy @ left_over @ energy, 1)
    seen = shares > 0
    return shares.sum(), fill.first[:, seen].sum(axis=1), fill.second[seen].sum(axis=0), information


def _clipped(covariance: Array, least_sd: float, most_sd: float) -> Array:
    values, vectors = np.linalg.eigh(covariance)
    return (vectors * np.clip(values, least_sd**2, most_sd**2)) @ vectors.T


def _dispersion(distance: Array, samples: int) -> InverseGamma:
    """Find the factor on the covariance that would make the misfits vary as much as they do."""
    logs = np.log(np.maximum(distance, 1e-12) / samples)
    excess = max(logs.var() - special.polygamma(1, samples / 2), 0.0)
    shape = 0.5 + 1 / (excess + 0.02)
    return InverseGamma(shape, shape * float(np.exp(logs.mean())))
