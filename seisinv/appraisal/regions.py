"""The parts of a survey that volumes are given for: a polygon, and connected bodies of pay."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from seisinv.appraisal.pay import PayQuantiles
from seisinv.core.arrays import Array, Indices, Mask
from seisinv.engine.table import TraceTable
from seisinv.survey.lattice import Lattice

_MOST_BODIES = 12
_SMALLEST_BODY = 0.002
"""A body is listed if it has this share of the largest."""

_READ_TOGETHER = 100_000


@dataclass(frozen=True)
class Maps:
    """Each is (rows, columns) on the lattice."""

    expected: Array
    """PayQuantiles above any contact, in ms. NaN where there is no result."""
    probability: Array
    inside: Mask
    """The polygon, or everywhere."""
    bodies: Indices
    """Each cell's body, from 1 for the largest inside the polygon and above the contact, or 0."""

    @classmethod
    def of(
        cls, table: TraceTable, lattice: Lattice, inside: Mask, contact_ms: float | None
    ) -> "Maps":
        """Lay the traces' pay out on the lattice. `inside` has an element for each trace."""
        maps = np.full((2, lattice.traces.size + 1), np.nan, np.float32)
        for start in range(0, len(inside), _READ_TOGETHER):
            rows = np.arange(start, min(start + _READ_TOGETHER, len(inside)))
            pay = PayQuantiles(table[rows])
            chance = pay.probability
            typical = (pay.expected / np.maximum(chance, 1e-9))[:, None]
            above = pay.above(typical, contact_ms)[:, 0]
            found = np.where(pay.is_mapped, [chance * above, chance * (above > 0)], np.nan)
            maps[:, lattice.cells[rows]] = found
        expected, probability = maps[:, :-1].reshape(2, *lattice.shape)
        is_inside = np.append(inside, False)[lattice.traces]
        return cls(expected, probability, is_inside, _bodies(expected, probability, is_inside))


def _bodies(expected: Array, probability: Array, inside: Mask) -> Indices:
    """Number the connected bodies. A dead trace or a missing line does not part one."""
    likely = inside & (probability > 0.5)
    bridged = ndimage.binary_dilation(likely) & np.isnan(probability)
    labels, count = ndimage.label(likely | bridged, np.ones((3, 3)))
    sizes = np.bincount(labels[likely], expected[likely], count + 1)
    order = np.argsort(-sizes)[:_MOST_BODIES]
    order = order[sizes[order] > _SMALLEST_BODY * sizes.max()]
    numbers = np.zeros(count + 1, np.int8)
    numbers[order] = np.arange(len(order)) + 1
    return numbers[labels] * likely


def inside_polygon(x: Array, y: Array, corners: Array) -> Mask:
    """Tell which places lie inside. Rows of NaN part rings, and a hole runs the other way round."""
    from matplotlib.path import Path

    winding = np.zeros(len(x))
    for part in np.split(corners, np.flatnonzero(np.isnan(corners[:, 0]))):
        if len(ring := part[~np.isnan(part[:, 0])]):
            east, north = (ring - ring[0]).T
            turn = np.sign(east @ np.roll(north, -1) - north @ np.roll(east, -1))
            winding += turn * Path(np.vstack([ring, ring[:1]])).contains_points(np.c_[x, y])
    return winding != 0
