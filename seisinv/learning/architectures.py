"""Weigh the ways in which a zone may sit among its beds, and learn the likeliest in full.

Learning finds the nearest optimum, so each way is tried from the starts that suit it: the wells'
logs, the zones that another way found, or a zone that lies everywhere as a well found it.
"""

from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.core.learning.fitting import Fitted, Labelled, Training, fit, from_labels
from seisinv.core.learning.parameters import FittedParameters, Independent
from seisinv.core.tuning import TUNING
from seisinv.core.zones.prior import Moments
from seisinv.core.zones.type_log import Architecture
from seisinv.core.zones.weights import Messages
from seisinv.learning.problem import ZoneProblem
from seisinv.learning.wells import labelled_traces
from seisinv.survey.layout import Survey

_TRIAL_TRACES = 400

_CLEAR_SEPARATION, _CLEAR_SHORTFALL = 3.5, 0.2
"""A box is clear if it stands so many sd out of the layering, and predicts the wells."""

_LEAST_CHANCES = np.array([[0.8], [0.15]])
"""A model falls short if it gives a logged thickness less probability than this: at the well's own
trace, and at any trace of the survey."""


class _Trial(NamedTuple):
    problem: ZoneProblem
    training: Training
    found: Fitted
    score: float
    shortfall: float


def best_fit(
    problem: ZoneProblem, survey: Survey, residuals: Array, independent: Independent
) -> tuple[ZoneProblem, FittedParameters]:
    """Try the box and the type logs on part of the sample, and go on with the best on all of it."""
    residuals = residuals[:, problem.crop.columns]
    some = residuals[:: -(-len(residuals) // _TRIAL_TRACES)]

    def open_trial(architecture: Architecture | None) -> _Trial:
        option = replace(problem, architecture=architecture)
        return _tried(option, Training(some, independent, labelled_traces(option, survey)))

    box = open_trial(None)
    if problem.can_use_logs:
        cut, draped = open_trial(Architecture.CUT), open_trial(Architecture.SQUEEZE)
        trials = [box, cut, draped, _with_zones_of(cut, draped), *_everywhere(draped)]
        trials = [_unless_astray(each, box) for each in trials]
    else:
        trials = [box, *_everywhere(box)]
    best = max(trials, key=attrgetter("score"))
    if best.problem.architecture is Architecture.SQUEEZE:
        # The ways of thinning differ little, and at the logged thickness not at all.
        ways = [replace(problem, architecture=each) for each in Architecture if each.is_draped]
        trials = [_tried(way, best.training, best.found.parameters, rounds=3) for way in ways]
        best = max(trials, key=attrgetter("score"))
    whole = best.training._replace(residuals=residuals)
    final = fit(best.problem.initial, whole, TUNING.final_rounds, best.found.parameters)
    return best.problem, final.parameters


def _everywhere(trial: _Trial) -> list[_Trial]:
    """Try a model again from a start at which every trace has a zone that some well logged.

    Traces that are all alike do not show how thick their zone is. From this start they keep the
    wells' thickness, however poorly the logs match the seismic.
    """
    training, wells = trial.training._replace(is_everywhere=True), trial.training.labelled
    if wells is None or wells.labels.states[0].max() > 0.5:
        return []
    count = len(training.residuals)
    labels = Messages(*(np.tile(each.mean(axis=1, keepdims=True), count) for each in wells.labels))
    return [_tried(trial.problem, training, from_labels(trial.problem.initial, training, labels))]


def _with_zones_of(source: _Trial, trial: _Trial) -> _Trial:
    """Try a model again from the zones that another found.

    A floor that follows the base can take the ground beyond a pinch-out for a thin zone. A cut
    cannot, so it finds that ground first.
    """
    zones, residuals = source.found.expected.zones, trial.training.residuals
    states = zones.states_alone(zones.likelihood.evidence(residuals))
    labels = Messages(states, np.ones((len(zones.grid.tops), len(residuals))))
    start = from_labels(trial.problem.initial, trial.training, labels)
    return _tried(trial.problem, trial.training, start)


def _tried(
    problem: ZoneProblem,
    training: Training,
    start: FittedParameters | None = None,
    rounds: int | None = None,
) -> _Trial:
    """Learn a model, and score it by its evidence and by how well it predicts the wells.

    The evidence is that of the zone and its floor, given the roof. Otherwise a model would gain
    by letting its top follow a bright bed above that wanders.
    """
    found = fit(problem.initial, training, rounds or TUNING.trial_rounds, start)
    zones, centred = found.expected.zones, training.residuals - found.expected.layering
    evidence, roof = found.expected.log_evidence, problem.roof_samples
    if problem.can_use_logs and roof.any():
        above = zones.on_samples(roof)
        of_roof = above.probabilities(above.likelihood.evidence(centred[:, roof]))
        evidence = evidence - of_roof.log_evidence
    score = training.independent.means * float(evidence.mean()) - found.penalty
    shortfall = _shortfall(problem, found, training.labelled) if training.labelled else 0.0
    return _Trial(problem, training, found, score - TUNING.missed_well * shortfall, shortfall)


def _unless_astray(trial: _Trial, box: _Trial) -> _Trial:
    """Lower the score of a type log whose zones stray further from the horizon than a box's do.

    A clear box is placed by its own edges. A type log that needs more freedom than that is
    following other beds, such as those that dip under an unconformity.
    """
    if box.shortfall > _CLEAR_SHORTFALL or box.found.expected.separation < _CLEAR_SEPARATION:
        return trial
    excess = max(np.log(_scatter(trial) / _scatter(box)), 0.0)
    cost = TUNING.astray * trial.training.independent.means * excess
    return trial._replace(score=trial.score - cost)


def _scatter(trial: _Trial) -> float:
    """Give the sd in ms of the edge that follows the horizon best, with what any pick is off."""
    grid, problem = trial.problem.grid, trial.problem
    weights = trial.found.expected.shares.sum(axis=0) * grid.thickness + 1e-300
    least = min(Moments.of(edge * problem.edges.step, weights).sd for edge in (grid.top, grid.base))
    return float(np.hypot(least, problem.operator.period_ms / 8))


def _shortfall(problem: ZoneProblem, found: Fitted, wells: Labelled) -> float:
    """Measure, in log probability, how far a model falls short of predicting the wells.

    A miss counts for more if the survey hardly has that thickness anywhere: the map would then be
    a bullseye round the well. If the model sees a clear body, the well's own layering may be to
    blame, and a miss counts for little.
    """
    zones, centred = found.expected.zones, wells.residuals - found.expected.layering
    logged = zones.thicknesses @ wells.labels.states
    slack = np.maximum(logged / 4, problem.operator.period_ms / 10 / problem.edges.step)
    is_near = np.abs(zones.thicknesses[:, None] - logged) <= slack
    alone = zones.states_alone(zones.likelihood.evidence(centred))
    chances = np.array([(alone * is_near).sum(axis=0), zones.prior.states @ is_near])
    at_well, anywhere = -np.log(np.clip(chances / _LEAST_CHANCES, 0.02, 1))
    most = 1.0 if found.expected.separation > _CLEAR_SEPARATION else np.inf
    return wells.wells * float(np.minimum(at_well * (1 + anywhere), most).mean())
