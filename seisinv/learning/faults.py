"""Does the model describe the survey as a whole? If not, the likely cause, in a sentence.

The test is by rivals: the same model with the other polarity, another gain, or wider ranges. Each
is learned from the same traces, and none may find a clear zone that explains them much better.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.core.learning import Expectation, Independent, Lesson, Start, learn
from seisinv.learning.sample import Sample
from seisinv.learning.setting import Setting, well_top
from seisinv.learning.wells import WellTrace
from seisinv.model.axis import EdgeAxis, Span
from seisinv.model.model import Model
from seisinv.survey.blocks import blocks_of
from seisinv.survey.layout import Survey

_RIVAL_TRACES, _RIVAL_SCORES, _RIVAL_ROUNDS = 500, 1_000_000, 6
_CLEAR = 4.5
"""The separation, in standard deviations, of a zone that layering does not imitate."""

_MUCH_BETTER, _BETTER_EACH = 8.0, 0.25
"""In log-likelihood: over the independent traces, and for each trace."""

_WELL_GAIN = Span(0.85, 1.18)
_CONTRAST = Span(0.62, 1.6)
_LOUDNESS = Span(0.3, 3.5)
"""What passes, against the model: amplitudes at the wells, contrast, and the background's power."""

_SEEN = 5.0
"""In log-likelihood: how far a well's trace prefers the logged zone to none, if it shows it."""

_BARREN = 0.98
"""The share of traces with no zone, above which a survey has none to speak of."""

_CLIPPED_TRACES = 0.02
_RECALIBRATE = "Run `seisinv calibrate` on this seismic, or correct wavelet.gain."


def fault_of_model(setting: Setting, survey: Survey) -> str | None:
    """What needs no sample to be seen."""
    model, search, axis = setting.model, setting.search, setting.model.axis
    layering = np.sqrt(np.diag(model.prior.covariance(axis)).max())
    for each in model.classes:
        if each.contrast.size > max(2, 50 * layering):
            return (
                f"A contrast of {each.contrast.size:g} in ln impedance is far beyond any rock's. "
                "If zones.contrast is in per cent, divide it by 100."
            )
    gain = model.well_gain
    if gain is not None and gain < 0:
        return f"The polarity is the reverse of that which the wells were tied to. {_RECALIBRATE}"
    if gain is not None and not _WELL_GAIN.low < gain < _WELL_GAIN.high:
        return (
            f"The amplitudes are {gain:.2g} times those that the wells were tied to. {_RECALIBRATE}"
        )
    for well in model.wells:
        top, slack = well_top(well, survey), axis.step / 2
        is_outside = well.thickness_ms > search.base.high - search.top.low + slack
        if top is not None:
            is_outside |= not search.top.low - slack <= top <= search.top.high + slack
            base = top + well.thickness_ms
            is_outside |= not search.base.low - slack <= base <= search.base.high + slack
        if is_outside:
            place = "" if top is None else f" from {top:+.0f} ms"
            return (
                f"The zone in {well.name}, {well.thickness_ms:.0f} ms thick{place}, lies outside "
                "zones.top and zones.base. Check that the horizon follows the right event, or "
                "widen the ranges."
            )
    return None


def unseen_wells(wells: list[WellTrace], lesson: Lesson) -> str | None:
    """Zones that were logged, and that neither their own traces nor any others show."""
    wet = [each for each in wells if each.well.thickness_ms]
    if not wet or max(each.support for each in wet) > _SEEN or lesson.p_no_zone < _BARREN:
        return None
    return (
        f"{wet[0].well.name} logged a zone, but neither its trace nor the survey shows one. Check "
        "that the horizon follows the right event. If it does, a layer that all traces share may "
        "hide a dim zone of even thickness."
    )


def clipping(model: Model, survey: Survey, sample: Sample) -> str | None:
    """Flat peaks at one level, in the samples that a zone needs."""
    assert survey.needed is not None
    for part, rows in zip(survey.unselected, sample.rows, strict=True):
        some = replace(part, is_aligned=False).subset(np.sort(rows[:_RIVAL_TRACES]))
        for block in blocks_of(replace(survey, attached={}), some, model.mean, _RIVAL_TRACES):
            values = block.load()[0].values
            size = np.abs(values).reshape(len(values), model.operator.stacks, survey.frame.samples)
            size = size[..., survey.needed.start : survey.needed.stop]
            at_limit = (size >= (1 - 1e-4) * size.max(initial=0)).sum(axis=(1, 2))
            if (at_limit >= 3).sum() > max(2, _CLIPPED_TRACES * len(values)):
                return (
                    f"The amplitudes are clipped at {size.max():g} around the zone, and amplitude "
                    "is what measures a thin one. Export the seismic again, as floats."
                )
    return None


class _Fit(NamedTuple):
    start: Start
    lesson: Lesson
    expected: Expectation

    @property
    def is_clear(self) -> bool:
        return self.expected.separation > _CLEAR and self.expected.p_no_zone.mean() < _BARREN

    @property
    def gain(self) -> float:
        """Of its contrasts, in all."""
        return float(np.linalg.norm([each.mean for each in self.lesson.contrasts]))


def rival(setting: Setting, sample: Sample, independent: Independent) -> str | None:
    """Wells that were tied to this very seismic have settled its polarity and its event."""
    axis, model = setting.model.axis, setting.model
    per_sample = 1 + (setting.operator.period_ms < 7 * axis.step)
    coarse = replace(setting, edges=EdgeAxis(axis, per_sample))
    wide = _widened(coarse)
    coarse = replace(coarse, crop=wide.crop) if _fits(coarse) else replace(setting, crop=wide.crop)
    count = int(np.clip(_RIVAL_SCORES / len(wide.search.grid(wide.edges)), 60, _RIVAL_TRACES))
    residuals = sample.residuals[:: -(-len(sample) // count), wide.crop.columns]

    def fitted(start: Start, factor: float = 1.0) -> _Fit:
        contrasts = [each.times(factor) for each in start.contrasts]
        start = replace(start, contrasts=contrasts, holds_presence=False)
        return _Fit(start, *learn(start, residuals, independent, _RIVAL_ROUNDS))

    start = coarse.start()
    stated = fitted(start)
    is_tied = model.well_gain is not None and any(well.top_ms for well in model.wells)
    if is_tied and stated.is_clear:
        return None

    def lead(other: _Fit, least: float = _BETTER_EACH) -> float:
        each = float(np.mean(other.expected.log_evidence - stated.expected.log_evidence))
        wins = each > max(least, _MUCH_BETTER / independent.variances) and other.is_clear
        return each if wins else 0.0

    loudness = _loudness(stated.lesson.covariance + np.diag(stated.lesson.layering**2), start)
    as_stated = np.linalg.norm([each.mean for each in start.contrasts]) or 1.0
    causes: list[tuple[float, str]] = []
    for factor in (min(0.5, np.sqrt(loudness)), max(2.0, np.sqrt(loudness))):
        other = fitted(start, factor)
        if not _CONTRAST.low < (ratio := other.gain / as_stated) < _CONTRAST.high:
            cause = f"The zones are {ratio:.2g} times as bright as the model says."
            # Learning follows a clear zone's contrast by itself, unless that is far off.
            margin = lead(other, 4 * _BETTER_EACH if stated.is_clear else _BETTER_EACH)
            causes.append((margin, f"{cause} Check zones.contrast. {_RECALIBRATE}"))
    if not is_tied:
        cause = "Zones of the opposite contrast explain the survey far better."
        advice = "Check the polarity of the seismic and the sign of zones.contrast."
        causes.append((lead(fitted(start, -1.0)), f"{cause} {advice}"))
        other = fitted(wide.start())
        if zone := _zone_if_outside(wide, other, setting):
            place = f"{zone.low:+.0f} to {zone.high:+.0f} ms"
            cause = f"A zone outside the ranges, at {place}, explains the survey far better."
            advice = "Check that the horizon follows the right event, or widen the ranges."
            causes.append((lead(other), f"{cause} {advice}"))
    best, cause = max(causes, default=(0.0, ""))
    if best:
        return cause
    if not stated.is_clear and not _LOUDNESS.low < loudness < _LOUDNESS.high:
        cause = f"The amplitudes are {np.sqrt(loudness):.2g} times what the model expects."
        return f"{cause} {_RECALIBRATE}"
    return None


def _fits(setting: Setting) -> bool:
    """Whether narrow ranges hold any of these edges."""
    search, step = setting.search, setting.edges.step
    return min(np.ptp(search.top), np.ptp(search.base)) >= 2 * step and search.thickness is None


def _loudness(covariance: Array, start: Start) -> float:
    return float(np.median(np.diag(covariance) / np.diag(start.covariance)))


def _widened(setting: Setting) -> Setting:
    """By one and a half periods, as far as the window allows."""
    axis, search, reach = setting.model.axis, setting.search, 1.5 * setting.operator.period_ms
    first, last = axis.start_ms, axis.start_ms + (axis.samples - 1) * axis.step
    top, base = (
        Span(max(span.low - reach, first), min(span.high + reach, last))
        for span in (search.top, search.base)
    )
    search = replace(search, top=top, base=base, thickness=None)
    model = replace(setting.model, search=search)
    return replace(setting, model=model, search=search, likely_top_ms=None)


def _zone_if_outside(wide: Setting, fit: _Fit, setting: Setting) -> Span | None:
    """The mean top and base of the zones found, if most of them lie outside the stated ranges."""
    grid, origin = fit.start.basis.grid, wide.model.axis.start_ms
    weights = np.sum([each.sum(axis=1) for each in fit.expected.weights], axis=0)
    tops, bases = wide.edges.top(grid.top, origin), wide.edges.base(grid.base, origin)
    search, slack = setting.search, wide.edges.step / 2
    inside = (tops > search.top.low - slack) & (tops < search.top.high + slack)
    inside &= (bases > search.base.low - slack) & (bases < search.base.high + slack)
    if weights @ inside > weights.sum() / 2:
        return None
    return Span(*np.average([tops, bases], axis=1, weights=weights).tolist())
