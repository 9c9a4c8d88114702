"""The forward operator: a matrix, or a wavelet on the reflections of ln impedance."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv import limits
from seisinv.core import wavelet
from seisinv.core.arrays import Array
from seisinv.core.grid import ZoneBasis, ZoneGrid
from seisinv.errors import ConfigError
from seisinv.model.axis import EdgeAxis, ProfileAxis


@dataclass(frozen=True)
class Ricker:
    peak_hz: float
    phase_deg: float = 0.0
    gain: float = 1.0

    def half_length(self, step_ms: float) -> int:
        """In samples."""
        return math.ceil(wavelet.RICKER_PERIODS * self._period(step_ms))

    def at(self, lags: Array, step_ms: float) -> Array:
        """At lags in samples."""
        return self.gain * wavelet.ricker(lags, self._period(step_ms), math.radians(self.phase_deg))

    def _period(self, step_ms: float) -> float:
        period = 1000 / self.peak_hz / step_ms
        if period < 2.5:
            raise ConfigError(
                f"wavelet.ricker_hz is {self.peak_hz:g}, too high for samples {step_ms:g} ms "
                f"apart, whose Nyquist frequency is {500 / step_ms:g} Hz. Correct one of them."
            )
        return period


@dataclass(frozen=True)
class SampledWavelet:
    times_ms: Array
    amplitudes: Array
    phase_deg: float = 0.0
    gain: float = 1.0

    def half_length(self, step_ms: float) -> int:
        """In samples."""
        return math.ceil(np.abs(self.times_ms).max() / step_ms + 0.5)

    def at(self, lags: Array, step_ms: float) -> Array:
        """At lags in samples."""
        phase = math.radians(self.phase_deg)
        resampling = wavelet.resampling_matrix(lags, self.times_ms / step_ms, phase)
        return self.gain * resampling @ self.amplitudes


Wavelet = Ricker | SampledWavelet


@dataclass(frozen=True)
class MatrixOperator:
    values: Array
    stacks = 1

    @property
    def axis(self) -> ProfileAxis:
        return ProfileAxis(self.values.shape[1])

    @property
    def data_samples(self) -> int:
        return len(self.values)

    def data_positions(self, origin_ms: float) -> NDArray[Any]:
        return np.arange(self.data_samples) + 1

    def matrix(self) -> Array:
        return self.values

    def basis(self, grid: ZoneGrid, edges: EdgeAxis) -> ZoneBasis:
        return ZoneBasis.between_samples(grid, self.values)


@dataclass(frozen=True)
class WaveletOperator:
    """`d = w * ½ Δm` in a window. The profile reaches half a wavelet further at each end."""

    wavelet: Wavelet
    data_samples: int
    start_ms: float
    """Of the window, counted from the horizon if there is one."""
    step_ms: float
    stacks = 1

    def __post_init__(self) -> None:
        what = "Samples in window and wavelet"
        remedy = "Check that the wavelet is in Hz and ms, and shorten it or the window."
        limits.require_within(self.axis.size, limits.MODEL_SAMPLES, what, remedy)

    @property
    def axis(self) -> ProfileAxis:
        margin = self.wavelet.half_length(self.step_ms)
        return ProfileAxis(self.data_samples, margin, self.start_ms, self.step_ms)

    @property
    def taps(self) -> Array:
        """The wavelet at the lags from reflections to samples."""
        return self.wavelet.at(wavelet.reflection_lags(self.axis.margin), self.step_ms)

    def data_positions(self, origin_ms: float) -> NDArray[Any]:
        return origin_ms + np.arange(self.data_samples) * self.step_ms

    def matrix(self) -> Array:
        return wavelet.impedance_operator(self.taps, self.data_samples)

    @property
    def period_ms(self) -> float:
        """The dominant one."""
        frequencies, amplitude = wavelet.amplitude_spectrum(self.taps, 4 * len(self.taps))
        return float(self.step_ms / np.average(frequencies, weights=amplitude**2))

    def basis(self, grid: ZoneGrid, edges: EdgeAxis) -> ZoneBasis:
        rises = self.edge_responses(edges.in_samples(grid.edges))
        return ZoneBasis(grid, rises[:, :1] - rises)

    def edge_responses(self, edges: Array) -> Array:
        """To a unit rise at each edge, given in model samples; (parameters, edges, samples)."""
        lags = np.arange(self.data_samples) + self.axis.margin - edges[:, None]
        distinct, places = np.unique(lags.round(9), return_inverse=True)
        reached = np.abs(distinct) < self.axis.margin
        values = np.zeros(len(distinct))
        values[reached] = 0.5 * self.wavelet.at(distinct[reached], self.step_ms)
        return values[places.reshape(1, *lags.shape)]


Operator = MatrixOperator | WaveletOperator
