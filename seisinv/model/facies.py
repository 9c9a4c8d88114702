"""Sand and shale as the wells logged them: their elastic properties, and their beds."""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array, Mask
from seisinv.core.tuning import NET_TUNING
from seisinv.model.axis import Span

LOG_STEP_MS = 0.5

_BESIDE_MS = 50.0
"""Rock this near the interval describes it too."""
_ENOUGH_MS = 10.0
"""With less of a facies than this near the interval, all that was kept of the logs is used."""
_BLOCK_MS = 3.0
"""Logs are averaged over this, since the seismic sees no finer layering."""
_USUAL_BED_MS = 12.0
_BEDS_DIFFER = 0.2
"""The share by which one sand's contrast differs from another's, at the least."""


@dataclass(frozen=True)
class FaciesLog:
    """One well's readings. Times count from the window's horizon, and skip what was not logged."""

    name: str
    times: Array
    curve: Array
    is_sand: Mask
    velocity: Array
    elastic: Array
    """(readings, parameters)."""
    interval: Span

    def near(self, reach_ms: float) -> Mask:
        return (self.times > self.interval.low - reach_ms) & (
            self.times < self.interval.high + reach_ms
        )

    def sand_between(self, edges: Array) -> tuple[Array, Array]:
        """Give the share of each cell that was logged as sand, and the share that was logged."""
        ends = np.column_stack([self.times - LOG_STEP_MS / 2, self.times + LOG_STEP_MS / 2]).ravel()

        def shares(counts: Mask) -> Array:
            sums = np.repeat(np.append(0, np.cumsum(counts)), 2)[1:-1] * LOG_STEP_MS
            return np.diff(np.interp(edges, ends, sums)) / np.maximum(np.diff(edges), 1e-9)

        return shares(self.is_sand), shares(np.ones(len(self.times), bool))


@dataclass(frozen=True)
class Facies:
    contrast: Array
    """Of sand against shale, in each parameter."""
    contrast_covariance: Array
    within: Array
    """The covariance of the parameters within a facies."""
    within_range_ms: float
    """The time over which that correlation falls by a factor of e."""
    sand_spread: float
    """The sd of the contrast within the sand, as a share of its mean."""
    sand_ms: float
    shale_ms: float
    """The mean thicknesses of the beds."""
    velocity: float
    shale_velocity: float
    """Those of the sand and of the shale, in m/s."""
    reach_ms: float
    """How far beyond the interval the logs were used."""

    @classmethod
    def of(cls, logs: list[FaciesLog], stated_contrast: Array | None) -> "Facies":
        reach = _BESIDE_MS
        near = np.concatenate([log.is_sand[log.near(reach)] for log in logs])
        if min(near.sum(), (~near).sum()) * LOG_STEP_MS < _ENOUGH_MS:
            reach = np.inf
        used = [(log, log.near(reach)) for log in logs if log.near(reach).any()]
        is_sand = np.concatenate([log.is_sand[at] for log, at in used])
        blocked = np.vstack([_blocked(log, at) for log, at in used])
        sand, values = blocked[:, 0], blocked[:, 1:]
        energy = max(float(sand @ sand), 1e-3)
        logged = sand @ values / energy
        left = values - np.outer(sand, logged)
        within = left.T @ left / len(left) + 1e-6 * np.eye(len(logged))
        lag = round(_BLOCK_MS / LOG_STEP_MS)
        memory = np.clip(np.vdot(left[lag:], left[:-lag]) / (np.vdot(left, left) + 1e-12), 0.2, 0.9)
        range_ms = float(-_BLOCK_MS / np.log(memory))
        beds = sum(np.count_nonzero(np.diff(log.is_sand[at])) for log, at in used) / 2
        contrast = logged if stated_contrast is None else stated_contrast
        error = np.outer(contrast, contrast) * _BEDS_DIFFER**2
        if stated_contrast is None:
            error = error / (beds + 1) + within * range_ms / (energy * LOG_STEP_MS)
        along = left[is_sand] @ contrast / max(float(contrast @ contrast), 1e-12)
        velocities = np.concatenate([log.velocity[at] for log, at in used])
        return cls(
            contrast,
            error,
            within,
            range_ms,
            float(np.sqrt(along @ along / (len(along) + 1) + _BEDS_DIFFER**2)),
            float((is_sand.sum() * LOG_STEP_MS + _USUAL_BED_MS) / (beds + 1)),
            float(((~is_sand).sum() * LOG_STEP_MS + _USUAL_BED_MS) / (beds + 1)),
            _mean_of(velocities, is_sand),
            _mean_of(velocities, ~is_sand),
            reach,
        )


def _mean_of(values: Array, which: Mask) -> float:
    return float(values[which].mean() if which.any() else values.mean())


def _blocked(log: FaciesLog, used: Mask) -> Array:
    """Give sand and the parameters as the seismic sees them, without fine layers or a trend."""
    from scipy import ndimage

    columns = np.column_stack([log.is_sand, log.elastic])[used]
    columns = ndimage.uniform_filter1d(columns, round(_BLOCK_MS / LOG_STEP_MS), axis=0)
    return columns - ndimage.gaussian_filter1d(columns, NET_TUNING.trend_ms / LOG_STEP_MS, axis=0)
