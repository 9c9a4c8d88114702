"""What is known of a survey's zones before its traces are seen. No search range decides it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from seisinv.core.gaussian import DataModel
from seisinv.core.learning import Lesson, Start
from seisinv.core.zones.fit import FitTest
from seisinv.core.zones.grid import ZoneBasis, ZoneGrid
from seisinv.core.zones.likelihood import ZoneLikelihood
from seisinv.core.zones.shapes import Moments
from seisinv.core.zones.states import StateModel
from seisinv.model.axis import EdgeAxis
from seisinv.model.model import Model
from seisinv.model.operators import WaveletOperator
from seisinv.model.scoring import Crop, Scoring
from seisinv.model.zones import WellZone, ZoneSearch
from seisinv.survey.layout import Survey

_EDGES_PER_PERIOD = 13
_STEP_SEPARATION = 2.2
"""Adjacent edges are at most this many standard deviations apart, or means would move in steps."""

_MOST_CANDIDATES = 20_000

_LEAST_SEPARATION = 2.0


@dataclass(frozen=True)
class Setting:
    """A model's zones on edges between samples, for windows that follow the picks exactly."""

    model: Model
    operator: WaveletOperator
    search: ZoneSearch
    edges: EdgeAxis
    crop: Crop
    likely_top_ms: float | None
    """Where the wells or the horizon put the top, counted as the ranges are."""

    @classmethod
    def of(cls, model: Model, survey: Survey) -> "Setting":
        operator, search, axis = model.operator, model.search, model.axis
        assert isinstance(operator, WaveletOperator) and search is not None
        model.require_contrast()
        wanted = math.ceil(_EDGES_PER_PERIOD * operator.step_ms / operator.period_ms)
        edges = EdgeAxis(axis, min(wanted, 2))
        if search.count(edges) > _MOST_CANDIDATES:
            edges = EdgeAxis(axis)
        first, last = edges.in_samples(search.grid(edges).edges[[0, -1]]) - axis.margin
        start, stop = (
            max(0, int(first) - axis.margin),
            min(axis.samples, int(last) + axis.margin + 2),
        )
        crop = Crop(start, stop, axis.samples, operator.stacks)
        tops = [top for well in model.wells if (top := well_top(well, survey)) is not None]
        likely = float(np.mean(tops)) if tops else None
        if likely is None and survey.frame.follows_horizon:
            holds_horizon = search.top.low <= 0 <= search.top.high
            likely = 0.0 if holds_horizon else float(np.mean(search.top))
        return cls(model, operator, search, edges, crop, likely)

    def refined(self, scoring: Scoring, allowed: float) -> "Setting":
        """With edges as close as the data can tell apart, within so many candidates."""
        sharpness = max(np.sqrt(step_precision(each)) for each in scoring.likelihoods)
        affordable = np.sqrt(min(allowed, _MOST_CANDIDATES) / len(scoring.zones.grid))
        now = self.edges.per_sample
        per_sample = min(math.ceil(now * sharpness / _STEP_SEPARATION), int(now * affordable))
        return replace(self, edges=EdgeAxis(self.model.axis, int(np.clip(per_sample, now, 8))))

    def basis(self, grid: ZoneGrid) -> ZoneBasis:
        whole = self.operator.basis(grid, self.edges)
        return ZoneBasis(grid, np.ascontiguousarray(whole.responses[..., self.crop.columns]))

    def start(self) -> Start:
        """Tops near the likely one, and thicknesses of about a period or the wells' own."""
        model, grid, period = self.model, self.search.grid(self.edges), self.operator.period_ms
        prior = model.even_prior(grid, self.edges)
        if self.likely_top_ms is not None:
            offsets = self.edges.top(grid.tops, model.axis.start_ms) - self.likely_top_ms
            top = 1 / (1 + (3.5 * offsets / period) ** 2)
            prior = replace(prior, top=top / top.sum())
        if self.search.thickness is None:
            usual = max([period, *(well.thickness_ms for well in model.wells)])
            thickness = np.exp(-(grid.thicknesses - grid.thicknesses[0]) * self.edges.step / usual)
            prior = replace(prior, thickness=thickness / thickness.sum())
        columns = self.crop.columns
        return Start(
            self.basis(grid),
            model.linear.data_covariance[columns][:, columns],
            [each.contrast for each in model.classes],
            prior,
            self.operator.stacks,
            holds_presence=self.search.presence_is_stated,
            holds_thickness=self.search.thickness is not None,
        )

    def in_ms(self, lesson: Lesson) -> Lesson:
        """With its moments in ms, and the top counted as the ranges are."""
        assert lesson.top is not None and lesson.thickness is not None
        top, step = (
            float(self.edges.top(lesson.top.mean, self.model.axis.start_ms)),
            self.edges.step,
        )
        thickness = Moments(lesson.thickness.mean * step, lesson.thickness.sd * step)
        return replace(lesson, top=Moments(top, lesson.top.sd * step), thickness=thickness)

    def in_edges(self, lesson: Lesson) -> Lesson:
        if lesson.top is None or lesson.thickness is None:
            return lesson
        first, step = float(self.edges.top(0, self.model.axis.start_ms)), self.edges.step
        top = Moments((lesson.top.mean - first) / step, lesson.top.sd / step)
        thickness = Moments(lesson.thickness.mean / step, lesson.thickness.sd / step)
        return replace(lesson, top=top, thickness=thickness)

    def scoring(self, start: Start, lesson: Lesson, fault: str | None = None) -> Scoring:
        """Under a lesson whose moments are in edges."""
        data, scale = DataModel(lesson.covariance), self.model.scale
        likelihoods = [ZoneLikelihood(data, start.basis, each, scale) for each in lesson.contrasts]
        zones = StateModel(likelihoods, start.prior_of(lesson), FitTest(lesson.dispersion))
        return Scoring(
            zones, self.edges, self.crop, lesson.layering, True, fault, _LEAST_SEPARATION
        )


def well_top(well: WellZone, survey: Survey) -> float | None:
    """Counted as the ranges are: from the pick, if there is a horizon."""
    if well.top_ms is None:
        return None
    origin = survey.unselected[well.part].origin_ms(np.array([well.row]))[0]
    return float(well.top_ms - origin + survey.frame.start_ms)


def step_precision(likelihood: ZoneLikelihood) -> float:
    """The precision of one edge, in edges: the squared separation of adjacent ones."""
    grid, contrast = likelihood.grid, likelihood.contrast
    moment = np.outer(contrast.mean, contrast.mean) + contrast.covariance
    steps = np.diff(likelihood.whitened_steps, axis=2)[..., np.diff(grid.edges) == 1]
    if not steps.size:
        return 1.0
    return float(np.median(np.einsum("pre,pq,qre->e", steps, moment, steps)))
