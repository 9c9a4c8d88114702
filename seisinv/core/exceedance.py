"""The exceedance volume `Σ max(c − m, 0)`: how much of the profile lies below a threshold."""

import numpy as np
from scipy import special

from seisinv.core.arrays import Array, pieces


def volume(profiles: Array, threshold: float) -> Array:
    """Give the volume of each profile, whose samples are on the last axis."""
    return np.maximum(threshold - profiles, 0.0).sum(axis=-1)


def expected_volume(mean: Array, sd: Array, threshold: float) -> Array:
    """Give the exact mean `Σ σ (z Φ(z) + φ(z))` of each trace, with `z = (c − mean) / σ`."""
    gap = threshold - mean
    z = np.clip(gap / np.where(sd > 0, sd, 1.0), -40, 40)
    uncertain = gap * special.ndtr(z) + sd * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return np.where(sd > 0, uncertain, np.maximum(gap, 0.0)).sum(axis=-1)


def drawn_volumes(mean: Array, deviations: Array, threshold: float) -> Array:
    """Give the volumes, (traces, draws), of each mean plus each deviation (draws, samples).

    Uses `max(gap − x, 0) = max(gap, x) − x`, which needs one pass over the draws a trace.
    """
    volumes = np.empty((len(mean), len(deviations)))
    ones, gaps = np.ones(mean.shape[1]), threshold - mean
    for draws in pieces(len(deviations), len(ones)):
        part = deviations[draws].T.copy()
        scratch = np.empty_like(part)
        for trace, gap in enumerate(gaps):
            np.dot(ones, np.maximum(part, gap[:, None], out=scratch), out=volumes[trace, draws])
        volumes[:, draws] -= np.dot(ones, part)
    return np.maximum(volumes, 0.0)
