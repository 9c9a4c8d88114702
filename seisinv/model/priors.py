"""The covariances of the profile and of the noise."""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array
from seisinv.core.covariance import autoregressive_matrix, correlation_matrix
from seisinv.model.axis import ProfileAxis


@dataclass(frozen=True)
class StationaryPrior:
    variance: float
    correlation: str
    range: float
    """In the axis's unit."""

    def covariance(self, axis: ProfileAxis) -> Array:
        return self.variance * correlation_matrix(
            self.correlation, axis.size, self.range / axis.step
        )


@dataclass(frozen=True)
class MatrixPrior:
    """Over the window, and held at its ends through the margins; or over the whole model."""

    values: Array

    def covariance(self, axis: ProfileAxis) -> Array:
        return np.pad(self.values, (axis.size - len(self.values)) // 2, "edge")


Prior = StationaryPrior | MatrixPrior


@dataclass(frozen=True)
class StationaryNoise:
    variance: float
    autoregression: tuple[float, ...] = ()

    def covariance(self, samples: int) -> Array:
        return self.variance * autoregressive_matrix(np.array(self.autoregression), samples)


@dataclass(frozen=True)
class MatrixNoise:
    values: Array

    def covariance(self, samples: int) -> Array:
        return self.values


Noise = StationaryNoise | MatrixNoise
