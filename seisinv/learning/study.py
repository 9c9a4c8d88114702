"""Learn the model from sampled traces, and check its fit to the survey as a whole."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from seisinv.core.tuning import TUNING
from seisinv.engine.run import Context
from seisinv.learning import faults, lateral
from seisinv.learning.architectures import best_fit
from seisinv.learning.problem import ZoneProblem
from seisinv.learning.sample import Sample
from seisinv.learning.seams import seam_in
from seisinv.learning.smoother import LateralSmoother
from seisinv.learning.wells import well_traces
from seisinv.model.learned import Learned
from seisinv.model.model import Model
from seisinv.survey.layout import Survey

FEWEST_TRACES = 30
"""With fewer live traces than this, nothing is learned or measured."""

_SAMPLE_TRACES, _SAMPLE_SCORES = 1200, 1_500_000
_CHEAP_SCORES = 30_000_000
"""Candidates times traces, up to which edges are made finer than two to a sample."""


@dataclass(frozen=True)
class Study:
    """What a survey as a whole says of its model."""

    problem: ZoneProblem
    learned: Learned | None
    """`None` with too few traces. Its parameters are used only if the model learns."""
    smoother: LateralSmoother


def study(model: Model, survey: Survey, context: Context) -> Study:
    """Learn from a survey, or take what was stored for it, and prepare to score all its traces."""
    survey = survey.aligned()
    problem, traces = ZoneProblem.of(model, survey), sum(len(p.rows) for p in survey.unselected)
    if traces < _SAMPLE_TRACES:
        problem = problem.refined(problem.scoring(), _SAMPLE_SCORES / traces)
    size = int(np.clip(_SAMPLE_SCORES / len(problem.grid), 150, _SAMPLE_TRACES))
    sample = Sample.of(model, survey, size)
    fault = faults.clipping(model, survey, sample) or faults.fault_of_model(problem, survey)
    learned = None
    if len(sample) >= FEWEST_TRACES:
        key = _key(problem, sample)
        is_stored = model.learned is not None and model.learned.key == key
        learned = model.learned if is_stored else _learn(problem, survey, sample, key)
    fitted = None
    if learned and model.learns:
        problem, fitted = replace(problem, architecture=learned.architecture), learned.parameters
    scoring = problem.scoring(fitted)
    finer = problem.refined(scoring, _CHEAP_SCORES / traces)
    if finer.edges != problem.edges:
        problem, scoring = finer, finer.scoring(fitted)
    scoring = replace(scoring, fault=fault or (learned.fault if learned else None))
    wells = well_traces(problem, survey, scoring) if model.couples and not scoring.fault else []
    if unseen := faults.unseen_wells(wells, scoring.zones.prior.p_no_zone):
        scoring, wells = replace(scoring, fault=unseen), []
    couples = learned.lateral if learned and model.couples else None
    folder = context.folder.path if context.folder else None
    level_sd = learned.thickness_sd_ms * level_share(learned, len(wells)) if learned else 0.0
    smoother = LateralSmoother(survey, scoring, couples, wells, level_sd, folder)
    return Study(problem, learned, smoother)


def level_share(learned: Learned, wells: int) -> float:
    """Give the error in thickness that all traces share, as a part of one trace's own error.

    The beds around a zone are seen on their own only at wells and where there is no zone. If the
    floor follows the base, not even that ground can be told from a thin zone.
    """
    if learned.architecture and learned.architecture.is_draped:
        return float(TUNING.draped_level / np.sqrt(max(wells, 1)))
    dry = learned.independent_traces / 4 * learned.parameters.p_no_zone
    return float(np.sqrt(TUNING.common_error / (dry + wells + 0.4 / TUNING.shared_by_box)))


def _learn(problem: ZoneProblem, survey: Survey, sample: Sample, key: str) -> Learned:
    pairs = sample.pairs(problem.model, survey)
    reach = lateral.background_reach(problem, sample, pairs)
    independent = reach.independent(sample)
    problem, final = best_fit(problem, survey, sample.residuals, independent)
    fitted = problem.in_ms(final)
    scoring = problem.scoring(fitted if problem.model.learns else None)
    return Learned(
        key,
        len(sample),
        independent.variances,
        problem.architecture,
        fitted,
        lateral.measure(scoring, survey, reach, pairs),
        lateral.thickness_sd_ms(scoring, sample),
        seam_in(survey, problem.operator.period_ms) or faults.rival(problem, sample, independent),
    )


def _key(problem: ZoneProblem, sample: Sample) -> str:
    """Make a checksum of all that learning depends on."""
    model, initial, prior = problem.model, problem.initial, problem.initial.prior
    contrasts = [np.append(each.mean, each.covariance) for each in initial.contrasts]
    flags = [initial.holds_presence, initial.holds_thickness, model.learns, model.well_gain is None]
    numbers = [initial.covariance, initial.steps.responses, *contrasts, prior.states, prior.top]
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
