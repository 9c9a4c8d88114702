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


class ZoneGrid:
    """Zones ordered by thickness and then by top. "No zone" is one more candidate, after them.

    >>> len(ZoneGrid(range(29, 60), range(40, 71)))
    751
    """

    def __init__(self, tops: range, bases: range) -> None:
        self.tops = np.arange(tops.start, min(tops.stop, bases.stop - 1))
        self.bases = np.arange(max(bases.start, tops.start + 1), bases.stop)
        self._fixed_top, self._fixed_base = len(tops) == 1, len(bases) == 1
        thinnest = max(1, self.bases[0] - self.tops[-1])
        self.thicknesses = np.arange(thinnest, self.bases[-1] - self.tops[0] + 1)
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
        self.zones, self.none = slice(count), count
        """Where the zones and "no zone" lie in an array over all candidates."""

    def _among_edges(self, edges: Indices) -> slice:
        start = int(np.searchsorted(self.edges, edges[0]))
        return slice(start, start + len(edges))

    @staticmethod
    def size(tops: range, bases: range) -> int:
        """How many candidates the ranges give, without building them."""
        return sum(max(0, bases.stop - max(top + 1, bases.start)) for top in tops)

    def __len__(self) -> int:
        return len(self.top)

    @cached_property
    def numbers(self) -> Indices:
        """The candidate at each (top, base), or −1 where the base would lie above the top."""
        numbers = np.full((len(self.tops), len(self.bases)), -1)
        numbers[self.top_index, self.base_index] = np.arange(len(self))
        return numbers

    @cached_property
    def limits(self) -> Limits:
        tops = [] if self._fixed_top else sorted({0, len(self.tops) - 1})
        bases = [] if self._fixed_base else sorted({0, len(self.bases) - 1})
        corners = self.numbers[tops][:, bases]
        return Limits(tops, bases, corners[corners >= 0])

    def pieces(self, traces: int) -> Iterator[slice]:
        """Traces to score together: within the cache, unless that makes numpy's rows too short."""
        fewest = int(np.clip(_MOST_SCORES // len(self), 4, 60))
        return pieces(traces, len(self), at_least=fewest)

    def as_matrix(self, values: Array, fill: float) -> Array:
        """Values by candidate, (candidates, ...), laid out as (tops, bases, ...)."""
        matrix = np.full((len(self.tops), len(self.bases), *values.shape[1:]), fill)
        matrix[self.top_index, self.base_index] = values
        return matrix

    def marginals(self, weights: Array) -> Marginals:
        """Sums of `weights`, (candidates, traces), by top, by base and by thickness."""
        traces = weights.shape[1]
        top, base = np.zeros((len(self.tops), traces)), np.zeros((len(self.bases), traces))
        thickness = np.empty((len(self.thicknesses), traces))
        for row, diagonal in enumerate(self.diagonals):
            part = weights[diagonal.candidates]
            top[diagonal.tops] += part
            base[diagonal.bases] += part
            part.sum(axis=0, out=thickness[row])
        return Marginals(top, base, thickness)

    def at_edges(self, weights: Array) -> Array:
        """What zones of these `weights` add up to in terms of a basis, (edges, traces)."""
        top, base, _ = self.marginals(weights)
        sums = np.zeros((len(self.edges), weights.shape[1]))
        sums[self.base_edges] += base
        sums[self.top_edges] -= top
        return sums

    def edge_products(self, weights: Array) -> Array:
        """The weighted sum of each zone's outer product, in terms of a basis, (edges, edges)."""
        pairs = np.zeros((len(self.edges), len(self.edges)))
        pairs[self.top_edges, self.base_edges] = self.as_matrix(weights, 0.0)
        pairs += pairs.T
        return np.diag(pairs.sum(axis=0)) - pairs


class ZoneBasis(NamedTuple):
    """For each of a grid's edges, in rows: a unit of contrast from the first edge down to it.

    A zone is its base's row less its top's. Only such differences matter, and sums from the first
    edge lose the fewest digits.
    """

    grid: ZoneGrid
    responses: Array
    """In the data, to each of the profile's parameters, (parameters, edges, samples)."""

    @classmethod
    def between_samples(cls, grid: ZoneGrid, operator: Array) -> "ZoneBasis":
        """Edge `k` lies just above the profile's sample `k`."""
        return cls(grid, (steps_between_samples(grid, operator.shape[1]) @ operator.T)[None])


def steps_between_samples(grid: ZoneGrid, size: int) -> Array:
    """The basis in a profile of `size` samples, (edges, size)."""
    samples = np.arange(size)
    return ((samples >= grid.edges[0]) & (samples < grid.edges[:, None])) * 1.0
