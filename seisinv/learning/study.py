"""Learn an ensemble from sampled traces, and check it against the survey and the wells."""

import zlib
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from seisinv.core.learning.fitting import fit
from seisinv.core.tuning import TUNING
from seisinv.engine.execution import Execution
from seisinv.engine.run import Context
from seisinv.learning import blind, faults, lateral
from seisinv.learning.architectures import trials_of, ways_of_thinning
from seisinv.learning.ensemble import Ensemble
from seisinv.learning.leave_out import blind_wells
from seisinv.learning.members import learn_members, stated_members
from seisinv.learning.narrowing import narrowed
from seisinv.learning.problem import ZoneProblem
from seisinv.learning.sample import Sample
from seisinv.learning.seams import seam_in
from seisinv.learning.smoother import LateralSmoother
from seisinv.learning.wells import well_traces
from seisinv.model.learned import BlindWell, Learned, Member
from seisinv.model.model import Model
from seisinv.survey.layout import Survey

FEWEST_TRACES = 30
"""With fewer live traces than this, nothing is learned or measured."""

_SAMPLE_TRACES, _SAMPLE_SCORES = 1200, 1_500_000
_TRIAL_TRACES = 400
_BLIND_TRACES, _BLIND_ROUNDS, _BLIND_MEMBERS = 200, 4, 6
"""The smaller ensemble that is learned without a well."""

_CHEAP_SCORES, _MOST_FOR_MEMBERS = 30_000_000, 8000
"""Edges are made finer than two to a sample up to so many candidates times traces. Every member
must be set up on them, so with an ensemble they stop at so many candidates."""


@dataclass(frozen=True)
class Study:
    """What a survey as a whole says of its model."""

    problem: ZoneProblem
    learned: Learned | None
    """`None` with too few traces."""
    smoother: LateralSmoother
    ensemble: Ensemble | None
    """`None` with too few traces, or if the model does not describe the survey."""


def study(model: Model, survey: Survey, context: Context) -> Study:
    """Learn from a survey, or take what was stored for it, and prepare to score all its traces."""
    survey = survey.aligned()
    problem = narrowed(ZoneProblem.of(model, survey), survey)
    traces = sum(len(part.rows) for part in survey.unselected)
    if traces < _SAMPLE_TRACES:
        problem = problem.refined(problem.scoring(), _SAMPLE_SCORES / max(traces, _TRIAL_TRACES))
    size = int(np.clip(_SAMPLE_SCORES / len(problem.grid), 150, _SAMPLE_TRACES))
    sample = Sample.of(model, survey, size)
    fault = faults.clipping(model, survey, sample) or faults.fault_of_model(problem, survey)
    learned, fitted = None, None
    if len(sample) >= FEWEST_TRACES:
        key, learned = _key(problem, sample), model.learned
        if learned is None or learned.key != key or not learned.members:
            learned = _learn(problem, survey, sample, key, context.execution)
        problem, fitted = replace(problem, architecture=learned.architecture), learned.parameters
        slack_ms = problem.operator.period_ms / 10 + learned.thickness_sd_ms
        fault = fault or learned.fault or blind.contradiction(learned.blind_wells, slack_ms)
    scoring = problem.scoring(fitted)
    affordable = min(_CHEAP_SCORES / traces, _MOST_FOR_MEMBERS if learned else np.inf)
    finer = problem.refined(scoring, affordable)
    if finer.edges != problem.edges:
        problem, scoring = finer, finer.scoring(fitted)
    wells = well_traces(problem, survey) if model.couples and not fault else []
    couples = learned.lateral if learned and model.couples else None
    folder = context.folder.path if context.folder else None
    smoother = LateralSmoother(survey, replace(scoring, fault=fault), couples, wells, folder)
    ensemble = None
    if learned and not fault:
        widening = blind.widening_ms(learned.blind_wells, learned.thickness_sd_ms)
        ensemble = Ensemble(problem, survey, learned.members, couples, wells, widening)
    return Study(problem, learned, smoother, ensemble)


def _learn(
    problem: ZoneProblem, survey: Survey, sample: Sample, key: str, given: Execution
) -> Learned:
    execution, report = given.local(), partial(given.report, traces=len(survey))
    report(0.0)
    model, pairs = problem.model, sample.pairs(problem.model, survey)
    reach = lateral.background_reach(problem, sample, pairs)
    independent, fitted = reach.independent(sample), problem.initial.parameters()
    some = sample.some(_TRIAL_TRACES)

    def relearn(fewer: ZoneProblem, threads: Execution) -> tuple[Member, ...]:
        fewest = sample.some(_BLIND_TRACES)
        trials = trials_of(fewer, survey, fewest, independent, _BLIND_ROUNDS, threads)
        return learn_members(trials, sample, reach, _BLIND_MEMBERS, threads)

    if model.learns:
        trials = trials_of(problem, survey, some, independent, TUNING.trial_rounds, execution)
        trials[:1] = ways_of_thinning(trials[0], execution)
        report(0.25)
        best = trials[0]
        problem, start = best.problem, best.found.parameters
        whole = best.training._replace(
            residuals=sample.residuals[:, problem.crop.columns],
            stationarity=TUNING.usual_stationarity,
        )
        fitted = problem.in_ms(fit(problem.initial, whole, TUNING.final_rounds, start).parameters)
        members = learn_members(trials, sample, reach, TUNING.members, execution)
        report(0.5)
    scoring = problem.scoring(fitted)
    sd_ms = lateral.thickness_sd_ms(scoring.zones, scoring.centred(some), problem.edges.step)
    if not model.learns:
        members = stated_members(problem, sd_ms)
    measured = lateral.measure(scoring, survey, reach, pairs)
    couples = measured if model.couples else None
    ensemble = Ensemble(problem, survey, members, couples, well_traces(problem, survey))
    seam = seam_in(survey, problem.operator.period_ms)
    fault = seam or faults.rival(problem, sample, independent)
    predicted: list[BlindWell] = []
    for each in blind_wells(ensemble, relearn if model.learns else None, execution):
        predicted.append(each)
        report(0.5 + 0.5 * len(predicted) / len(ensemble.wells))
    return Learned(
        key,
        len(sample),
        independent.variances,
        problem.architecture,
        fitted,
        measured,
        sd_ms,
        fault,
        members,
        tuple(sorted(predicted)),
    )


def _key(problem: ZoneProblem, sample: Sample) -> str:
    """Make a checksum of all that learning depends on."""
    model, initial, prior = problem.model, problem.initial, problem.initial.prior
    contrasts = [np.append(each.mean, each.covariance) for each in initial.contrasts]
    flags = [initial.holds_presence, initial.holds_thickness, model.learns, model.well_gain is None]
    flags.append(model.couples)
    numbers = [initial.covariance, initial.steps.responses, *contrasts, prior.states, prior.top]
    numbers.append(np.array(model.tie_error))
    for well in model.wells:
        zone = [well.thickness_ms, well.top_ms or 0, well.contact_ms or 0, well.class_number]
        numbers += [np.array(each) for each in (zone, well.row, well.log) if each is not None]
    checksum = 0
    for values in (*numbers, flags, model.pays, sample.residuals, [sample.live_traces]):
        given = np.asarray(values, float)
        size = np.abs(given).max() or 1.0
        # To five digits of the largest, so that another machine's rounding seldom changes it.
        rounded = np.round(given / size * 1e5).astype(np.int32)
        checksum = zlib.crc32(rounded.tobytes() + f"{size:.5g}".encode(), checksum)
    return f"{checksum:08x}"
