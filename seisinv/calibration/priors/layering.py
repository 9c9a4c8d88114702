"""The prior and the zone's contrast, from logs that have been tied."""

from dataclasses import dataclass
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from seisinv.calibration.priors.bodies import Body, BodyFit, share_below
from seisinv.calibration.tie.search import TieData
from seisinv.calibration.wells import logs
from seisinv.calibration.wells.site import WellSite
from seisinv.calibration.wells.warp import Warp
from seisinv.config.files import Window
from seisinv.config.schema import Select, Settings
from seisinv.core.arrays import Array, Mask
from seisinv.errors import InputError
from seisinv.model.axis import ProfileAxis, Span
from seisinv.model.background import background
from seisinv.model.priors import StationaryPrior
from seisinv.survey.layout import lay_out

BACKGROUND_SD_MS = 40
"""Of the Gaussian that smooths a log. It keeps what lies below about 5 Hz, which seismic lacks."""

_AROUND_ZONE_MS = 200


@dataclass(frozen=True)
class TiedLog:
    """A log on the seismic's samples, over the window and all that was logged beyond it."""

    site: WellSite
    warp: Warp
    times: Array
    values: Array
    measured: Mask
    window: slice
    zone: Span | None
    in_zone: Array
    """The share of each sample that the zone covers, as the log's filter sees it."""

    @classmethod
    def of(cls, site: WellSite, data: TieData, warp: Warp) -> "TiedLog":
        step, size = data.step, len(data.times)
        top, base = (warp.to_seismic(site.log.times[[0, -1]]) - data.times[0]) / step
        first = min(0, int(np.ceil(top)))
        times = data.times[0] + step * np.arange(first, max(size, int(base)))
        zone = site.zone(warp)
        in_zone: Array = np.zeros(len(times))
        if zone is not None:
            in_zone = share_below(zone.low, times, step) - share_below(zone.high, times, step)
        own = warp.to_log(times)
        window = slice(-first, size - first)
        return cls(site, warp, times, site.log.at(own), site.log.covers(own), window, zone, in_zone)

    def of_curve(self, readings: Array) -> "TiedLog":
        """Another of the well's curves, on the same samples."""
        times, ends = self.site.timed.times_ms, self.site.log.times[[0, -1]]
        near = np.where((times >= ends[0]) & (times <= ends[1]), readings, np.nan)
        log = self.site.timed.in_time(near, self.step)
        values = log.at(self.warp.to_log(self.times))
        return changed(self, site=changed(self.site, log=log), values=values)

    @property
    def step(self) -> float:
        return self.site.log.step

    @property
    def row(self) -> int:
        return self.site.row(self.warp)

    @property
    def pick(self) -> float:
        """The window's horizon at the well; 0 if there is none."""
        picks = self.site.horizons.window
        if picks is not None and np.isnan(picks[self.row]):
            source = self.site.timed.logs.source
            raise InputError(f"window.horizon has no pick at {source}. Pick it there.")
        return 0.0 if picks is None else float(picks[self.row])

    def without_zone(self, zone: Body | None) -> Array:
        return self.values if zone is None else self.values - zone.contrast * self.in_zone

    def was_logged_in(self, span: Span) -> bool:
        inside = np.abs(self.times - np.mean(span)) < (np.ptp(span) + self.step) / 2
        return bool(self.measured[inside].any())

    def fit_around(self, span: Span, prior: StationaryPrior, mean: Array | None) -> BodyFit:
        """Prepare to fit bodies near a span. With no `mean`, the log's own smoothing serves."""
        is_near = np.abs(self.times - np.mean(span)) < np.ptp(span) / 2 + _AROUND_ZONE_MS
        near = np.flatnonzero(self.measured & is_near)
        offsets = near - near[0]
        covariance = prior.covariance(ProfileAxis(offsets[-1] + 1, step_ms=self.step))
        # The white share keeps the estimate from resting on the exact depth of the zone's edges.
        white = prior.variance * np.eye(len(near))
        covariance = 0.75 * covariance[offsets][:, offsets] + 0.25 * white
        values, smoothing = (
            (self.values, BACKGROUND_SD_MS) if mean is None else (self.values - mean, 0)
        )
        return BodyFit(self.times[near], self.step, values[near], covariance, smoothing)

    def in_window(self, values: Array) -> Array:
        """With NaN where nothing was logged."""
        return np.where(self.measured, values, np.nan)[self.window]


@dataclass(frozen=True)
class WellPrior:
    backgrounds: list[Array]
    """On each log's samples."""
    given: list[Array | None]
    """The same, if the user gave them."""
    zones: list[Body | None]
    at_wells: StationaryPrior
    slow_zones: list[Array]
    """What each zone would have added to its smoothed log."""
    with_zones: StationaryPrior
    """For an inversion that is told no more of the zones than that."""
    elsewhere: StationaryPrior
    """Away from the wells, where the logs' slow variation is unknown too."""


def _given_background(log: TiedLog, settings: Settings) -> Array:
    """The user's own prior mean at the well, at the log's level: seismic cannot see the level."""
    times, follows = log.times[log.window], settings.prior.mean_follows_horizon
    alone = replace(settings, window=Window(times[0], times[-1]), select=Select(trace=log.row + 1))
    survey = lay_out([log.site.path.file], alone)
    axis = ProfileAxis(len(times), 0, times[0] - log.pick * follows, log.step)
    part = survey.parts[0]
    # The window moves with the log, and so may pass a background that was made for that log.
    mean = background(settings, axis, survey, log.site.max_shift).cut(
        part.file, part.rows, times[:1]
    )()
    if np.isnan(mean).any():
        raise InputError("prior.mean does not cover the tie's window at the well. Extend it.")
    mean = np.interp(log.times, times, mean.ravel())
    outside_zone = (log.measured & (log.in_zone < 0.05))[log.window]
    return mean + (log.values - mean)[log.window][outside_zone].mean()


def fit_prior(tied: list[TiedLog], settings: Settings) -> WellPrior:
    """Background, covariance and contrast depend on each other, and settle in a few rounds."""
    step, smoothing = tied[0].step, 0 if settings.prior.mean else BACKGROUND_SD_MS
    given = [_given_background(log, settings) if settings.prior.mean else None for log in tied]
    zones: list[Body | None] = [None] * len(tied)
    for _ in range(3 if any(log.zone for log in tied) else 1):
        backgrounds, departures = [], []
        for log, mean, zone in zip(tied, given, zones, strict=True):
            shale = log.without_zone(zone)
            backgrounds.append(logs.smoothed(shale, smoothing / step) if mean is None else mean)
            departures.append(log.in_window(shale - backgrounds[-1]))
        at_wells = logs.stationary_fit(departures, step)
        zones = [_zone(log, at_wells, mean) for log, mean in zip(tied, given, strict=True)]
    bodies = [log.values - log.without_zone(zone) for log, zone in zip(tied, zones, strict=True)]
    slow_zones = [logs.smoothed(body, BACKGROUND_SD_MS / step) for body in bodies]
    fast = [
        log.in_window(log.values - mean - slow)
        for log, mean, slow in zip(tied, backgrounds, slow_zones, strict=True)
    ]
    with_zones = logs.stationary_fit(fast, step)
    elsewhere = logs.stationary_fit(departures, step, smoothing)
    return WellPrior(backgrounds, given, zones, at_wells, slow_zones, with_zones, elsewhere)


def _zone(log: TiedLog, prior: StationaryPrior, mean: Array | None) -> Body | None:
    if log.zone is None:
        return None
    if not log.was_logged_in(log.zone):
        raise InputError(
            f"{log.site.timed.logs.source} has no readings in its zone, {log.zone.low:.0f} to "
            f"{log.zone.high:.0f} ms, so it shows no contrast. Correct or remove the zone."
        )
    return log.fit_around(log.zone, prior, mean).between(*log.zone)[0]
