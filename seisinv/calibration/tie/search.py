"""The coarse tie: every window, shift, drift, Ricker and phase, and what chance makes of them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from seisinv.calibration.wells.logs import FINE, TimeLog
from seisinv.calibration.wells.warp import Warp, straight_warp
from seisinv.core import wavelet
from seisinv.core.arrays import Array, Mask, squared_norms

_PERIODS = np.geomspace(1 / 1.5, 1.5, 5)
"""Of the Rickers that are tried, against the seismic's dominant period."""
_SHIFTS_PER_PERIOD = 10
_DRIFTS = np.arange(-3, 4) / 3
"""From the top of a window to its base, in periods."""
_STEEPEST_DRIFT = 0.04
_PHASES = np.radians(np.arange(0, 360, 15))
_PHASE_ODDS = np.where(np.abs(np.sin(_PHASES)) < 0.3, 10, 1)
"""Processing aims at zero phase, of one polarity or the other."""
_SURROGATES = 400
_NEARLY_AS_CLEAR = 0.85
"""A longer window is chosen if it stands this share as far above chance as the clearest."""


@dataclass(frozen=True)
class TieData:
    """A window of the seismic, and the log that is tied to it. Times are in ms."""

    times: Array
    trace: Array
    used: Mask
    """The samples to fit."""
    log: TimeLog
    max_shift: float

    @property
    def step(self) -> float:
        return self.log.step

    def padded_times(self, margin: int) -> Array:
        return self.times[0] + self.step * np.arange(-margin, len(self.times) + margin)

    def reflections(self, warp: Warp, half_length: int, lengths: Array | float = 1.0) -> Array:
        """The matrix that turns a wavelet's taps into the synthetic trace: the roles swapped.

        At each sample the wavelet is `lengths` times as long as its taps say.
        """
        lags = np.outer(lengths, self.step * np.arange(-half_length, half_length + 1))
        return -0.5 * np.diff(self.log.at(warp.to_log(self.times[:, None] - lags)))

    def only(self, part: Mask) -> "TieData":
        return replace(self, used=self.used & part)

    def within(self, part: slice) -> "TieData":
        return replace(self, times=self.times[part], trace=self.trace[part], used=self.used[part])


def dominant_period(traces: list[Array]) -> float:
    """In samples: from the mean frequency of the power."""
    length = 2 * max(map(len, traces))
    spectra = [
        wavelet.amplitude_spectrum((t - t.mean()) * np.hanning(len(t)), length) for t in traces
    ]
    power = sum(amplitude**2 for _, amplitude in spectra)
    return float(np.clip(1 / np.average(spectra[0][0], weights=power), 3, 100))


def surrogates(trace: Array, seed: int) -> Array:
    """The trace, and under it others with its spectrum and random phases."""
    spectrum = np.fft.rfft(trace - trace.mean())
    turns = np.exp(2j * np.pi * np.random.default_rng(seed).random((_SURROGATES, len(spectrum))))
    return np.vstack([trace, np.fft.irfft(spectrum * turns, len(trace))])


class Trials(NamedTuple):
    """Straight warps of one window, and their synthetics."""

    shifts: Array
    drifts: Array
    synthetics: Array
    """(Rickers, 2, warps, samples): in phase and in quadrature."""


class Synthetics:
    """A log through each Ricker, finely sampled in its own time, so that a warp is a look-up."""

    def __init__(self, log: TimeLog, period: float) -> None:
        """`period` is the seismic's, in samples."""
        self._log, self._period_ms = log, period * log.step
        self.periods = np.maximum(period * _PERIODS, 2.6)
        half = int(4 * period * FINE)
        self._times = log.times[0] + np.arange(-half, len(log.times) + half) * log.step / FINE
        reflections = (log.at(self._times + log.step / 2) - log.at(self._times - log.step / 2)) / 2
        lags = np.fft.fftfreq(len(reflections)) * len(reflections) / FINE
        pairs = [[wavelet.ricker(lags, p, a) for a in (0, np.pi / 2)] for p in self.periods]
        spectra = np.fft.rfft(pairs) * np.fft.rfft(reflections)
        self._values = (np.fft.irfft(spectra, len(lags)) / FINE).astype(np.float32)

    def trials(self, well: TieData) -> Trials:
        steps = int(np.ceil(well.max_shift * _SHIFTS_PER_PERIOD / self._period_ms))
        drifts = _DRIFTS * self._period_ms
        drifts = drifts[np.abs(drifts) <= min(_STEEPEST_DRIFT * np.ptp(well.times), well.max_shift)]
        shifts = np.linspace(-well.max_shift, well.max_shift, 2 * steps + 1)
        shifts, drifts = (each.ravel() for each in np.meshgrid(shifts, drifts))
        along = np.linspace(-0.5, 0.5, len(well.times))
        times = well.times - shifts[:, None] - np.outer(drifts, along)
        at = np.rint((times - self._times[0]) * FINE / well.step).astype(np.intp)
        return Trials(shifts, drifts, self._values.take(at, axis=-1, mode="clip"))


def _explained(trials: Trials, traces: Array, used: Mask) -> Array:
    """The squared correlation at the best phase and Ricker, (warps, traces)."""
    synthetics = trials.synthetics if used.all() else trials.synthetics[..., used]
    first, second = (synthetics - synthetics.mean(axis=-1, keepdims=True)).swapaxes(0, 1)
    first /= np.sqrt(squared_norms(first) + 1e-20)[..., None]
    second -= first * np.einsum("...i,...i->...", first, second)[..., None]
    second /= np.sqrt(squared_norms(second) + 1e-20)[..., None]
    traces = traces[:, used] - traces[:, used].mean(axis=1, keepdims=True)
    units = (traces.T / np.sqrt(squared_norms(traces) + 1e-300)).astype(np.float32)
    matches = [np.square(each.reshape(-1, len(units)) @ units) for each in (first, second)]
    return np.add(*matches).reshape(len(first), -1, len(traces)).max(axis=0)


class Match(NamedTuple):
    """The best that the search finds in one window."""

    window: slice
    warp: Warp
    correlation: float
    chance: float
    """What one unrelated trace in a hundred reaches, when it too may pick among the windows."""

    @property
    def beats_chance(self) -> bool:
        return self.correlation > self.chance


def search_windows(well: TieData, windows: list[slice], seed: int) -> list[Match]:
    """The windows that beat chance, best first; or else the one that comes nearest to it.

    A window's score is `−ln(1 − r²)` over its median among unrelated traces, which puts short and
    long windows on one scale. Chance is the 99th percentile of an unrelated trace's highest score.
    """
    synthetics = Synthetics(well.log, dominant_period([well.trace]))
    traces = surrogates(well.trace, seed)
    best, warps = [], []
    for window in windows:
        part = well.within(window)
        trials = synthetics.trials(part)
        explained = _explained(trials, traces[:, window], part.used)
        best.append(np.clip(explained.max(axis=0).astype(float), 1e-9, 1 - 1e-6))
        at = explained[:, 0].argmax()
        warps.append(straight_warp(part.times, trials.shifts[at], trials.drifts[at]))
    evidence = -np.log1p(-np.array(best))
    typical = np.median(evidence[:, 1:], axis=1)
    scores = evidence / typical[:, None]
    needed, own = np.quantile(scores[:, 1:].max(axis=0), 0.99), scores[:, 0]
    chances = np.sqrt(-np.expm1(-needed * typical))
    matches = [
        Match(window, warp, float(np.sqrt(explained[0])), float(chance))
        for window, warp, explained, chance in zip(windows, warps, best, chances, strict=True)
    ]
    if own.max() <= needed:
        return [matches[own.argmax()]]
    is_clear = own >= _NEARLY_AS_CLEAR * own.max()
    lengths = is_clear * np.array([window.stop - window.start for window in windows])
    return [matches[n] for n in np.lexsort((-own, -lengths)) if own[n] > needed]


class Start(NamedTuple):
    """Where the fine fit begins. The period is in samples."""

    period: float
    phase: float
    warps: list[Warp]


class JointSearch:
    """One Ricker and phase for all wells, and a straight warp for each."""

    def __init__(self, wells: list[TieData]) -> None:
        self.period = dominant_period([well.trace for well in wells])
        synthetics = [Synthetics(well.log, self.period) for well in wells]
        self._periods = synthetics[0].periods
        self._trials = [each.trials(well) for each, well in zip(synthetics, wells, strict=True)]

    def start(self, wells: list[TieData], may_stretch: list[bool], weights: Array) -> Start:
        """`wells` are those of the search, or parts of them."""
        scores = []
        for trials, well, is_free in zip(self._trials, wells, may_stretch, strict=True):
            allowed = is_free | (trials.drifts == 0)
            scores.append(np.where(allowed[:, None], self._scores(trials, well), -np.inf))
        joint = np.tensordot(weights, [special.logsumexp(each, axis=1) for each in scores], 1)
        period, phase = np.unravel_index((joint + np.log(_PHASE_ODDS)).argmax(), joint.shape)
        warps = []
        for trials, well, score in zip(self._trials, wells, scores, strict=True):
            at = score[period, :, phase].argmax()
            warps.append(straight_warp(well.times, trials.shifts[at], trials.drifts[at]))
        return Start(float(self._periods[period]), float(_PHASES[phase]), warps)

    def _scores(self, trials: Trials, well: TieData) -> Array:
        """Log-posterior by (Ricker, warp, phase), at the best positive gain and noise level."""
        synthetics = (trials.synthetics * well.used).swapaxes(1, 2)
        data = (well.trace - well.trace[well.used].mean()) * well.used
        data = (data / np.sqrt(data @ data + 1e-300)).astype(np.float32)
        turn = np.array([np.cos(_PHASES), np.sin(_PHASES)])
        match = np.maximum(synthetics @ data @ turn, 0.0)
        products = np.einsum("pwai,pwbi->pwab", synthetics, synthetics)
        explained = match**2 / np.maximum((products @ turn * turn).sum(axis=2), 1e-300)
        independent = 2 * well.used.sum() / self.period
        unlikely = 0.5 * (trials.drifts / (0.02 * np.ptp(well.times))) ** 2
        unlikely += 0.5 * (trials.shifts / max(well.max_shift / 2, 1e-6)) ** 2
        return -independent / 2 * np.log1p(-np.minimum(explained, 1 - 1e-6)) - unlikely[:, None]
