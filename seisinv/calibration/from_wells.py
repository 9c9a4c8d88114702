"""The model that tied wells give, and the result that reports it."""

import numpy as np
from msgspec.structs import replace

from seisinv.calibration.tie_records import well_details
from seisinv.calibration.well_background import WellBackground, well_background
from seisinv.calibration.well_tie import WellTie, tie_wells
from seisinv.calibration.well_zones import described_well, logged_zone, zone_estimate
from seisinv.config.files import Axis, Window
from seisinv.config.schema import Settings
from seisinv.io.traces import TraceFile
from seisinv.model.axis import Span
from seisinv.model.to_settings import (
    Calibrated,
    TieUncertainty,
    to_settings,
    without_calibrated_mean,
)
from seisinv.results.base import Held
from seisinv.results.store import RecordStore
from seisinv.results.ties import TieResult


def from_wells(file: TraceFile, given: Settings) -> TieResult:
    settings = without_calibrated_mean(given)
    found = tie_wells(file, settings)
    if settings.window == Window():
        times = found.wells[0].data.times
        settings = replace(settings, window=Window(float(times[0]), float(times[-1])))
    background = None
    if settings.prior.mean is None:
        tied = [well.log for well in found.wells]
        background = well_background(tied, found.prior.backgrounds, settings)
    model = model_of(found, background, file, settings)
    details = well_details(found, background, model.prior)
    are_zones_found = all(check.is_found for check in found.prior.zones if check)
    has_model = settings.calibration.force or (are_zones_found and not found.failures)
    return TieResult(
        store=RecordStore.of(*(detail.record for detail in details)),
        settings=to_settings(model, settings) if has_model else given,
        unit="ms",
        extras=Held(details),
        has_model=has_model,
    )


def model_of(
    found: WellTie, background: WellBackground | None, file: TraceFile, settings: Settings
) -> Calibrated:
    starts, step = file.times("a well tie")
    # Between several wells, the background's own uncertainty holds the slow variation.
    is_slow_part_known = file.count == 1 or (background is not None and len(found.wells) > 1)
    prior = found.prior.at_wells if is_slow_part_known else found.prior.elsewhere
    logs = [well.log for well in found.wells]
    zones = [logged_zone(*each) for each in zip(logs, found.prior.zones, strict=True)]
    estimate = None
    if any(zones):
        start, end = settings.window.start, settings.window.end
        record = Span(float(starts.max()), float(starts.min()) + (file.samples - 1) * step)
        window = Span(record.low if start is None else start, record.high if end is None else end)
        estimate = zone_estimate([zone for zone in zones if zone], window, step)
    level = float(np.mean(np.concatenate([well.background for well in found.wells])))
    if settings.prior.mean is not None and isinstance(settings.prior.mean.value, float):
        level = settings.prior.mean.value
    return Calibrated(
        prior=prior,
        noise=found.tie.noise,
        wavelet=found.wavelet.model,
        axis=Axis(float(starts[0]), step, settings.axis.time_unit),
        mean=background.mean if background else None,
        zones=estimate,
        threshold=level - float(np.sqrt(prior.variance)),
        wells=tuple(described_well(*each) for each in zip(logs, zones, strict=True)),
        uncertainty=TieUncertainty(found.wavelet.gain_sd, found.wavelet.phase_sd_deg),
    )
