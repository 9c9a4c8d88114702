"""What the wells say of the zone: where each has it, its contrast, and ranges to search."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from seisinv.calibration.priors.bodies import LEAST_SPREAD, ZoneCheck
from seisinv.calibration.priors.elastic import assumed_zone_error
from seisinv.calibration.priors.layering import TiedLog
from seisinv.config.wells import Well
from seisinv.core.arrays import Array
from seisinv.core.zones.likelihood import Contrast
from seisinv.model.axis import Span
from seisinv.model.to_settings import FoundClass, ZoneEstimate, rounded

_TOP_SLACK_MS = 24


class LoggedZone(NamedTuple):
    log: TiedLog
    times: Span
    """At the trace that stands for the well."""
    contrast: Array
    error: Array
    """Each has an element for each parameter."""
    velocity: float


def logged_zone(log: TiedLog, checks: list[ZoneCheck | None]) -> LoggedZone | None:
    """`checks` are of each parameter."""
    if log.zone is None:
        return None
    contrast, error = np.array([(c.stated.contrast, c.stated.error) for c in checks if c]).T
    if len(checks) > 1:
        error = np.hypot(error, assumed_zone_error(log))
    site, edges = log.site, np.array(log.zone)
    metres = np.ptp(site.timed.at_times(site.timed.down_m, log.warp.to_log(edges)))
    velocity = float(np.clip(2000 * metres / np.ptp(edges), 100, 20_000))
    if site.horizons.window is not None:
        # A leaning hole meets top and base at different traces, so the dip is taken out.
        rows = site.path.rows_at(edges, log.warp)
        dips = np.nan_to_num(np.where(rows >= 0, site.horizons.window[rows] - log.pick, 0.0))
        edges = edges - dips if np.diff(edges - dips)[0] > 0 else edges
    return LoggedZone(log, Span(*edges.tolist()), contrast, error, velocity)


def place_of(log: TiedLog) -> dict[str, int]:
    file = log.site.path.file
    if file.lines is None:
        return {"trace": log.row + 1}
    return {"inline": int(file.lines[0][log.row]), "crossline": int(file.lines[1][log.row])}


def described_well(log: TiedLog, zone: LoggedZone | None, impedance: ZoneCheck | None) -> Well:
    """As the config will hold it. The wellhead is kept in x and y if the well is elsewhere."""
    well = replace(log.site.well, **{"trace": None, **place_of(log)})
    if head := log.site.path.wellhead:
        well = replace(well, x=head[0], y=head[1])
    if zone is None or impedance is None:
        return replace(
            well,
            logged_zone_ms=None,
            logged_contrast=None,
            logged_contrast_error=None,
            logged_velocity=None,
        )
    return replace(
        well,
        logged_zone_ms=(round(zone.times.low, 2), round(zone.times.high, 2)),
        logged_contrast=rounded(impedance.stated.contrast),
        logged_contrast_error=rounded(impedance.stated.error),
        logged_velocity=round(zone.velocity, 1),
    )


def contrast_of(zones: list[LoggedZone]) -> Contrast:
    """The mean over the wells, and the spread of the contrast anywhere else."""
    contrasts = np.array([zone.contrast for zone in zones])
    errors = np.array([zone.error for zone in zones])
    weights = 1 / np.sum(errors**2 + (LEAST_SPREAD * contrasts.mean(axis=0)) ** 2, axis=1)
    weights /= weights.sum()
    contrast, between = weights @ contrasts, np.zeros(contrasts.shape[1])
    if len(zones) > 1:
        between = weights @ (contrasts - contrast) ** 2 / (1 - weights @ weights)
    variance = weights**2 @ errors**2 + np.maximum(between, (LEAST_SPREAD * contrast) ** 2)
    return Contrast.of(contrast, np.sqrt(variance))


def zone_estimate(
    zones: list[LoggedZone], classes: list[FoundClass], window: Span, step: float
) -> ZoneEstimate:
    """With ranges around the zones."""
    tops, bases = np.array([np.subtract(zone.times, zone.log.pick) for zone in zones]).T
    slack, thickness = max(_TOP_SLACK_MS, 2 * step), (bases - tops).max()
    wanted = [tops.min() - slack, tops.max() + slack, bases.max() + max(slack, thickness)]
    shallowest, deepest_top, deepest = (
        np.clip(wanted, window.low + step, window.high - step).round().tolist()
    )
    return ZoneEstimate(
        classes,
        top=Span(shallowest, deepest_top),
        base=Span(shallowest, deepest),
        velocity=float(np.mean([zone.velocity for zone in zones])),
    )
