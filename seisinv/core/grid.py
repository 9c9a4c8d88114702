"""The candidate zones: every top in one range with every base at or below it in another."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seisinv.core.arrays import Array, Indices, pieces

_MOST_SCORES = 2_000_000


@dataclass(frozen=True)
class Diagonal:
    """The candidates of one thickness, and the tops and bases that they pair in order."""

    candidates: slice
    tops: slice
    bases: slice


class ZoneGrid:
    """Zones that cover samples `top..base`, inclusive, ordered by thickness and then by top.

    >>> len(ZoneGrid(range(29, 60), range(39, 70)))
    751
    """

    def __init__(self, tops: range, bases: range) -> None:
        self.tops = np.arange(tops.start, min(tops.stop, bases.stop))
        self.bases = np.arange(max(bases.start, tops.start), bases.stop)
        self._fixed_top, self._fixed_base = len(tops) == 1, len(bases) == 1
        self.thicknesses = np.arange(
            max(1, self.bases[0] - self.tops[-1] + 1), self.bases[-1] - self.tops[0] + 2
        )
        self.diagonals: list[Diagonal] = []
        count = 0
        for thickness in self.thicknesses.tolist():
            shift = int(self.tops[0] - self.bases[0]) + thickness - 1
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
        self.thickness = self.base - self.top + 1

    @staticmethod
    def size(tops: range, bases: range) -> int:
        """How many candidates the ranges give, without building them."""
        return sum(max(0, bases.stop - max(top, bases.start)) for top in tops)

    def __len__(self) -> int:
        return len(self.top)

    @cached_property
    def numbers(self) -> Indices:
        """The candidate at each (top, base), or −1 where the base would lie above the top."""
        numbers = np.full((len(self.tops), len(self.bases)), -1)
        numbers[self.top_index, self.base_index] = np.arange(len(self))
        return numbers

    @cached_property
    def limits(self) -> tuple[list[int], list[int], Indices]:
        """The outermost tops, the outermost bases, and the candidates that are on both.

        A range of one value states a known top or base, and is no limit.
        """
        tops = [] if self._fixed_top else sorted({0, len(self.tops) - 1})
        bases = [] if self._fixed_base else sorted({0, len(self.bases) - 1})
        corners = self.numbers[tops][:, bases]
        return tops, bases, corners[corners >= 0]

    def pieces(self, traces: int) -> Iterator[slice]:
        """Traces to score together: within the cache, unless that makes numpy's rows too short."""
        return pieces(traces, len(self), at_least=int(np.clip(_MOST_SCORES // len(self), 4, 60)))

    def as_matrix(self, values: Array, fill: float) -> Array:
        """Values by candidate, (candidates, ...), laid out as (tops, bases, ...)."""
        matrix = np.full((len(self.tops), len(self.bases), *values.shape[1:]), fill)
        matrix[self.top_index, self.base_index] = values
        return matrix

    def marginals(self, weights: Array) -> tuple[Array, Array, Array]:
        """Sums of `weights`, (candidates, traces), by top, by base and by thickness."""
        traces = weights.shape[1]
        top, base = np.zeros((len(self.tops), traces)), np.zeros((len(self.bases), traces))
        thickness = np.empty((len(self.thicknesses), traces))
        for row, diagonal in enumerate(self.diagonals):
            part = weights[diagonal.candidates]
            top[diagonal.tops] += part
            base[diagonal.bases] += part
            part.sum(axis=0, out=thickness[row])
        return top, base, thickness
