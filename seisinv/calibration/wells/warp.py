"""How a well's times become the seismic's: a shift, and a smooth stretch about it."""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array

_BUMP_MS = 130.0
"""The spacing and sd of the bumps that the velocity's error is made of."""


@dataclass(frozen=True)
class Warp:
    """How much later the log is moved, at some times of the seismic. Beyond them it is held."""

    times: Array
    shifts: Array

    def to_log(self, seismic_ms: Array) -> Array:
        return seismic_ms - np.interp(seismic_ms, self.times, self.shifts)

    def to_seismic(self, log_ms: Array) -> Array:
        return log_ms + np.interp(log_ms, self.times - self.shifts, self.shifts)

    @property
    def shift(self) -> float:
        return float(self.shifts.mean())

    @property
    def stretch(self) -> float:
        """From the least shift to the greatest."""
        return float(np.ptp(self.shifts))


NO_WARP = Warp(np.zeros(1), np.zeros(1))


def straight_warp(times: Array, shift: float, drift: float) -> Warp:
    """`shift` in the middle of evenly spaced times, and `drift` more at the last than the first."""
    return Warp(times, shift + drift * np.linspace(-0.5, 0.5, len(times)))


def stretch_basis(times: Array) -> Array:
    """Shifts of mean zero, (times, shapes), whose slope is the relative error of the velocity.

    With standard normal weights that error has sd 1: half its variance is the same all the way
    down, which is the first shape, and half changes over a few hundred ms.
    """
    centres = np.arange(times[0] - _BUMP_MS / 2, times[-1] + _BUMP_MS, _BUMP_MS)
    bumps = np.exp(-(((times[:, None] - centres) / _BUMP_MS) ** 2))
    bumps /= np.linalg.norm(bumps, axis=1, keepdims=True)
    slopes = np.sqrt(0.5) * np.column_stack([np.ones(len(times)), bumps])
    shifts = np.cumsum(slopes, axis=0) * (times[1] - times[0])
    return shifts - shifts.mean(axis=0)
