"""The one way from a model and a survey to the scoring of its zones."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from seisinv.core.arrays import Indices
from seisinv.engine.run import Context
from seisinv.learning import blind
from seisinv.model.learned import Learned
from seisinv.model.model import Model
from seisinv.model.operators import WaveletOperator
from seisinv.model.scoring import MESSAGES, Scoring
from seisinv.survey.layout import Survey

if TYPE_CHECKING:
    from seisinv.learning.ensemble import Differences
    from seisinv.learning.scores import JointScores
    from seisinv.learning.study import Study


class Mapping(NamedTuple):
    scoring: Scoring
    survey: Survey
    """The survey, with all that scoring needs attached to its blocks."""
    study: "Study | None" = None
    differences: "list[Differences] | None" = None
    """For each input, if there is an ensemble."""

    @property
    def learned(self) -> Learned | None:
        """What is worth keeping for later runs."""
        return self.study.learned if self.study and self.scoring.model.learns else None

    def joint_scores(self, seed: int, draws: int) -> "JointScores":
        """Draw the errors of all traces of the first input together."""
        from seisinv.learning.scores import JointScores

        assert self.study and self.study.learned and self.differences
        return JointScores.of(self.study.learned, self.differences[0], seed, draws)

    def for_digest(self) -> dict[str, Any]:
        """Give a digest's entries on narrowed ranges, and on how well wells are predicted."""
        if self.study is None:
            return {}
        problem, learned, ensemble = self.study.problem, self.study.learned, self.study.ensemble
        entries: dict[str, Any] = {}
        if problem.search.thickest is not None:
            entries["searched_ms"] = problem.searched_ms
        if learned and learned.blind_wells:
            widening_ms = ensemble.widening_ms if ensemble else 0.0
            entries |= blind.for_digest(learned.blind_wells, widening_ms)
        return entries


def is_survey(model: Model, survey: Survey) -> bool:
    """Tell whether there is more to go by than each trace alone, and a wavelet to place edges."""
    if not isinstance(model.operator, WaveletOperator) or not (model.learns or model.couples):
        return False
    has_company = any(part.file.count > 1 for part in survey.unselected) or bool(model.wells)
    return has_company and not len(model.linear.null_space)


def map_zones(model: Model, survey: Survey, context: Context, is_joint: bool = False) -> Mapping:
    """Prepare to score every trace and, with `is_joint`, to draw all of their errors together."""
    survey = needing_zone(model, survey)
    if not is_survey(model, survey):
        return Mapping(Scoring.alone(model), survey)
    from seisinv.learning.ensemble import MixedMessages
    from seisinv.learning.study import study

    found = study(model, survey, context.stage(0, 3))
    smoother, ensemble = found.smoother, found.ensemble
    scoring, lead = smoother.scoring, smoother.messages(context.stage(1, 3).execution)
    if ensemble is None:
        return Mapping(scoring, smoother.survey.with_attached(MESSAGES, lead), found)
    execution = context.stage(2, 3).execution
    differences = [
        ensemble.differences(part, scoring, smoother.folder, execution, is_joint)
        for part in range(len(survey.parts))
    ]
    mixed = MixedMessages(
        lead, differences, smoother.kriging, smoother.wells, scoring.zones.class_numbers
    )
    return Mapping(scoring, smoother.survey.with_attached(MESSAGES, mixed), found, differences)


def needing_zone(model: Model, survey: Survey) -> Survey:
    """Mark the samples where a zone may lie: a trace that is muted there gets no result."""
    if not isinstance(model.operator, WaveletOperator):
        return survey
    assert model.search is not None
    axis, beside = model.axis, model.operator.period_ms / 4
    ends: Indices = np.round(
        (np.array([model.search.top.low - beside, model.search.base.high + beside]) - axis.start_ms)
        / axis.step
    ).astype(int)
    return replace(survey, needed=range(max(ends[0], 0), min(ends[1] + 1, axis.samples)))
