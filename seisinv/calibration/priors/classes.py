"""A contrast for each class of zone: from the wells that found it, or by fluid substitution."""

import numpy as np
from msgspec.structs import replace

from seisinv.calibration.priors.elastic import Readings
from seisinv.calibration.priors.fluids import SUBSTITUTION_DOUBT, fluid_change
from seisinv.calibration.priors.zones import Leg, contrast_of
from seisinv.config.schema import Settings, ZoneClass, Zones
from seisinv.core.elastic import IMPEDANCE
from seisinv.core.zones.likelihood import Contrast
from seisinv.errors import ConfigError, SeisinvError, printable
from seisinv.limits import CLASSES
from seisinv.model.class_names import BRINE, judged
from seisinv.model.to_settings import FoundClass


def with_wells_classes(settings: Settings) -> Zones:
    """Give the zones with a class for each name that a well has, stated or not."""
    named = {well.zone_class: ZoneClass() for well in settings.calibration.wells if well.zone_class}
    return replace(settings.zones, classes=named | (settings.zones.classes or {}))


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
    is_elastic = len(legs[0].contrast) > 1
    return found + (_brine_if_all_pay(stated, by_name) if is_elastic else [])


def _brine_if_all_pay(
    stated: dict[str, ZoneClass], by_name: dict[str, list[Leg]]
) -> list[FoundClass]:
    """Fill the wells' rock with brine, since all of it would otherwise be mapped as pay.

    This needs angles. In one stack, dim or thin oil would be taken for that brine.
    """
    classes = dict.fromkeys(by_name, ZoneClass()) | stated
    has_barren = any(judged(name, each) is False for name, each in classes.items())
    if has_barren or BRINE in classes or len(classes) >= CLASSES:
        return []
    try:
        return [FoundClass(BRINE, _substituted(BRINE, stated, by_name), "gassmann")]
    except SeisinvError:  # The fluid is unknown, or the logs are of no rock that it could fill.
        return []


def _substituted(
    name: str, stated: dict[str, ZoneClass], by_name: dict[str, list[Leg]]
) -> Contrast:
    """That of a class which wells found, plus what the other fluid does to their rock."""
    given = stated.get(name, ZoneClass())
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
