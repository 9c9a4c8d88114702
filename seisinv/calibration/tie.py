"""Tying wells to seismic with a Ricker wavelet: shift, period and phase."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import optimize, special

from seisinv.calibration.logs import TimeLog
from seisinv.core import wavelet
from seisinv.core.arrays import Array, Mask, squared_norms

_SHIFTS_PER_PERIOD = 24
_PHASES = np.radians(np.arange(0, 360, 7.5))
_ODDS_OF_ZERO_PHASE = 3
"""Processing aims at zero phase, of one polarity or the other."""


@dataclass(frozen=True)
class TieData:
    """A trace's window and its well. The log's times count from the window's first sample."""

    trace: Array
    log: TimeLog
    used: Mask
    """The samples to fit."""

    def reflections(self, shift: float, half_length: int) -> Array:
        """The matrix that turns a wavelet's taps into the synthetic trace: the roles swapped."""
        profile = self.log.at(np.arange(-half_length, len(self.trace) + half_length) - shift)
        return sliding_window_view(0.5 * np.diff(profile), 2 * half_length)[:, ::-1]

    def only(self, part: Mask) -> "TieData":
        return replace(self, used=self.used & part)


@dataclass(frozen=True)
class RickerTie:
    shifts: list[float]
    """For each well: how much later its log is moved."""
    period: float
    phase: float


def dominant_period(traces: list[Array]) -> float:
    """In samples: from the mean frequency of the power."""
    length = 2 * max(map(len, traces))
    spectra = [
        wavelet.amplitude_spectrum((t - t.mean()) * np.hanning(len(t)), length) for t in traces
    ]
    power = sum(amplitude**2 for _, amplitude in spectra)
    return float(np.clip(1 / np.average(spectra[0][0], weights=power), 3, 100))


class TieSearch:
    """Synthetics of each well for every shift and Ricker period, in phase and in quadrature."""

    def __init__(self, wells: list[TieData], max_shift: float) -> None:
        self.max_shift = max_shift
        self.period = dominant_period([well.trace for well in wells])
        self._periods = np.geomspace(max(2.6, self.period / 1.6), self.period * 1.6, 9)
        self.half_length = int(np.ceil(2.5 * self.period))
        self._lags = wavelet.reflection_lags(self.half_length)
        pairs = [wavelet.ricker(self._lags, p, a) for p in self._periods for a in (0, np.pi / 2)]
        steps = int(max_shift * _SHIFTS_PER_PERIOD / self.period)
        self._shifts = np.linspace(-max_shift, max_shift, 2 * steps + 1) if steps else np.zeros(1)
        self._synthetics = [
            np.array(
                [np.array(pairs) @ well.reflections(s, self.half_length).T for s in self._shifts]
            ).reshape(len(self._shifts), len(self._periods), 2, -1)
            for well in wells
        ]

    def best_correlations(self, index: int, traces: Array, used: Mask) -> Array:
        """The highest correlation with the well that the search finds, for each of some traces."""
        synthetics = self._synthetics[index][..., used]
        bases = np.linalg.qr((synthetics - synthetics.mean(axis=-1, keepdims=True)).swapaxes(2, 3))[
            0
        ]
        traces = traces[:, used] - traces[:, used].mean(axis=1, keepdims=True)
        matches = bases.swapaxes(2, 3).reshape(-1, used.sum()) @ traces.T
        explained = (matches.reshape(-1, 2, len(traces)) ** 2).sum(axis=1).max(axis=0)
        return np.sqrt(explained / squared_norms(traces))

    def fit(self, wells: list[TieData], whiteners: list[Array]) -> RickerTie:
        """The best tie under given noise. A phase rotation is kept only if the evidence favours it.

        Over a narrow band a rotation looks like a shift, so an unsupported one would move every
        result in time.
        """
        scores = [
            self._scores(*each) for each in zip(self._synthetics, wells, whiteners, strict=True)
        ]
        joint = sum(special.logsumexp(score, axis=0) for score in scores)
        is_plain = np.isclose(np.sin(_PHASES), 0)
        by_phase = special.logsumexp(joint, axis=0)
        rotated = special.logsumexp(by_phase, b=1 / len(_PHASES))
        is_rotated = rotated > special.logsumexp(by_phase[is_plain], b=0.5) + np.log(
            _ODDS_OF_ZERO_PHASE
        )
        allowed = np.where(is_plain | is_rotated, joint, -np.inf)
        period, phase = np.unravel_index(allowed.argmax(), allowed.shape)
        shifts = [self._shifts[score[:, period, phase].argmax()] for score in scores]

        def residual(x: Array) -> Array:
            taps = wavelet.ricker(self._lags, x[0], x[1] if is_rotated else _PHASES[phase])
            parts = []
            for well, whitener, shift in zip(wells, whiteners, x[2:], strict=True):
                synthetic = whitener @ (well.reflections(shift, self.half_length) @ taps)[well.used]
                data = whitener @ well.trace[well.used]
                parts.append(data - synthetic * (synthetic @ data) / (synthetic @ synthetic))
            return np.concatenate(parts)

        start = np.array([self._periods[period], _PHASES[phase], *shifts])
        reach = np.array([0.15 * start[0], 0.5, *[0.1 * self.period] * len(wells)])
        low, high = start - reach, start + reach
        low[0] = max(low[0], 2.55)
        low[2:], high[2:] = (
            np.maximum(low[2:], -self.max_shift - 1e-9),
            np.minimum(high[2:], self.max_shift + 1e-9),
        )
        x = optimize.least_squares(residual, start, bounds=(low, high), x_scale=reach, xtol=1e-4).x
        return RickerTie(x[2:].tolist(), float(x[0]), float(x[1] if is_rotated else _PHASES[phase]))

    @staticmethod
    def _scores(synthetics: Array, well: TieData, whitener: Array) -> Array:
        """Log-likelihood by (shift, period, phase), at the best positive gain and noise level."""
        shape = synthetics.shape[:3]
        whitened = (synthetics[..., well.used].reshape(-1, well.used.sum()) @ whitener.T).reshape(
            *shape, -1
        )
        data, turn = whitener @ well.trace[well.used], np.array([np.cos(_PHASES), np.sin(_PHASES)])
        match = np.maximum(whitened @ data @ turn, 0.0)
        energy = ((whitened @ whitened.swapaxes(2, 3)) @ turn * turn).sum(axis=2)
        explained = match**2 / np.maximum(energy * (data @ data), 1e-300)
        return -len(data) / 2 * np.log1p(-np.minimum(explained, 1 - 1e-12))
