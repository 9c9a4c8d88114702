"""A tie's wavelet as a model's, with its phase and gain and how well they are known."""

from dataclasses import dataclass

import numpy as np

from seisinv.calibration.tie.fitting import Tie
from seisinv.calibration.tie.wavelet_prior import PERIOD, constant_phase
from seisinv.core import wavelet
from seisinv.core.arrays import Array
from seisinv.model.operators import Ricker, SampledWavelet, Wavelet


def half_turn(degrees: float) -> float:
    """The same angle, above −180 and up to 180."""
    return float(180 - (180 - degrees) % 360)


@dataclass(frozen=True)
class TiedWavelet:
    times_ms: Array
    amplitudes: Array
    sd: Array
    is_free: bool
    peak_hz: float
    phase_deg: float
    phase_sd_deg: float
    gain: float
    """Of the tie's Ricker, where it comes closest to the wavelet."""
    gain_sd: float
    """As a share of the gain."""

    @classmethod
    def of(cls, tie: Tie, step_ms: float, stack: int) -> "TiedWavelet":
        prior, shape, covariance = tie.prior, tie.shape, tie.solution.covariance
        lags = np.arange(-prior.half_length, prior.half_length + 1.0)
        columns = prior.columns(lags, shape)[stack]
        period = shape.period * float(np.exp(shape.changes[PERIOD, stack]))
        amplitudes = columns @ prior.unknowns(shape)
        phase, by_unknown = constant_phase(lags, amplitudes, columns)
        ricker = wavelet.ricker(lags, period, phase)
        stronger = amplitudes @ columns / (amplitudes @ amplitudes + 1e-300)
        return cls(
            times_ms=lags * step_ms,
            amplitudes=amplitudes,
            sd=np.sqrt(np.maximum((columns @ covariance * columns).sum(axis=1), 0)),
            is_free=tie.solution.is_free,
            peak_hz=1000 / (period * step_ms),
            phase_deg=half_turn(np.degrees(phase)),
            phase_sd_deg=float(np.degrees(np.sqrt(by_unknown @ covariance @ by_unknown))),
            gain=float(amplitudes @ ricker / (ricker @ ricker)),
            gain_sd=float(np.sqrt(stronger @ covariance @ stronger)),
        )

    @property
    def model(self) -> Wavelet:
        if self.is_free:
            return SampledWavelet(self.times_ms, self.amplitudes)
        return Ricker(self.peak_hz, self.phase_deg, self.gain)
