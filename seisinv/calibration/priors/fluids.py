"""What another fluid would do to a well's rock."""

import numpy as np

from seisinv.config.schema import ZoneClass
from seisinv.core import gassmann
from seisinv.core.arrays import Array
from seisinv.core.gassmann import Material
from seisinv.errors import ConfigError, printable
from seisinv.model.class_names import fluid_named

SUBSTITUTION_DOUBT = 0.3
"""A share of the change: fluids and porosity are seldom known better."""

_FLUIDS = {"brine": (2.8, 1030.0), "oil": (1.0, 800.0), "gas": (0.05, 200.0)}
"""In GPa and kg/m³, at about 2,500 m."""
_QUARTZ_GPA, _QUARTZ_DENSITY = 37.0, 2650.0


def fluid_change(rock: Array, source: str, name: str, stated: dict[str, ZoneClass]) -> Array:
    """Give the change in a rock's ln Vp, ln Vs and ln density from one fluid to another."""
    given, rock = stated.get(name, ZoneClass()), np.exp(rock)
    logged = stated.get(source, ZoneClass())
    before, after = _fluid(source, logged), _fluid(name, given)
    mineral_gpa = given.mineral_gpa or logged.mineral_gpa or _QUARTZ_GPA
    mineral = Material(1e9 * mineral_gpa, _QUARTZ_DENSITY)
    porosity = given.porosity or logged.porosity or gassmann.porosity_of(rock[2], mineral, before)
    return np.log(gassmann.substituted(rock, porosity, mineral, before, after) / rock)


def _fluid(name: str, given: ZoneClass) -> Material:
    usual_gpa, usual_density = _FLUIDS.get(fluid_named(name) or "", (None, None))
    gpa, density = given.fluid_gpa or usual_gpa, given.fluid_density or usual_density
    if gpa is None or density is None:
        raise ConfigError(
            f"Fluid substitution knows {', '.join(_FLUIDS)}, but not {printable(name)}. Give "
            f"fluid_gpa and fluid_density in zones.classes.{printable(name)}, or state contrasts."
        )
    return Material(1e9 * gpa, density)
