"""Does the order of the samples matter?"""

import numpy as np

from seisinv.core.arrays import Array, Indices, pieces


def lag_one_correlations(data: Array, orders: Indices) -> Array:
    """Pearson correlation of `d[:-1]` with `d[1:]` for each order of the samples.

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
    """The correlation with the samples in their given order, (traces,)."""
    return lag_one_correlations(data, np.arange(data.shape[1])[None])[0]


def permutation_p(data: Array, orders: Indices) -> Array:
    """`(1 + #{|r_perm| ≥ |r_obs|}) / (N + 1)` for each trace."""
    observed = np.abs(lag_one_correlation(data))
    extreme = np.ones(len(data))
    for traces in pieces(len(data), 8 * data.shape[1]):
        for part in pieces(len(orders), traces.stop - traces.start):
            shuffled = np.abs(lag_one_correlations(data[traces], orders[part]))
            extreme[traces] += (shuffled >= observed[traces] - 1e-12).sum(axis=0)
    return np.where(np.isnan(observed), np.nan, extreme / (len(orders) + 1))
