"""Wavelets, and the operator `d = w * ½ Δm` that they define. Times are in samples."""

import numpy as np
from scipy import special

from seisinv.core.arrays import Array

RICKER_PERIODS = 3
"""Half-length of a Ricker wavelet, in peak periods. A rotated one has fallen to 0.1% there."""


def reflection_lags(half_length: int) -> Array:
    """Give the lags from reflections, which lie midway between samples, to data samples."""
    return np.arange(-half_length, half_length) + 0.5


def ricker(lags: Array, period: float, phase: float = 0.0) -> Array:
    """Give a Ricker wavelet of peak 1, rotated to `w cos(phase) − H[w] sin(phase)`."""
    x = np.pi * lags / period
    shape = 1 - 2 * x**2
    hilbert = 2 / np.sqrt(np.pi) * (x + shape * special.dawsn(x)) if phase else 0.0
    return np.cos(phase) * shape * np.exp(-(x**2)) - np.sin(phase) * hilbert


def resampling_matrix(to_lags: Array, from_lags: Array, phase: float = 0.0) -> Array:
    """Make the band-limited interpolation of a wavelet from even lags to the data's samples.

    What lies above the Nyquist frequency of either sampling is cut, not folded.
    """
    spacing = from_lags[1] - from_lags[0]
    width = max(spacing, 1.0)
    x = (to_lags[:, None] - from_lags) / width
    hilbert = np.sin(np.pi * x / 2) * np.sinc(x / 2)
    return spacing / width * (np.cos(phase) * np.sinc(x) - np.sin(phase) * hilbert)


def impedance_operator(taps: Array, samples: int) -> Array:
    """Make the matrix from ln impedance to `samples` data, for a wavelet at `reflection_lags`.

    The profile has `len(taps) / 2` more samples than the data at each end.
    """
    row = -0.5 * np.diff(taps[::-1], prepend=0.0, append=0.0)
    operator = np.zeros((samples, samples + len(taps)))
    rows = np.arange(samples)[:, None]
    operator[rows, rows + np.arange(len(row))] = row
    return operator


def amplitude_spectrum(values: Array, length: int) -> tuple[Array, Array]:
    """Give frequencies in cycles a sample, and the amplitude along the last axis, zero-padded."""
    return np.fft.rfftfreq(length), np.abs(np.fft.rfft(values, length))
