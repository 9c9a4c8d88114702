"""A profile of ln Vp, ln Vs and ln density: what each angle sees of it, and what is reported."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seisinv.core.arrays import Array

USUAL_VS_VP = 0.5


def reflection_weights(angles_deg: ArrayLike, vs_vp: float) -> Array:
    """Give what a step in each parameter reflects, to first order, (angles, 3).

    >>> reflection_weights([0, 30], 0.5).round(3) + 0
    array([[ 0.5  ,  0.   ,  0.5  ],
           [ 0.667, -0.25 ,  0.375]])
    """
    angles = np.radians(angles_deg)
    shear = (vs_vp * np.sin(angles)) ** 2
    return np.column_stack([0.5 / np.cos(angles) ** 2, -4 * shear, 0.5 - 2 * shear])


class Quantity(NamedTuple):
    """A sum or difference of the profile's parameters."""

    name: str
    label: str
    signs: tuple[int, ...]
    """1, 0 or −1 for each parameter. The first that is not 0 is 1."""

    def of(self, profiles: Array) -> Array:
        """Turn (..., parameters × samples), one parameter after another, into (..., samples)."""
        parameters = np.split(profiles, len(self.signs), axis=-1)
        first, *others = np.flatnonzero(self.signs).tolist()
        total = parameters[first]
        for other in others:
            total = (np.add if self.signs[other] > 0 else np.subtract)(total, parameters[other])
        return total

    def covariance(self, of_profiles: Array) -> Array:
        return self.of(self.of(of_profiles).T)


IMPEDANCE = Quantity("ln_impedance", "ln impedance", (1, 0, 1))
VP_VS = Quantity("ln_vp_vs", "ln Vp/Vs", (1, -1, 0))
DENSITY = Quantity("ln_density", "ln density", (0, 0, 1))
ELASTIC = (
    Quantity("ln_vp", "ln Vp", (1, 0, 0)),
    Quantity("ln_vs", "ln Vs", (0, 1, 0)),
    DENSITY,
    IMPEDANCE,
    VP_VS,
)
ONLY_PARAMETER = IMPEDANCE._replace(signs=(1,))
