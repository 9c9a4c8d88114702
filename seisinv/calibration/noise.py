"""Coloured noise, fitted to what a well tie leaves unexplained."""

import numpy as np
from scipy.linalg import toeplitz

from seisinv.core.arrays import Array
from seisinv.model.priors import StationaryNoise

_WHITE_FLOOR = 1e-3
"""Share of white noise added, so that no frequency is taken to be free of noise."""


def lag_products(series: Array, order: int) -> Array:
    """`Σ x[t] x[t + lag]` for lags up to `order`, summed over any columns of `series`."""
    size = len(series)
    return np.array([np.vdot(series[: size - lag], series[lag:]) for lag in range(order + 1)])


def fit_noise(autocovariance: Array) -> StationaryNoise:
    """The Yule-Walker fit, whose order is one less than the lags given. It is always stationary."""
    by_lag = autocovariance.copy()
    by_lag[0] *= 1 + _WHITE_FLOOR
    coefficients = np.linalg.solve(toeplitz(by_lag[:-1]), by_lag[1:])
    return StationaryNoise(float(by_lag[0]), tuple(coefficients.tolist()))
