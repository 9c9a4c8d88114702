"""Does a log show a body where the zone is said to be, and if not, where does it show one?"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.core.gaussian import factorise

DETECTABLE = 2.0
"""Standard errors that a contrast must reach."""

LEAST_SPREAD = 0.2
"""A well cannot show how a contrast varies away from it, so the sd is at least this share."""

_CLEAR = 3.0
"""The same for a body that was searched for, since the search finds something in any log."""

_SAME_BODY = 0.8
"""Two intervals that share this much of their joint length are one body."""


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


@dataclass(frozen=True)
class ZoneCheck:
    stated: Body
    nearby: Body | None
    """A clear body that is not the stated one. It is given only if the zone is not found."""
    is_found: bool


def with_support(checks: list[ZoneCheck | None]) -> list[ZoneCheck | None]:
    """A zone too thin to show by itself is found if it agrees with the wells that show theirs."""
    shown = [check.stated.contrast for check in checks if check and check.is_found]
    if not shown:
        return checks
    contrast = float(np.mean(shown))

    def supported(check: ZoneCheck) -> ZoneCheck:
        stated, nearby = check.stated, check.nearby
        spread = np.hypot(stated.error, LEAST_SPREAD * contrast)
        agrees = abs(stated.contrast - contrast) < 2 * spread
        is_misplaced = nearby and nearby.contrast * contrast > 0 and nearby.overlap(stated) > -0.3
        return ZoneCheck(stated, None, True) if agrees and not is_misplaced else check

    return [supported(check) if check else None for check in checks]


class BodyFit:
    """Generalised least squares for a step in a log, beside a free level."""

    def __init__(self, times: Array, step: float, departure: Array, covariance: Array) -> None:
        whitener = factorise(covariance).whitener
        level = whitener.sum(axis=1)
        self._whitener = whitener - np.outer(level, level @ whitener) / (level @ level)
        self._times, self._step, self._data = times, step, self._whitener @ departure

    def of(self, top: float, base: float, inside: Array) -> Body:
        """`inside` is the share of each sample that the body covers."""
        response = self._whitener @ inside
        precision = max(float(response @ response), 1e-12)
        return Body(top, base, float(response @ self._data) / precision, precision**-0.5)

    def check(self, stated: Body) -> ZoneCheck:
        """A zone is not found with no contrast, or with little beside a far clearer body."""
        if stated.strength < _CLEAR:
            best = self._clearest(stated, must_touch=False)
            is_elsewhere = best.strength > max(_CLEAR, 2.5 * stated.strength)
            if is_elsewhere or stated.strength < DETECTABLE:
                return ZoneCheck(stated, best if best.strength > _CLEAR else None, False)
        best = self._clearest(stated, must_touch=True)
        is_clearer = best.strength > max(1.5 * stated.strength, _CLEAR)
        if is_clearer and best.overlap(stated) < _SAME_BODY:
            return ZoneCheck(stated, best, False)
        return ZoneCheck(stated, None, True)

    def _clearest(self, stated: Body, must_touch: bool) -> Body:
        """Among bodies from half to twice the stated one's thickness."""
        edges = np.append(self._times, self._times[-1] + self._step) - self._step / 2
        steps = np.pad(np.cumsum(self._whitener, axis=1), ((0, 0), (1, 0)))
        products, matches = steps.T @ steps, self._data @ steps
        top, base = np.triu_indices(len(edges), 1)
        precision = products[base, base] - 2 * products[base, top] + products[top, top]
        precision = np.maximum(precision, 1e-12)
        contrast = (matches[base] - matches[top]) / precision
        thickness, wanted = edges[base] - edges[top], max(stated.base - stated.top, self._step)
        allowed = (thickness >= wanted / 2) & (thickness <= 2 * wanted)
        if must_touch:
            allowed &= (edges[top] <= stated.base) & (edges[base] >= stated.top)
        best = np.argmax(allowed * contrast**2 * precision)
        bounds = float(edges[top[best]]), float(edges[base[best]])
        return Body(*bounds, float(contrast[best]), float(precision[best] ** -0.5))
