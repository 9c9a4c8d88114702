"""The singular value decomposition `A = U Λ Vᵀ`, which splits the problem into scalar ones."""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array, squared_norms
from seisinv.core.gaussian import LinearModel


@dataclass(frozen=True)
class Decomposition:
    """Vectors are columns, in order of falling singular value."""

    data_vectors: Array
    values: Array
    profile_vectors: Array
    noise_level: Array
    """Noise sd along each data vector, over the prior's sd: the value that gives equal signal."""
    prior_variance: Array
    """These are variances of the profile's coordinate along each profile vector."""
    variance_reduction: Array
    """The share of that variance which the data remove: `1 − vᵀ P v / vᵀ Σm v`."""
    rank: int
    errors: dict[str, float]
    """The largest departure from each identity that the decomposition should satisfy."""


def decompose(model: LinearModel) -> Decomposition:
    """Decompose the operator, with the first large element of each profile vector positive."""
    operator = model.operator
    u, values, vt = np.linalg.svd(operator, full_matrices=False)
    size = np.abs(vt)
    leading = (size > 0.5 * size.max(axis=1, keepdims=True)).argmax(axis=1)
    signs = np.sign(vt[np.arange(len(vt)), leading])
    u, v = u * signs, vt.T * signs
    noise = np.maximum((u * (model.noise_covariance @ u)).sum(axis=0), 0.0)
    prior = np.diag(model.prior_covariance).mean()
    along = np.maximum((v * (model.prior_covariance @ v)).sum(axis=0), 0.0)
    removed = squared_norms((model.loading @ v).T)
    is_uncertain = along > along.max() * len(v) * np.finfo(float).eps
    reduction = np.divide(removed, along, out=np.zeros(len(along)), where=is_uncertain)
    identity = np.eye(len(values))
    return Decomposition(
        u,
        values,
        v,
        noise_level=np.sqrt(noise / prior) if prior > 0 else np.full(len(values), np.inf),
        prior_variance=along,
        variance_reduction=np.minimum(reduction, 1.0),
        rank=int((values > values[0] * max(operator.shape) * np.finfo(float).eps).sum()),
        errors={
            "reconstruction_error": float(np.abs(operator - (u * values) @ v.T).max()),
            "u_orthogonality_error": float(np.abs(u.T @ u - identity).max()),
            "v_orthogonality_error": float(np.abs(v.T @ v - identity).max()),
        },
    )
