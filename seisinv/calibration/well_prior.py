"""The prior and the zone's contrast, from logs that have been tied."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from seisinv.calibration import logs
from seisinv.calibration.bodies import BodyFit, ZoneCheck
from seisinv.calibration.well_site import WellSite
from seisinv.config.prior import Prior
from seisinv.config.schema import Settings, Zones
from seisinv.config.values import Source
from seisinv.core.arrays import Array, Mask
from seisinv.core.covariance import correlation_matrix
from seisinv.errors import InputError
from seisinv.model.axis import ProfileAxis
from seisinv.model.background import background

BACKGROUND_SD_MS = 40
"""Of the Gaussian that smooths a log. It keeps what lies below about 5 Hz, which seismic lacks."""

_LEAST_SPREAD = 0.2
"""A well cannot show how a contrast varies away from it, so the sd is at least this share."""

_TOP_SLACK_MS = 24


@dataclass(frozen=True)
class LoggedProfile:
    """A tied log on the seismic's samples, over the window and all that was logged beyond it."""

    samples: Array
    """Counted from the window's first."""
    log: Array
    measured: Mask
    in_zone: Array
    """The share of each sample that the zone covers, as the log's filter sees it."""
    window: slice
    zone: tuple[float, float] | None

    @classmethod
    def of(cls, site: WellSite, shift: float, step_ms: float) -> "LoggedProfile":
        log, size = site.data.log.moved(shift), len(site.data.trace)
        first = min(0, int(np.ceil(log.times[0])))
        samples = np.arange(first, max(size, int(log.times[-1])), dtype=float)
        in_zone: Array = np.zeros(len(samples))
        if zone := site.zone(shift, step_ms):
            corners = np.array(
                [zone[0] - 30, zone[0] - 1e-6, zone[0], zone[1], zone[1] + 1e-6, zone[1] + 30]
            )
            in_zone = logs.TimeLog.from_readings(corners, np.array([0.0, 0, 1, 1, 0, 0])).at(
                samples
            )
        return cls(
            samples,
            log.at(samples),
            log.covers(samples),
            in_zone,
            slice(-first, size - first),
            zone,
        )


@dataclass(frozen=True)
class WellPrior:
    profiles: list[LoggedProfile]
    backgrounds: list[Array]
    """On each profile's samples."""
    stationary: tuple[float, str, float]
    """Variance, correlation, and range in samples, at the wells."""
    elsewhere: tuple[float, str, float]
    """The same away from them, where the logs' slow variation is unknown too."""
    contrasts: list[ZoneCheck | None]

    def window_means(self) -> list[Array]:
        """The prior mean in each window, with the zone where the well has it."""
        parts = zip(self.profiles, self.backgrounds, self.contrasts, strict=True)
        return [
            (mean + (contrast.stated.contrast if contrast else 0) * each.in_zone)[each.window]
            for each, mean, contrast in parts
        ]


def _given_background(
    site: WellSite, profile: LoggedProfile, settings: Settings, step: float
) -> Array:
    """The user's own prior mean at the well, at the log's level: seismic cannot see the level."""
    part, follows = site.survey.parts[0], settings.prior.mean_follows_horizon
    start = site.start_ms - (site.pick_ms or 0) * follows
    axis = ProfileAxis(len(site.data.trace), 0, start, step)
    mean = background(settings, axis, site.survey).cut(
        part.file, part.rows, part.origin_ms(slice(1))
    )()
    if np.isnan(mean).any():
        raise InputError("prior.mean does not cover the tie's window at the well. Extend it.")
    mean = np.interp(profile.samples, profile.samples[profile.window], mean.ravel())
    outside_zone = (profile.measured & (profile.in_zone < 0.05))[profile.window]
    return mean + (profile.log - mean)[profile.window][outside_zone].mean()


def fit_prior(
    sites: list[WellSite], shifts: list[float], settings: Settings, step: float
) -> WellPrior:
    """Background, covariance and contrast depend on each other, and settle in a few rounds."""
    profiles = [
        LoggedProfile.of(site, shift, step) for site, shift in zip(sites, shifts, strict=True)
    ]
    given = [
        _given_background(site, profile, settings, step) if settings.prior.mean else None
        for site, profile in zip(sites, profiles, strict=True)
    ]
    contrasts: list[ZoneCheck | None] = [None] * len(sites)
    for _ in range(6 if any(profile.in_zone.any() for profile in profiles) else 1):
        backgrounds, departures = [], []
        for profile, mean, contrast in zip(profiles, given, contrasts, strict=True):
            without_zone = (
                profile.log - (contrast.stated.contrast if contrast else 0) * profile.in_zone
            )
            backgrounds.append(
                logs.smoothed(without_zone, BACKGROUND_SD_MS / step) if mean is None else mean
            )
            departures.append(
                np.where(profile.measured, without_zone - backgrounds[-1], np.nan)[profile.window]
            )
        stationary = logs.stationary_fit(departures)
        contrasts = [
            _contrast(*each, stationary) for each in zip(profiles, backgrounds, strict=True)
        ]
    elsewhere = logs.stationary_fit(
        departures, None if settings.prior.mean else BACKGROUND_SD_MS / step
    )
    return WellPrior(profiles, backgrounds, stationary, elsewhere, contrasts)


def _contrast(
    profile: LoggedProfile, background: Array, stationary: tuple[float, str, float]
) -> ZoneCheck | None:
    near = np.flatnonzero(profile.measured & (logs.smoothed(np.abs(profile.in_zone), 15) > 1e-3))
    if profile.zone is None or not (profile.in_zone[near] > 0.05).any():
        return None
    variance, kind, reach = stationary
    offsets = near - near[0]
    # The white share keeps the estimate from resting on the exact depth of the zone's edges.
    correlation = correlation_matrix(kind, offsets[-1] + 1, reach)[offsets][:, offsets]
    covariance = variance * (0.75 * correlation + 0.25 * np.eye(len(near)))
    fit = BodyFit(profile.samples[near], (profile.log - background)[near], covariance)
    return fit.check(fit.of(*profile.zone, profile.in_zone[near]))


def rounded(value: float) -> float:
    """To the digits that a config can usefully show."""
    return float(f"{value:.6g}")


def prior_settings(
    fit: WellPrior, sites: list[WellSite], settings: Settings, step: float
) -> tuple[Prior, float]:
    """The prior, and a threshold one standard deviation below its mean in the window."""
    is_survey = sites[0].survey.parts[0].file.count > 1
    variance, kind, reach = fit.elsewhere if is_survey else fit.stationary
    prior = replace(
        settings.prior,
        variance=rounded(variance),
        correlation=kind,
        range=rounded(reach * step),
        covariance=None,
        relative=False,
    )
    level = float(np.mean(np.concatenate(fit.window_means())))
    if prior.mean is None:
        curves = [
            (site.start_ms - (site.pick_ms or 0) + profile.samples * step, background)
            for site, profile, background in zip(sites, fit.profiles, fit.backgrounds, strict=True)
        ]
        times = np.arange(
            min(t[0] for t, _ in curves), max(t[-1] for t, _ in curves) + step / 2, step
        )
        ends = settings.window.start, settings.window.end
        # Where the window reaches past the logs, the background stays level.
        times = np.union1d(
            times, [end for end in ends if end is not None and not times[0] <= end <= times[-1]]
        )
        mean = np.column_stack(
            [times, np.mean([np.interp(times, *each) for each in curves], axis=0)]
        )
        prior = replace(
            prior, mean=Source(mean.round(6)), mean_follows_horizon=sites[0].pick_ms is not None
        )
    elif isinstance(prior.mean.value, float):
        level = prior.mean.value
    return prior, rounded(level - np.sqrt(variance))


def zone_settings(
    fit: WellPrior, sites: list[WellSite], shifts: list[float], settings: Settings, step: float
) -> Zones:
    """The contrast with its spread and, where the config has none, ranges around the zones."""
    zones, window = settings.zones, settings.window
    found = np.array([each.stated[2:] for each in fit.contrasts if each])
    if not len(found) or window.start is None or window.end is None:
        return zones
    contrast = float(found[:, 0].mean())
    between = found[:, 0].var(ddof=1) if len(found) > 1 else 0.0
    spread = np.sqrt(
        (found[:, 1] ** 2).mean() / len(found) + max(between, (_LEAST_SPREAD * contrast) ** 2)
    )
    edges = np.array(
        [
            site.start_ms - (site.pick_ms or 0) + np.multiply(zone, step)
            for site, shift in zip(sites, shifts, strict=True)
            if (zone := site.zone(shift, step))
        ]
    )
    slack, thickness = max(_TOP_SLACK_MS, 2 * step), np.diff(edges).max()
    wanted = [
        edges[:, 0].min() - slack,
        edges[:, 0].max() + slack,
        edges[:, 1].max() + max(slack, thickness),
    ]
    shallowest, deepest_top, deepest = (
        np.clip(wanted, window.start + step, window.end - step).round().tolist()
    )
    return replace(
        zones,
        top=zones.top or (shallowest, deepest_top),
        base=zones.base or (shallowest, deepest),
        contrast=rounded(contrast),
        contrast_sd=rounded(spread),
    )
