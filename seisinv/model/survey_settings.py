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
from seisinv.core.learning.parameters import FittedParameters
from seisinv.core.scale import InverseGamma
from seisinv.core.zones.likelihood import Contrast
from seisinv.core.zones.prior import Moments
from seisinv.core.zones.type_log import Architecture
from seisinv.errors import printable
from seisinv.io.arrays import read_matrix
from seisinv.model.learned import Lateral, Learned
from seisinv.model.model import Model
from seisinv.model.well_traces import gains_at, place_of, with_worst_gain
from seisinv.model.zones import WellZone
from seisinv.survey.layout import Survey


def with_survey(model: Model, settings: Settings) -> Model:
    return replace(
        model,
        learns=settings.survey.learn,
        couples=settings.survey.couple,
        learned=_learned(settings.learned) if settings.learned else None,
    )


class Untied(NamedTuple):
    """A well's zone and log as its own files give them, with no tie."""

    thickness_ms: float
    log: Array | None
    """Rows of ms below the zone's top, and ln impedance."""


def with_wells(
    model: Model, survey: Survey, settings: Settings, read: Callable[[Well], Untied | None]
) -> Model:
    """Add the wells that lie in the survey.

    `read` serves configs that were saved without a zone's times or a tied log, if it can.
    """
    wells, gains, left_out = [], [], []
    names, stored_logs = [each.name for each in model.classes], settings.survey.well_logs or []
    for number, well in enumerate(settings.calibration.wells):
        name, place = _well_name(settings, number), place_of(well, survey)
        if place is None:
            continue
        file, kept = survey.unselected[place.part].file, settings.survey.well_traces or {}
        if by_stack := gains_at(model, well, file, place.row, kept):
            if not any(by_stack.values()):
                left_out.append(
                    f"{name}, since the trace in its place is not the one it was tied to"
                )
                continue
            gains.append(by_stack)
        elif well.inline is None and len(survey.unselected[0].rows) == 1:
            continue  # Any lone trace is trace 1.
        zone, log = well.zone_times or well.logged_zone_ms, None
        if zone and len(stored_logs) == len(settings.calibration.wells):
            log = read_matrix(stored_logs[number], "survey.well_logs", "point")
            log = np.column_stack([log[:, 0] - zone[0], log[:, 1:]])
        thickness = zone[1] - zone[0] if zone else 0.0 if well.is_dry else None
        if log is None and (well.zone_depth or well.zone_tops):
            if untied := read(well):
                thickness, log = thickness or untied.thickness_ms, untied.log
            elif thickness is None:
                left_out.append(f"{name}, whose files are gone")
        if thickness is None:
            continue
        kind, contact = well.zone_class, None
        if zone and well.logged_contact_ms and not model.pays.all():
            contact = well.logged_contact_ms - zone[0]
        wells.append(
            WellZone(
                number,
                name,
                *place,
                thickness,
                top_ms=zone[0] if zone else None,
                class_number=names.index(kind) if kind in names else 0,
                contact_ms=contact if contact and 0 < contact < thickness else None,
                log=log if log is not None and _spans_zone(log[:, 0], thickness) else None,
            )
        )
    model = with_worst_gain(model, gains)
    return replace(model, wells=tuple(wells), wells_left_out=tuple(left_out))


def _spans_zone(depths: Array, thickness: float) -> bool:
    """Tell whether a log has readings in its zone, and enough of them to describe it."""
    return len(depths) > 4 and depths[0] < thickness and depths[-1] > 0


def _well_name(settings: Settings, number: int) -> str:
    names, las = settings.survey.well_names or [], settings.calibration.wells[number].las
    if len(names) == len(settings.calibration.wells):
        return printable(names[number])
    return printable(las.path.name) if las.path else f"well {number + 1}"


def _learned(given: stored.Learned) -> Learned:
    def column(source: Source, key: str) -> Array:
        return read_matrix(source, f"learned.{key}", "point").ravel()

    pairs = zip(given.contrast, given.contrast_covariance, strict=False)
    covariance = read_matrix(given.covariance, "learned.covariance", "point")
    fitted = FittedParameters(
        covariance=covariance,
        contrasts=[Contrast(np.array(mean), np.array(spread)) for mean, spread in pairs],
        p_no_zone=given.p_no_zone,
        fill_shares=np.array(given.class_shares),
        layering=column(given.layering, "layering") if given.layering else 0 * covariance[0],
        corrections=column(given.corrections, "corrections") if given.corrections else None,
        top=Moments(*given.top_ms),
        thickness=Moments(*given.thickness_ms),
        dispersion=InverseGamma(*given.misfit),
    )
    return Learned(
        given.key,
        given.traces,
        given.independent_traces,
        Architecture(given.architecture) if given.architecture else None,
        fitted,
        Lateral(given.range_m, given.neighbour_correlation, given.slope_ms_per_m),
        given.thickness_sd_ms,
        given.fault,
    )


def learned_settings(learned: Learned) -> stored.Learned:
    fitted, lateral = learned.parameters, learned.lateral
    assert fitted.top and fitted.thickness and fitted.dispersion
    return stored.Learned(
        key=learned.key,
        traces=learned.traces,
        independent_traces=learned.independent_traces,
        contrast=[each.mean.tolist() for each in fitted.contrasts],
        contrast_covariance=[each.covariance.tolist() for each in fitted.contrasts],
        p_no_zone=fitted.p_no_zone,
        class_shares=fitted.fill_shares.tolist(),
        top_ms=(fitted.top.mean, fitted.top.sd),
        thickness_ms=(fitted.thickness.mean, fitted.thickness.sd),
        misfit=(float(fitted.dispersion.shape), float(fitted.dispersion.scale)),
        range_m=lateral.range_m,
        neighbour_correlation=lateral.correlation,
        slope_ms_per_m=lateral.slope_ms_per_m,
        covariance=Source(fitted.covariance),
        layering=None if learned.architecture else Source(fitted.layering[:, None]),
        architecture=learned.architecture.value if learned.architecture else None,
        corrections=None if fitted.corrections is None else Source(fitted.corrections[:, None]),
        thickness_sd_ms=learned.thickness_sd_ms,
        fault=learned.fault,
    )
