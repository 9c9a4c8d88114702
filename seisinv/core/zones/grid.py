"""The candidate zones: every top in one range with every base below it in another.

Tops and bases are the numbers of evenly spaced edges, and a thickness is their difference. Where
the edges lie among the samples is for a `ZoneBasis` to say.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices, pieces

_MOST_SCORES = 2_000_000


class Diagonal(NamedTuple):
    """The candidates of one thickness, and the tops and bases that they pair in order."""

    candidates: slice
    tops: slice
    bases: slice


class Marginals(NamedTuple):
    """Sums over candidates, each (values, traces)."""

    top: Array
    base: Array
    thickness: Array


class Limits(NamedTuple):
    """Where the grid ends. A range of one value states a known top or base, and is no limit."""

    tops: list[int]
    bases: list[int]
    corners: Indices
    """The candidates that lie on both."""
    thicknesses: list[int]
    """The last one, if the ranges would allow thicker zones."""


class ZoneGrid:
    """Zones ordered by thickness and then by top. "No zone" comes after them.

    >>> len(ZoneGrid(range(29, 60), range(40, 71)))
    751
    """

    def __init__(self, tops: range, bases: range, thickest: int | None = None) -> None:
        """Zones thicker than `thickest` are left out, and so are the edges that only they have."""
        most = bases.stop - 1 - tops.start
        self._is_capped = thickest is not None and thickest < most
        most = min(most, thickest or most)
        self.tops = np.arange(max(tops.start, bases.start - most), min(tops.stop, bases.stop - 1))
        self.bases = np.arange(max(bases.start, tops.start + 1), min(bases.stop, tops.stop + most))
        self._fixed_top, self._fixed_base = len(tops) == 1, len(bases) == 1
        thinnest = max(1, self.bases[0] - self.tops[-1])
        self.thicknesses = np.arange(thinnest, most + 1)
        self.edges = np.union1d(self.tops, self.bases)
        self.top_edges = self._among_edges(self.tops)
        self.base_edges = self._among_edges(self.bases)
        self.diagonals: list[Diagonal] = []
        count = 0
        for thickness in self.thicknesses.tolist():
            shift = int(self.tops[0] - self.bases[0]) + thickness
            first, stop = max(0, -shift), min(len(self.tops), len(self.bases) - shift)
            self.diagonals.append(
                Diagonal(
                    slice(count, count + stop - first),
                    slice(first, stop),
                    slice(first + shift, stop + shift),
                )
            )
            count += stop - first
        self.top_index: Indices = np.r_[tuple(each.tops for each in self.diagonals)]
        self.base_index: Indices = np.r_[tuple(each.bases for each in self.diagonals)]
        self.top = self.tops[self.top_index]
        self.base = self.bases[self.base_index]
        self.thickness = self.base - self.top
        self.thickness_index: Indices = self.thickness - thinnest
        self.zones, self.none, self.absent = slice(count), count, slice(count, None)
        """In an array over all candidates: the zones, the first for "no zone", and all for it."""

    def _among_edges(self, edges: Indices) -> slice:
        start = int(np.searchsorted(self.edges, edges[0]))
        return slice(start, start + len(edges))

    @staticmethod
    def size(tops: range, bases: range) -> int:
        """Count the zones that the ranges give, without building them."""
        return sum(max(0, bases.stop - max(top + 1, bases.start)) for top in tops)

    def __len__(self) -> int:
        return len(self.top)

    @cached_property
    def numbers(self) -> Indices:
        """The candidate at each (top, base), or −1 where there is none."""
        numbers = np.full((len(self.tops), len(self.bases)), -1)
        numbers[self.top_index, self.base_index] = np.arange(len(self))
        return numbers

    @cached_property
    def limits(self) -> Limits:
        tops = [] if self._fixed_top else sorted({0, len(self.tops) - 1})
        bases = [] if self._fixed_base else sorted({0, len(self.bases) - 1})
        corners = self.numbers[tops][:, bases]
        return Limits(tops, bases, corners[corners >= 0], [-1] if self._is_capped else [])

    def pieces(self, traces: int) -> Iterator[slice]:
        """Split traces into runs that fit the cache, unless that makes numpy's rows too short."""
        fewest = int(np.clip(_MOST_SCORES // len(self), 4, 60))
        return pieces(traces, len(self), at_least=fewest)

    def as_matrix(self, values: Array, fill: float) -> Array:
        """Lay out values by candidate, (candidates, ...), as (tops, bases, ...)."""
        matrix = np.full((len(self.tops), len(self.bases), *values.shape[1:]), fill)
        matrix[self.top_index, self.base_index] = values
        return matrix

    def by_thickness(self, weights: Array) -> Array:
        """Sum one weight for each zone by thickness."""
        return np.bincount(self.thickness_index, weights).astype(float)

    def marginals(self, weights: Array) -> Marginals:
        """Sum `weights`, (candidates, traces), by top, by base and by thickness."""
        traces = weights.shape[1]
        top, base = np.zeros((len(self.tops), traces)), np.zeros((len(self.bases), traces))
        thickness = np.empty((len(self.thicknesses), traces))
        for row, diagonal in enumerate(self.diagonals):
            part = weights[diagonal.candidates]
            top[diagonal.tops] += part
            base[diagonal.bases] += part
            part.sum(axis=0, out=thickness[row])
        return Marginals(top, base, thickness)
