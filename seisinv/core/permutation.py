"""Does the order of the samples matter?"""

import numpy as np
from scipy import special

from seisinv.core.arrays import Array, Indices, Mask, pieces

_PILOT = 500
_BEYOND = 4
"""In standard deviations of the correlation of shuffled samples, which is about `1 / √n`."""


def lag_one_correlations(data: Array, orders: Indices) -> Array:
    """Give the Pearson correlation of `d[:-1]` with `d[1:]` for each order of the samples.

    `data` is (traces, samples) and `orders` (orders, samples); the result is (orders, traces),
    and NaN where either part is constant.
    """
    pairs = max(data.shape[1] - 1, 1)
    centred = np.ascontiguousarray((data - data.mean(axis=1, keepdims=True)).T)
    squares = (centred**2).sum(axis=0)
    products = np.empty((len(orders), len(data)))
    for part in pieces(len(orders), 2 * data.size):
        shuffled = centred[orders[part]]
        np.einsum("osn,osn->on", shuffled[:, :-1], shuffled[:, 1:], out=products[part])
    # The values sum to zero, so each part's sum and spread follow from the sample that it lacks.
    spread = squares - centred**2 * (1 + 1 / pairs)
    weight = 1 / np.sqrt(np.where(spread > 1e-12 * squares, spread, np.nan))
    first, last = orders[:, 0], orders[:, -1]
    return (products - centred[first] * centred[last] / pairs) * weight[first] * weight[last]


def lag_one_correlation(data: Array) -> Array:
    """Give the correlation with the samples in their given order, (traces,)."""
    return lag_one_correlations(data, np.arange(data.shape[1])[None])[0]


def permutation_p(data: Array, orders: Indices) -> Array:
    """Give `(1 + #{|r_perm| ≥ |r_obs|}) / (N + 1)` for each trace.

    A trace that lies far beyond all of the first orders is not tried on the rest. Most seismic
    traces do, being smooth.
    """
    observed = np.abs(lag_one_correlation(data))
    extreme = np.ones(len(data))
    for traces in pieces(len(data), 8 * data.shape[1]):
        pilot = np.abs(lag_one_correlations(data[traces], orders[:_PILOT]))
        extreme[traces] += (pilot >= observed[traces] - 1e-12).sum(axis=0)
        reach = pilot.max(axis=0) + _BEYOND / np.sqrt(data.shape[1])
        close = traces.start + np.flatnonzero(~(observed[traces] > reach))
        rest = orders[_PILOT:] if len(close) else orders[:0]
        for part in pieces(len(rest), len(close)):
            shuffled = np.abs(lag_one_correlations(data[close], rest[part]))
            extreme[close] += (shuffled >= observed[close] - 1e-12).sum(axis=0)
    return np.where(np.isnan(observed), np.nan, extreme / (len(orders) + 1))


class SharedNull:
    """The same test for many traces, of which most share one null distribution.

    That depends only on how a trace's values are spread, and hardly at all unless they are spiky or
    take two levels. So it is worked out once, on the quantiles of a Gaussian.
    """

    FEWEST_SAMPLES = 50
    MOST_ORDERS = 10_000
    """Within these, sharing errs by about as much as drawing the orders does."""

    def __init__(self, orders: Indices) -> None:
        self._orders, samples = orders, orders.shape[1]
        gaussian = special.ndtri((np.arange(samples) + 0.5) / samples)
        self._null = np.sort(np.abs(lag_one_correlations(gaussian[None], orders)[:, 0]))

    def fits(self, data: Array) -> Mask:
        squares = (data - data.mean(axis=1, keepdims=True)) ** 2
        with np.errstate(invalid="ignore"):
            squares /= squares.mean(axis=1, keepdims=True)
        kurtosis = (squares**2).mean(axis=1)
        return (kurtosis > 1.7) & (kurtosis < min(2 + data.shape[1] / 40, 8))

    def p(self, data: Array) -> Array:
        observed, count = np.abs(lag_one_correlation(data)), len(self._null)
        p = (1 + count - np.searchsorted(self._null, observed)) / (count + 1)
        others = ~self.fits(data) | np.isnan(observed)
        p[others] = permutation_p(data[others], self._orders)
        return p
