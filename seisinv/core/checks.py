"""Does the model fit the data, and does the order of the samples matter?"""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from seisinv.core.arrays import Array, Indices, Mask, pieces
from seisinv.core.scale import InverseGamma

REJECTION_LEVEL = 1e-5
"""Each test rejects a true model for about one trace in 100,000."""

TOO_QUIET = 0.03
"""A misfit below this means other units. Oversampled data reach 0.1 under their own model."""


@dataclass(frozen=True)
class Fit:
    """One value for each trace."""

    misfit: Array
    p_value: Array
    rejected: Mask


def _polynomial(coefficients: Array, x: Array) -> Array:
    """Horner's rule in `x⁸`, so that one matrix product does most of the work."""
    powers = np.ones((9, len(x)))
    for row in range(min(8, len(coefficients))):
        np.multiply(powers[row], x, out=powers[row + 1])
    groups = np.pad(coefficients, (0, -len(coefficients) % 8)).reshape(-1, 8) @ powers[:8]
    value = groups[-1]
    for group in groups[-2::-1]:
        value = value * powers[8] + group
    return value


def chi_square_tail(distance: Array, degrees: int) -> Array:
    """`P(χ² > distance)`, by the finite Poisson sum that whole degrees of freedom give.

    scipy has this function, but importing it takes longer than all the rest of a one-trace run.
    """
    x, power = np.clip(distance / 2, 1e-300, 1e300), degrees / 2 - 1
    log_last_term = power * np.log(x) - x - math.lgamma(power + 1)
    tail = np.zeros(len(x))
    if degrees % 2:  # This term is below e⁻ˣ, and so mostly lost beside the others.
        needed = (log_last_term < 40 - x) | (degrees == 1)
        tail[needed] = [math.erfc(root) for root in np.sqrt(x[needed]).tolist()]
    if degrees == 1:
        return tail
    unit = max(power, 1.0)
    coefficients = np.cumprod(np.append(1.0, np.arange(power, 0.75, -1) / unit))
    certain = (x < power) & (log_last_term < -50)
    series = _polynomial(coefficients, np.where(certain | (power < 1), 0.0, unit / x))
    return np.where(certain, 1.0, np.minimum(tail + np.exp(log_last_term) * series, 1.0))


def _upper_tail(misfit: Array, degrees: Array | Indices, scale: InverseGamma | None) -> Array:
    if scale is not None:
        return scipy.special.fdtrc(degrees, 2 * scale.shape, misfit * scale.shape / scale.scale)
    tail = np.empty(len(misfit))
    for each in {degrees.min(), degrees.max()} if len(misfit) else ():  # They differ by 0 or 1.
        tail[degrees == each] = chi_square_tail(misfit[degrees == each] * each, int(each))
    return tail


def assess_fit(
    distance: Array,
    rank: Array | int,
    scale: InverseGamma | None = None,
    total: Array | None = None,
) -> Fit:
    """Judge whitened sums of squares by χ², or by F if the scale is uncertain.

    `total` is the sum before a zone was fitted. Only that can show data to be too quiet, since a
    clean trace of a real zone also leaves little behind.
    """

    degrees = np.broadcast_to(rank, distance.shape)
    misfit = distance / degrees
    p_value = _upper_tail(misfit, degrees, scale)
    loudness = misfit if total is None else total / degrees
    quiet = loudness < TOO_QUIET * (scale.mode if scale else 1.0)
    quiet[quiet] = 1 - _upper_tail(loudness[quiet], degrees[quiet], scale) < REJECTION_LEVEL
    return Fit(misfit, p_value, quiet | (p_value < REJECTION_LEVEL))


def is_too_loud_in_band(
    in_band: Array, size: int, distance: Array, rank: int, scale: InverseGamma | None
) -> Mask:
    """Judge the part of whitened sums of squares that lies in `size` of the `rank` directions.

    An operator that is a few times too weak leaves its excess in the few directions that carry
    signal. The overall misfit dilutes it, and the posterior would take it for a zone.
    """
    if scale is not None:
        scale = scale.updated(np.maximum(distance - in_band, 0.0), rank - size)
    return _upper_tail(in_band / size, np.full(len(in_band), size), scale) < REJECTION_LEVEL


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
