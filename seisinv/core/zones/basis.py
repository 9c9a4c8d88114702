"""The response of every candidate zone in the data, for each parameter that scales it.

A candidate is any profile that is linear in a few parameters. The box, whose parameters are its
contrasts, is a difference of two steps and needs only one response for each edge. Any other profile
is tabulated. Candidates are numbered as in their grid, and those of "no zone" follow the zones.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from seisinv.core.arrays import Array, Indices, at
from seisinv.core.zones.grid import Diagonal, ZoneGrid

Candidates = slice | Indices
"""The same candidates for all traces or, as a (candidates, traces) array, each trace's own."""

MixedMatches = Callable[[Array, Diagonal], Array]
"""From `products`, it gives (zones, mixtures, traces) for the zones of one thickness."""


@dataclass(frozen=True)
class ZoneBasis:
    """Tabulated responses. "No zone" has one for each top, since a roof and a floor remain."""

    grid: ZoneGrid
    responses: Array
    """(parameters, candidates, samples)."""
    strength: int | None = None
    """The parameter that scales a type log, if there is one."""

    def transformed(self, matrix: Array) -> Self:
        """Apply a matrix, such as a whitener, to every response."""
        flat = self.responses.reshape(-1, matrix.shape[1]) @ matrix.T
        return replace(self, responses=flat.reshape(*self.responses.shape[:2], len(matrix)))

    def of(self, candidates: Candidates) -> Array:
        """Give the responses of some candidates, (parameters, candidates, samples)."""
        return self.responses[:, candidates]

    def energies(self) -> Array:
        """Give the products of each candidate's responses, (candidates, parameters, parameters)."""
        return gram(self.responses)

    def departures(self) -> Array:
        """Give the same products for each zone less "no zone" at the same top."""
        return gram(self.of(self.grid.zones) - self.of(self.grid.none + self.grid.top_index))

    def products(self, values: Array) -> Array:
        """Reduce (traces, samples) to what `matches` needs, with the traces on the last axis."""
        return values.T

    def matches(self, products: Array, candidates: Candidates) -> Array:
        """Give the responses' products with the traces, (parameters, candidates, traces)."""
        responses = self.of(candidates)
        if responses.ndim == 4:
            return np.einsum("pcts,st->pct", responses, products)
        flat = responses.reshape(-1, len(products)) @ products
        return flat.reshape(*responses.shape[:2], products.shape[1])

    def summed(self, factors: Array, candidates: Indices) -> Array:
        """Sum the responses times (parameters, candidates, traces), to give (traces, samples)."""
        return np.tensordot(factors, self.of(candidates), ((0, 1), (0, 1)))

    def scatter(self, moments: Array, candidates: Indices) -> Array:
        """Sum the responses' outer products, times (candidates, parameters, parameters)."""
        responses = self.of(candidates).swapaxes(0, 1)
        return np.tensordot(responses, moments @ responses, ((0, 1), (0, 1)))

    def mixed(self, mixtures: Array) -> MixedMatches:
        """Prepare to give linear mixtures of each zone's matches, (zones, mixtures, parameters)."""
        responses = mixtures @ self.of(self.grid.zones).astype(mixtures.dtype).swapaxes(0, 1)
        return partial(_tabulated_matches, responses)


def _tabulated_matches(responses: Array, products: Array, diagonal: Diagonal) -> Array:
    some = responses[diagonal.candidates]
    return (some.reshape(-1, len(products)) @ products).reshape(*some.shape[:2], products.shape[1])


class StepBasis(ZoneBasis):
    """Boxes. Its `responses` are to a unit of contrast from the grid's first edge down to each.

    A zone is its base's row less its top's. Only such differences matter, and sums from the first
    edge lose the fewest digits. "No zone" is one candidate, with the same edge for top and base.
    """

    @classmethod
    def between_samples(cls, grid: ZoneGrid, operator: Array) -> "StepBasis":
        """Put edge `k` just above the profile's sample `k`."""
        return cls(grid, (steps_between_samples(grid, operator.shape[1]) @ operator.T)[None])

    @cached_property
    def _ends(self) -> Indices:
        grid = self.grid
        ends = [grid.top_edges.start + grid.top_index, grid.base_edges.start + grid.base_index]
        return np.pad(ends, ((0, 0), (0, 1)))

    def of(self, candidates: Candidates) -> Array:
        upper, lower = self._ends[:, candidates]
        return self.responses[:, lower] - self.responses[:, upper]

    def energies(self) -> Array:
        steps, (upper, lower) = self.responses, self._ends
        pairs = np.moveaxis(steps[:, None] @ steps.swapaxes(1, 2), (0, 1), (2, 3))
        energy = pairs[lower, lower] - pairs[lower, upper]
        energy += pairs[upper, upper] - pairs[upper, lower]
        diagonal = np.arange(len(steps))
        energy[:, diagonal, diagonal] = np.maximum(energy[:, diagonal, diagonal], 0.0)
        return energy

    def departures(self) -> Array:
        return self.energies()[self.grid.zones]

    def products(self, values: Array) -> Array:
        return self.responses @ values.T

    def matches(self, products: Array, candidates: Candidates) -> Array:
        upper, lower = self._ends[:, candidates]
        if upper.ndim == 2:
            traces = np.arange(products.shape[2])
            return at(products, lower, traces) - at(products, upper, traces)
        match = products.take(lower, axis=1)
        match -= products.take(upper, axis=1)
        return match

    def summed(self, factors: Array, candidates: Indices) -> Array:
        from scipy import sparse

        ends, count = self._ends[:, candidates].T.ravel(), len(candidates)
        columns = np.tile([-1.0, 1.0], count), ends, 2 * np.arange(count + 1)
        signs = sparse.csc_array(columns, shape=(len(self.grid.edges), count))
        return np.tensordot([signs @ each for each in factors], self.responses, ((0, 1), (0, 1)))

    def scatter(self, moments: Array, candidates: Indices) -> Array:
        steps, (upper, lower) = self.responses, self._ends[:, candidates]
        pairs = np.zeros((steps.shape[1], steps.shape[1], *moments.shape[1:]))
        for one, other in ((upper, lower), (lower, upper)):
            np.add.at(pairs, (one, one), moments)
            np.subtract.at(pairs, (one, other), moments)
        flat = steps.reshape(-1, steps.shape[2])
        return flat.T @ pairs.transpose(2, 0, 3, 1).reshape(len(flat), -1) @ flat

    def mixed(self, mixtures: Array) -> MixedMatches:
        return partial(self._mixed_matches, mixtures)

    def _mixed_matches(self, mixtures: Array, products: Array, diagonal: Diagonal) -> Array:
        tops, bases = products[:, self.grid.top_edges], products[:, self.grid.base_edges]
        matches = (bases[:, diagonal.bases] - tops[:, diagonal.tops]).swapaxes(0, 1)
        own = mixtures[diagonal.candidates]
        if own.shape[1:] == (1, 1):
            return np.multiply(matches, own, out=matches)
        return own * matches if len(products) == 1 else own @ matches


def gram(responses: Array) -> Array:
    """Multiply (parameters, candidates, samples) by itself: (candidates, parameters, the same)."""
    by_candidate = responses.swapaxes(0, 1)
    return by_candidate @ by_candidate.swapaxes(1, 2)


def steps_between_samples(grid: ZoneGrid, size: int) -> Array:
    """Give the steps of a `StepBasis` in a profile of `size` samples, (edges, size)."""
    samples = np.arange(size)
    return ((samples >= grid.edges[0]) & (samples < grid.edges[:, None])) * 1.0
