"""A type log: the rock above, inside and below a zone, and how it moves as the zone thins.

The profile is the sum of three sets of cells. The first hangs from the top, over the whole window,
since a channel replaces beds without moving them. The second fills the zone. The third hangs from
the base, since a deposit pushes the beds beneath it apart. Depths are in ms below the top.
"""

from copy import copy
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg

from seisinv.core.arrays import Array, Indices
from seisinv.core.gaussian import square_root
from seisinv.core.tuning import TUNING
from seisinv.core.zones.grid import ZoneGrid

_CELLS_INSIDE = 6
_ROOF_PERIODS, _FLOOR_PERIODS = 2.2, 3.0
"""How far the cells reach above the top and below the base."""


class Architecture(StrEnum):
    """How a zone sits among the beds around it."""

    CUT = "cut"
    """The zone is cut into beds that lie parallel to its top."""
    SQUEEZE = "squeeze"
    EROSION = "erosion"
    ONLAP = "onlap"
    """Its floor follows its base, and it thins throughout, from its top, or from its base."""

    @property
    def is_draped(self) -> bool:
        """Whether the floor follows the base."""
        return self is not Architecture.CUT


class WellLog(NamedTuple):
    """A log, less the box that its zone's contrast already stands for."""

    depths: Array
    values: Array
    """(curves, depths)."""
    curves: Array
    """Each curve as a sum of the profile's parameters, (curves, parameters)."""
    thickness: float


def overlaps(tops: Array, bases: Array, bounds: Array) -> Array:
    """Give the share of each layer between `bounds` that each cell covers, (..., layers, cells)."""
    covered = np.clip(bounds[:, None], tops[..., None, :], bases[..., None, :])
    return np.diff(covered, axis=-2) / np.diff(bounds)[:, None]


@dataclass(frozen=True)
class Cells:
    architecture: Architecture
    size: float
    period: float
    """The wavelet's dominant period."""
    logged: float
    """The greatest thickness that a well found."""

    @cached_property
    def roof(self) -> Array:
        """The depths at which the cells that hang from the top begin."""
        reach = np.array([-_ROOF_PERIODS * self.period, self.logged + _FLOOR_PERIODS * self.period])
        return self.size * np.arange(*np.round(reach / self.size))

    @cached_property
    def floor(self) -> Array:
        """The depths below the base at which the cells that hang from it begin."""
        return self.size * np.arange(round(_FLOOR_PERIODS * self.period / self.size))

    def shares(self, thicknesses: Array, bounds: Array) -> Array:
        """Give each cell's share of some layers at each thickness, (thicknesses, layers, cells)."""
        thickness = thicknesses[:, None]
        is_truncated = self.architecture in (Architecture.EROSION, Architecture.ONLAP)
        whole = np.maximum(thickness, self.logged * is_truncated)
        inside = whole * np.linspace(0, 1, _CELLS_INSIDE + 1)
        if self.architecture is Architecture.EROSION:
            inside += thickness - whole
        roof = np.tile(np.r_[-np.inf, self.roof[1:], np.inf], (len(thickness), 1))
        parts = [roof, inside.clip(0, thickness), thickness + np.append(self.floor, np.inf)]
        tops, bases = (np.hstack([each[:, ends] for each in parts]) for ends in np.s_[:-1, 1:])
        return overlaps(tops, bases, bounds)

    def correlation(self, one: Array, other: Array) -> Array:
        return np.exp(-np.abs(one[:, None] - other) / (self.period / 4))

    def covariance(self) -> Array:
        """Give the cells' prior covariance, in units of the layering's variance."""
        middles = self.logged * (np.arange(_CELLS_INSIDE) + 0.5) / _CELLS_INSIDE
        roof, inside, floor = (self.correlation(z, z) for z in (self.roof, middles, self.floor))
        if self.architecture is Architecture.CUT:
            floor = 1 + TUNING.unmoved_share * floor
        else:
            level = np.where(self.roof < 0, 1, np.sqrt(TUNING.unmoved_share))
            roof, floor = roof * np.outer(level, level), 1 + floor
        return TUNING.shared_by_log * linalg.block_diag(roof, inside, floor)

    def given_logs(self, logs: list[WellLog], between: Array) -> tuple[Array, Array]:
        """Condition the cells on the wells, and give their mean and the root of their covariance.

        A log is the type log plus a level and layering of its own. `between` is the layering's
        covariance between the parameters. Cells run one parameter after another.
        """
        covariance = np.kron(between, self.covariance())
        mean = np.zeros(len(covariance))
        for log in logs:
            near = (log.depths > self.roof[0]) & (log.depths < self.roof[-1])
            depths, step = log.depths[near], log.depths[1] - log.depths[0]
            bounds = np.append(depths, depths[-1] + step) - step / 2
            seen = np.kron(log.curves, self.shares(np.array([log.thickness]), bounds)[0])
            own = (1 - TUNING.shared_by_log) * self.correlation(depths, depths)
            own += TUNING.unresolved * np.eye(len(depths)) + 100
            of_curves = log.curves @ between @ log.curves.T
            of_curves += 1e-3 * np.diag(np.diag(of_curves))
            scatter = seen @ covariance @ seen.T + np.kron(of_curves, own)
            gain = linalg.solve(scatter, seen @ covariance, assume_a="pos").T
            values = log.values[:, near] - log.values[:, near].mean(axis=1, keepdims=True)
            mean += gain @ (values.ravel() - seen @ mean)
            covariance -= gain @ seen @ covariance
        return mean, square_root(covariance)


class TypeLogOperator:
    """The linear map from the cells' values to the response of every candidate, and back.

    A profile is its jumps at the edges, which are counted from the candidate's top as lags.
    """

    def __init__(self, cells: Cells, grid: ZoneGrid, step: float, rises: Array) -> None:
        """`rises` are the responses to a unit rise at `edges`, (parameters, edges, samples)."""
        self.cells, self._grid, self._rises = cells, grid, rises
        lags = self._lags(cells, grid, step)
        self._depths, self._step = step * lags, step
        self.thicknesses = step * np.append(0, grid.thicknesses)
        self._bounds = step * np.r_[lags[0] - 1, lags, lags[-1] + 1]
        self._jumps = np.diff(cells.shares(self.thicknesses, self._bounds), axis=1)
        """(thicknesses, lags, cells)."""
        every_top = np.arange(len(grid.tops))
        self._tops: Indices = np.append(grid.top_index, every_top)
        self._rows: Indices = np.append(grid.thickness_index + 1, 0 * every_top)
        """The top and the thickness of each candidate."""

    def with_rises(self, rises: Array) -> "TypeLogOperator":
        """Give the same map for another wavelet."""
        other = copy(self)
        other._rises = rises
        return other

    @staticmethod
    def _lags(cells: Cells, grid: ZoneGrid, step: float) -> Indices:
        deepest = max(cells.roof[-1], grid.thicknesses[-1] * step + cells.floor[-1])
        return np.arange(int(cells.roof[0] / step), int(deepest / step) + 2)

    @classmethod
    def edges(cls, cells: Cells, grid: ZoneGrid, step: float) -> Indices:
        """Give the edges at which some candidate has a jump."""
        lags = cls._lags(cells, grid, step)
        return np.arange(grid.tops[0] + lags[0], grid.tops[-1] + lags[-1] + 1)

    def _under(self, rises: Array, top: int) -> Array:
        """Give the responses to jumps under one top, (parameters × lags, samples)."""
        return rises[:, top : top + len(self._depths)].reshape(-1, rises.shape[2])

    def jumps(self, values: Array) -> Array:
        """Give the profile's jumps, and how they change as its roof or its floor swells.

        The result is (3, thicknesses, parameters, lags).
        """
        by_cell, ends = values.reshape(len(self._rises), -1), len(self.cells.roof)
        parts = np.s_[:ends, ends : ends + _CELLS_INSIDE, ends + _CELLS_INSIDE :]
        from_top, inside, from_base = (
            by_cell[:, each] @ self._jumps[..., each].swapaxes(1, 2) for each in parts
        )
        below_base = self._depths - self.thicknesses[:, None, None]
        swells = -np.gradient([from_top * self._depths, from_base * below_base], self._step, axis=3)
        return np.array([from_top + inside + from_base, *swells])

    def lower_leg(self, share: float, change: Array) -> Array:
        """Give the jumps of a `change` in all of the zone but its upper `share`."""
        thickness = self.thicknesses[:, None]
        leg = np.diff(overlaps(share * thickness, thickness, self._bounds)[..., 0])
        return leg[:, None] * change[:, None]

    def responses(self, jumps: Array) -> Array:
        """Turn (profiles, thicknesses, parameters, lags) into (profiles, candidates, samples)."""
        flat = jumps.reshape(*jumps.shape[:2], -1)
        found = np.empty((len(jumps), len(self._tops), self._rises.shape[2]))
        for top in range(len(self._grid.tops)):
            own = self._tops == top
            found[:, own] = flat[:, self._rows[own]] @ self._under(self._rises, top)
        return found

    def normal_equations(
        self, whitener: Array, pulls: Array, weights: Array
    ) -> tuple[Array, Array]:
        """Give the gradient and the curvature of the log-likelihood in the cells' values.

        `pulls` are the whitened residuals that each candidate leaves, (candidates, rank), and
        `weights` how much each counts. The curvature takes top and thickness as independent.
        """
        rises, (count, lags, _) = self._rises @ whitener.T, self._jumps.shape
        on_jumps, products = np.zeros((count, len(rises) * lags)), np.zeros((len(rises), lags) * 2)
        by_top, pairs = np.bincount(self._tops, weights) / weights.sum(), np.inner(rises, rises)
        for top in np.flatnonzero(by_top > 1e-5).tolist():
            own, under = self._tops == top, slice(top, top + lags)
            on_jumps[self._rows[own]] += pulls[own] @ self._under(rises, top).T
            products += by_top[top] * pairs[:, under, :, under]
        gradient = np.tensordot(on_jumps.reshape(count, -1, lags), self._jumps, ((0, 2), (0, 1)))
        # The products have a low rank, since the wavelet has a narrow band.
        square = products.reshape(len(rises) * lags, -1)
        upper, order, rank, _ = linalg.lapack.dpstrf(square, tol=1e-5 * square.max())
        root = np.triu(upper[:rank])[:, np.argsort(order)]
        by_thickness = np.bincount(self._rows, weights)
        used = by_thickness > 1e-5
        seen = root.reshape(-1, lags) @ self._jumps[used]
        seen *= np.sqrt(by_thickness[used])[:, None, None]
        seen = seen.reshape(-1, gradient.size)
        return gradient.ravel(), seen.T @ seen


class TypeLog(NamedTuple):
    """What the wells say of the cells, which are `mean + root @ u` for a standard normal `u`."""

    operator: TypeLogOperator
    mean: Array
    root: Array
