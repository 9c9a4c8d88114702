"""What lies in the shale of a demo earth: the reservoir bed, with its roof, floor and neighbours.

A bed gives what it adds to ln Vp, ln Vs and ln density in each thin layer under each place. Depths
are in ms below the top of the reservoir.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from seisinv.core.arrays import Array

_COAL = np.array([-0.25, -0.3, -0.3])
_SOFT_SHALE = np.array([-0.09, -0.13, -0.04])
_LIMESTONE = np.array([0.17, 0.24, 0.05])
_COAL_MS, _SECOND_SAND_BELOW_MS = 3.0, 22.0
_FADED_SHARE, _FADING_REACH = 1 / 3, 0.4
_DIPPING_BEDS = ((-62, 9), (-31, 16), (4, 7), (29, 18), (68, 10), (97, 14), (133, 8))
"""The depth of each at the first well, were it not eroded, and its thickness."""
_DIP_MS = 110.0
"""Across the whole survey."""
_BESIDE_MS = 20.0
_NEIGHBOURS_STRETCH = 0.06
"""The sd by which the beds above and below a logged one swell and thin from place to place."""


class Columns(NamedTuple):
    """The rock under some places. Each field broadcasts to (parameters, places, layers)."""

    edges: Array
    """The depths of the layers' boundaries, along the last axis."""
    thickness: Array
    contrast: Array
    """Of the sand with its own fluid."""
    wet_contrast: Array
    contact: Array
    """The depth of a level fluid contact."""
    aside: Array
    """How far the place is from the first well along the inline, as a share of the survey."""
    wander: Array
    """Two smooth fields of mean 0 and sd 1, on a further first axis."""

    def below(self, depth: Array | float) -> Array:
        """Give the share of each layer that lies below a depth."""
        return np.clip((self.edges[..., 1:] - depth) / np.diff(self.edges), 0, 1)

    def between(self, top: Array | float, base: Array | float) -> Array:
        """Give the share of each layer that lies between two depths."""
        return self.below(top) - self.below(base)

    def rock(self, elastic: Array) -> Array:
        """Give a rock's three contrasts, or that in impedance if the earth is not elastic."""
        return elastic[:, None, None] if len(self.contrast) > 1 else elastic[0] + elastic[2]


Bed = Callable[[Columns], Array]


def box(columns: Columns) -> Array:
    """A uniform sand, with the same shale above and below."""
    return columns.contrast * columns.between(0, columns.thickness)


def graded(columns: Columns) -> Array:
    """A sand that is clean at its base and grades upwards into shale, as a channel fill does."""
    middles = columns.edges[..., 1:] - np.diff(columns.edges) / 2
    upwards = np.clip(middles / np.maximum(columns.thickness, 1e-6), 0, 1)
    return box(columns) * (0.15 + 1.1 * upwards)


def soft_floor(columns: Columns) -> Array:
    """A sand on a shale that is softer than the one above it."""
    return box(columns) + columns.rock(_SOFT_SHALE) * columns.below(columns.thickness)


def hard_floor(columns: Columns) -> Array:
    """A sand on a shale that is harder than the one above it."""
    return box(columns) - columns.rock(_SOFT_SHALE) * columns.below(columns.thickness)


def coal(columns: Columns) -> Array:
    """A sand under a bright coal, whose distance from it wanders."""
    depth = -20 + 5 * columns.wander[0]
    return box(columns) + columns.rock(_COAL) * columns.between(depth - _COAL_MS, depth)


def stacked(columns: Columns) -> Array:
    """A sand over a second one, which thickens and pinches out in its own way."""
    top = columns.thickness + _SECOND_SAND_BELOW_MS
    thickness = np.maximum(14 + 10 * columns.wander[0], 0)
    return box(columns) + columns.contrast * columns.between(top, top + thickness)


def contact(columns: Columns) -> Array:
    """A sand that holds oil down to a level contact, and brine below that."""
    level = np.clip(columns.contact, 0, columns.thickness)
    oil, brine = columns.between(0, level), columns.between(level, columns.thickness)
    return columns.contrast * oil + columns.wet_contrast * brine


def fading(columns: Columns) -> Array:
    """A sand that shales out to either side of the first well, whatever its thickness."""
    shares = np.interp(np.abs(columns.aside), [0, _FADING_REACH], [1, _FADED_SHARE])
    return box(columns) * shares


def unconformity(columns: Columns) -> Array:
    """A sand on tilted limestones, which end against its base."""
    tilt = _DIP_MS * columns.aside + 3 * columns.wander[0]
    limestones = (
        columns.between(*np.maximum([tilt + top, tilt + top + thickness], columns.thickness))
        for top, thickness in _DIPPING_BEDS
    )
    return box(columns) + columns.rock(_LIMESTONE) * sum(limestones)


BEDS: dict[str, Bed] = {
    bed.__name__.replace("_", "-"): bed
    for bed in (box, graded, soft_floor, hard_floor, coal, stacked, contact, fading, unconformity)
}

Thinning = Literal["squeeze", "erosion", "onlap"]


@dataclass(frozen=True)
class LoggedBed:
    """A real well's log. Its roof hangs from the top of the zone, and its floor from the base."""

    depths: Array
    values: Array
    """(parameters, depths). Beyond its ends the log is mirrored."""
    thickness: float
    thinning: Thinning
    """Erosion takes the zone's upper part away, and onlap its lower part."""

    @property
    def contrast(self) -> Array:
        """The mean of each parameter in the zone, less that of the rock just above and below."""
        outside = np.maximum(-self.depths, self.depths - self.thickness)
        beside = (outside > 0) & (outside < _BESIDE_MS)
        return self.values[:, outside <= 0].mean(axis=1) - self.values[:, beside].mean(axis=1)

    def __call__(self, columns: Columns) -> Array:
        thickness, logged = columns.thickness, self.thickness
        roof, floor = 1 + _NEIGHBOURS_STRETCH * columns.wander
        swell = np.maximum(thickness / logged, 1e-6 if self.thinning == "squeeze" else 1)
        first = logged - thickness / swell if self.thinning == "erosion" else 0.0

        above = np.minimum(columns.edges, 0) / roof
        inside = first + np.clip(columns.edges, 0, thickness) / swell
        below = logged + np.maximum(columns.edges - thickness, 0) / floor
        parts = zip((roof, swell, floor), (above, inside, below), strict=True)
        sums = [stretch * np.diff(self._integral(depths)) for stretch, depths in parts]
        return np.sum(sums, axis=0) / np.diff(columns.edges)

    def _integral(self, depths: Array) -> Array:
        """Sum the log down to each depth, so that a layer gets its mean however thin it is."""
        step = self.depths[1] - self.depths[0]
        more = int(np.abs(depths).max() / step)
        values = np.pad(self.values, ((0, 0), (more, more)), "reflect")
        knots = self.depths[0] + step * (np.arange(values.shape[1]) - more + 0.5)
        return np.array([np.interp(depths, knots, step * each.cumsum()) for each in values])
