"""The one place where the core's indices meet users' positions."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array
from seisinv.errors import ConfigError

TOP, CENTRE, BASE = -0.5, 0.0, 0.5
"""Where in a sample a position in ms lies. Sample numbers have no such parts."""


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

    def position(self, index: Any, origin_ms: Array | float, part: float = CENTRE) -> NDArray[Any]:
        """Of model samples, in windows that start at `origin_ms`."""
        if self.step_ms is None:
            return np.asarray(index) + 1
        return np.asarray(origin_ms + (index - self.margin + part) * self.step_ms)

    def positions(self, origin_ms: float) -> NDArray[Any]:
        """Of the reported profile."""
        return self.position(np.arange(self.size)[self.window], origin_ms)

    def indices(self, bounds: tuple[float, float], part: float, key: str) -> range:
        """The model samples whose top, centre or base lies within the bounds."""
        first, last = self.position(
            np.array([0, self.samples - 1]) + self.margin, self.start_ms, part
        )
        low = math.ceil((bounds[0] - first) / self.step - 1e-6)
        high = math.floor((bounds[1] - first) / self.step + 1e-6)
        given = f"{key} is [{bounds[0]:g}, {bounds[1]:g}]"
        if bounds[0] > bounds[1]:
            raise ConfigError(f"{given}, which is empty. Put the smaller value first.")
        if low < 0 or high >= self.samples:
            raise ConfigError(
                f"{given}, but the trace allows only {first:g} to {last:g} ({self.unit}). Narrow "
                "the range or widen the window; with a horizon, both count from it."
            )
        if low > high:
            near = first + self.step * np.array([high, low])
            raise ConfigError(
                f"{given}, which holds no position: the nearest are {near[0]:g} and {near[1]:g}. "
                "Widen the range, and give it in "
                f"{self.unit}{', not seconds' * bool(self.step_ms)}."
            )
        return range(low + self.margin, high + self.margin + 1)

    def require_length(self, value: float, key: str) -> float:
        """A length far below one sample was surely meant as seconds."""
        if self.step_ms is not None and 0 < value < min(0.5, self.step_ms / 8):
            raise ConfigError(
                f"{key} is {value:g} ms, far below the sample interval of {self.step_ms:g} ms. "
                "Give it in ms, not seconds."
            )
        return value
