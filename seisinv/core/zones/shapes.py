"""Priors over the top and the thickness that a mean and a standard deviation describe."""

from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array

_ELSEWHERE = 0.005
"""The share of a learned prior that keeps the shape that it had before learning."""


class Moments(NamedTuple):
    mean: float
    sd: float

    @classmethod
    def of(cls, values: Array, weights: Array) -> "Moments":
        mean = np.average(values, weights=weights)
        return cls(float(mean), float(np.sqrt(np.average((values - mean) ** 2, weights=weights))))


def bell(values: Array, moments: Moments) -> Array:
    """The normal distribution which, cut to these values, has these moments.

    One geological body has one peak. A free histogram would grow a second one on any bright layer.
    """
    if not moments.sd or len(values) < 3:
        return np.full(len(values), 1 / len(values))
    z = (values - moments.mean) / moments.sd
    features, natural = np.array([z, z**2]), np.array([0.0, -0.5])
    for _ in range(12):
        logs = natural @ features
        p = np.exp(logs - logs.max())
        p /= p.sum()
        expected = features @ p
        curvature = (features * p) @ features.T - np.outer(expected, expected)
        step = np.linalg.solve(curvature + 1e-3 * np.eye(2), np.array([0, 1]) - expected)
        natural += np.clip(step, -1, 1)
        natural[1] = min(natural[1], -1e-3)
    return p


def learned_shape(values: Array, moments: Moments, before: Array) -> Array:
    return (1 - _ELSEWHERE) * bell(values, moments) + _ELSEWHERE * before


def learn_moments(values: Array, counts: Array, before: Array, last: Moments | None) -> Moments:
    """From counts of independent zones, less those that lie far from the peak, and one more."""
    if last is not None:
        counts = counts * (1 - _ELSEWHERE * before / learned_shape(values, last, before))
    found = Moments.of(values, counts + before)
    spacing = values[1] - values[0] if len(values) > 1 else 0.0
    return Moments(found.mean, float(np.hypot(found.sd, spacing)))
