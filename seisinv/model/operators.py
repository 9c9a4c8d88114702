"""The forward operator: a matrix, or a wavelet on the reflections at each angle."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv import limits
from seisinv.core import wavelet
from seisinv.core.arrays import Array
from seisinv.core.elastic import USUAL_VS_VP, reflection_weights
from seisinv.core.zones.basis import StepBasis
from seisinv.core.zones.grid import ZoneGrid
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
    stacks = parameters = 1
    angles = ()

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

    def basis(self, grid: ZoneGrid, edges: EdgeAxis) -> StepBasis:
        return StepBasis.between_samples(grid, self.values)


@dataclass(frozen=True)
class WaveletOperator:
    """`d = w * (a Δln Vp + b Δln Vs + c Δln ρ)` at each angle; with none, `d = w * ½ Δln Z`.

    Data are one stack after another, and profiles one parameter after another. The profile
    reaches half a wavelet beyond the window at each end.
    """

    wavelets: tuple[Wavelet, ...]
    """One for each stack."""
    data_samples: int
    """Of one stack."""
    start_ms: float
    """Of the window, counted from the horizon if there is one."""
    step_ms: float
    angles: tuple[float, ...] = ()
    vs_vp: float = USUAL_VS_VP

    def __post_init__(self) -> None:
        what = "Samples in window and wavelet"
        if self.angles:
            what += ", times the parameters or stacks"
        remedy = "Check that the wavelet is in Hz and ms, and shorten it or the window."
        size = self.axis.size * max(self.stacks, self.parameters)
        limits.require_within(size, limits.MODEL_SAMPLES, what, remedy)

    @property
    def stacks(self) -> int:
        return len(self.wavelets)

    @property
    def parameters(self) -> int:
        return self.weights.shape[1]

    @property
    def weights(self) -> Array:
        """What a unit rise reflects, (stacks, parameters)."""
        return reflection_weights(self.angles, self.vs_vp) if self.angles else np.array([[0.5]])

    @property
    def axis(self) -> ProfileAxis:
        margin = max(each.half_length(self.step_ms) for each in self.wavelets)
        return ProfileAxis(self.data_samples, margin, self.start_ms, self.step_ms)

    def _at(self, lags: Array) -> Array:
        return np.array([each.at(lags, self.step_ms) for each in self.wavelets])

    @property
    def taps(self) -> Array:
        """Each stack's wavelet at the lags from reflections to samples, (stacks, lags)."""
        return self._at(wavelet.reflection_lags(self.axis.margin))

    def data_positions(self, origin_ms: float) -> NDArray[Any]:
        """Of one stack."""
        return origin_ms + np.arange(self.data_samples) * self.step_ms

    def matrix(self) -> Array:
        halves = [wavelet.impedance_operator(taps, self.data_samples) for taps in self.taps]
        pairs = zip(2 * self.weights, halves, strict=True)
        return np.block([[weight * half for weight in weights] for weights, half in pairs])

    @property
    def period_ms(self) -> float:
        """The dominant one."""
        taps = self.taps
        frequencies, amplitudes = wavelet.amplitude_spectrum(taps, 4 * taps.shape[1])
        means = [np.average(frequencies, weights=each**2) for each in amplitudes]
        return float(self.step_ms / np.mean(means))

    def basis(self, grid: ZoneGrid, edges: EdgeAxis) -> StepBasis:
        rises = self.edge_responses(edges.in_samples(grid.edges))
        return StepBasis(grid, rises[:, :1] - rises)

    def edge_responses(self, edges: Array) -> Array:
        """To a unit rise at each edge, given in model samples; (parameters, edges, data)."""
        lags = np.arange(self.data_samples) + self.axis.margin - edges[:, None]
        distinct, places = np.unique(lags.round(9), return_inverse=True)
        reached = np.abs(distinct) < self.axis.margin
        values = np.zeros((self.stacks, len(distinct)))
        values[:, reached] = self._at(distinct[reached])
        responses = np.einsum("sp,set->pest", self.weights, values[:, places.reshape(lags.shape)])
        return responses.reshape(self.parameters, len(edges), self.stacks * self.data_samples)


Operator = MatrixOperator | WaveletOperator
