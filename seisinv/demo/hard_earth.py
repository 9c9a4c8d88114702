"""Earths that the inversion's model does not describe. Each seed draws all that varies.

The wavelet is no Ricker, the shale has heavy-tailed beds that are partly survey-wide, and the noise
is smeared over neighbouring traces.
"""

import numpy as np

from seisinv.core.arrays import Array
from seisinv.demo.beds import Bed, box
from seisinv.demo.bodies import BODIES
from seisinv.demo.earth import (
    BIN_M,
    FINE,
    GAIN,
    WAVELET_REACH,
    WAVES,
    Earth,
    Grid,
    Places,
    Truth,
    waves,
    with_memory,
)

_BED_MS = 3.0
_NOISE_WAVES = 96


class HardEarth(Earth):
    contrast, contrast_sd = -0.23, 0.02

    def __init__(
        self, body: str, grid: Grid, seed: int, is_dim: bool = False, bed: Bed = box
    ) -> None:
        super().__init__(grid, seed, is_dim, bed)
        rng = np.random.default_rng([seed, 3])
        self._body, self._dice = BODIES[body], rng.random(8)
        self._wide_share = rng.uniform(0.15, 0.35)
        self._wavenumbers = rng.normal(0, 1 / rng.uniform(120, 350), (2, WAVES))
        self._blend = rng.standard_normal((2 * WAVES, 2 * WAVES))
        self._noise_wavenumbers = rng.normal(0, 1 / rng.uniform(25, 55), (2, _NOISE_WAVES))
        self.noise_sd = rng.uniform(400, 720)
        self._smeared = rng.standard_normal((2 * _NOISE_WAVES, grid.samples))
        self._lags, self._amplitudes = _draw_wavelet(rng)

    def draw_layers(self, rng: np.random.Generator) -> Array:
        """Shocks come only at the boundaries of beds. The last pattern is the survey-wide one."""
        shape, chance = (2 * WAVES + 1, len(self.depths)), FINE / _BED_MS
        shocks = rng.standard_t(4, shape) / np.sqrt(2) * (rng.random(shape) < chance)
        return with_memory(self.layering_sd * shocks / np.sqrt(chance))

    def mixture(self, at: Places) -> Array:
        """A few patterns prevail at each place, so that their heavy tails are not averaged away."""
        local = waves(_metres(at) @ self._wavenumbers) @ self._blend
        local *= np.abs(local)
        local *= np.sqrt(1 - self._wide_share) / np.linalg.norm(local, axis=1, keepdims=True)
        return np.column_stack([local, np.full(len(local), np.sqrt(self._wide_share))])

    def wavelet(self, lags: Array) -> Array:
        return np.interp(lags, self._lags, self._amplitudes, left=0, right=0)

    def truth(self, at: Places) -> Truth:
        thickness, throw = self._body(at.u, at.v, self._dice)
        return self._truth(at, self.structure(at) + throw, thickness)

    def first_well(self) -> tuple[int, int]:
        """In good sand, though not the best; or near the middle if there is none."""
        sites = self.grid.inner_places(0.2)
        thickness = self.truth(sites).thickness
        chance = np.random.default_rng([self.seed, 4]).random(len(thickness))
        best = (np.abs(thickness - self.wanted_at_well(thickness)) + 2 * chance).argmin()
        return int(sites.i[best]), int(sites.j[best])

    def wanted_at_well(self, thickness: Array) -> float:
        return 0.8 * float(thickness.max())

    def noise(self, at: Places, rng: np.random.Generator, draw: int = 0) -> Array:
        patterns = self._smeared
        if draw:
            patterns = np.random.default_rng([self.seed, 8, draw]).standard_normal(patterns.shape)
        smeared = waves(_metres(at) @ self._noise_wavenumbers) @ patterns @ self._noise_root
        return 0.9 * smeared + np.sqrt(1 - 0.9**2) * super().noise(at, rng)


def _metres(at: Places) -> Array:
    return BIN_M * np.column_stack([at.j, at.i])


def _draw_wavelet(rng: np.random.Generator) -> tuple[Array, Array]:
    """A tilted band-pass whose phase changes with frequency, at fine lags."""
    lags, hertz = np.arange(-WAVELET_REACH, WAVELET_REACH, FINE), np.arange(0.5, 110, 0.5)
    low, high, tilt = rng.uniform(6, 12), rng.uniform(42, 60), rng.uniform(-0.5, 0.2)
    amplitude = (hertz / 25) ** tilt / np.sqrt(
        (1 + (low / hertz) ** 6) * (1 + (hertz / high) ** 10)
    )
    phase = np.radians(rng.uniform(-35, 35) + rng.uniform(-12, 12) * ((hertz - 28) / 20) ** 2)
    values = np.cos(2e-3 * np.pi * np.outer(lags, hertz) + phase) @ amplitude
    taper = np.cos(np.pi / 2 * lags / WAVELET_REACH) ** 2
    values = (values - (values @ taper) / taper.sum()) * taper
    return lags, GAIN * values / np.abs(values).max()
