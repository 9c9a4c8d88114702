"""The one place where the core's indices meet users' positions."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array
from seisinv.errors import ConfigError


class Span(NamedTuple):
    """A range of positions, both ends included."""

    low: float
    high: float


@dataclass(frozen=True)
class ProfileAxis:
    """1-based sample numbers for a matrix operator, or ms for a wavelet."""

    samples: int
    """Of the profile that is reported."""
    margin: int = 0
    """Samples that the model adds at each end."""
    start_ms: float = 0.0
    """Of the window, counted from the horizon if there is one."""
    step_ms: float | None = None

    @property
    def unit(self) -> str:
        return "samples" if self.step_ms is None else "ms"

    @property
    def step(self) -> float:
        return 1 if self.step_ms is None else self.step_ms

    @property
    def size(self) -> int:
        """Of the whole model."""
        return self.samples + 2 * self.margin

    @property
    def window(self) -> slice:
        return slice(self.margin, self.margin + self.samples)

    def position(self, index: Any, origin_ms: Array | float) -> NDArray[Any]:
        """Of model samples, in windows that start at `origin_ms`."""
        if self.step_ms is None:
            return np.asarray(index) + 1
        return np.asarray(origin_ms + (index - self.margin) * self.step_ms)

    def positions(self, origin_ms: float) -> NDArray[Any]:
        """Of the reported profile."""
        return self.position(np.arange(self.size)[self.window], origin_ms)

    def samples_within(self, bounds: Span, key: str) -> range:
        """The model samples whose positions lie within the bounds."""
        first = float(self.position(self.margin, self.start_ms))
        found = _within(bounds, first, self.step, self.samples, self.unit, key)
        return range(found.start + self.margin, found.stop + self.margin)

    def require_length(self, value: float, key: str) -> float:
        """A length far below one sample was surely meant as seconds."""
        if self.step_ms is not None and 0 < value < min(0.5, self.step_ms / 8):
            raise ConfigError(
                f"{key} is {value:g} ms, far below the sample interval of {self.step_ms:g} ms. "
                "Give it in ms, not seconds."
            )
        return value


@dataclass(frozen=True)
class EdgeAxis:
    """Where a zone can begin and end. Edge `k * per_sample` lies just above the model's sample `k`.

    In ms, tops and bases are the edges themselves. In sample numbers they are the zone's first and
    last sample.
    """

    profile: ProfileAxis
    per_sample: int = 1

    @property
    def step(self) -> float:
        return self.profile.step if self.per_sample == 1 else self.profile.step / self.per_sample

    def in_samples(self, edge: Any) -> Any:
        """Counted so that the middle of the model's first sample is 0."""
        return edge / self.per_sample - 0.5

    def top(self, edge: Any, origin_ms: Array | float) -> NDArray[Any]:
        if self.profile.step_ms is None:
            return self.profile.position(edge, origin_ms)
        return self.profile.position(self.in_samples(edge), origin_ms)

    def base(self, edge: Any, origin_ms: Array | float) -> NDArray[Any]:
        if self.profile.step_ms is None:
            return self.profile.position(edge - 1, origin_ms)
        return self.top(edge, origin_ms)

    def tops_within(self, bounds: Span) -> range:
        first = self.profile.margin * self.per_sample
        return self._edges(bounds, first, self.top(first, self.profile.start_ms), "zones.top")

    def bases_within(self, bounds: Span) -> range:
        first = self.profile.margin * self.per_sample + 1
        return self._edges(bounds, first, self.base(first, self.profile.start_ms), "zones.base")

    def _edges(self, bounds: Span, first: int, position: Any, key: str) -> range:
        count, unit = self.profile.samples * self.per_sample, self.profile.unit
        found = _within(bounds, float(position), self.step, count, unit, key)
        return range(found.start + first, found.stop + first)


def _within(bounds: Span, first: float, step: float, count: int, unit: str, key: str) -> range:
    """Which of `count` evenly spaced positions lie within the bounds of the setting `key`."""
    low = math.ceil((bounds.low - first) / step - 1e-6)
    high = math.floor((bounds.high - first) / step + 1e-6)
    given = f"{key} is [{bounds.low:g}, {bounds.high:g}]"
    if bounds.low > bounds.high:
        raise ConfigError(f"{given}, which is empty. Put the smaller value first.")
    if low < 0 or high >= count:
        last = first + (count - 1) * step
        raise ConfigError(
            f"{given}, but the trace allows only {first:g} to {last:g} ({unit}). Narrow "
            "the range or widen the window; with a horizon, both count from it."
        )
    if low > high:
        advice = "ms, not seconds" if unit == "ms" else unit
        raise ConfigError(
            f"{given}, which holds no position: the nearest are {first + step * high:g} and "
            f"{first + step * low:g}. Widen the range, and give it in {advice}."
        )
    return range(low, high + 1)
