"""The exact likelihood of each candidate zone.

A zone's response is `U δ`, with parameters `δ ~ N(δ0, T)` that are drawn anew at each trace. For a
box they are its contrasts. Only the matches `b = UᵀS⁺r` depend on the trace: `G = UᵀS⁺U` is shared
by all. Arrays here hold a trace in each column.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seisinv.core.arrays import Array, Indices, Mask, squared_norms
from seisinv.core.gaussian import ROUNDING, DataModel, log_normal_density, square_root
from seisinv.core.scale import InverseGamma
from seisinv.core.zones.basis import Candidates, ZoneBasis, gram
from seisinv.errors import ModelError

ALL = slice(None)


@dataclass(frozen=True)
class Contrast:
    """What a zone adds to each parameter of the profile, and any factors on its type log."""

    mean: Array
    covariance: Array

    @classmethod
    def of(cls, mean: ArrayLike, sd: ArrayLike = 0.0) -> "Contrast":
        """Make a contrast whose elements are independent."""
        means = np.atleast_1d(np.asarray(mean, float))
        return cls(means, np.diag(np.broadcast_to(np.square(sd, dtype=float), means.shape)))

    @property
    def sd(self) -> Array:
        return np.sqrt(np.diag(self.covariance))

    @property
    def size(self) -> float:
        """The length of its mean, or its spread if that is more."""
        return float(max(np.linalg.norm(self.mean), np.linalg.norm(self.sd)))

    @property
    def moment(self) -> Array:
        """The expected outer product."""
        return np.outer(self.mean, self.mean) + self.covariance

    def times(self, factor: float) -> "Contrast":
        return Contrast(factor * self.mean, factor**2 * self.covariance)


@dataclass(frozen=True)
class Projection:
    """All that the likelihood needs of residuals in one subspace."""

    values: Array
    """(traces, dimensions)."""
    distance: Array
    """Squared norm, (traces,)."""
    products: Array
    """What the basis makes its matches from, with the traces on the last axis."""

    def __getitem__(self, traces: slice | Indices) -> "Projection":
        return Projection(self.values[traces], self.distance[traces], self.products[..., traces])


@dataclass(frozen=True)
class Evidence:
    """A batch of traces reduced to what zones are scored on."""

    whitened: Projection
    noise_free: Projection | None = None
    """The part outside the range of `S`, where some zones reach there."""
    slack: Array | None = None

    def __len__(self) -> int:
        return len(self.whitened.distance)

    def __getitem__(self, traces: slice | Indices) -> "Evidence":
        if self.noise_free is None or self.slack is None:
            return Evidence(self.whitened[traces])
        return Evidence(self.whitened[traces], self.noise_free[traces], self.slack[traces])


class Scores(NamedTuple):
    """Each field is (candidates, traces), or broadcasts to it."""

    log_likelihood: Array
    distance: Array
    """The whitened sum of squares `Q`; infinite for a candidate that the data rule out."""
    rank: Array | int
    contrast_mean: Array
    """The contrast's posterior mean, with the parameters on a further, first axis."""
    contrast_covariance: Array
    """Its covariance, with them on two. It is in units of the scale, if that is unknown."""


class _Fit(NamedTuple):
    distance: Array
    rank: Array | int
    log_determinant: Array
    mean: Array
    covariance: Array


class ZoneLikelihood:
    """`p(d | zone)` on a grid, with the contrast and, if given, the scale integrated out."""

    def __init__(
        self,
        model: DataModel,
        basis: ZoneBasis,
        contrast: Contrast,
        scale: InverseGamma | None = None,
    ) -> None:
        self.model, self.grid, self.contrast, self.scale = model, basis.grid, contrast, scale
        self.basis = basis.transformed(model.whitener)
        """The whitened responses."""
        self.energy = self.basis.energies()
        """`G` for each candidate, (candidates, parameters, parameters)."""
        root = square_root(contrast.covariance)
        widening = np.linalg.cholesky(np.eye(len(root)) + root.T @ self.energy @ root)
        self.log_widening = 2 * np.log(np.diagonal(widening, axis1=1, axis2=2)).sum(axis=1)
        self.left_over_roots = np.linalg.inv(widening) @ root.T
        self.left_over = self.left_over_roots.swapaxes(1, 2) @ self.left_over_roots
        """The contrast's covariance given the data, `V = T (I + G T)⁻¹`, which is `RᵀR` in the
        roots `R`."""
        self.expected_match = self.energy @ contrast.mean
        """`G δ0`."""

        self._null_basis = basis.transformed(model.null_space)
        self._null_energy = self._null_basis.energies().trace(axis1=1, axis2=2)
        reach = contrast.size**2 * self._null_energy
        self._leaves_range = reach > model.samples * (ROUNDING * model.data_sd) ** 2
        self.is_constrained = bool(self._leaves_range.any())
        """Whether some zone changes data that neither prior nor noise can change."""
        self.is_quadratic = scale is None and not self.is_constrained
        """Whether the log-likelihood is a quadratic in the matches."""
        if self.is_constrained and len(contrast.mean) > 1:
            raise ModelError(
                "Zones in angle stacks need noise in every sample. Give it a variance."
            )

    def _expected(self, energies: Array) -> Array:
        return np.maximum(np.tensordot(energies, self.contrast.moment), 0.0)

    @property
    def strength(self) -> Array:
        """The expected squared length of each candidate's whitened response."""
        return self._expected(self.energy)

    @cached_property
    def separation(self) -> Array:
        """How many standard deviations each zone's data typically lie from those of no zone."""
        return np.sqrt(self._expected(self.basis.departures()))

    @cached_property
    def edge_precision(self) -> float:
        """The precision of a base, in edges: the squared separation of adjacent ones."""
        upper, lower = self.grid.numbers[:, :-1].ravel(), self.grid.numbers[:, 1:].ravel()
        pairs = np.flatnonzero(np.minimum(upper, lower) >= 0)
        if not len(pairs):
            return 1.0
        pairs = pairs[:: 1 + len(pairs) // 200]
        changes = self.basis.of(lower[pairs]) - self.basis.of(upper[pairs])
        return float(np.median(self._expected(gram(changes))))

    def evidence(self, residuals: Array) -> Evidence:
        """Reduce residuals from the prior mean, (traces, samples), to what zones are scored on."""

        def project(values: Array, basis: ZoneBasis) -> Projection:
            return Projection(values, squared_norms(values), basis.products(values))

        model = self.model
        if not self.is_constrained:
            return Evidence(project(model.whiten(residuals), self.basis))
        return Evidence(
            project(model.whitening.after(residuals), self.basis),
            project(residuals @ model.null_space.T, self._null_basis),
            model.slack(residuals),
        )

    def _match(self, projection: Projection, candidates: Candidates) -> Array:
        """Give `b` for the candidates, (parameters, candidates, traces)."""
        return self.basis.matches(projection.products, candidates)

    def fitted(self, candidates: Indices, contrasts: Array) -> Array:
        """Give the whitened response to each trace's own candidate and contrast, (traces, rank)."""
        return np.einsum("ptr,pt->tr", self.basis.of(candidates), contrasts)

    def response(self, candidates: Indices, contrasts: Array) -> Array:
        """Give the same response in the data's own units, (traces, samples)."""
        unreached = np.einsum("ptr,pt->tr", self._null_basis.of(candidates), contrasts)
        coloured = self.model.colour(self.fitted(candidates, contrasts))
        return coloured + unreached @ self.model.null_space

    def score(self, evidence: Evidence, candidates: Candidates = ALL) -> Scores:
        """Score by `Q = q − δ0ᵀG δ0 − (δ0 + e)ᵀ(b − G δ0)`, where `e` is `δ`'s posterior mean."""
        delta = self.contrast.mean[:, None, None]
        expected = np.moveaxis(_by_trace(self.expected_match, candidates), -1, 0)
        covariance = np.moveaxis(_by_trace(self.left_over, candidates), (-2, -1), (0, 1))
        excess = self._match(evidence.whitened, candidates)
        excess -= expected
        mean = np.zeros_like(expected)
        if self.contrast.covariance.any():
            mean = _applied(covariance, excess)
        mean += delta
        excess *= -delta - mean
        distance = reduce(np.add, excess)
        distance -= (delta * expected).sum(axis=0)
        distance += evidence.whitened.distance
        log_determinant = self.model.log_determinant + _by_trace(self.log_widening, candidates)
        fit = _Fit(distance, self.model.rank, log_determinant, mean, covariance)
        if self.is_constrained:
            fit = self._constrained(fit, evidence, candidates)
        np.maximum(fit.distance, 0.0, out=fit.distance)
        density = self.scale.log_evidence if self.scale else log_normal_density
        log_likelihood = density(fit.distance, fit.rank, fit.log_determinant)
        return Scores(log_likelihood, fit.distance, fit.rank, fit.mean, fit.covariance)

    def _constrained(self, fit: _Fit, evidence: Evidence, candidates: Candidates) -> _Fit:
        """Require the noise-free part of the data to equal the contrast times the zone's own."""
        assert evidence.noise_free is not None and evidence.slack is not None
        delta, tau2 = self.contrast.mean.item(), self.contrast.covariance.item()
        q0, b0 = evidence.noise_free.distance, self._match(evidence.noise_free, candidates)[0]
        g0 = _by_trace(self._null_energy, candidates)
        possible: Mask | bool = True
        if tau2 > 0:
            # That fixes the contrast, and gives such a zone one more dimension. Data with
            # no such part have, in comparison, infinite density under the other zones.
            pinned = _by_trace(self._leaves_range, candidates)
            g, g0 = _by_trace(self.energy[:, 0, 0], candidates), np.where(pinned, g0, 1.0)
            b, e = self._match(evidence.whitened, candidates)[0], b0 / g0
            exact = evidence.whitened.distance - e * (2 * b - e * g) + (e - delta) ** 2 / tau2
            widened = self.model.log_determinant + np.log(tau2 * g0)
            fit = _Fit(
                np.where(pinned, exact, fit.distance),
                fit.rank + pinned * 1.0,
                np.where(pinned, widened, fit.log_determinant),
                np.where(pinned, e, fit.mean),
                np.where(pinned, 0.0, fit.covariance),
            )
            possible = ~pinned | (q0 > evidence.slack)
            b0, g0 = b0 * pinned, g0 * pinned
        missed = q0 - fit.mean[0] * (2 * b0 - fit.mean[0] * g0)
        is_matched = possible & (missed <= evidence.slack)
        return fit._replace(distance=np.where(is_matched, fit.distance, np.inf))


def _applied(matrices: Array, vectors: Array) -> Array:
    """Multiply (p, p, candidates, traces or 1) by (p, candidates, traces), pair by pair."""
    if len(vectors) > 1 and matrices.shape[-1] == 1:
        return (np.moveaxis(matrices[..., 0], 2, 0) @ vectors.swapaxes(0, 1)).swapaxes(0, 1)
    return reduce(np.add, (matrices[:, p] * each for p, each in enumerate(vectors)))


def _by_trace(constants: NDArray[Any], candidates: Candidates) -> NDArray[Any]:
    """Take the constants of some candidates, with a second axis that broadcasts over traces."""
    if isinstance(candidates, slice) or candidates.ndim == 1:
        return constants[candidates][:, None]
    return constants[candidates]
