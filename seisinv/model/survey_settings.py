"""What a survey adds to a model, from settings and back: its wells, and what it has taught."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seisinv.config import survey as stored
from seisinv.config.schema import Settings
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.core.arrays import Array
from seisinv.core.scale import InverseGamma
from seisinv.core.zones.likelihood import Contrast
from seisinv.core.zones.shapes import Moments
from seisinv.errors import printable
from seisinv.io.arrays import read_matrix
from seisinv.io.traces import TraceFile
from seisinv.model.learned import Lateral, Learned
from seisinv.model.model import Model
from seisinv.model.operators import WaveletOperator
from seisinv.model.zones import WellZone
from seisinv.survey.layout import Status, Survey

_KEPT_SAMPLES = 24
_SAME_TRACE = 0.8
"""The correlation above which a trace is the one that a well was tied to."""


class Place(NamedTuple):
    part: int
    row: int


def with_survey(model: Model, settings: Settings) -> Model:
    return replace(
        model,
        learns=settings.survey.learn,
        couples=settings.survey.couple,
        learned=_learned(settings.learned) if settings.learned else None,
    )


def with_wells(
    model: Model, survey: Survey, settings: Settings, measure: Callable[[Well], float | None]
) -> Model:
    """Add the wells that lie in the survey.

    `measure` gives the thickness of a zone that is known only in depth, if it can.
    """
    wells, gains, left_out = [], [], []
    names = [each.name for each in model.classes]
    for number, well in enumerate(settings.calibration.wells):
        name, place = well_name(well, number), place_of(well, survey)
        if place is None:
            continue
        kept = (settings.survey.well_traces or {}).get(_place_key(well))
        if kept:
            gain = _gain(model, survey.unselected[place.part].file, place.row, kept)
            if gain is None:
                left_out.append(
                    f"{name}, since the trace in its place is not the one it was tied to"
                )
                continue
            gains.append(gain)
        elif well.inline is None and len(survey.unselected[0].rows) == 1:
            continue  # Any lone trace is trace 1.
        zone = well.zone_times or well.logged_zone_ms
        thickness = zone[1] - zone[0] if zone else 0.0 if well.is_dry else None
        if thickness is None and well.zone_depth is not None:
            thickness = measure(well)
            if thickness is None:
                left_out.append(f"{name}, whose files are gone")
        if thickness is not None:
            kind = getattr(well, "zone_class", None)
            class_number = names.index(kind) if kind in names else 0
            wells.append(
                WellZone(number, name, *place, thickness, zone[0] if zone else None, class_number)
            )
    well_gain = float(np.median(gains)) if gains else None
    return replace(model, wells=tuple(wells), well_gain=well_gain, wells_left_out=tuple(left_out))


def well_name(well: Well, number: int) -> str:
    return printable(well.las.path.name) if well.las.path else f"well {number + 1}"


def _place_key(well: Well) -> str:
    return f"trace {well.trace}" if well.inline is None else f"{well.inline} {well.crossline}"


def place_of(well: Well, survey: Survey) -> Place | None:
    """The live trace at a well, if the survey has one."""
    for number, part in enumerate(survey.unselected):
        file, rows = part.file, np.empty(0, int)
        if well.inline is not None and file.lines is not None:
            rows = np.flatnonzero(
                (file.lines[0] == well.inline) & (file.lines[1] == well.crossline)
            )
        elif well.trace is not None and len(survey.unselected) == 1 and well.trace <= file.count:
            rows = np.array([well.trace - 1])
        for row in rows[part.status[rows] == Status.OK].tolist():
            return Place(number, row)
    return None


def _in_reflectivity(model: Model, file: TraceFile, row: int, first: int, count: int) -> Array:
    """Some samples over the wavelet's peak, so that a matching change of its gain cancels."""
    assert isinstance(model.operator, WaveletOperator)
    taps = np.ravel(model.operator.taps)
    values = file.store.cut(np.array([row]), np.array([first]), count)()[0, :count]
    return values / taps[np.abs(taps).argmax()]


def _gain(model: Model, file: TraceFile, row: int, kept: list[float]) -> float | None:
    """Of the trace against the kept one, or `None` if they are not alike."""
    starts, step = file.times("a well")
    first, before = round((kept[0] - starts[row]) / step), np.array(kept[1:])
    if not 0 <= first <= file.samples - len(before):
        return None
    now = _in_reflectivity(model, file, row, first, len(before))
    match = now @ before
    is_alike = abs(match) > _SAME_TRACE * np.linalg.norm(now) * np.linalg.norm(before)
    return float(match / (before @ before)) if is_alike else None


def well_traces(model: Model, survey: Survey, settings: Settings) -> dict[str, list[float]]:
    """For `survey.well_traces`: a time, and the samples from there, around each well's zone."""
    kept = {}
    for well in settings.calibration.wells:
        if (place := place_of(well, survey)) is None:
            continue
        part, count = survey.unselected[place.part], min(_KEPT_SAMPLES, survey.frame.samples)
        starts, step = part.file.times("a well")
        middle = part.first[place.row] + survey.frame.samples / 2
        if zone := well.zone_times or well.logged_zone_ms:
            middle = (np.mean(zone) - starts[place.row]) / step
        first = int(np.clip(middle - count / 2, 0, part.file.samples - count))
        values = _in_reflectivity(model, part.file, place.row, first, count)
        start = float(starts[place.row] + first * step)
        kept[_place_key(well)] = [start, *(float(f"{each:.3g}") for each in values)]
    return kept


def _learned(given: stored.Learned) -> Learned:
    from seisinv.core.learning import Lesson

    pairs = zip(given.contrast, given.contrast_covariance, strict=False)
    lesson = Lesson(
        layering=read_matrix(given.layering, "learned.layering", "point").ravel(),
        covariance=read_matrix(given.covariance, "learned.covariance", "point"),
        contrasts=[Contrast(np.array(mean), np.array(spread)) for mean, spread in pairs],
        p_no_zone=given.p_no_zone,
        class_shares=np.array(given.class_shares),
        top=Moments(*given.top_ms),
        thickness=Moments(*given.thickness_ms),
        dispersion=InverseGamma(*given.misfit),
    )
    lateral = Lateral(given.range_m, given.neighbour_correlation, given.slope_ms_per_m)
    return Learned(given.key, given.traces, given.independent_traces, lesson, lateral, given.fault)


def learned_settings(learned: Learned) -> stored.Learned:
    lesson, lateral = learned.lesson, learned.lateral
    assert lesson.top and lesson.thickness and lesson.dispersion
    return stored.Learned(
        key=learned.key,
        traces=learned.traces,
        independent_traces=learned.independent_traces,
        contrast=[each.mean.tolist() for each in lesson.contrasts],
        contrast_covariance=[each.covariance.tolist() for each in lesson.contrasts],
        p_no_zone=lesson.p_no_zone,
        class_shares=lesson.class_shares.tolist(),
        top_ms=(lesson.top.mean, lesson.top.sd),
        thickness_ms=(lesson.thickness.mean, lesson.thickness.sd),
        misfit=(float(lesson.dispersion.shape), float(lesson.dispersion.scale)),
        range_m=lateral.range_m,
        neighbour_correlation=lateral.correlation,
        slope_ms_per_m=lateral.slope_ms_per_m,
        layering=Source(lesson.layering[:, None]),
        covariance=Source(lesson.covariance),
        fault=learned.fault,
    )
