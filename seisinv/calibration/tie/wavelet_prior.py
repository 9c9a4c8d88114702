"""The wavelets that a well may show, and their posterior under a linear model.

A wavelet is a Ricker plus tapered sinusoids, all turned by one phase. The cosines reshape the
amplitude spectrum, and the sines let the phase vary with frequency. Their prior follows the
spectrum that seismic and log suggest, and the evidence weighs its size and smoothness. Each
stack beyond the nearest has that wavelet with a gain, a stretch and a turn of its own. Lags and
periods are in samples.
"""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import linalg, special

from seisinv.calibration.tie.search import TieData
from seisinv.calibration.wells.warp import NO_WARP
from seisinv.core import wavelet
from seisinv.core.arrays import Array

GAIN, PERIOD, PHASE = range(3)
"""The first unknowns. The cosines' weights follow, then the sines', and the stacks' changes."""

_HALF_LENGTH = 3
"""In dominant periods."""
_SIZES = (0.12, 0.3, 0.7)
"""Of the change to the spectrum, as a share of it."""
_SMOOTHNESS = (0.25, 0.6, 1.5)
"""Its correlation length, in the logarithm of frequency."""
_PHASE_WOBBLE = (0.05, 0.2)
"""The sd of the phase about its constant part, in radians."""
_CHANCE_OF_RICKER = 0.1
_CHANCE_OF_ZERO_PHASE = 0.75
"""Processing aims at zero phase, of one polarity or the other."""
_NEAR_ZERO_PHASE, _ANY_PHASE = np.radians([10, 60])
_PERIOD_SD = 0.2
_SHORTEST_PERIOD = 2.55
_STACK_GAIN_SD, _STRETCH_SD, _TURN_SD = 10.0, 0.12, np.radians(10)
"""A stack may have any gain. The others hold between stacks that are 30° apart."""
_MOST_STRETCH = 0.4


class Shape(NamedTuple):
    period: float
    phase: float
    gain: float
    """Of the Ricker."""
    departure: NDArray[np.complexfloating]
    """A weight for each frequency: its real part for the cosine."""
    changes: Array
    """Each stack's gain, the logarithm of its stretch, and its turn: (3, stacks)."""


class Equations(NamedTuple):
    """`XᵀX` and `Xᵀy` of whitened data."""

    products: Array
    matches: Array


class Solution(NamedTuple):
    """Of the unknowns. Those of period, phase and the stacks are steps from the last guess."""

    mean: Array
    covariance: Array
    is_free: bool
    """Whether the wells support more than a Ricker."""


@dataclass(frozen=True)
class WaveletPrior:
    period: float
    """The seismic's dominant one."""
    half_length: int
    frequencies: Array
    scale: float
    """About the largest gain that the seismic's strength allows."""
    roots: Array
    """For each kind of departure, a root of the unknowns' covariance. The first is none."""
    polarities: tuple[float, ...]
    """The phases that count as zero phase."""
    angles: tuple[float, ...] = (0.0,)

    @classmethod
    def of(cls, wells: list[TieData], period: float, polarity: str | None) -> "WaveletPrior":
        half = int(np.ceil(_HALF_LENGTH * period))
        frequencies = np.arange(1, 2 * half * min(3.2 / period, 0.45)) / (2 * half)
        atoms = _atoms(wavelet.reflection_lags(half), half, frequencies)
        seismic = reflections = np.zeros(len(frequencies))
        for well in wells:
            around = sliding_window_view(np.pad(well.trace * well.used, half)[:-1], 2 * half)
            seismic = seismic + (np.abs(around[well.used] @ atoms) ** 2).sum(axis=0)
            logged = well.reflections(NO_WARP, half)[well.used]
            reflections = reflections + (np.abs(logged @ atoms) ** 2).sum(axis=0)
        # Where the log is weak the ratio shows the noise, and not the wavelet.
        at_peak = reflections[seismic.argmax()]
        spectrum = np.sqrt(seismic / (reflections + 0.1 * at_peak)) / half
        roots = [np.zeros((2 * len(frequencies) + 3,) * 2)]
        apart = np.log(np.divide.outer(frequencies, frequencies))
        # Low-cut filters and ghosts leave most doubt below the dominant frequency.
        doubt = np.sqrt(np.maximum(1 / (frequencies * period), 1))
        # A phase that is straight in frequency is a rotation and a shift, which are apart.
        line = np.column_stack([np.ones(len(frequencies)), frequencies])
        fit = np.linalg.pinv(line * spectrum[:, None]) * spectrum
        not_straight = np.eye(len(line)) - line @ fit
        for size, smoothness, wobble in product(_SIZES, _SMOOTHNESS, _PHASE_WOBBLE):
            correlation = np.exp(-0.5 * (apart / smoothness) ** 2) + 1e-6 * np.eye(len(apart))
            root = doubt[:, None] * np.linalg.cholesky(correlation)
            blocks = (
                spectrum[:, None] * each for each in (size * root, wobble * not_straight @ root)
            )
            roots.append(linalg.block_diag(np.zeros((3, 3)), *blocks))
        stated = {"normal": (0.0,), "reverse": (np.pi,), None: (0.0, np.pi)}[polarity]
        return cls(period, half, frequencies, float(spectrum.sum()), np.array(roots), stated)

    @property
    def nearest(self) -> int:
        """The stack whose wavelet the others depart from."""
        return int(np.argmin(self.angles))

    @property
    def lags(self) -> Array:
        return wavelet.reflection_lags(self.half_length)

    def ricker(self, period: float, phase: float, gains: Array) -> Shape:
        gain = float(gains[self.nearest]) or 1e-300
        changes = np.outer([1, 0, 0], np.where(gains == 0, 1, gains / gain))
        return Shape(period, phase, gain, np.zeros(len(self.frequencies), complex), changes)

    def columns(self, lags: Array, shape: Shape) -> Array:
        """What each unknown adds to the wavelets near this shape, (stacks, lags, unknowns)."""
        shared, columns = self.unknowns(shape)[: -shape.changes.size], []
        for is_own, (gain, stretch, turn) in zip(
            np.eye(len(self.angles)), shape.changes.T, strict=True
        ):
            turned, own_lags = shape._replace(phase=shape.phase + turn), lags / np.exp(stretch)
            own, longer = (self._shared_columns(own_lags / each, turned) for each in (1, 1.001))
            by_stretch = (longer - own) @ shared / 0.001
            by_change = np.column_stack([own @ shared, gain * by_stretch, gain * own[:, PHASE]])
            columns.append(np.hstack([gain * own, np.kron(by_change, is_own)]))
        return np.array(columns)

    def _shared_columns(self, lags: Array, shape: Shape) -> Array:
        ricker = wavelet.ricker(lags, shape.period, shape.phase)
        longer = wavelet.ricker(lags, shape.period * 1.001, shape.phase)
        turned = wavelet.ricker(lags, shape.period, shape.phase + np.pi / 2)
        atoms = _atoms(lags, self.half_length, self.frequencies) * np.exp(1j * shape.phase)
        by_period = shape.gain * (longer - ricker) / 0.001
        by_phase = shape.gain * turned - (atoms @ shape.departure).imag
        return np.column_stack([ricker, by_period, by_phase, atoms.real, -atoms.imag])

    def unknowns(self, shape: Shape) -> Array:
        steps = np.zeros(shape.changes.size)
        return np.r_[shape.gain, 0, 0, shape.departure.real, shape.departure.imag, steps]

    def at(self, lags: Array, shape: Shape) -> Array:
        return self.columns(lags, shape) @ self.unknowns(shape)

    def moved(self, shape: Shape, unknowns: Array, share: float = 1.0) -> Shape:
        """A `share` of the way to the shape that the unknowns describe."""
        now = self.unknowns(shape)
        new = now + share * (unknowns - now)
        shared, steps = np.split(new, [-shape.changes.size])
        cosines, sines = shared[3:].reshape(2, -1)
        period = max(shape.period * np.exp(np.clip(new[PERIOD], -0.2, 0.2)), _SHORTEST_PERIOD)
        changes = shape.changes + steps.reshape(3, -1)
        shortest = max(np.log(_SHORTEST_PERIOD / period), -_MOST_STRETCH)
        changes[PERIOD] = np.clip(changes[PERIOD], shortest, _MOST_STRETCH)
        return Shape(period, shape.phase + new[PHASE], new[GAIN], cosines + 1j * sines, changes)

    def solve(self, equations: Equations, shape: Shape) -> Solution:
        """The posterior, averaged by evidence over kinds of departure, and zero or any phase."""
        roots, centres, log_priors = self.hypotheses(shape)
        products, matches = equations
        transposed = roots.swapaxes(1, 2)
        precisions = np.eye(len(matches)) + transposed @ products @ roots
        pulls = np.einsum("hij,hj->hi", transposed, matches - centres @ products)
        inverses = np.linalg.inv(precisions)
        whitened = np.einsum("hij,hj->hi", inverses, pulls)
        log_weights = log_priors - 0.5 * np.linalg.slogdet(precisions)[1]
        log_weights += 0.5 * (pulls * whitened).sum(axis=1)
        log_weights += (centres * (matches - 0.5 * centres @ products)).sum(axis=1)
        weights = special.softmax(log_weights)
        is_ricker = ~roots[:, 3 : -shape.changes.size].any(axis=(1, 2))
        is_free = bool(weights[is_ricker].sum() < 0.5)
        if not is_free:
            weights = weights * is_ricker / weights[is_ricker].sum()
        means = centres + np.einsum("hij,hj->hi", roots, whitened)
        mean = weights @ means
        covariance = np.tensordot(weights, roots @ inverses @ transposed, 1)
        return Solution(mean, covariance + (means - mean).T * weights @ (means - mean), is_free)

    def hypotheses(self, shape: Shape) -> tuple[Array, Array, Array]:
        """Roots of the unknowns' prior covariances, their prior means, and their log chances."""
        count, own = len(self.roots), shape.changes.size
        roots = np.pad(np.concatenate([self.roots, self.roots]), ((0, 0), (0, own), (0, own)))
        roots[:, -own:, -own:] = self._root_of_changes(shape.changes[GAIN])
        roots[:, GAIN, GAIN], roots[:, PERIOD, PERIOD] = 2 * self.scale, _PERIOD_SD
        roots[:, PHASE, PHASE] = np.repeat([_NEAR_ZERO_PHASE, _ANY_PHASE], count)
        centres = np.zeros(roots.shape[:2])
        centres[:, PERIOD] = np.log(self.period / shape.period)
        centres[:, -own + len(self.angles) :] = -shape.changes[PERIOD:].ravel()
        turns = np.angle(np.exp(1j * (np.array(self.polarities) - shape.phase)))
        centres[:count, PHASE] = turns[np.abs(turns).argmin()]
        # The wide Gaussian stands for an even prior on the circle, and has its density.
        even = (1 - _CHANCE_OF_ZERO_PHASE) * _ANY_PHASE / np.sqrt(2 * np.pi)
        of_phase = [_CHANCE_OF_ZERO_PHASE / len(self.polarities), even]
        of_kind = np.r_[
            _CHANCE_OF_RICKER, np.full(count - 1, (1 - _CHANCE_OF_RICKER) / (count - 1))
        ]
        return roots, centres, np.log(np.outer(of_phase, of_kind)).ravel()

    def _root_of_changes(self, gains: Array) -> Array:
        """Stretch and phase wander as the angle grows."""
        angles, rising = np.array(self.angles), np.sort(self.angles)
        wander = (angles[:, None] >= rising) * np.sqrt(np.diff(rising, prepend=rising[0]) / 30)
        by_gain = np.diag(_STACK_GAIN_SD * np.abs(gains) * (np.arange(len(angles)) != self.nearest))
        return linalg.block_diag(by_gain, _STRETCH_SD * wander, _TURN_SD * wander)


def _atoms(lags: Array, half_length: int, frequencies: Array) -> NDArray[np.complexfloating]:
    """Tapered complex sinusoids that sum to zero, as recorded seismic does: (lags, frequencies)."""
    taper = np.cos(np.pi / 2 * np.minimum(np.abs(lags) / half_length, 1)) ** 2
    waves = np.exp(2j * np.pi * np.outer(lags, frequencies))
    return taper[:, None] * (waves - taper @ waves / taper.sum())


def constant_phase(lags: Array, amplitudes: Array, changes: Array) -> tuple[float, Array]:
    """The rotation of a zero-phase wavelet that comes closest, and what each change adds to it."""
    transform = np.exp(-2j * np.pi * np.outer(np.linspace(0, 0.5, 257)[1:], lags))
    weighted = np.abs(transform @ amplitudes) @ transform
    total = weighted @ amplitudes
    return float(np.angle(total)), (weighted @ changes / total).imag
