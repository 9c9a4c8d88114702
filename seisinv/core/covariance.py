"""Covariance matrices of stationary profiles and of noise."""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from seisinv.core.arrays import Array
from seisinv.errors import ModelError


def _matern32(distance: Array) -> Array:
    x = 4.749031386012701 * distance
    return (1 + x) * np.exp(-x)


def _matern52(distance: Array) -> Array:
    x = 5.924462618951796 * distance
    return (1 + x + x**2 / 3) * np.exp(-x)


CORRELATIONS: dict[str, Callable[[Array], Array]] = {
    "exponential": lambda distance: np.exp(-3 * distance),
    "gaussian": lambda distance: np.exp(-3 * distance**2),
    "matern32": _matern32,
    "matern52": _matern52,
}
"""Correlation by distance in ranges. Each is scaled to fall to e⁻³ at one range."""


def correlation_matrix(kind: str, size: int, correlation_range: float) -> Array:
    """Give the correlation of `size` even samples. The range is in samples, and 0 for none."""
    if correlation_range < 1e-3:
        return np.eye(size)
    by_lag = CORRELATIONS[kind](np.arange(size) / correlation_range)
    # Far tails would only feed subnormal numbers, which are slow, to every later product.
    return linalg.toeplitz(np.where(by_lag < 1e-30, 0.0, by_lag))


def autoregressive_matrix(coefficients: Array, size: int) -> Array:
    """Give the correlation of the process `x[t] = Σ a[k] x[t − 1 − k] + white noise`."""
    order = len(coefficients)
    if order == 0:
        return np.eye(size)
    if np.abs(np.roots(np.r_[1.0, -coefficients])).max() >= 1 - 1e-9:
        raise ModelError(
            "noise.autoregression does not describe stationary noise. "
            "Take the coefficients from `seisinv calibrate`, or remove them."
        )
    lags = np.arange(order + 1)
    yule_walker = np.eye(order + 1)
    for k, coefficient in enumerate(coefficients, start=1):
        yule_walker[lags, np.abs(lags - k)] -= coefficient
    by_lag = np.zeros(max(size, order + 1))
    by_lag[: order + 1] = np.linalg.solve(yule_walker, lags == 0)
    by_lag /= by_lag[0]
    for lag in range(order + 1, size):
        by_lag[lag] = coefficients[::-1] @ by_lag[lag - order : lag]
    return linalg.toeplitz(np.where(np.abs(by_lag) < 1e-30, 0.0, by_lag)[:size])


def checked_covariance(matrix: Array, name: str) -> Array:
    """Take a user's square matrix as a covariance, allowing for the rounding of a text file."""
    slack = 1e-6 * np.abs(matrix).max()
    asymmetry = np.abs(matrix - matrix.T)
    if asymmetry.max() > slack:
        row, column = np.unravel_index(asymmetry.argmax(), matrix.shape)
        raise ModelError(
            f"{name} is asymmetric: row {row + 1}, column {column + 1} is "
            f"{matrix[row, column]:g} but its mirror is {matrix[column, row]:g}. "
            "Give a symmetric covariance matrix."
        )
    symmetric = (matrix + matrix.T) / 2
    values, vectors = np.linalg.eigh(symmetric)
    if values[0] < -slack * np.sqrt(len(matrix)):
        raise ModelError(
            f"{name} is indefinite: it has the eigenvalue {values[0]:g}. "
            "Give a positive semi-definite covariance matrix, with all its digits."
        )
    if values[0] >= 0:
        return symmetric
    # Rounding scatters a singular matrix's zero eigenvalues to both sides of zero.
    return (vectors * np.where(values > -4 * values[0], values, 0.0)) @ vectors.T
