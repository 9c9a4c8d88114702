"""What a survey as a whole says of its model: the lesson of a sample, and any fault."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from seisinv.core.learning import Start, learn
from seisinv.engine.run import Context
from seisinv.learning import faults, lateral
from seisinv.learning.neighbours import Neighbours
from seisinv.learning.sample import Sample
from seisinv.learning.setting import Setting
from seisinv.learning.wells import well_traces
from seisinv.model.learned import Learned
from seisinv.model.model import Model
from seisinv.survey.layout import Survey

FEWEST_TRACES = 30
"""With fewer, nothing is learned or measured."""

_SAMPLE_TRACES, _SAMPLE_SCORES, _ROUNDS = 1200, 1_500_000, 12
_CHEAP_SCORES = 30_000_000
"""Candidates times traces, up to which edges are made finer than two to a sample."""


@dataclass(frozen=True)
class Study:
    """What a survey as a whole says of its model."""

    setting: Setting
    start: Start
    sample: Sample
    learned: Learned | None
    """`None` with too few traces. Its lesson is used only if the model learns."""
    neighbours: Neighbours


def study(model: Model, survey: Survey, context: Context) -> Study:
    """Of a survey that is `needing_zone`."""
    survey = survey.aligned()
    setting = Setting.of(model, survey)
    start, traces = setting.start(), sum(len(part.rows) for part in survey.unselected)
    if traces < _SAMPLE_TRACES:
        setting = setting.refined(setting.scoring(start, start.lesson()), _SAMPLE_SCORES / traces)
        start = setting.start()
    size = int(np.clip(_SAMPLE_SCORES / len(start.basis.grid), 150, _SAMPLE_TRACES))
    sample = Sample.of(model, survey, size)
    fault = faults.clipping(model, survey, sample) or faults.fault_of_model(setting, survey)
    learned = None
    if len(sample) >= FEWEST_TRACES:
        key = _key(setting, start, sample)
        is_stored = model.learned is not None and model.learned.key == key
        learned = model.learned if is_stored else _learn(setting, start, survey, sample, key)
    lesson = learned.lesson if learned and model.learns else start.lesson()
    setting = setting.refined(
        setting.scoring(start, setting.in_edges(lesson)), _CHEAP_SCORES / traces
    )
    start = setting.start()
    scoring = setting.scoring(
        start, setting.in_edges(lesson), fault or (learned.fault if learned else None)
    )
    wells = well_traces(model, survey, scoring) if model.couples and not scoring.fault else []
    if unseen := faults.unseen_wells(wells, lesson):
        scoring, wells = replace(scoring, fault=unseen), []
    neighbours = Neighbours(
        model,
        survey,
        scoring,
        learned.lateral if learned and model.couples else None,
        wells,
        context.folder.path if context.folder else None,
    )
    return Study(setting, start, sample, learned, neighbours)


def _learn(setting: Setting, start: Start, survey: Survey, sample: Sample, key: str) -> Learned:
    model = setting.model
    pairs = sample.pairs(model, survey)
    reach = lateral.background_reach(setting, sample, pairs)
    independent = reach.independent(sample)
    lesson, _ = learn(start, sample.residuals[:, setting.crop.columns], independent, _ROUNDS)
    scoring = setting.scoring(start, lesson if model.learns else start.lesson())
    return Learned(
        key,
        len(sample),
        independent.variances,
        setting.in_ms(lesson),
        lateral.measure(scoring, survey, reach, pairs),
        faults.rival(setting, sample, independent),
    )


def _key(setting: Setting, start: Start, sample: Sample) -> str:
    """A checksum of all that learning depends on."""
    model, prior = setting.model, start.prior
    contrasts = [np.append(each.mean, each.covariance) for each in start.contrasts]
    flags = [start.holds_presence, start.holds_thickness, model.learns, model.well_gain is None]
    numbers = [start.covariance, start.basis.responses, *contrasts, prior.states, prior.top, flags]
    checksum = 0
    for values in (*numbers, sample.residuals, [sample.live_traces]):
        given = np.asarray(values, float)
        size = np.abs(given).max() or 1.0
        # To five digits of the largest, so that another machine's rounding seldom changes it.
        rounded = np.round(given / size * 1e5).astype(np.int32)
        checksum = zlib.crc32(rounded.tobytes() + f"{size:.5g}".encode(), checksum)
    return f"{checksum:08x}"
