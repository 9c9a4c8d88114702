"""The exact reflection of a plane P wave at a boundary between two solids."""

from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array


class Rock(NamedTuple):
    vp: Array
    vs: Array
    density: Array


def pp_reflection(above: Rock, below: Rock, degrees: float) -> Array:
    """Zoeppritz's equations, solved for the reflected P wave. Past a critical angle, its real part.

    With `p` the horizontal slowness and `q` the vertical ones, the letters are Aki and Richards'.
    """
    p2 = (np.sin(np.radians(degrees)) / above.vp) ** 2
    qp1, qs1, qp2, qs2 = (
        np.emath.sqrt(1 / speed**2 - p2) for speed in (above.vp, above.vs, below.vp, below.vs)
    )
    d = 2 * (below.density * below.vs**2 - above.density * above.vs**2)
    b, c = below.density - d * p2, above.density + d * p2
    a = b - above.density
    e, f = b * qp1 + c * qp2, b * qs1 + c * qs2
    g, h = a - d * qp1 * qs2, a - d * qp2 * qs1
    return np.real(((b * qp1 - c * qp2) * f - (a + d * qp1 * qs2) * h * p2) / (e * f + g * h * p2))
