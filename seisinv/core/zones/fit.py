"""How well each trace's best candidate explains it."""

import numpy as np

from seisinv.core.arrays import Array, Indices, squared_norms
from seisinv.core.checks import Failure, Fit, assess_fit, is_too_loud_in_band
from seisinv.core.gaussian import LinearModel
from seisinv.core.scale import InverseGamma
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood

_BAND_TEST_BELOW = 0.1
"""With a known scale, excess in the signal's band also lifts the misfit, so few need that test."""

_CLEAN_ZONE = 3
"""A zone that cuts the misfit by this factor is there at its full strength."""


def assess_zone_fit(
    likelihood: ZoneLikelihood,
    evidence: Evidence,
    chosen: Indices,
    missing: Indices,
    dispersion: InverseGamma | None,
) -> Fit:
    """Judge each trace under its `chosen` candidate. `missing` counts its muted samples.

    `dispersion` is how the misfit varies over a survey, where the model was learned from it.
    """
    model, scores = likelihood.model, likelihood.score(evidence, chosen[None])
    distance, rank = scores.distance[0], np.broadcast_to(scores.rank, (1, len(chosen)))[0]
    if dispersion is not None:
        typical = dispersion.scale / dispersion.shape
        spread = InverseGamma(dispersion.shape, dispersion.shape)
        return assess_fit(distance / typical, rank - missing, spread)

    def unexplained(which: Indices) -> Array:
        fitted = likelihood.fitted(chosen[which], scores.contrast_mean[:, 0, which])
        return evidence.whitened.values[which] - fitted

    def loudness(which: Indices) -> Array:
        is_clean = evidence.whitened.distance[which] > _CLEAN_ZONE * distance[which]
        return np.where(is_clean, 1.0, model.loudness(model.colour(unexplained(which))))

    fit = assess_fit(distance, rank - missing, likelihood.scale, loudness)
    scale_is_unknown = likelihood.scale is not None
    suspects = ~fit.rejected & (scale_is_unknown | (fit.p_value < _BAND_TEST_BELOW))
    if suspects.any() and isinstance(model, LinearModel) and not len(model.null_space):
        band, which = model.signal_band, np.flatnonzero(suspects)
        in_band = squared_norms(unexplained(which) @ band)
        too_loud = is_too_loud_in_band(
            in_band, band.shape[1], distance[which], model.rank, likelihood.scale
        )
        fit.failure[which[too_loud]] = Failure.SIGNAL_TOO_STRONG
    return fit
