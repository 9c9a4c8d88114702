"""Models from the seismic alone: a statistical wavelet, and variances by maximum evidence."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize

from seisinv.calibration.noise import fit_noise
from seisinv.core import wavelet
from seisinv.core.arrays import Array, squared_norms
from seisinv.core.covariance import correlation_matrix
from seisinv.core.gaussian import LinearModel, log_normal_density
from seisinv.model.priors import StationaryNoise

_LEAST_NOISE = 0.05
"""Share of the power at each frequency that is never taken for signal."""


@dataclass(frozen=True)
class StatisticalWavelet:
    """Zero phase with a positive peak. The spectra are powers at `frequencies`."""

    lags: Array
    amplitudes: Array
    noise: StationaryNoise
    frequencies: Array
    power: Array
    noise_power: Array


def _power(traces: Array, memory: int, length: int) -> Array:
    """The mean spectrum, smoothed by tapering the autocovariance at `memory` lags."""
    samples = traces.shape[1]
    taper = np.hanning(samples + 2)[1:-1] ** 0.5
    centred = (traces - traces.mean(axis=1, keepdims=True)) * taper
    size = max(length, 2 * samples)
    by_lag = np.fft.irfft((np.abs(np.fft.rfft(centred, size)) ** 2).mean(axis=0), size)[:memory]
    by_lag *= np.cos(np.pi / 2 * np.arange(memory) / memory) ** 2 / (taper @ taper)
    return np.maximum(2 * np.fft.rfft(by_lag, length).real - by_lag[0], 1e-6 * by_lag[0])


def statistical_wavelet(
    traces: Array, neighbours: Array | None, period: float, profile_covariance: Array
) -> StatisticalWavelet:
    """The wavelet that turns the prior's reflections into the data's spectrum, less its noise.

    Noise is the largest of the spectrum's flat floor, what neighbouring traces do not share, and a
    fixed share. `profile_covariance` is the prior's, by lag.
    """
    half = int(np.ceil(2.5 * period))
    length = 16 * half
    power = _power(traces, min(2 * half, traces.shape[1]), length)
    noise = np.maximum(np.minimum(np.quantile(power, 0.2), power), _LEAST_NOISE * power)
    if neighbours is not None:
        unshared = _power(traces - neighbours, min(2 * half, traces.shape[1]), length) / 2
        if unshared.sum() < 0.5 * power.sum():
            noise = np.clip(unshared, noise, power)
    frequencies, by_lag = np.fft.rfftfreq(length), profile_covariance[: length // 2]
    profile = 2 * np.fft.rfft(by_lag, length).real - by_lag[0]
    reflections = np.sin(np.pi * frequencies) ** 2 * np.maximum(profile, 0.0)
    spectrum = np.sqrt((power - noise) / (reflections + 0.02 * reflections.max()))
    lags = np.arange(-half, half + 1)
    taper = np.cos(np.pi / 2 * lags / (half + 1))
    amplitudes = np.fft.irfft(spectrum, length)[lags] * taper
    amplitudes -= taper**2 * amplitudes.sum() / (taper @ taper)
    predicted = wavelet.amplitude_spectrum(amplitudes, length)[1] ** 2 @ reflections
    amplitudes *= np.sqrt((power - noise).sum() / (predicted or 1))
    fitted = fit_noise(np.fft.irfft(noise, length)[: max(7, round(0.75 * period) + 1)])
    return StatisticalWavelet(lags * 1.0, amplitudes, fitted, frequencies, power, noise)


@dataclass(frozen=True)
class EvidenceFit:
    variance: float
    correlation_range: float
    noise_variance: float
    log_evidence: float


def maximise_evidence(operator: Array, scatter_root: Array, traces: int, kind: str) -> EvidenceFit:
    """Prior variance, range and white noise for residuals `R`, given as any root of `RᵀR`.

    The common factor of both variances has a closed form, which leaves two numbers to search.
    """
    samples, size = operator.shape
    natural = squared_norms(operator).mean()

    def fitted(x: Array) -> EvidenceFit:
        reach, ratio = np.exp(x[0]), np.exp(x[1]) * natural
        model = LinearModel(
            operator, correlation_matrix(kind, size, reach), ratio * np.eye(samples)
        )
        variance = squared_norms(model.whiten(scatter_root)).sum() / (traces * samples)
        log_determinant = model.log_determinant + samples * np.log(variance)
        each = log_normal_density(np.array([float(samples)]), samples, log_determinant)[0]
        return EvidenceFit(
            float(variance), float(reach), float(variance * ratio), traces * float(each)
        )

    def cost(x: Array) -> float:
        return -fitted(x).log_evidence / traces

    bounds = [(np.log(0.3), np.log(5.0 * size)), (-18.0, 10.0)]
    starts = [
        np.array([np.log(r), n]) for r in (1.0, max(size / 5, 1), size) for n in (-8, -4, -1, 2)
    ]
    start = min(starts, key=cost)
    options = {"initial_simplex": start + 0.5 * np.eye(3, 2), "xatol": 1e-4, "fatol": 1e-8}
    return fitted(
        optimize.minimize(cost, start, method="Nelder-Mead", bounds=bounds, options=options).x
    )
