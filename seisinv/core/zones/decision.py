"""Whether to invest, when the profit is the thickness less a break-even thickness."""

from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Mask
from seisinv.core.zones.posterior import ZonePosterior

EDGE_LIMIT = 0.5
"""With more probability than this on the grid's limits, the zone may well lie beyond them."""


class Decision(NamedTuple):
    """One value for each trace, in the unit of the thickness."""

    expected_profit: Array
    p_above_break_even: Array
    value_of_information: Array


def decide(
    posterior: ZonePosterior,
    step: float,
    break_even: float,
    pays: Mask | None = None,
    is_continuous: bool = False,
) -> Decision:
    """Weigh gain against loss. No zone has thickness 0, and so loses the whole break-even.

    `step` is the thickness between two edges, and `pays` says which classes count; by default all.
    The value of perfect information, `E[max(profit, 0)] − max(E[profit], 0)`, is the smaller of
    the expected gain and the expected loss.
    """
    profit = posterior.grid.thicknesses * step - break_even
    profit[np.abs(profit) < 1e-9 * step] = 0.0
    above = np.clip(profit / step + 0.5, 0, 1) if is_continuous else profit > 0
    paying, p_nothing = posterior.thickness, posterior.p_no_zone
    if pays is not None and not pays.all():
        paying = posterior.by_class[pays].sum(axis=0)
        p_nothing = p_nothing + posterior.p_zone * posterior.by_class[~pays].sum(axis=(0, 1))
    outcomes = np.array([np.maximum(profit, 0), np.maximum(-profit, 0), above])
    gain, loss, p_above = posterior.p_zone * (outcomes @ paying)
    loss += p_nothing * break_even
    return Decision(gain - loss, np.minimum(p_above, 1.0), np.minimum(gain, loss))
