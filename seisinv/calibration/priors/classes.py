"""A contrast for each class of zone: from the wells that found it, or by fluid substitution."""

import numpy as np

from seisinv.calibration.priors.elastic import Readings
from seisinv.calibration.priors.fluids import SUBSTITUTION_DOUBT, fluid_change
from seisinv.calibration.priors.zones import Leg, contrast_of
from seisinv.config.schema import ZoneClass
from seisinv.core.elastic import IMPEDANCE
from seisinv.core.zones.likelihood import Contrast
from seisinv.errors import ConfigError, printable
from seisinv.model.to_settings import FoundClass


def found_classes(legs: list[Leg], stated: dict[str, ZoneClass]) -> list[FoundClass]:
    """All but those whose contrast the user has stated. With no names at all, the only one."""
    by_name: dict[str, list[Leg]] = {}
    for leg in legs:
        if leg.name:
            by_name.setdefault(leg.name, []).append(leg)
    if not by_name and not stated:
        return [FoundClass(None, contrast_of(legs), "wells")]
    unnamed = [leg.log.site for leg in legs if not leg.name]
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


def _substituted(
    name: str, stated: dict[str, ZoneClass], by_name: dict[str, list[Leg]]
) -> Contrast:
    """That of a class which wells found, plus what the other fluid does to their rock."""
    given = stated[name]
    source = given.from_class or next(iter(by_name), "")
    if source not in by_name:
        raise ConfigError(
            f"zones.classes.{printable(name)} has no contrast, and no well has the zone_class "
            f"{printable(source or name)} to take it from. Give a well that class, or a contrast."
        )
    rocks = (Readings.of(leg.log.site.timed).within(leg.log, leg.times) for leg in by_name[source])
    changes = [fluid_change(rock.values.mean(axis=1), source, name, stated) for rock in rocks]
    logged, change = contrast_of(by_name[source]), np.mean(changes, axis=0)
    if len(logged.mean) == 1:
        change = IMPEDANCE.of(change)
    return Contrast.of(logged.mean + change, np.hypot(logged.sd, SUBSTITUTION_DOUBT * change))
