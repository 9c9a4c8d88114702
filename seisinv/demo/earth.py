"""A synthetic earth: a channel sand in layered shale, draped over a dome. Times are in ms.

Its traces come from continuous times and a finely sampled log, not from the inversion's own
operator, so that inverting them is a fair test.
"""

from dataclasses import dataclass

import numpy as np

from seisinv.core import wavelet
from seisinv.core.arrays import Array
from seisinv.core.covariance import autoregressive_matrix

PEAK_HZ, PHASE_DEG, GAIN = 28.0, 20.0, 50_000.0
PRIOR_SD, PRIOR_RANGE = 0.04, 24.0
CONTRAST, CONTRAST_SD = -0.27, 0.04
NOISE_SD, NOISE_AUTOREGRESSION = 800.0, (0.9, -0.4)
LEVEL, TREND = 15.7, 3e-4
CENTRE, STEP = 1200.0, 4.0

_FINE = 0.25
_WAVES = 24
_RELIEF = 200.0


@dataclass(frozen=True)
class Truth:
    top: Array
    thickness: Array
    contrast: Array


class Earth:
    """Places are (u, v) in the unit square: across the crosslines, and across the inlines."""

    def __init__(self, seed: int, samples: int) -> None:
        rng = np.random.default_rng([seed, 0])
        self.times = CENTRE + STEP * (np.arange(samples) - samples // 2)
        self._meander, self._turns = rng.uniform(0, 2 * np.pi), rng.uniform(0, 2 * np.pi, 4)
        self._wavenumbers = rng.normal(0, 25, (2, _WAVES))
        reach = STEP * samples / 2 + _RELIEF
        self.depths = np.arange(-reach, reach, _FINE)
        """Times below the top of the sand."""

        memory = np.exp(-3 * _FINE / PRIOR_RANGE)
        self._layers = PRIOR_SD * rng.standard_normal((2 * _WAVES, len(self.depths)))
        for index in range(1, len(self.depths)):
            self._layers[:, index] *= np.sqrt(1 - memory**2)
            self._layers[:, index] += memory * self._layers[:, index - 1]
        taps = self.wavelet(_FINE * wavelet.reflection_lags(int(110 / _FINE)))
        self._responses = np.array(
            [np.convolve(np.diff(each) / 2, taps, "same") for each in self._layers]
        )
        correlation = autoregressive_matrix(np.array(NOISE_AUTOREGRESSION), samples)
        self._noise_root = NOISE_SD * np.linalg.cholesky(correlation).T

    @staticmethod
    def wavelet(lags: Array) -> Array:
        return GAIN * wavelet.ricker(lags, 1000 / PEAK_HZ, np.radians(PHASE_DEG))

    def axis_of_channel(self, u: Array) -> Array:
        return 0.5 + 0.16 * np.sin(7 * u + self._meander)

    def truth(self, u: Array, v: Array) -> Truth:
        top = CENTRE + 30 - 55 * np.exp(-((u - 0.4) ** 2 + (v - 0.5) ** 2) / 0.12) + 25 * (u - 0.5)
        across = (v - self.axis_of_channel(u)) / 0.24
        thickness = 42 * np.clip((0.93 - u) / 0.65, 0, 1) * np.maximum(1 - across**2, 0)
        variation = np.sin(11 * u + self._turns[0]) + np.sin(14 * v + self._turns[1])
        return Truth(np.round(top / _FINE) * _FINE, thickness, CONTRAST + CONTRAST_SD * variation)

    def picks(self, u: Array, v: Array, rng: np.random.Generator) -> Array:
        """The top as an interpreter might have it: drifting a few ms, and jittered."""
        drift = 3 * (np.sin(9 * u + self._turns[2]) + np.sin(8 * v + self._turns[3]))
        return self.truth(u, v).top + drift + rng.normal(0, 1, len(u))

    def _mixture(self, u: Array, v: Array) -> Array:
        """Weights of the layer patterns. They vary smoothly, and their squares sum to 1."""
        angles = np.column_stack([u, v]) @ self._wavenumbers
        return np.hstack([np.cos(angles), np.sin(angles)]) / np.sqrt(_WAVES)

    def traces(self, u: Array, v: Array, rng: np.random.Generator) -> Array:
        truth, mixture = self.truth(u, v), self._mixture(u, v)
        traces = rng.standard_normal((len(u), len(self.times))) @ self._noise_root
        for top in np.unique(truth.top):
            rows = np.flatnonzero(truth.top == top)
            at = np.round((self.times - top - self.depths[0]) / _FINE).astype(int)
            traces[rows] += mixture[rows] @ self._responses[:, at]
        sand, near = truth.thickness > 0, np.abs(self.times - CENTRE) < _RELIEF
        lags = self.times[near] - truth.top[sand, None]
        echoes = self.wavelet(lags) - self.wavelet(lags - truth.thickness[sand, None])
        traces[np.ix_(sand, near)] += truth.contrast[sand, None] / 2 * echoes
        return traces

    def log(self, u: float, v: float) -> tuple[Array, Array]:
        """Times and ln impedance at one place."""
        place = np.array([u]), np.array([v])
        truth = self.truth(*place)
        sand = truth.contrast * ((self.depths >= 0) & (self.depths < truth.thickness))
        values = LEVEL + TREND * self.depths + self._mixture(*place)[0] @ self._layers + sand
        return self.depths + truth.top, values
