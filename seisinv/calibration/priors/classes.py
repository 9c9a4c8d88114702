"""A contrast for each class of zone: from the wells that found it, or by fluid substitution."""

import numpy as np

from seisinv.calibration.priors.elastic import Readings
from seisinv.calibration.priors.zones import LoggedZone, contrast_of
from seisinv.config.schema import ZoneClass
from seisinv.core import gassmann
from seisinv.core.elastic import IMPEDANCE
from seisinv.core.gassmann import Material
from seisinv.core.zones.likelihood import Contrast
from seisinv.errors import ConfigError, printable
from seisinv.model.to_settings import FoundClass

_FLUIDS = {"brine": (2.8, 1030.0), "oil": (1.0, 800.0), "gas": (0.05, 200.0)}
"""In GPa and kg/m³, at about 2,500 m."""
_QUARTZ_GPA, _QUARTZ_DENSITY = 37.0, 2650.0
_SUBSTITUTION_DOUBT = 0.3
"""A share of the change: fluids and porosity are seldom known better."""


def found_classes(zones: list[LoggedZone], stated: dict[str, ZoneClass]) -> list[FoundClass]:
    """All but those whose contrast the user has stated. With no names at all, the only one."""
    by_name: dict[str, list[LoggedZone]] = {}
    for zone in zones:
        if name := zone.log.site.well.zone_class:
            by_name.setdefault(name, []).append(zone)
    if not by_name and not stated:
        return [FoundClass(None, contrast_of(zones), "wells")]
    unnamed = [each.log.site for each in zones if not each.log.site.well.zone_class]
    if unnamed and (by_name or len(stated) > 1):
        raise ConfigError(
            f"{unnamed[0].timed.logs.source} has a zone but no zone_class, and the zones have "
            f"classes ({printable(', '.join(by_name | stated))}). Say which it found, in "
            "calibration.wells."
        )
    found = []
    for name in dict.fromkeys([*stated, *by_name]):
        given = stated.get(name, ZoneClass())
        if given.contrast is not None and given.found_by is None:
            continue
        if name in by_name:
            found.append(FoundClass(name, contrast_of(by_name[name]), "wells"))
        elif by_name or given.contrast is None:
            found.append(FoundClass(name, _substituted(name, stated, by_name), "gassmann"))
    return found


def _fluid(name: str, given: ZoneClass) -> Material:
    usual_gpa, usual_density = _FLUIDS.get(name, (None, None))
    gpa, density = given.fluid_gpa or usual_gpa, given.fluid_density or usual_density
    if gpa is None or density is None:
        raise ConfigError(
            f"Fluid substitution knows {', '.join(_FLUIDS)}, but not {printable(name)}. Give "
            f"fluid_gpa and fluid_density in zones.classes.{printable(name)}, or state contrasts."
        )
    return Material(1e9 * gpa, density)


def _substituted(
    name: str, stated: dict[str, ZoneClass], by_name: dict[str, list[LoggedZone]]
) -> Contrast:
    """That of a class which wells found, plus what the other fluid does to their rock."""
    given = stated[name]
    source = given.from_class or next(iter(by_name), "")
    if source not in by_name:
        raise ConfigError(
            f"zones.classes.{printable(name)} has no contrast, and no well has the zone_class "
            f"{printable(source or name)} to take it from. Give a well that class, or a contrast."
        )
    before, after = _fluid(source, stated.get(source, ZoneClass())), _fluid(name, given)
    mineral = Material(1e9 * (given.mineral_gpa or _QUARTZ_GPA), _QUARTZ_DENSITY)
    changes = []
    for log in (zone.log for zone in by_name[source]):
        assert log.zone is not None
        rock = np.exp(Readings.of(log.site.timed).within(log, log.zone).values.mean(axis=1))
        porosity = given.porosity or gassmann.porosity_of(rock[2], mineral, before)
        changes.append(np.log(gassmann.substituted(rock, porosity, mineral, before, after) / rock))
    logged, change = contrast_of(by_name[source]), np.mean(changes, axis=0)
    if len(logged.mean) == 1:
        change = IMPEDANCE.of(change)
    return Contrast.of(logged.mean + change, np.hypot(logged.sd, _SUBSTITUTION_DOUBT * change))
