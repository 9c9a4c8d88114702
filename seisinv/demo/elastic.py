"""Any demo earth made elastic: oil above a flat contact, brine below it, and a stack at each angle.

A profile has three rows: ln Vp, ln Vs and ln density. Every boundary in it reflects exactly, at
the stack's own angle; there are no multiples, and no loss in transmission.
"""

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Mask
from seisinv.demo.earth import FINE, LEVEL, PRIOR_SD, STEP, TREND, Earth, Places
from seisinv.demo.zoeppritz import Rock, pp_reflection

SHALE = np.log([2800.0, 1300.0, np.exp(LEVEL) / 2800])
SHALE_TREND = TREND * np.array([0.7, 1.0, 0.3])
SHALE_SD = np.array([0.03, 0.045, 0.016])
SHALE_CORRELATION = np.array([[1.0, 0.8, 0.4], [0.8, 1.0, 0.3], [0.4, 0.3, 1.0]])

_CONTRASTS = {"oil": [-0.06, 0.28, -0.10], "brine": [0.06, 0.26, -0.06]}
"""Against the shale. The sands share a shear modulus, and brine's has the shale's impedance."""
_CONTRAST_SD = [0.012, 0.02, 0.007]
_NOISE_REACH_DEG = 24.0
"""The noise of stacks this far apart has a correlation of 1/e."""
_LAYER_MS = 1.0
_GOOD_SAND_MS = 6.0
_AT_ONCE = 16
"""Traces whose boundaries fit in the processor's cache."""


class ElasticEarth:
    def __init__(self, earth: Earth, angles: tuple[float, ...], is_dim: bool) -> None:
        self.earth, self.angles = earth, np.array(angles)
        share = 0.5 if is_dim else 1.0
        self.contrasts = {fluid: share * np.array(each) for fluid, each in _CONTRASTS.items()}
        self.contrast_sd = share * np.array(_CONTRAST_SD)
        self.gains = 1 - self.angles / 125
        """Of each stack's signal and noise, against those of the earth at 0°."""
        self.stretches = 1 / (1 - self.angles / 200)
        apart = np.abs(self.angles[:, None] - self.angles)
        self.noise_correlation = np.exp(-apart / _NOISE_REACH_DEG)

        rng = np.random.default_rng([earth.seed, 6])
        self._turns = rng.uniform(0, 2 * np.pi, (2, 3, 1))
        independent = np.array([earth.draw_layers(rng) for _ in SHALE]) / PRIOR_SD
        root = SHALE_SD[:, None] * np.linalg.cholesky(SHALE_CORRELATION)
        fine, cells = np.tensordot(root, independent, 1), round(_LAYER_MS / FINE)
        self._layers = np.ascontiguousarray(fine[..., cells // 2 :: cells])
        """(3, patterns, layers)."""
        self._depths = earth.depths[::cells]
        """Of each layer's top, in ms below that of the sand."""

        self._sites = earth.grid.inner_places(0.1)
        truth = earth.truth(self._sites)
        sand = truth.thickness > _GOOD_SAND_MS
        self.contact_ms = float(np.median(truth.top[sand] if sand.any() else truth.top)) + FINE / 4
        """The sand holds oil wherever its top is above this."""

    def holds_oil(self, at: Places) -> Mask:
        return self.earth.truth(at).top < self.contact_ms

    def fluids(self, at: Places) -> NDArray[np.object_]:
        """Each place's: oil, brine, or none where there is no sand."""
        fluids = np.where(self.holds_oil(at), "oil", "brine")
        return np.where(self.earth.truth(at).thickness > 0, fluids, "none").astype(object)

    def first_wells(self) -> list[tuple[int, int]]:
        """The row and column of one in each leg: in good sand, though not the best."""
        sites, wells = self._sites, []
        thickness, oil = self.earth.truth(sites).thickness, self.holds_oil(sites)
        chance = np.random.default_rng([self.earth.seed, 7]).random(len(oil))
        for leg in (oil, ~oil):
            wanted = 0.8 * thickness.max(initial=0, where=leg)
            best = np.where(leg, np.abs(thickness - wanted) + 2 * chance, np.inf).argmin()
            wells.append((int(sites.i[best]), int(sites.j[best])))
        return wells

    def contrast(self, at: Places) -> Array:
        """Of the sand, (3, places)."""
        usual = np.where(self.holds_oil(at)[:, None], *self.contrasts.values()).T
        variation = np.sin(11 * at.u + self._turns[0]) + np.sin(14 * at.v + self._turns[1])
        return usual + self.contrast_sd[:, None] * variation

    def wavelet(self, stack: int, lags: Array) -> Array:
        return self.gains[stack] * self.earth.wavelet(lags / self.stretches[stack])

    def _shale(self, mixture: Array) -> Array:
        """(3, places, layers)."""
        trend = SHALE[:, None] + SHALE_TREND[:, None] * (self._depths + _LAYER_MS / 2)
        return mixture @ self._layers + trend[:, None]

    def log(self, at: Places) -> tuple[Array, Array]:
        """Times and the profile at one place, as finely as the earth's own log."""
        truth, depths = self.earth.truth(at), self.earth.depths
        shale = np.repeat(self._shale(self.earth.mixture(at))[:, 0], round(_LAYER_MS / FINE), 1)
        sand = (depths >= 0) & (depths < truth.thickness)
        return depths + truth.top, shale + self.contrast(at) * sand

    def _reflections(self, mixture: Array, thickness: Array, contrast: Array) -> Array:
        """At the top of each layer, (stacks, places, layers)."""
        layers = np.floor(thickness / _LAYER_MS).astype(np.intp) + 1
        sand = (self._depths >= 0) & (self._depths < _LAYER_MS * layers[:, None])
        sand[thickness == 0] = False
        rock = np.exp(self._shale(mixture) + contrast[..., None] * sand)
        above, below = Rock(*rock[..., :-1]), Rock(*rock[..., 1:])
        found = np.zeros((len(self.angles), *sand.shape))
        found[..., 1:] = [pp_reflection(above, below, angle) for angle in self.angles]
        # The sand ends within its last layer, whose two boundaries share the reflection.
        rows = np.flatnonzero(thickness)
        base = np.searchsorted(self._depths, 0) + layers[rows]
        early = found[:, rows, base] * (layers - thickness / _LAYER_MS)[rows]
        found[:, rows, base] -= early
        found[:, rows, base - 1] += early
        return found

    def signal(self, at: Places) -> Array:
        """(stacks, places, samples), with no noise."""
        truth, mixture, contrast = self.earth.truth(at), self.earth.mixture(at), self.contrast(at)
        times, count = self.earth.times, len(self._depths)
        samples = round(count * _LAYER_MS / STEP)
        kept = slice(samples // 2 + 1)
        per_ms = np.fft.rfftfreq(count, _LAYER_MS)[kept]
        lags = np.fft.fftfreq(count) * count * _LAYER_MS
        wavelets = np.fft.rfft([self.wavelet(n, lags) for n in range(len(self.angles))])[:, kept]
        traces = np.empty((len(self.angles), len(mixture), len(times)))
        for start in range(0, len(mixture), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            found = self._reflections(mixture[some], truth.thickness[some], contrast[:, some])
            delays = truth.top[some, None] + self._depths[0] - times[0]
            spectra = np.fft.rfft(found)[..., kept] * np.exp(-2j * np.pi * per_ms * delays)
            traces[:, some] = np.fft.irfft(spectra * wavelets[:, None], samples)[..., : len(times)]
        return traces * samples / count

    def traces(self, at: Places, rng: np.random.Generator) -> Array:
        """(stacks, places, samples)."""
        independent = [self.earth.noise(at, rng, draw) for draw in range(len(self.angles))]
        root = self.gains[:, None] * np.linalg.cholesky(self.noise_correlation)
        return self.signal(at) + np.tensordot(root, independent, 1)
