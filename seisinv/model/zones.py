"""Where a zone may lie, and the thickness at which it pays."""

from dataclasses import dataclass

from seisinv import limits
from seisinv.core.grid import ZoneGrid
from seisinv.errors import ConfigError
from seisinv.model.axis import EdgeAxis, Span


@dataclass(frozen=True)
class ZoneSearch:
    """Ranges in the axis's unit, counted from the horizon if there is one."""

    top: Span
    base: Span
    p_no_zone: float

    def grid(self, edges: EdgeAxis) -> ZoneGrid:
        tops, bases = edges.tops_within(self.top), edges.bases_within(self.base)
        size = ZoneGrid.size(tops, bases)
        if not size:
            raise ConfigError(
                "The zone grid is empty: all of zones.base lies above zones.top. "
                "Let the bases reach below the shallowest top."
            )
        remedy = "Narrow zones.top and zones.base, or follow a horizon."
        limits.require_within(size, limits.CANDIDATES, "Candidate zones", remedy)
        return ZoneGrid(tops, bases)


@dataclass(frozen=True)
class BreakEven:
    """Profit is thickness less `thickness`, both in `unit`."""

    thickness: float
    unit: str
    per_axis_unit: float = 1.0
    """How much of `unit` one sample or ms is."""
