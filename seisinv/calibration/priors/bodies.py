"""How far an interval of a log stands out from the rock around it."""

from typing import NamedTuple

import numpy as np

from seisinv.calibration.wells.logs import TimeLog
from seisinv.core.arrays import Array
from seisinv.core.gaussian import factorise


class Body(NamedTuple):
    """An interval of a log. Top and base are in ms."""

    top: float
    base: float
    contrast: float
    error: float
    """The contrast's standard error."""

    @property
    def strength(self) -> float:
        return abs(self.contrast) / self.error

    def overlap(self, other: "Body") -> float:
        """The shared length over the joint length; negative if they are apart."""
        shared = min(self.base, other.base) - max(self.top, other.top)
        return shared / (max(self.base, other.base) - min(self.top, other.top))


class BodyFit:
    """Generalised least squares for bodies in a log, beside a free level.

    With `smoothing_ms`, the log and the bodies alike lose what a Gaussian of that sd keeps.
    """

    def __init__(
        self, times: Array, step: float, values: Array, covariance: Array, smoothing_ms: float = 0
    ) -> None:
        whitener = factorise(covariance).whitener
        level = whitener.sum(axis=1)
        whitener = whitener - np.outer(level, level @ whitener) / (level @ level)
        if smoothing_ms:
            weights = np.exp(-0.5 * ((times[:, None] - times) / smoothing_ms) ** 2)
            whitener -= whitener @ (weights / weights.sum(axis=1, keepdims=True))
        self._times, self._step = times, step
        self._whitener, self._data = whitener, whitener @ values

    def between(self, *edges: float) -> list[Body]:
        """Fit a body between each edge and the next, all at once."""
        responses = -np.diff(self._steps(edges), axis=1)
        covariance = np.linalg.inv(responses.T @ responses + 1e-12 * np.eye(len(edges) - 1))
        contrasts, errors = covariance @ responses.T @ self._data, np.sqrt(np.diag(covariance))
        return list(map(Body, edges, edges[1:], contrasts.tolist(), errors.tolist()))

    def strength_of_steps(self, *edges: float) -> float:
        """In standard errors, with each step free, so that a bed with one clear edge counts."""
        responses = self._steps(edges)
        return float(np.linalg.norm(responses @ np.linalg.lstsq(responses, self._data)[0]))

    def clearest(self, thickness: float) -> Body:
        """Search among all bodies from half to twice a thickness."""
        edges = np.append(self._times, self._times[-1] + self._step) - self._step / 2
        steps = np.pad(np.cumsum(self._whitener, axis=1), ((0, 0), (1, 0)))
        products, matches = steps.T @ steps, self._data @ steps
        top, base = np.triu_indices(len(edges), 1)
        precision = products[base, base] - 2 * products[base, top] + products[top, top]
        precision = np.maximum(precision, 1e-12)
        contrast = (matches[base] - matches[top]) / precision
        ratio = (edges[base] - edges[top]) / max(thickness, self._step)
        best = np.argmax((ratio >= 0.5) * (ratio <= 2) * contrast**2 * precision)
        bounds = float(edges[top[best]]), float(edges[base[best]])
        return Body(*bounds, float(contrast[best]), float(precision[best] ** -0.5))

    def clearest_within(self, top: float, base: float, share: float) -> Body:
        """Search among the bodies that lie between two edges and fill more than a share of that."""
        edges = np.linspace(top, base, 41)
        steps = self._steps(tuple(edges))
        upper, lower = np.triu_indices(len(edges), 1 + int(40 * share))
        responses = steps[:, upper] - steps[:, lower]
        best = np.argmax((self._data @ responses) ** 2 / (np.sum(responses**2, axis=0) + 1e-12))
        return self.between(float(edges[upper[best]]), float(edges[lower[best]]))[0]

    def _steps(self, edges: tuple[float, ...]) -> Array:
        """Whiten a unit step at each edge, (samples, edges)."""
        shares = [share_below(edge, self._times, self._step) for edge in edges]
        return self._whitener @ np.transpose(shares)


def share_below(edge: float, times: Array, step: float) -> Array:
    """Give the share of each sample that lies below an edge, as the log's filter sees it."""
    corners = edge + step * np.array([-30, -1e-6, 0, 30])
    return TimeLog.from_readings(corners, np.array([0.0, 0, 1, 1]), step).at(times)
