"""A residual time shift between two stacks: measuring it, and reading a stack without it.

Reflections change in size and sign with angle, and the wavelet in phase, so the peak of a plain
cross-correlation is no measure of time. Each short gate of the record instead finds the lag at
which the two analytic traces are most coherent, whatever their phase. The gates then vote, and one
whose reflections differ between the stacks is outvoted.
"""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.io.blanks import cut_padded, in_mute
from seisinv.io.stores import Cut, Store

Complex = NDArray[np.complex128]

_GATE_MS, _LARGEST_MS = 80.0, 28.0
_GROSS_MS, _GROSS_TRACES, _GROSS_GAIN = 120.0, 32, 1.6
"""How far a gross shift is sought, in how many traces, and by what it must multiply coherence."""
_NEGLIGIBLE_MS = 0.4
_WAVELET_DELAY_MS = 2.0
"""The envelopes of two wavelets that are in phase can lie this far apart."""
_STANDARD_ERRORS = 3.0
_FEWEST_GATES = 3.0
"""Neighbouring gates overlap, so two could be moved by one reflection."""
_REACH = 8
"""Samples on each side of the interpolated one."""
_PANEL = 64
"""Samples that are interpolated by one product of matrices."""


def measure_shift(reference: Array, other: Array, step_ms: float) -> float:
    """How much later `other` is, in samples; 0 if that is negligible or not established.

    Both are (traces, samples), at the same positions.
    """
    gate, reach = max(round(_GATE_MS / step_ms / 2), 4) * 2, max(round(_LARGEST_MS / step_ms), 3)
    samples = reference.shape[1]
    if samples < 2 * (gate + reach):
        return 0.0
    some = slice(None, None, 1 + len(reference) // _GROSS_TRACES)
    widest = min(round(_GROSS_MS / step_ms), (samples - 2 * (gate + reach)) // 3)
    gross = _gross_lag(reference[some], other[some], gate, widest)
    if abs(gross) < reach - 1:
        return _voted_shift(reference, other, gate, reach, step_ms)
    early, late = max(-gross, 0), max(gross, 0)
    shared = reference[:, early : samples - late], other[:, late : samples - early]
    return gross + _voted_shift(*shared, gate, reach, step_ms)


def _gross_lag(reference: Array, other: Array, gate: int, reach: int) -> int:
    """Give the lag at which all gates together are far more coherent than at none, or else 0."""
    by_lag = np.abs(_squared_coherence(*_prepared(reference, other), gate, reach)).sum(axis=(0, 1))
    stands_out = by_lag.max() > _GROSS_GAIN * max(by_lag[reach], np.median(by_lag))
    return int(by_lag.argmax()) - reach if stands_out else 0


def _prepared(reference: Array, other: Array) -> tuple[Complex, Complex, Mask]:
    """Give both as analytic traces, and the samples that either lacks."""
    unusable = ~np.isfinite(reference) | ~np.isfinite(other) | in_mute(reference) | in_mute(other)
    first, second = (_analytic(np.where(unusable, 0, each)) for each in (reference, other))
    return first, second, unusable


def _voted_shift(reference: Array, other: Array, gate: int, reach: int, step_ms: float) -> float:
    first, second, unusable = _prepared(reference, other)
    squared = _squared_coherence(first, second, unusable, gate, reach)
    shift, error = _vote(*_peaks(np.abs(squared).sum(axis=0)))
    if abs(shift) <= max(_STANDARD_ERRORS * error, _NEGLIGIBLE_MS / step_ms):
        return 0.0
    # A shift turns the phase too. Squaring doubles that turn, and takes no notice of polarity.
    turn = np.angle(squared[..., reach].sum()) / 2
    turn_per_sample = np.angle(np.vdot(first[:, :-1], first[:, 1:]))
    is_in_phase = abs(turn) < 0.5 * abs(shift) * turn_per_sample
    return 0.0 if is_in_phase and abs(shift) * step_ms < _WAVELET_DELAY_MS else shift


def _analytic(traces: Array) -> Complex:
    samples = traces.shape[1]
    spectra = np.fft.rfft(traces, 2 * samples)
    spectra[:, 0] = 0
    return np.fft.ifft(spectra, 2 * samples)[:, :samples]


def _squared_coherence(
    first: Complex, second: Complex, unusable: Mask, gate: int, reach: int
) -> Complex:
    """(traces, gates, lags from −reach to reach). It is 0 in a gate with an unusable sample."""

    def gated(values: NDArray[Any], width: int) -> NDArray[Any]:
        return sliding_window_view(values, width, axis=1)[:, :: gate // 2]

    taper, width = np.hanning(gate + 2)[1:-1], gate + 2 * reach
    fixed = gated(first, width)[..., reach:-reach]
    moving = sliding_window_view(gated(second, width), gate, axis=2)
    power = sliding_window_view(gated(np.abs(second) ** 2, width), gate, axis=2)
    product = np.einsum("tglw,tgw->tgl", moving, taper * fixed.conj())
    energy = np.einsum("tglw,w->tgl", power, taper) * (np.abs(fixed) ** 2 @ taper)[..., None]
    counts = ~gated(unusable, width).any(axis=2, keepdims=True) & (energy > 0)
    return np.divide(product**2, energy, out=np.zeros_like(product), where=counts)


def _peaks(coherence: Array) -> tuple[Array, Array]:
    """The lag of each gate's peak, between samples, and a weight for how far it stands out."""
    lags, best = coherence.shape[1], coherence.argmax(axis=1)
    gates = np.flatnonzero((best > 0) & (best < lags - 1))
    before, peak, after = (coherence[gates, best[gates] + side] for side in (-1, 0, 1))
    between = 0.5 * (before - after) / (before - 2 * peak + after)
    return best[gates] + between - lags // 2, (peak - coherence[gates].mean(axis=1)) ** 2


def _vote(lags: Array, weights: Array) -> tuple[float, float]:
    """The mean of the lags that agree with their median, and its standard error."""

    def median(values: Array) -> float:
        order = np.argsort(values)
        return float(values[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])

    if len(lags) < _FEWEST_GATES:
        return 0.0, np.inf
    distance = np.abs(lags - median(lags))
    agrees = distance <= max(4 * median(distance), 0.25)
    lags, weights = lags[agrees], weights[agrees] / weights[agrees].sum()
    gates, mean = 1 / (weights @ weights), float(weights @ lags)
    if gates < _FEWEST_GATES:
        return 0.0, np.inf
    return mean, float(np.sqrt(weights @ (lags - mean) ** 2 / (gates / 2 - 1)))


@dataclass(frozen=True)
class ShiftedStore:
    """Traces that are `shift` samples late, read on time. Mutes stay zero."""

    store: Store
    samples: int
    shift: float

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        whole = round(self.shift)
        read = cut_padded(
            self.store, self.samples, rows, first + whole - _REACH, width + 2 * _REACH
        )
        return partial(_interpolated, read, self.shift - whole)


@lru_cache
def _taps(fraction: float) -> Array:
    """A tapered sinc in each column: from a panel with its margins to the panel."""
    lags = np.arange(_PANEL + 2 * _REACH)[:, None] - np.arange(_PANEL) - _REACH - fraction
    return np.sinc(lags) * np.cos(np.pi / 2 * lags / _REACH) ** 2 * (np.abs(lags) < _REACH)


def _interpolated(read: Cut, fraction: float) -> Array:
    """Without the margins."""
    values = read()
    width = values.shape[1] - 2 * _REACH
    bad = ~np.isfinite(values)
    if has_bad := bad.any():
        values = np.where(bad, 0, values)
    shifted, taps = np.empty((len(values), width)), _taps(fraction)
    for start in range(0, width, _PANEL):
        count = min(_PANEL, width - start)
        needed = values[:, start : start + count + 2 * _REACH]
        np.matmul(needed, taps[: needed.shape[1], :count], out=shifted[:, start : start + count])
    shifted[in_mute(values)[:, _REACH:-_REACH]] = 0
    if has_bad:
        shifted[bad[:, _REACH:-_REACH]] = np.nan
    return shifted
