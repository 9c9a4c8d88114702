"""Whether to invest, when the profit is the thickness less a break-even thickness."""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array
from seisinv.core.zones import ZonePosterior

EDGE_LIMIT = 0.5
"""With more probability than this on the grid's limits, the zone may well lie beyond them."""


@dataclass(frozen=True)
class Decision:
    """One value for each trace, in the unit of the thickness."""

    expected_profit: Array
    p_above_break_even: Array
    value_of_information: Array


def decide(posterior: ZonePosterior, sample_thickness: float, break_even: float) -> Decision:
    """Weigh gain against loss. No zone has thickness 0, and so loses the whole break-even.

    The value of perfect information, `E[max(profit, 0)] − max(E[profit], 0)`, is the smaller of
    the expected gain and the expected loss.
    """
    profit = posterior.grid.thicknesses * sample_thickness - break_even
    profit[np.abs(profit) < 1e-9 * sample_thickness] = 0.0
    outcomes = np.array([np.maximum(profit, 0), np.maximum(-profit, 0), profit > 0])
    gain, loss, p_above = posterior.p_zone * (outcomes @ posterior.thickness)
    loss += posterior.p_no_zone * break_even
    return Decision(gain - loss, np.minimum(p_above, 1.0), np.minimum(gain, loss))
