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


@dataclass(frozen=True)
class ElasticPrior:
    """Several parameters with one correlation in time."""

    between: Array
    """Their covariance at one time."""
    correlation: str
    range: float
    of_zones: Array | None = None
    """What zones add to the whole covariance, if it allows for them."""

    def covariance(self, axis: ProfileAxis) -> Array:
        in_time = StationaryPrior(1.0, self.correlation, self.range)
        layering = np.kron(self.between, in_time.covariance(axis))
        return layering if self.of_zones is None else layering + self.of_zones


Prior = StationaryPrior | MatrixPrior | ElasticPrior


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


@dataclass(frozen=True)
class StackNoise:
    """Several stacks with noise of one colour."""

    between: Array
    """Its covariance between the stacks, at one time."""
    autoregression: tuple[float, ...] = ()

    def covariance(self, samples: int) -> Array:
        return np.kron(self.between, StationaryNoise(1.0, self.autoregression).covariance(samples))


Noise = StationaryNoise | MatrixNoise | StackNoise
