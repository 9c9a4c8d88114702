"""The likelihood of each candidate zone, in constant work per candidate.

A zone adds a contrast `δ ~ N(δ0, τ²)` to its samples. Its response `u` is a difference of two
rows of a basis, so `b = uᵀS⁺r` is a difference of two numbers that
are computed once a trace, and `g = uᵀS⁺u` is shared by all traces. "No zone" is the
candidate with `u = 0`. Arrays here hold a trace in each column.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Indices, Mask, squared_norms
from seisinv.core.gaussian import ROUNDING, DataModel, log_normal_density
from seisinv.core.grid import ZoneBasis
from seisinv.core.scale import InverseGamma

Candidates = slice | Indices
"""The same candidates for all traces or, as a (candidates, traces) array, each trace's own."""

ALL = slice(None)


@dataclass(frozen=True)
class Contrast:
    """What a zone adds to the profile: `δ ~ N(mean, sd²)`, anew at each trace."""

    mean: float
    sd: float = 0.0


@dataclass(frozen=True)
class Projection:
    """All that the likelihood needs of residuals in one subspace."""

    values: Array
    """(traces, dimensions)."""
    distance: Array
    """Squared norm, (traces,)."""
    at_edges: Array
    """Products with the response to a step at each edge, (edges, traces)."""

    def __getitem__(self, traces: slice | Indices) -> "Projection":
        return Projection(self.values[traces], self.distance[traces], self.at_edges[:, traces])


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


@dataclass(frozen=True)
class Scores:
    """Each field is (candidates, traces), or broadcasts to it."""

    log_likelihood: Array
    distance: Array
    """The whitened sum of squares `Q`; infinite for a candidate that the data rule out."""
    rank: Array | int
    contrast_mean: Array
    contrast_variance: Array
    """In units of the scale, if that is unknown."""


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

        self.whitened_steps = model.whitener @ basis.responses.T
        self.energy = self._energies(self.whitened_steps)
        """`g` for each candidate."""
        self._null_steps = model.null_space @ basis.responses.T
        self._null_energy = self._energies(self._null_steps)
        reach = max(abs(contrast.mean), contrast.sd) ** 2 * self._null_energy
        self._leaves_range = reach > model.samples * (ROUNDING * model.data_sd) ** 2
        self.is_constrained = bool(self._leaves_range.any())
        """Whether some zone changes data that neither prior nor noise can change."""

    def _energies(self, steps: Array) -> Array:
        gram = steps.T @ steps
        upper, lower = self._upper, self._lower
        return np.maximum(gram[lower, lower] - 2 * gram[lower, upper] + gram[upper, upper], 0.0)

    def evidence(self, residuals: Array) -> Evidence:
        """Reduce residuals from the prior mean, (traces, samples), to one number an edge."""

        def project(values: Array, steps: Array) -> Projection:
            return Projection(values, squared_norms(values), steps.T @ values.T)

        model = self.model
        if not self.is_constrained:
            return Evidence(project(model.whiten(residuals), self.whitened_steps))
        return Evidence(
            project(model.whitening.after(residuals), self.whitened_steps),
            project(residuals @ model.null_space.T, self._null_steps),
            model.slack(residuals),
        )

    def _match(self, projection: Projection, candidates: Candidates) -> Array:
        """`b` for the candidates."""
        upper, lower, c = self._upper[candidates], self._lower[candidates], projection.at_edges
        if upper.ndim == 2:
            return np.take_along_axis(c, lower, 0) - np.take_along_axis(c, upper, 0)
        match = c[lower]
        match -= c[upper]
        return match

    def responses(self, candidates: Indices, directions: Array) -> Array:
        """Each candidate's whitened response along some directions, given as columns."""
        steps = self.whitened_steps.T @ directions
        return steps[self._lower[candidates]] - steps[self._upper[candidates]]

    def score(self, evidence: Evidence, candidates: Candidates = ALL) -> Scores:
        """Score candidates by `Q = q − δ0² g − (δ0 + e)(b − δ0 g)`, `e` being the mean contrast."""
        delta, tau2 = self.contrast.mean, self.contrast.sd**2
        g = _by_trace(self.energy[candidates])
        variance = tau2 / (1 + tau2 * g)
        excess = self._match(evidence.whitened, candidates)
        excess -= delta * g
        mean = variance * excess if tau2 else np.zeros_like(g)
        mean += delta
        distance = np.multiply(excess, -delta - mean, out=excess)
        distance -= delta**2 * g
        distance += evidence.whitened.distance
        log_determinant = self.model.log_determinant + np.log1p(tau2 * g)
        rank: Array | int = self.model.rank

        if evidence.noise_free is not None and evidence.slack is not None:
            # The noise-free part of the data must equal the contrast times the zone's own.
            q0, b0 = evidence.noise_free.distance, self._match(evidence.noise_free, candidates)
            g0 = _by_trace(self._null_energy[candidates])
            possible: Mask | bool = True
            if tau2 > 0:
                # That fixes the contrast, and gives such a zone one more dimension. Data with
                # no such part have, in comparison, infinite density under the other zones.
                pinned = _by_trace(self._leaves_range[candidates])
                g0 = np.where(pinned, g0, 1.0)
                mean, variance = np.where(pinned, b0 / g0, mean), np.where(pinned, 0.0, variance)
                b = self._match(evidence.whitened, candidates)
                exact = evidence.whitened.distance - mean * (2 * b - mean * g)
                distance = np.where(pinned, exact + (mean - delta) ** 2 / tau2, distance)
                widened = self.model.log_determinant + np.log(tau2 * g0)
                log_determinant = np.where(pinned, widened, log_determinant)
                rank = rank + pinned * 1.0
                possible = ~pinned | (q0 > evidence.slack)
                b0, g0 = b0 * pinned, g0 * pinned
            missed = q0 - mean * (2 * b0 - mean * g0)
            distance = np.where(possible & (missed <= evidence.slack), distance, np.inf)

        np.maximum(distance, 0.0, out=distance)
        density = self.scale.log_evidence if self.scale else log_normal_density
        return Scores(density(distance, rank, log_determinant), distance, rank, mean, variance)


def _by_trace(values: NDArray[Any]) -> NDArray[Any]:
    """A candidate's constants, shaped to broadcast over traces."""
    return values[:, None] if values.ndim == 1 else values
