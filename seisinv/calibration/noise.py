"""Coloured noise, fitted to what a well tie leaves unexplained."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import toeplitz

from seisinv.core.arrays import Array, Mask
from seisinv.core.covariance import autoregressive_matrix

_WHITE_FLOOR = 1e-3
"""Share of white noise added, so that no frequency is taken to be free of noise."""


@dataclass(frozen=True)
class Noise:
    variance: float
    autoregression: Array

    def covariance(self, used: Mask) -> Array:
        """Between the used ones of evenly spaced samples."""
        return self.variance * autoregressive_matrix(self.autoregression, len(used))[used][:, used]


def lag_products(series: Array, order: int) -> Array:
    """`Σ x[t] x[t + lag]` for lags up to `order`, summed over any columns of `series`."""
    size = len(series)
    return np.array([(series[: size - lag] * series[lag:]).sum() for lag in range(order + 1)])


def fit_noise(autocovariance: Array) -> Noise:
    """The Yule-Walker fit, whose order is one less than the lags given. It is always stationary."""
    by_lag = autocovariance.copy()
    by_lag[0] *= 1 + _WHITE_FLOOR
    return Noise(float(by_lag[0]), np.linalg.solve(toeplitz(by_lag[:-1]), by_lag[1:]))
