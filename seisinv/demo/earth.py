"""The demo's earth: a channel sand in layered shale, draped over a dome. Times are in ms.

Traces come from continuous times and a finely sampled log, not from the inversion's own operator,
so that inverting them is a fair test.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seisinv.core import wavelet
from seisinv.core.arrays import Array, Indices
from seisinv.core.covariance import autoregressive_matrix

PEAK_HZ, PHASE_DEG, GAIN = 28.0, 20.0, 50_000.0
PRIOR_SD, PRIOR_RANGE = 0.04, 24.0
NOISE_AUTOREGRESSION = (0.9, -0.4)
LEVEL, TREND = 15.7, 3e-4
CENTRE, STEP, BIN_M = 1200.0, 4.0, 25.0
FIRST_INLINE, FIRST_CROSSLINE = 100, 300

FINE = 0.25
WAVES = 24
WAVELET_REACH = 110
_RELIEF = 200.0


class Grid(NamedTuple):
    inlines: int
    crosslines: int
    samples: int

    def places(self, i: Indices, j: Indices) -> "Places":
        return Places(i, j, (j + 0.5) / self.crosslines, (i + 0.5) / self.inlines)

    def inner_places(self, margin: float) -> "Places":
        """At most 40 by 40, evenly spread, and a share of the survey away from its sides."""
        rows, columns = (
            np.unique(np.linspace(margin * count, (1 - margin) * count, 40).astype(int))
            for count in (self.inlines, self.crosslines)
        )
        return self.places(*(each.ravel() for each in np.meshgrid(rows, columns)))


class Places(NamedTuple):
    """Rows and columns of the grid, and the same places in the unit square."""

    i: Indices
    j: Indices
    u: Array
    v: Array


@dataclass(frozen=True)
class Truth:
    top: Array
    thickness: Array
    contrast: Array


class Earth:
    contrast, contrast_sd = -0.27, 0.04
    noise_sd = 800.0

    def __init__(self, grid: Grid, seed: int, is_dim: bool = False) -> None:
        self.grid, self.seed = grid, seed
        if is_dim:
            self.contrast, self.contrast_sd = self.contrast / 2, self.contrast_sd / 2
        self.times = CENTRE + STEP * (np.arange(grid.samples) - grid.samples // 2)
        reach = STEP * grid.samples / 2 + _RELIEF
        self.depths = np.arange(-reach, reach, FINE)
        """Times below the top of the sand."""
        rng = np.random.default_rng([seed, 0])
        self._meander, self._turns = rng.uniform(0, 2 * np.pi), rng.uniform(0, 2 * np.pi, 4)
        self._wavenumbers = rng.normal(0, 25, (2, WAVES))
        self._layers = self.draw_layers(rng)
        """Patterns of ln impedance, (patterns, depths). Each place has its own mixture of them."""

    def draw_layers(self, rng: np.random.Generator) -> Array:
        return with_memory(PRIOR_SD * rng.standard_normal((2 * WAVES, len(self.depths))))

    def mixture(self, at: Places) -> Array:
        """Weights of the patterns. They vary smoothly, and their squares sum to 1."""
        return waves(np.column_stack([at.u, at.v]) @ self._wavenumbers)

    def wavelet(self, lags: Array) -> Array:
        return GAIN * wavelet.ricker(lags, 1000 / PEAK_HZ, np.radians(PHASE_DEG))

    def structure(self, at: Places) -> Array:
        dome = np.exp(-((at.u - 0.4) ** 2 + (at.v - 0.5) ** 2) / 0.12)
        return CENTRE + 30 - 55 * dome + 25 * (at.u - 0.5)

    def _axis_of_channel(self, u: Array) -> Array:
        return 0.5 + 0.16 * np.sin(7 * u + self._meander)

    def truth(self, at: Places) -> Truth:
        across = (at.v - self._axis_of_channel(at.u)) / 0.24
        thickness = 42 * np.clip((0.93 - at.u) / 0.65, 0, 1) * np.maximum(1 - across**2, 0)
        return self._truth(at, self.structure(at), thickness)

    def _truth(self, at: Places, top: Array, thickness: Array) -> Truth:
        variation = np.sin(11 * at.u + self._turns[0]) + np.sin(14 * at.v + self._turns[1])
        contrast = self.contrast + self.contrast_sd * variation
        return Truth(np.round(top / FINE) * FINE, thickness, contrast)

    def first_well(self) -> tuple[int, int]:
        """Its row and column: in the thick part of the channel."""
        j = int(0.25 * self.grid.crosslines)
        v = self._axis_of_channel(np.array((j + 0.5) / self.grid.crosslines))
        return int(v * self.grid.inlines), j

    def picks(self, at: Places, rng: np.random.Generator) -> Array:
        """The top as an interpreter might have it: drifting a few ms, and jittered."""
        drift = 3 * (np.sin(9 * at.u + self._turns[2]) + np.sin(8 * at.v + self._turns[3]))
        return self.truth(at).top + drift + rng.normal(0, 1, len(at.u))

    @cached_property
    def _noise_root(self) -> Array:
        correlation = autoregressive_matrix(np.array(NOISE_AUTOREGRESSION), len(self.times))
        return self.noise_sd * np.linalg.cholesky(correlation).T

    def noise(self, at: Places, rng: np.random.Generator, draw: int = 0) -> Array:
        """That of each `draw` is independent of the others."""
        return rng.standard_normal((len(at.u), len(self.times))) @ self._noise_root

    def convolved(self, patterns: Array) -> Array:
        """The response to each of some patterns, at every depth."""
        taps = self.wavelet(FINE * wavelet.reflection_lags(int(WAVELET_REACH / FINE)))
        return np.array([np.convolve(np.diff(each) / 2, taps, "same") for each in patterns])

    @cached_property
    def _responses(self) -> Array:
        return self.convolved(self._layers)

    def shale(self, at: Places, responses: Array) -> Array:
        """Traces from each place's mixture of some responses, hung on the top of the sand."""
        tops, mixture = self.truth(at).top, self.mixture(at)
        traces = np.empty((len(tops), len(self.times)))
        for top in np.unique(tops):
            rows = np.flatnonzero(tops == top)
            columns = np.round((self.times - top - self.depths[0]) / FINE).astype(int)
            traces[rows] = mixture[rows] @ responses[:, columns]
        return traces

    def add_echoes(self, traces: Array, truth: Truth, at_top: Array, at_base: Array) -> None:
        """Add the sand's two reflections, given their coefficients."""
        sand, near = truth.thickness > 0, np.abs(self.times - CENTRE) < _RELIEF
        lags = self.times[near] - truth.top[sand, None]
        echoes = at_top[sand, None] * self.wavelet(lags)
        echoes += at_base[sand, None] * self.wavelet(lags - truth.thickness[sand, None])
        traces[np.ix_(sand, near)] += echoes

    def traces(self, at: Places, rng: np.random.Generator) -> Array:
        traces, truth = self.noise(at, rng) + self.shale(at, self._responses), self.truth(at)
        self.add_echoes(traces, truth, truth.contrast / 2, -truth.contrast / 2)
        return traces

    def log(self, at: Places) -> tuple[Array, Array]:
        """Times and ln impedance at one place."""
        truth = self.truth(at)
        sand = truth.contrast * ((self.depths >= 0) & (self.depths < truth.thickness))
        values = LEVEL + TREND * self.depths + self.mixture(at)[0] @ self._layers + sand
        return self.depths + truth.top, values


def waves(angles: Array) -> Array:
    """Cosines and sines of (places, waves) angles, whose squares sum to 1 at each place."""
    return np.hstack([np.cos(angles), np.sin(angles)]) / np.sqrt(angles.shape[1])


def with_memory(shocks: Array) -> Array:
    """Independent values along the last axis, given the shale's correlation in time."""
    memory = np.exp(-3 * FINE / PRIOR_RANGE)
    for index in range(1, shocks.shape[-1]):
        shocks[..., index] *= np.sqrt(1 - memory**2)
        shocks[..., index] += memory * shocks[..., index - 1]
    return shocks
