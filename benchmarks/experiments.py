"""Experiments against known truth. `accuracy.py` prints them, and the tests hold them to bounds."""

import numpy as np

import seisinv
from benchmarks.common import OPERATOR
from seisinv.core import wavelet
from seisinv.core.arrays import rms
from seisinv.core.covariance import correlation_matrix
from seisinv.core.gaussian import LinearModel
from seisinv.core.scale import InverseGamma
from seisinv.core.zones.basis import StepBasis
from seisinv.core.zones.grid import ZoneGrid
from seisinv.core.zones.likelihood import Contrast, ZoneLikelihood
from seisinv.core.zones.posterior import ZoneModel
from seisinv.core.zones.prior import ZonePrior

SAMPLES = np.arange(101)
PRIOR = correlation_matrix("exponential", 101, 20)
TUNING = 9
"""Samples from trough to peak of the exercise's wavelet."""


def _backgrounds(operator, count, rng):
    profiles = rng.standard_normal((count, 101)) @ np.linalg.cholesky(PRIOR).T
    return profiles @ operator.T + rng.normal(0, 0.2, (count, 101))


def calibration(count, contrast_sd, integrate_scale, seed=0):
    """Draw everything from the exercise's prior, and see how often the posterior is right.

    Gives the coverage of the central 50, 80 and 95% thickness intervals, and for ten bins of
    `p_no_zone` the count, its mean, and the share of traces that had no zone.
    """
    rng, operator = np.random.default_rng(seed), np.loadtxt(OPERATOR)
    grid = ZoneGrid(range(29, 60), range(40, 71))
    truth, has_zone = rng.integers(len(grid), size=count), rng.random(count) < 0.5
    root = np.sqrt(1.5 / rng.gamma(2.5, size=(count, 1))) if integrate_scale else 1.0
    contrast = -5 + root * contrast_sd * rng.standard_normal((count, 1))
    inside = (grid.top[truth, None] <= SAMPLES) & (grid.base[truth, None] > SAMPLES)
    traces = (
        root * _backgrounds(operator, count, rng)
        + (contrast * inside * has_zone[:, None]) @ operator.T
    )
    scale = InverseGamma(2.5, 1.5) if integrate_scale else None
    likelihood = ZoneLikelihood(
        LinearModel(operator, PRIOR, 0.04 * np.eye(101)),
        StepBasis.between_samples(grid, operator),
        Contrast.of(-5.0, contrast_sd),
        scale,
    )
    zones = ZoneModel([likelihood], ZonePrior.even(grid, 0.5))
    posterior = zones.posterior(likelihood.evidence(traces))

    # A random point within the true thickness's own probability is uniform, even on a grid.
    at = grid.thickness[truth] - 1, np.arange(count)
    rank = (posterior.thickness.cumsum(axis=0)[at] - rng.random(count) * posterior.thickness[at])[
        has_zone
    ]
    coverage = {level: np.mean(np.abs(rank - 0.5) < level / 2) for level in (0.5, 0.8, 0.95)}
    bins = np.minimum(posterior.p_no_zone * 10, 9).astype(int)
    counts = np.bincount(bins)
    return (
        coverage,
        counts,
        np.bincount(bins, posterior.p_no_zone) / counts,
        np.bincount(bins, ~has_zone) / counts,
    )


def wedge(gain=1.0, phase_deg=0.0, contrast_sd=0.0, thicknesses=range(1, TUNING), each=300):
    """Rms thickness error in samples: of seisinv, and of picking trough to peak.

    The data have the stated gain and phase; the inversion assumes the exercise's operator.
    """
    rng = np.random.default_rng(0)
    lags = SAMPLES[:, None] - SAMPLES[:-1] - 0.5
    real = (
        0.25 * gain * wavelet.ricker(lags, 24, np.radians(phase_deg)) @ np.diff(np.eye(101), axis=0)
    )
    thickness = np.repeat(thicknesses, each)
    zones = -5.0 * ((SAMPLES >= 44) & (44 + thickness[:, None] > SAMPLES))
    traces = zones @ real.T + _backgrounds(real, len(zones), rng)
    result = seisinv.zones(traces, operator=OPERATOR, set={"zones.contrast_sd": contrast_sd})
    # The picker is told where to look: the trough near the top, then the peak that follows it.
    trough = 34 + traces[:, 34:51].argmin(axis=1)
    follows = (trough[:, None] < SAMPLES) & (np.maximum(50, 50 + thickness[:, None]) + 6 >= SAMPLES)
    peak = np.where(follows, traces, -np.inf).argmax(axis=1)
    covered = (result["thickness_q10"] <= thickness) & (thickness <= result["thickness_q90"])
    return {
        "error": rms(result["mean_thickness"] - thickness),
        "bias": float(np.mean(result["mean_thickness"] - thickness)),
        "coverage": float(covered.mean()),
        "picking_error": rms(peak - trough - thickness),
    }
