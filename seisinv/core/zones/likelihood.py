"""The likelihood of each candidate zone, in constant work per candidate.

A zone adds a contrast `δ ~ N(δ0, T)` to its samples, with an element for each parameter of the
profile. Its response `U` is a difference of two rows of a basis, so `b = UᵀS⁺r` is a difference of
numbers that are computed once a trace, and `G = UᵀS⁺U` is shared by all traces. "No zone" is the
candidate with `U = 0`. Arrays here hold a trace in each column.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seisinv.core.arrays import Array, Indices, Mask, at, squared_norms
from seisinv.core.gaussian import ROUNDING, DataModel, log_normal_density
from seisinv.core.scale import InverseGamma
from seisinv.core.zones.grid import ZoneBasis
from seisinv.errors import ModelError

Candidates = slice | Indices
"""The same candidates for all traces or, as a (candidates, traces) array, each trace's own."""

ALL = slice(None)


@dataclass(frozen=True)
class Contrast:
    """What a zone adds to each parameter of the profile. It is drawn anew at each trace."""

    mean: Array
    covariance: Array

    @classmethod
    def of(cls, mean: ArrayLike, sd: ArrayLike = 0.0) -> "Contrast":
        """With independent elements."""
        means = np.atleast_1d(np.asarray(mean, float))
        return cls(means, np.diag(np.broadcast_to(np.square(sd, dtype=float), means.shape)))

    @property
    def sd(self) -> Array:
        return np.sqrt(np.diag(self.covariance))

    @property
    def size(self) -> float:
        """The length of its mean, or its spread if that is more."""
        return float(max(np.linalg.norm(self.mean), np.linalg.norm(self.sd)))

    def times(self, factor: float) -> "Contrast":
        return Contrast(factor * self.mean, factor**2 * self.covariance)


@dataclass(frozen=True)
class Projection:
    """All that the likelihood needs of residuals in one subspace."""

    values: Array
    """(traces, dimensions)."""
    distance: Array
    """Squared norm, (traces,)."""
    at_edges: Array
    """Products with the response to a step at each edge, (parameters, edges, traces)."""

    def __getitem__(self, traces: slice | Indices) -> "Projection":
        return Projection(self.values[traces], self.distance[traces], self.at_edges[..., traces])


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
    """With the parameters on a further, first axis."""
    contrast_covariance: Array
    """With them on two. In units of the scale, if that is unknown."""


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
        self.model, self.basis, self.contrast, self.scale = model, basis, contrast, scale
        self.grid = grid = basis.grid
        # "No zone" has the same edge for top and base.
        self._upper = np.append(grid.top_edges.start + grid.top_index, 0)
        self._lower = np.append(grid.base_edges.start + grid.base_index, 0)

        steps = basis.responses.swapaxes(1, 2)
        self.whitened_steps = model.whitener @ steps
        self.energy = self._energies(self.whitened_steps)
        """`G` for each candidate, (candidates, parameters, parameters)."""
        widening = np.eye(len(steps)) + self.energy @ contrast.covariance
        self.log_widening = np.linalg.slogdet(widening)[1]
        self.left_over = contrast.covariance @ np.linalg.inv(widening)
        """The contrast's covariance given the data, `V = T (I + G T)⁻¹`."""
        self.expected_match = self.energy @ contrast.mean
        """`G δ0`."""

        self._null_steps = model.null_space @ steps
        self._null_energy = self._energies(self._null_steps).trace(axis1=1, axis2=2)
        reach = contrast.size**2 * self._null_energy
        self._leaves_range = reach > model.samples * (ROUNDING * model.data_sd) ** 2
        self.is_constrained = bool(self._leaves_range.any())
        """Whether some zone changes data that neither prior nor noise can change."""
        if self.is_constrained and len(steps) > 1:
            raise ModelError(
                "Zones in angle stacks need noise in every sample. Give it a variance."
            )

    def _energies(self, steps: Array) -> Array:
        gram = np.moveaxis(steps.swapaxes(1, 2)[:, None] @ steps, (0, 1), (2, 3))
        upper, lower = self._upper, self._lower
        energy = gram[lower, lower] - gram[lower, upper] - gram[upper, lower] + gram[upper, upper]
        diagonal = np.arange(len(steps))
        energy[:, diagonal, diagonal] = np.maximum(energy[:, diagonal, diagonal], 0.0)
        return energy

    @cached_property
    def separation(self) -> Array:
        """How many standard deviations each zone's data typically lie from those of no zone."""
        moment = np.outer(self.contrast.mean, self.contrast.mean) + self.contrast.covariance
        return np.sqrt(np.maximum((self.energy[self.grid.zones] * moment).sum(axis=(1, 2)), 0.0))

    def evidence(self, residuals: Array) -> Evidence:
        """Reduce residuals from the prior mean, (traces, samples), to one number an edge."""

        def project(values: Array, steps: Array) -> Projection:
            return Projection(values, squared_norms(values), steps.swapaxes(1, 2) @ values.T)

        model = self.model
        if not self.is_constrained:
            return Evidence(project(model.whiten(residuals), self.whitened_steps))
        return Evidence(
            project(model.whitening.after(residuals), self.whitened_steps),
            project(residuals @ model.null_space.T, self._null_steps),
            model.slack(residuals),
        )

    def _match(self, projection: Projection, candidates: Candidates) -> Array:
        """`b` for the candidates, (parameters, candidates, traces)."""
        upper, lower, c = self._upper[candidates], self._lower[candidates], projection.at_edges
        if upper.ndim == 2:
            traces = np.arange(c.shape[2])
            return at(c, lower, traces) - at(c, upper, traces)
        match = c.take(lower, axis=1)
        match -= c.take(upper, axis=1)
        return match

    def fitted(self, candidates: Indices, contrasts: Array) -> Array:
        """The whitened response to each trace's own candidate and contrast, (traces, rank)."""
        steps = self.whitened_steps
        responses = steps[..., self._lower[candidates]] - steps[..., self._upper[candidates]]
        return np.einsum("prt,pt->tr", responses, contrasts)

    def score(self, evidence: Evidence, candidates: Candidates = ALL) -> Scores:
        """By `Q = q − δ0ᵀG δ0 − (δ0 + e)ᵀ(b − G δ0)`, `e` being the contrast's mean given data."""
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
        """The noise-free part of the data must equal the contrast times the zone's own."""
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
    """(p, p, candidates, traces or 1) times (p, candidates, traces), for each of the last two."""
    if len(vectors) > 1 and matrices.shape[-1] == 1:
        return (np.moveaxis(matrices[..., 0], 2, 0) @ vectors.swapaxes(0, 1)).swapaxes(0, 1)
    return reduce(np.add, (matrices[:, p] * each for p, each in enumerate(vectors)))


def _by_trace(constants: NDArray[Any], candidates: Candidates) -> NDArray[Any]:
    """The constants of some candidates, with a second axis that broadcasts over traces."""
    if isinstance(candidates, slice) or candidates.ndim == 1:
        return constants[candidates][:, None]
    return constants[candidates]
