"""Zones, from settings."""

import numpy as np

from seisinv.config import schema
from seisinv.config.schema import Settings, required, with_exercise_defaults
from seisinv.core.depth import to_metres
from seisinv.core.zones.likelihood import Contrast
from seisinv.core.zones.prior import Moments
from seisinv.errors import ConfigError, printable
from seisinv.model.axis import EdgeAxis, ProfileAxis, Span
from seisinv.model.class_names import judged, paying
from seisinv.model.model import Model
from seisinv.model.zones import BreakEven, ZoneClass, ZoneSearch

_NO_ZONE_PRIORS = {"half-zero": 0.5, "uniform": 0.0}
_TAKEN_NAMES = ("no_zone", "edge", "above_break_even")
"""A class's probability is the field `p_NAME`, and these have another meaning."""
_FASTEST_ROCK = 7500.0
_VELOCITY_FACTOR = 1.7
"""A zone's velocity never differs by this much from that in every well, unless a unit is wrong."""
_FOOT = 0.3048


def build_classes(zones: schema.Zones, parameters: int) -> tuple[ZoneClass, ...]:
    if not zones.classes:
        if zones.contrast is None:
            return ()
        return (ZoneClass(_contrast(zones.contrast, zones.contrast_sd, "zones", parameters)),)
    classes, pays = [], paying(zones.classes)
    for name, given in zones.classes.items():
        key = f"zones.classes.{printable(name)}"
        if name in _TAKEN_NAMES or not name.isidentifier():
            raise ConfigError(f"{key}: name a class by one word, such as oil or brine.")
        mean = required(given.contrast, f"{key}.contrast")
        contrast = _contrast(mean, given.contrast_sd, key, parameters)
        classes.append(ZoneClass(contrast, name, pays[name], judged(name, given) is None))
    return tuple(classes)


def _contrast(mean: float | list[float], sd: float | list[float], key: str, size: int) -> Contrast:
    if np.size(mean) != size or np.size(sd) not in (1, size):
        wanted = "one number" if size == 1 else "three numbers: ln Vp, ln Vs and ln density"
        data = "one stack" if size == 1 else "angles"
        raise ConfigError(f"{key}.contrast is {mean}. With {data}, it and its sd are {wanted}.")
    return Contrast.of(mean, sd)


def build_search(zones: schema.Zones, axis: ProfileAxis, is_needed: bool) -> ZoneSearch | None:
    """A command that can do without zones drops the exercise's ranges where they do not fit."""
    if zones.top is None or zones.base is None or not (zones.classes or zones.contrast is not None):
        return None
    p_no_zone = _NO_ZONE_PRIORS[zones.prior] if isinstance(zones.prior, str) else zones.prior
    thickness: Moments | Span | None = None
    if isinstance(zones.thickness, schema.Thickness):
        thickness = Moments(zones.thickness.mean, zones.thickness.sd)
    elif zones.thickness is not None:
        thickness = Span(*zones.thickness)
    for key, (low, high) in (("zones.top", zones.top), ("zones.base", zones.base)):
        axis.require_length(high - low, f"The range of {key}")
    is_stated = zones.prior != "half-zero"
    search = ZoneSearch(Span(*zones.top), Span(*zones.base), p_no_zone, is_stated, thickness)
    default = with_exercise_defaults(Settings()).zones
    if not is_needed and (zones.top, zones.base) == (default.top, default.base):
        try:
            search.grid(EdgeAxis(axis))
        except ConfigError:
            return None
    return search


def checked_velocity(settings: Settings) -> float | None:
    """Give `zones.velocity`, unless the wells' logs, or all that is known of rock, deny it."""
    given = settings.zones.velocity
    if given is None:
        return None
    logged = [well.logged_velocity for well in settings.calibration.wells if well.logged_velocity]
    low, high, known = 0.0, _FASTEST_ROCK, "no reservoir rock is that fast"
    if logged:
        low, high = min(logged) / _VELOCITY_FACTOR, max(logged) * _VELOCITY_FACTOR
        known = f"the wells logged {np.mean(logged):,.0f} m/s in the zone"
    if low < given < high:
        return given
    in_feet = f" If it is in ft/s, that is {given * _FOOT:,.0f} m/s."
    raise ConfigError(
        f"zones.velocity is {given:,.0f} m/s, but {known}."
        f"{in_feet if low < given * _FOOT < high else ''} Give the interval velocity in m/s, or "
        "leave it out for `calibrate` to take from the logs."
    )


def build_break_even(settings: Settings, model: Model) -> BreakEven | None:
    stated, axis = settings.decision, model.axis
    if stated.break_even_m is not None:
        return BreakEven(
            stated.break_even_m, "m", to_metres(1.0, required(model.velocity, "zones.velocity"))
        )
    if stated.break_even is not None:
        return BreakEven(axis.require_length(stated.break_even, "decision.break_even"), axis.unit)
    return None
