"""Is a well's zone where it is said to be, or were its numbers given in another unit?

A real bed may be faint, or only a step, so a log that shows little is no reason to refuse it.
One that shows a sharp body well inside the zone is.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.constants import foot

from seisinv.calibration.priors.bodies import Body, BodyFit
from seisinv.calibration.priors.elastic import Parameter
from seisinv.calibration.priors.layering import TiedLog
from seisinv.config.schema import Settings
from seisinv.model.axis import Span

_FEATURELESS, _CLEAR = 2.5, 3.0
"""In standard errors: of a zone's two edges together, and of a body that chance seldom makes."""
_CLEAR_IF_SOUGHT = 4.0
"""A search finds some body in any log."""
_SAME_BODY = 0.8
"""Two intervals that share this much of their joint length are one body."""
_SHARP, _SHARPER = 5.0, 1.2
"""A body inside a zone has over so many standard errors, and so many times those of its edges."""
_NO_STRINGER = 0.8
"""It is at least so many times as clear as any thinner body there."""
_LEAST_MARGIN_MS, _PLAIN = 3.0, 0.3
"""The rock at each end of such a zone is this thick, with under this share of the contrast."""


class Placing(NamedTuple):
    is_faint: bool
    is_in_ranges: bool
    unit: str | None
    """The other unit that the zone's numbers seem to be in."""
    other: Span | None
    """Where that unit puts the zone, or else a far clearer body nearby, in seismic time."""
    is_too_long: bool = False
    """Whether that body lies inside the zone, with background rock at both ends."""

    @property
    def is_accepted(self) -> bool:
        is_misstated = self.unit is not None or self.is_too_long
        return not is_misstated and (self.is_in_ranges or not self.is_faint)


def placing(parameters: list[Parameter], well: int, settings: Settings) -> Placing | None:
    """Judge a well's zone by the parameter that shows it best."""
    log = parameters[0].logs[well]
    if (zone := log.zone) is None:
        return None
    fits = [each.fit_around(well, zone) for each in parameters]
    strength = max(fit.strength_of_steps(*zone) for fit in fits)
    is_faint, is_in_ranges = strength < _FEATURELESS, _is_in_ranges(zone, log, settings)

    def clarity(span: Span) -> float:
        return max(each.fit_around(well, span).between(*span)[0].strength for each in parameters)

    others = [
        (clarity(span), unit, span)
        for unit, span in _in_other_units(log)
        if _is_in_ranges(span, log, settings)
    ]
    if others:
        clearest, unit, span = max(others)
        if not is_in_ranges or (is_faint and clearest > max(_CLEAR, 2 * strength)):
            return Placing(is_faint, is_in_ranges, unit, span)
    for fit in fits:
        if inner := _body_inside(fit, zone, strength):
            return Placing(is_faint, is_in_ranges, None, inner, is_too_long=True)
    fit = max(fits, key=lambda each: each.between(*zone)[0].strength)
    (stated,), best = fit.between(*zone), fit.clearest(zone.high - zone.low)
    rival = Span(best.top, best.base) if _outshines(best, stated, strength) else None
    return Placing(is_faint, is_in_ranges, None, rival)


def _body_inside(fit: BodyFit, zone: Span, strength: float) -> Span | None:
    """Find a sharp body that fills most of a zone, if the rest is plain rock at both ends."""
    body, of_any_size = (fit.clearest_within(*zone, share) for share in (0.49, 0))
    if min(body.top - zone.low, zone.high - body.base) < _LEAST_MARGIN_MS:
        return None
    above, middle, below = fit.between(zone.low, body.top, body.base, zone.high)
    is_plain = max(each.contrast / middle.contrast for each in (above, below)) < _PLAIN
    is_sharp = body.strength > max(_SHARP, _SHARPER * strength, _NO_STRINGER * of_any_size.strength)
    return Span(body.top, body.base) if is_plain and is_sharp else None


def _outshines(body: Body, zone: Body, strength: float) -> bool:
    """Whether a body may be what was meant: it is far clearer, and the zone is faint or cuts it."""
    is_rival = body.overlap(zone) < _SAME_BODY and (
        strength < _FEATURELESS or body.overlap(zone) > 0
    )
    return is_rival and body.strength > max(_CLEAR_IF_SOUGHT, 1.5 * strength)


def _is_in_ranges(span: Span, log: TiedLog, settings: Settings) -> bool:
    """Whether a span meets the times in which the config seeks zones, as far as it gives any."""
    zones, window = settings.zones, settings.window
    first = zones.top[0] if zones.top else window.start
    last = zones.base[1] if zones.base else window.end
    top, base = np.subtract(span, log.pick)
    return bool((first is None or base >= first) and (last is None or top <= last))


def _in_other_units(log: TiedLog) -> Iterator[tuple[str, Span]]:
    """Give each other reading of the zone's two numbers that was logged, in seismic time."""
    timed = log.site.timed
    well, logs = timed.well, timed.logs
    numbers = np.abs(well.zone_depth or well.zone_times or [])
    if not len(numbers):
        return
    spans = {"ms": numbers}
    downs = {"m": timed.borehole.down(numbers), "ft": timed.borehole.down(numbers * foot)}
    if timed.borehole.kb_m and logs.depth_kind != "tvdss":
        below_sea = timed.borehole.down(numbers * logs.metres_per_unit, "tvdss")
        downs[f"{logs.depth_unit} below sea level"] = below_sea
    known = np.isfinite(timed.times_ms)
    for unit, down in downs.items():
        times = np.interp(down, timed.down_m[known], timed.times_ms[known], np.nan, np.nan)
        spans[unit] = log.warp.to_seismic(times)
    for unit, times in spans.items():
        span = Span(*times.tolist())
        if unit != (logs.depth_unit if well.zone_depth else "ms") and log.was_logged_in(span):
            yield unit, span
