"""An unknown factor `s` on all covariances, with its conjugate inverse-gamma distribution."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from seisinv.core.arrays import Array


@dataclass(frozen=True)
class InverseGamma:
    """Density ∝ `s^(−shape − 1) exp(−scale / s)`. Either parameter may be an array."""

    shape: Array | float
    scale: Array | float

    def updated(self, distance: Array, rank: Array | int) -> "InverseGamma":
        """Give the posterior after `rank` whitened values whose squares sum to `distance`."""
        return InverseGamma(self.shape + rank / 2, self.scale + distance / 2)

    def log_evidence(
        self, distance: Array, rank: Array | int, log_determinant: Array | float
    ) -> Array:
        """Give the Student log density that remains when `s` is integrated out."""
        shape = self.shape + rank / 2
        constant = (
            special.gammaln(shape)
            - special.gammaln(self.shape)
            - rank / 2 * np.log(2 * np.pi * self.scale)
            - log_determinant / 2
        )
        density = distance * (0.5 / self.scale)
        np.log1p(density, out=density)
        density *= -shape
        density += constant
        return density

    @property
    def mean(self) -> Array:
        """The mean, which is infinite where the shape is at most 1."""
        with np.errstate(divide="ignore"):
            return np.divide(self.scale, np.maximum(self.shape - 1, 0.0))

    @property
    def mode(self) -> Array:
        return np.divide(self.scale, self.shape + 1)

    def quantile(self, level: Array | float) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            return self.scale / special.gammainccinv(self.shape, level)

    def density(self, s: Array) -> Array:
        """Give the density, by way of logs, since the constant overflows for a large shape."""
        ratio = self.scale / s
        return np.exp(self.shape * np.log(ratio) - ratio - special.gammaln(self.shape)) / s
