"""The linear-Gaussian model `d = A m + e`, conditioned exactly even where it is singular."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg

from seisinv.core.arrays import Array, squared_norms
from seisinv.core.banded import Banded
from seisinv.errors import ModelError

ROUNDING = 1e-5
"""How far, relative to its size, a trace stored with six digits may lie off a singular model."""

OUTSIDE_RANGE = (
    "The data lie outside the range of the data covariance A Σm Aᵀ + Σe, so the model gives "
    "them no probability. Give the noise a positive variance, or check the operator."
)


class Gaussian(NamedTuple):
    """Many Gaussians that share a covariance: `mean` is (traces, size)."""

    mean: Array
    covariance: Array

    @property
    def sd(self) -> Array:
        """The standard deviation of each component, (size,)."""
        return np.sqrt(np.maximum(np.diag(self.covariance), 0.0))


def square_root(covariance: Array) -> Array:
    """Give the symmetric root. It is unique, so a seed gives the same draws on every machine."""
    values, vectors = np.linalg.eigh(covariance)
    return (vectors * np.sqrt(np.where(values > _zero_level(values), values, 0.0))) @ vectors.T


def _zero_level(eigenvalues: Array) -> float:
    return float(len(eigenvalues) * np.finfo(float).eps * max(eigenvalues[-1], 0.0))


class Factors(NamedTuple):
    """A covariance `S`, taken apart."""

    whitener: Array
    """`W` with `WᵀW = S⁺`."""
    null_space: Array
    """An orthonormal basis, in rows."""
    log_determinant: float
    """It counts only the eigenvalues that are not zero."""


def factorise(covariance: Array) -> Factors:
    """Factorise by Cholesky where the matrix is safely regular, and else by its eigenvectors."""
    size = len(covariance)
    lower, failed = linalg.lapack.dpotrf(covariance, lower=True)
    if not failed:
        whitener = linalg.lapack.dtrtri(lower, lower=True)[0]
        # Cholesky can succeed on a singular matrix; this bounds the condition number.
        condition = squared_norms(whitener).sum() * np.abs(covariance).sum(axis=1).max()
        if condition * size * np.finfo(float).eps < 1:
            log_determinant = 2 * float(np.log(np.diag(lower)).sum())
            return Factors(whitener, np.empty((0, size)), log_determinant)
    values, vectors = np.linalg.eigh(covariance)
    kept = values > _zero_level(values)
    whitener = (vectors[:, kept] / np.sqrt(values[kept])).T
    return Factors(whitener, vectors[:, ~kept].T, float(np.log(values[kept]).sum()))


class DataModel:
    """Residuals `r ~ N(0, S)`, with `S` factorised once. Batches hold a trace in each row."""

    def __init__(self, data_covariance: Array) -> None:
        self.data_covariance = data_covariance
        self.data_sd = float(np.sqrt(max(np.diag(data_covariance).max(), 0.0)))
        if not 1e-100 < self.data_sd < 1e100:
            raise ModelError(
                f"The model gives the data a standard deviation of {self.data_sd:g}. "
                "Check the operator, prior.variance and noise.variance."
            )
        self.whitener, self.null_space, self.log_determinant = factorise(data_covariance)
        self.rank, self.samples = self.whitener.shape

    @cached_property
    def whitening(self) -> Banded:
        """The map from residuals to whitened ones, whatever lies outside the range of `S`."""
        return Banded(self.whitener.T)

    @cached_property
    def single_whitening(self) -> Banded | None:
        """The same in single precision, if that leaves a whitened value an error below 1e-5."""
        amplification = self.data_sd * np.sqrt(squared_norms(self.whitener).max())
        if len(self.null_space) or amplification > 100 or not 1e-15 < self.data_sd < 1e15:
            return None
        return Banded(self.whitener.T.astype(np.float32), 1e-6 / self.data_sd)

    def slack(self, residuals: Array) -> Array:
        """Give the squared distance from the range of `S` that rounding can explain, (traces,)."""
        return ROUNDING**2 * (squared_norms(residuals) + self.samples * self.data_sd**2)

    def whiten(self, residuals: Array) -> Array:
        """Turn residuals into independent standard normal values, (traces, rank)."""
        if len(self.null_space):
            outside = squared_norms(residuals @ self.null_space.T)
            if (outside > self.slack(residuals)).any():
                raise ModelError(OUTSIDE_RANGE)
        return self.whitening.after(residuals)

    @cached_property
    def precision(self) -> Array:
        """The pseudo-inverse `S⁺`."""
        return self.whitener.T @ self.whitener

    @cached_property
    def _colouring(self) -> Array:
        return self.whitener @ self.data_covariance

    def colour(self, whitened: Array) -> Array:
        """Give the residuals that whitened ones came from."""
        return whitened @ self._colouring

    def loudness(self, residuals: Array) -> Array:
        """Give the power of each trace, where 1 is expected."""
        return squared_norms(residuals) / np.trace(self.data_covariance)

    def log_evidence(self, distance: Array) -> Array:
        """Give `log p(d)` from the squared norm of the whitened residuals."""
        return log_normal_density(distance, self.rank, self.log_determinant)


class LinearModel(DataModel):
    """An operator with its prior and noise covariances.

    With `S = A Σm Aᵀ + Σe` and `r = d − A μ`, the posterior is `N(μ + K r, Σm − K A Σm)`,
    where `K = Σm Aᵀ S⁺`.

    >>> model = LinearModel(np.eye(2), np.array([[1, 0.8], [0.8, 1]]), np.diag([1.0, 0.0]))
    >>> model.condition(np.array([[1.0, 2.0]]), np.zeros(2)).mean.round(5)
    array([[1.44118, 2.     ]])
    """

    def __init__(self, operator: Array, prior_covariance: Array, noise_covariance: Array) -> None:
        self.operator = operator
        self.forward = Banded(operator.T)
        """From profiles to data."""
        self.prior_covariance = prior_covariance
        self.noise_covariance = noise_covariance
        with np.errstate(over="ignore", invalid="ignore"):
            self._cross_covariance = self.forward.after(prior_covariance)
            data_covariance = self.forward.after(self._cross_covariance.T) + noise_covariance
        super().__init__(data_covariance)

    @cached_property
    def loading(self) -> Array:
        """The matrix `W A Σm`, which turns whitened residuals into the update of the mean."""
        return self.whitening.after(self._cross_covariance).T

    @cached_property
    def posterior_covariance(self) -> Array:
        """The same for every trace, (size, size)."""
        return self.prior_covariance - self.loading.T @ self.loading

    @cached_property
    def posterior_variance(self) -> Array:
        """The diagonal of the posterior covariance, without the rest, (size,)."""
        return np.maximum(np.diag(self.prior_covariance) - squared_norms(self.loading.T), 0.0)

    @cached_property
    def signal_band(self) -> Array:
        """The whitened directions, as columns, with a tenth or more of the best signal to noise."""
        noise_share = self.whitening.after(self.whitening.after(self.noise_covariance).T)
        shares, directions = np.linalg.eigh(noise_share)
        ratios = 1 / np.clip(shares, 1e-12, 1.0) - 1
        return directions[:, ratios >= 0.1 * ratios.max()]

    def residuals(self, data: Array, prior_mean: Array) -> Array:
        """Give `d − A μ`, for one prior mean or one for each trace."""
        if not prior_mean.any():
            return data
        return data - self.forward.after(prior_mean)

    def condition(self, data: Array, prior_mean: Array) -> Gaussian:
        """Give the posterior of the profile under each trace."""
        whitened = self.whiten(self.residuals(data, prior_mean))
        return Gaussian(prior_mean + whitened @ self.loading, self.posterior_covariance)


def log_normal_density(distance: Array, rank: Array | int, log_determinant: Array | float) -> Array:
    """Give the log density of a Gaussian at a squared Mahalanobis distance."""
    density = -0.5 * distance
    density -= 0.5 * (rank * np.log(2 * np.pi) + log_determinant)
    return density
