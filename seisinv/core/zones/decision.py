"""Pay, and whether to invest when the profit is the pay less a break-even thickness."""

from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.zones.posterior import ZonePosterior

EDGE_LIMIT = 0.5
"""With more probability than this on the grid's limits, the zone may well lie beyond them."""


class Pay(NamedTuple):
    """The distribution of the thickness that pays, in edges. Traces are on the last axis."""

    thicknesses: Indices
    probabilities: Array
    p_nothing: Array

    @classmethod
    def of(cls, posterior: ZonePosterior, shares: Array) -> "Pay":
        """Count the `shares` of each class's thickness that pay: 1 for oil, and 0 for brine."""
        thicknesses = posterior.grid.thicknesses
        if (shares == 1).all():
            return cls(thicknesses, posterior.p_zone * posterior.thickness, posterior.p_no_zone)
        # A thickness between two of the grid's is shared by them, which keeps its mean.
        paying, knots = np.outer(shares, thicknesses).ravel(), np.append(0, thicknesses)
        moves = np.array([np.interp(paying, knots, each) for each in np.eye(len(knots))])
        found = posterior.p_zone * (moves @ posterior.by_class.reshape(len(paying), -1))
        return cls(thicknesses, found[1:], posterior.p_no_zone + found[0])

    @property
    def expected(self) -> Array:
        return self.thicknesses @ self.probabilities


class Decision(NamedTuple):
    """One value for each trace, in the unit of the thickness."""

    expected_profit: Array
    p_above_break_even: Array
    value_of_information: Array


def decide(pay: Pay, step: float, break_even: float, is_continuous: bool = False) -> Decision:
    """Weigh gain against loss. No pay has thickness 0, and so loses the whole break-even.

    `step` is the thickness between two edges. The value of perfect information,
    `E[max(profit, 0)] − max(E[profit], 0)`, is the smaller of the expected gain and loss.
    """
    profit = pay.thicknesses * step - break_even
    profit[np.abs(profit) < 1e-9 * step] = 0.0
    above = np.clip(profit / step + 0.5, 0, 1) if is_continuous else profit > 0
    outcomes = np.array([np.maximum(profit, 0), np.maximum(-profit, 0), above])
    gain, loss, p_above = outcomes @ pay.probabilities
    loss += pay.p_nothing * break_even
    return Decision(gain - loss, np.minimum(p_above, 1.0), np.minimum(gain, loss))
