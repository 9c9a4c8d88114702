"""A covariance from few independent traces: mostly the same at all times, but not quite."""

import numpy as np
from scipy import linalg

from seisinv.core.arrays import Array
from seisinv.core.tuning import TUNING


def smoothed_covariance(scatter: Array, stacks: int = 1, stationarity: float = 0.0) -> Array:
    """Smooth a mean of outer products of traces, each with its stacks one after another.

    With a `stationarity` of 1 the result is the same at all times.
    """
    scatter = scatter * np.tile(_taper(len(scatter) // stacks), (stacks, stacks))
    stationary = _along_diagonals(scatter, stacks)
    variance = np.diag(scatter).reshape(stacks, -1)
    power = (variance / variance.mean(axis=1, keepdims=True)).mean(axis=0)
    lags = np.arange(len(power))
    kernel = linalg.toeplitz(np.exp(-0.5 * np.minimum(lags / TUNING.envelope_samples, 10) ** 2))
    # Half of the change in level over time, in the logarithm.
    level = np.tile(np.maximum(kernel @ power / kernel.sum(axis=1), 1e-6) ** 0.25, stacks)
    envelope = np.outer(level, level)
    smooth = envelope * _along_diagonals(scatter / envelope, stacks)
    smooth += TUNING.sample_covariance * (scatter - smooth)
    return stationarity * stationary + (1 - stationarity) * smooth


def _taper(samples: int) -> Array:
    """Fade out the long lags of a long window, which hold only the sample's own noise.

    That noise would make other traces look too loud, and so every one of them a little like a zone.
    Neighbours add that up to a certainty.
    """
    slope = max(1 / TUNING.longest_lag - 1 / samples, 0)
    return linalg.toeplitz(np.maximum(1 - slope * np.arange(samples), 0))


def _along_diagonals(scatter: Array, stacks: int) -> Array:
    """Average each diagonal over the trace's whole length, which keeps the result a covariance."""
    samples = len(scatter) // stacks
    lags = np.subtract.outer(np.arange(samples), np.arange(samples)) + samples - 1
    blocks = scatter.reshape(stacks, samples, stacks, samples).swapaxes(1, 2)
    means = [[np.bincount(lags.ravel(), each.ravel())[lags] for each in row] for row in blocks]
    return np.block(means) / samples
