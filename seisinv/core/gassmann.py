"""Gassmann's relation: what a rock becomes when its pores hold another fluid. Units are SI."""

from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.errors import ModelError


class Material(NamedTuple):
    modulus: float
    """The bulk modulus."""
    density: float


def porosity_of(density: float, mineral: Material, fluid: Material) -> float:
    return (mineral.density - density) / (mineral.density - fluid.density)


def substituted(
    rock: Array, porosity: float, mineral: Material, before: Material, after: Material
) -> Array:
    """Change a rock's pore fluid. The rock and the result are Vp, Vs and density.

    The shear modulus stays, and so does `K / (K0 − K) − Kf / (φ (K0 − Kf))`, which is the dry
    frame's.
    """
    vp, vs, density = rock
    shear = density * vs**2
    bulk = density * vp**2 - 4 / 3 * shear

    def stiffening(modulus: float) -> float:
        return modulus / (mineral.modulus - modulus)

    is_rock = 0 < porosity < 1 and max(bulk, before.modulus, after.modulus) < mineral.modulus
    if not is_rock or (dry := stiffening(bulk) - stiffening(before.modulus) / porosity) <= 0:
        raise ModelError(
            f"No rock has a bulk modulus of {bulk / 1e9:.3g} GPa with a porosity of "
            f"{porosity:.2f}, a mineral of {mineral.modulus / 1e9:g} GPa and a fluid of "
            f"{before.modulus / 1e9:g} GPa. Correct the class's porosity, mineral_gpa or fluid_gpa."
        )
    wet = dry + stiffening(after.modulus) / porosity
    bulk = mineral.modulus * wet / (1 + wet)
    density += porosity * (after.density - before.density)
    return np.array([np.sqrt((bulk + 4 / 3 * shear) / density), np.sqrt(shear / density), density])
