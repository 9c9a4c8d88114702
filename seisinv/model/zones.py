"""What a zone is, where it may lie, what wells found of it, and the thickness at which it pays."""

from dataclasses import dataclass

import numpy as np

from seisinv import limits
from seisinv.core.arrays import Array
from seisinv.core.zones.grid import ZoneGrid
from seisinv.core.zones.likelihood import Contrast
from seisinv.core.zones.prior import Moments
from seisinv.errors import ConfigError
from seisinv.model.axis import EdgeAxis, Span


@dataclass(frozen=True)
class ZoneClass:
    contrast: Contrast
    name: str | None = None
    """`None` for the one class of a model that names none."""
    pays: bool = True
    is_in_doubt: bool = False
    """Neither its name nor the config says whether it pays."""


@dataclass(frozen=True)
class WellZone:
    """What a well found at one trace."""

    number: int
    """Its place among the config's wells, from 0."""
    name: str
    part: int
    row: int
    thickness_ms: float
    """0 if it is dry."""
    top_ms: float | None
    """In the seismic's time, if the well was tied."""
    class_number: int = 0
    contact_ms: float | None = None
    """How far below the top its class gives way to one that does not pay."""
    log: Array | None = None
    """Rows of ms below the top, ln impedance and, with angles, ln Vp, ln Vs and ln density."""

    @property
    def ends_ms(self) -> tuple[float, float] | None:
        """The top and the base in the seismic's time, if the well was tied."""
        return None if self.top_ms is None else (self.top_ms, self.top_ms + self.thickness_ms)


@dataclass(frozen=True)
class ZoneSearch:
    """Ranges in the axis's unit, counted from the horizon if there is one."""

    top: Span
    base: Span
    p_no_zone: float
    presence_is_stated: bool = False
    thickness: Moments | Span | None = None
    """A stated prior: normal, or even over a span."""
    thickest: float | None = None
    """A survey with wide ranges leaves out the zones that are thicker than this."""

    def stated_thickness(self, thicknesses: Array) -> Array | None:
        """The probability of each of a grid's thicknesses, given in the axis's unit."""
        if self.thickness is None:
            return None
        if isinstance(self.thickness, Moments):
            distance = (thicknesses - self.thickness.mean) / self.thickness.sd
            weights = np.exp(-0.5 * np.minimum(np.abs(distance), 30) ** 2) * (np.abs(distance) < 30)
        else:
            low, high = self.thickness
            weights = ((thicknesses > low - 1e-9) & (thicknesses < high + 1e-9)) * 1.0
        if weights.max() < 1e-4:
            raise ConfigError(
                f"zones.thickness allows none of the thicknesses that zones.top and zones.base do, "
                f"which run from {thicknesses[0]:g} to {thicknesses[-1]:g}. Widen it or them."
            )
        return weights / weights.sum()

    def count(self, edges: EdgeAxis) -> int:
        return ZoneGrid.size(edges.tops_within(self.top), edges.bases_within(self.base))

    def grid(self, edges: EdgeAxis) -> ZoneGrid:
        size = self.count(edges)
        if not size:
            raise ConfigError(
                "The zone grid is empty: all of zones.base lies above zones.top. "
                "Let the bases reach below the shallowest top."
            )
        remedy = "Narrow zones.top and zones.base, or follow a horizon."
        limits.require_within(size, limits.CANDIDATES, "Candidate zones", remedy)
        thickest = None if self.thickest is None else round(self.thickest / edges.step)
        return ZoneGrid(edges.tops_within(self.top), edges.bases_within(self.base), thickest)


@dataclass(frozen=True)
class BreakEven:
    """Profit is thickness less `thickness`, both in `unit`."""

    thickness: float
    unit: str
    per_axis_unit: float = 1.0
    """How much of `unit` one sample or ms is."""
