"""What the name of a class says of its fluid, and of whether it pays."""

import re
from collections.abc import Mapping

from seisinv.config.schema import ZoneClass

BRINE = "brine"
_FLUIDS = {"oil": "oil", "gas": "gas", "brine": BRINE, "water": BRINE, "wet": BRINE}
_PAYING = {"oil", "gas", "condensate", "hydrocarbon", "hydrocarbons", "hc", "pay"}
_BARREN = {"brine", "water", "wet", "dry", "shale", "coal"}
_DENIALS = {"no", "non", "not", "residual", "fizz"}


def _words(name: str) -> set[str]:
    """Split a name such as `oil_sand`, `OilSand` or `OIL2`."""
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def fluid_named(name: str) -> str | None:
    """Give oil, gas or brine, if the name speaks of just one."""
    fluids = {_FLUIDS[word] for word in _words(name) if word in _FLUIDS}
    return fluids.pop() if len(fluids) == 1 and not _words(name) & _DENIALS else None


def judged(name: str, given: ZoneClass) -> bool | None:
    """Tell whether a class pays, if it says so or its name leaves no doubt."""
    if given.pays is not None:
        return given.pays
    words = _words(name)
    pays, is_barren = bool(words & _PAYING), bool(words & _BARREN)
    return None if pays == is_barren or words & _DENIALS else pays


def paying(classes: Mapping[str, ZoneClass]) -> dict[str, bool]:
    """Tell whether each class pays. One in doubt pays only if no other clearly does."""
    clear = {name: judged(name, given) for name, given in classes.items()}
    return {name: not any(clear.values()) if pays is None else pays for name, pays in clear.items()}
