"""What is known of a survey's zones before its traces are seen. No search range decides it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from seisinv.core.arrays import Array, Mask
from seisinv.core.learning.parameters import FittedParameters, InitialModel
from seisinv.core.tuning import TUNING
from seisinv.core.zones.basis import StepBasis
from seisinv.core.zones.grid import ZoneGrid
from seisinv.core.zones.likelihood import Contrast
from seisinv.core.zones.prior import Fill, Moments, ZonePrior
from seisinv.core.zones.type_log import (
    Architecture,
    Cells,
    TypeLog,
    TypeLogOperator,
    WellLog,
    overlaps,
)
from seisinv.model.axis import EdgeAxis
from seisinv.model.class_names import BRINE, fluid_named
from seisinv.model.model import Model
from seisinv.model.operators import WaveletOperator
from seisinv.model.scoring import Crop, Scoring
from seisinv.model.wavelet_error import WaveletError
from seisinv.model.zones import WellZone, ZoneSearch
from seisinv.survey.layout import Survey

_EDGES_PER_PERIOD = 13
_STEP_SEPARATION = 2.2
"""Adjacent edges are at most this many standard deviations apart, or means would move in steps."""

_MOST_CANDIDATES = 20_000
_MOST_RESPONSES = 12_000_000
"""Candidates times samples times parameters, beyond which a type log's table would be too large."""

_CONTACT_SHARES = (0.25, 0.5, 0.75)
"""Where a fluid contact may lie in a zone, if a well has shown that one does."""


@dataclass(frozen=True)
class ZoneProblem:
    """A model's zones on edges between samples, for windows that follow the picks exactly."""

    model: Model
    operator: WaveletOperator
    search: ZoneSearch
    edges: EdgeAxis
    crop: Crop
    likely_top_ms: float | None
    """Where the wells or the horizon put the top, counted as the ranges are."""
    architecture: Architecture | None = None
    """`None` is the bare box, with no type log."""

    @classmethod
    def of(cls, model: Model, survey: Survey) -> "ZoneProblem":
        operator, search, axis = model.operator, model.search, model.axis
        assert isinstance(operator, WaveletOperator) and search is not None
        model.require_contrast()
        wanted = math.ceil(_EDGES_PER_PERIOD * operator.step_ms / operator.period_ms)
        edges = EdgeAxis(axis, min(wanted, 2))
        if search.count(edges) > _MOST_CANDIDATES:
            edges = EdgeAxis(axis)
        first, last = edges.in_samples(search.grid(edges).edges[[0, -1]]) - axis.margin
        reach = math.ceil(TUNING.window_periods * operator.period_ms / axis.step)
        start, stop = max(0, int(first) - reach), min(axis.samples, int(last) + reach + 2)
        crop = Crop(start, stop, axis.samples, operator.stacks)
        tops = [top for well in model.wells if (top := well_top(well, survey)) is not None]
        likely = float(np.mean(tops)) if tops else None
        if likely is None and survey.frame.follows_horizon:
            holds_horizon = search.top.low <= 0 <= search.top.high
            likely = 0.0 if holds_horizon else float(np.mean(search.top))
        return cls(model, operator, search, edges, crop, likely)

    @cached_property
    def grid(self) -> ZoneGrid:
        return self.search.grid(self.edges)

    @property
    def searched_ms(self) -> dict[str, list[float]]:
        """The ends of the grid's tops, bases and thicknesses, counted as the ranges are."""
        grid, start = self.grid, self.model.axis.start_ms
        return {
            "top": self.edges.top(grid.tops[[0, -1]], start).tolist(),
            "base": self.edges.base(grid.bases[[0, -1]], start).tolist(),
            "thickness": (self.edges.step * grid.thicknesses[[0, -1]]).tolist(),
        }

    @property
    def _most_with_type_log(self) -> float:
        """The most candidates whose responses to a type log can be held."""
        samples = (self.crop.stop - self.crop.start) * self.crop.stacks
        return _MOST_RESPONSES / (
            samples * (self.operator.parameters + 3) * len(self.model.classes)
        )

    @property
    def can_use_logs(self) -> bool:
        has_logs = any(well.log is not None for well in self.model.wells)
        return has_logs and self.model.learns and len(self.grid) <= self._most_with_type_log

    def samples_above(self, periods: float) -> Mask:
        """Mark the scored samples down to so many periods below the likely top."""
        crop, axis = self.crop, self.model.axis
        times = np.tile(axis.start_ms + axis.step * np.arange(crop.start, crop.stop), crop.stacks)
        top = self.search.top.low if self.likely_top_ms is None else self.likely_top_ms
        return times < top + periods * self.operator.period_ms

    @property
    def top_on_horizon(self) -> Moments | None:
        """A prior of the top, in edges, for a horizon that follows it closely."""
        if self.likely_top_ms is None:
            return None
        sd = self.operator.period_ms / 7 / self.edges.step
        return Moments(float(self.top_in_edges(self.likely_top_ms)), sd)

    def refined(self, scoring: Scoring, allowed: float) -> "ZoneProblem":
        """Put the edges as close as the data can tell apart, within so many candidates."""
        sharpness = np.sqrt(max(each.edge_precision for each in scoring.zones.likelihoods))
        allowed = min(allowed / len(self.fills), _MOST_CANDIDATES)
        if self.can_use_logs:
            allowed = min(allowed, self._most_with_type_log)
        now, affordable = self.edges.per_sample, np.sqrt(allowed / len(self.grid))
        per_sample = min(math.ceil(now * sharpness / _STEP_SEPARATION), int(now * affordable))
        per_sample = int(np.clip(per_sample, now, 8))
        if min(np.ptp(self.search.top), np.ptp(self.search.base)) < self.edges.step:
            per_sample -= per_sample % now  # A known top or base must stay on an edge.
        return replace(self, edges=EdgeAxis(self.model.axis, per_sample))

    @cached_property
    def fills(self) -> list[Fill]:
        """Each class alone, and then each pair that a well found with a contact between them."""
        pairs = {
            (well.class_number, self._water)
            for well in self.model.wells
            if well.contact_ms is not None and self.architecture is not None
        }
        mixed = [Fill(*pair, share) for pair in sorted(pairs) for share in _CONTACT_SHARES]
        return [Fill(n, n) for n in range(len(self.model.classes))] + mixed

    @property
    def _water(self) -> int:
        """The class that lies below a contact."""
        is_brine = [fluid_named(each.name or "") == BRINE for each in self.model.classes]
        return int(np.argmax(~self.model.pays * np.add(is_brine, 1)))

    @cached_property
    def initial(self) -> InitialModel:
        model, columns = self.model, self.crop.columns
        return InitialModel(
            self._steps(self.operator),
            model.linear.data_covariance[columns][:, columns],
            [each.contrast for each in model.classes],
            self.fills,
            self._prior(),
            self._type_log(self.architecture) if self.architecture else None,
            self.operator.stacks,
            holds_presence=self.search.presence_is_stated,
            holds_thickness=self.search.thickness is not None,
        )

    def initial_with(self, error: WaveletError) -> InitialModel:
        """Give the initial model for a wavelet that has this error."""
        operator, log = error.applied_to(self.operator), self.initial.type_log
        if log is not None:
            rises = self._rises(operator, log.operator.cells)
            log = log._replace(operator=log.operator.with_rises(rises))
        return replace(self.initial, steps=self._steps(operator), type_log=log)

    def _steps(self, operator: WaveletOperator) -> StepBasis:
        whole = operator.basis(self.grid, self.edges).responses
        return StepBasis(self.grid, np.ascontiguousarray(whole[..., self.crop.columns]))

    def _rises(self, operator: WaveletOperator, cells: Cells) -> Array:
        edges = self.edges.in_samples(TypeLogOperator.edges(cells, self.grid, self.edges.step))
        return operator.edge_responses(edges)[..., self.crop.columns]

    def _prior(self) -> ZonePrior:
        """Favour tops near the likely one, and thicknesses of about a period or the wells' own."""
        model, grid, period = self.model, self.grid, self.operator.period_ms
        shares = np.array([1 if f.share == 1 else 1 / len(_CONTACT_SHARES) for f in self.fills])
        prior = replace(model.even_prior(grid, self.edges), classes=shares / shares.sum())
        if self.likely_top_ms is not None:
            offsets = self.edges.top(grid.tops, model.axis.start_ms) - self.likely_top_ms
            top = 1 / (1 + (3.5 * offsets / period) ** 2)
            prior = replace(prior, top=top / top.sum())
        if self.search.thickness is None:
            usual = max([period, *(well.thickness_ms for well in model.wells)])
            thickness = np.exp(-(grid.thicknesses - grid.thicknesses[0]) * self.edges.step / usual)
            prior = replace(prior, thickness=thickness / thickness.sum())
        return prior

    def _type_log(self, architecture: Architecture) -> TypeLog:
        axis, step = self.model.axis, self.edges.step
        logs = [self.well_log(well) for well in self.model.wells if well.log is not None]
        size = max(axis.step, self.operator.period_ms / 10)
        cells = Cells(architecture, size, self.operator.period_ms, max(e.thickness for e in logs))
        middle = slice(axis.size // 2, None, axis.size)
        between = self.model.prior.covariance(axis)[middle, middle]
        operator = TypeLogOperator(cells, self.grid, step, self._rises(self.operator, cells))
        return TypeLog(operator, *cells.given_logs(logs, between))

    def well_log(self, well: WellZone) -> WellLog:
        """Take the box of its class off a well's log. With one curve, that is ln impedance."""
        assert well.log is not None
        step, (first, last) = self.model.axis.step, well.log[[0, -1], 0]
        depths = np.arange(first, last + step / 2, step)
        values = np.array([np.interp(depths, well.log[:, 0], each) for each in well.log[:, 1:].T])
        curves = np.eye(self.operator.parameters)
        if len(values) > len(curves) > 1:
            values = values[1:]
        else:
            values, curves = values[:1], np.array([self.model.impedance.signs], float)
        contrasts = [each.contrast for each in self.model.classes]
        boxes = self.boxes(well, contrasts, np.append(depths, depths[-1] + step) - step / 2)
        return WellLog(depths, values - curves @ boxes.T, curves, well.thickness_ms)

    def boxes(self, well: WellZone, contrasts: list[Contrast], bounds: Array) -> Array:
        """Give what a well's classes add to the layers between `bounds`, (layers, parameters)."""
        ends = np.array([0, well.contact_ms or well.thickness_ms, well.thickness_ms])
        legs = np.array([contrasts[number].mean for number in (well.class_number, self._water)])
        return overlaps(ends[:-1], ends[1:], bounds) @ legs[:, : self.operator.parameters]

    def top_in_edges(self, top_ms: Array | float) -> Array | float:
        return (top_ms - float(self.edges.top(0, self.model.axis.start_ms))) / self.edges.step

    def in_ms(self, fitted: FittedParameters) -> FittedParameters:
        """Give the moments in ms, with the top counted as the ranges are."""
        assert fitted.top is not None and fitted.thickness is not None
        top, step = self.edges.top(fitted.top.mean, self.model.axis.start_ms), self.edges.step
        thickness = Moments(fitted.thickness.mean * step, fitted.thickness.sd * step)
        return replace(fitted, top=Moments(float(top), fitted.top.sd * step), thickness=thickness)

    def in_edges(self, fitted: FittedParameters) -> FittedParameters:
        if fitted.top is None or fitted.thickness is None:
            return fitted
        step = self.edges.step
        top = Moments(float(self.top_in_edges(fitted.top.mean)), fitted.top.sd / step)
        thickness = Moments(fitted.thickness.mean / step, fitted.thickness.sd / step)
        return replace(fitted, top=top, thickness=thickness)

    def scoring(
        self, in_ms: FittedParameters | None = None, error: WaveletError | None = None
    ) -> Scoring:
        """Score under parameters whose moments are in ms, or else under the initial model."""
        fitted = self.initial.parameters() if in_ms is None else self.in_edges(in_ms)
        initial = self.initial if error is None else self.initial_with(error)
        zones = initial.zone_model(fitted, self.model.scale)
        return Scoring(self.model, zones, self.fills, self.edges, self.crop, fitted.layering, True)


def well_top(well: WellZone, survey: Survey) -> float | None:
    """Give a well's top as the ranges are counted: from the pick, if there is a horizon."""
    if well.top_ms is None:
        return None
    origin = survey.unselected[well.part].origin_ms(np.array([well.row]))[0]
    return float(well.top_ms - origin + survey.frame.start_ms)
