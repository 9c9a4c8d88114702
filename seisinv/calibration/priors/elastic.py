"""ln Vp, ln Vs and ln density at tied wells, and the prior that they suggest."""

from typing import NamedTuple

import numpy as np

from seisinv.calibration.priors.bodies import BodyFit
from seisinv.calibration.priors.layering import TiedLog, WellPrior, fit_prior
from seisinv.calibration.tie.judging import WellTie
from seisinv.calibration.wells import logs
from seisinv.calibration.wells.times import TimedWell
from seisinv.config.schema import Settings
from seisinv.core.arrays import Array, Mask
from seisinv.errors import InputError
from seisinv.model.axis import ProfileAxis, Span
from seisinv.model.elastic_settings import of_each_parameter
from seisinv.model.priors import ElasticPrior, StationaryPrior

_MUDROCK = 0.862, -1172.0
"""Vs = a Vp + b, in m/s."""
_LEAST_VS_VP = 0.2

_LAYERING_ABOUT_TREND = np.array([0.0, 0.05, 0.02])
_ZONE_ABOUT_TREND = np.array([0.0, 0.12, 0.04])
"""Sds of what a curve that is assumed from the sonic leaves out."""

_LEAST_OWN_VARIANCE = 0.02
"""A share. A short log can show its curves more alike than they are."""


class Readings(NamedTuple):
    """Each is (3, readings)."""

    values: Array
    assumed: Mask

    @classmethod
    def of(cls, timed: TimedWell) -> "Readings":
        """Where shear or density is missing, it follows the sonic."""
        given = timed.logs
        if given.velocity is None:
            raise InputError(
                f"{given.source} has no sonic or velocity curve, which angles and fluid "
                "substitution need. If it goes by an unusual name, give that with --sonic NAME."
            )
        unread = np.full(len(given.velocity), np.nan)
        curves = given.velocity, given.shear_velocity, given.density
        vp, vs, density = np.log([unread if each is None else each for each in curves])
        mudrock = np.maximum(np.polyval(_MUDROCK, given.velocity), _LEAST_VS_VP * given.velocity)
        filled = [vp, logs.along_trend(vs, np.log(mudrock)), logs.log_impedance(vp, density) - vp]
        return cls(np.array(filled), np.isnan([vp, vs, density]) & np.isfinite(vp))

    def within(self, log: TiedLog, span: Span) -> "Readings":
        """Between two times of the seismic, or the nearest reading."""
        times = log.warp.to_seismic(log.site.timed.times_ms)
        outside = np.maximum(np.abs(times - np.mean(span)) - np.ptp(span) / 2, 0)
        outside[np.isnan(times + self.values[0])] = np.inf
        chosen = outside == outside.min()
        return Readings(self.values[:, chosen], self.assumed[:, chosen])


def assumed_shares(log: TiedLog, span: Span | None = None) -> Array:
    """Of each parameter, within a span or else the tie's window."""
    span = span or Span(*log.times[log.window][[0, -1]])
    return Readings.of(log.site.timed).within(log, span).assumed.mean(axis=1)


def assumed_zone_error(log: TiedLog, span: Span) -> Array:
    return _ZONE_ABOUT_TREND * assumed_shares(log, span)


class Parameter(NamedTuple):
    """One parameter of the profile, at all wells."""

    logs: list[TiedLog]
    prior: WellPrior

    def fit_around(self, well: int, span: Span) -> BodyFit:
        return self.logs[well].fit_around(span, self.prior.at_wells, self.prior.given[well])

    def departures(self) -> Array:
        """From background and zone, in every well's window."""
        each = zip(self.logs, self.prior.zones, self.prior.backgrounds, strict=True)
        return np.hstack([log.in_window(log.without_zone(zone) - mean) for log, zone, mean in each])


def elastic_parameters(found: WellTie, settings: Settings) -> list[Parameter]:
    """Each log under its well's one warp."""
    by_well = [
        [well.log.of_curve(each) for each in Readings.of(well.log.site.timed).values]
        for well in found.wells
    ]
    own = of_each_parameter(settings, ProfileAxis(1, step_ms=found.wells[0].data.step))
    by_parameter = map(list, zip(*by_well, strict=True))
    return [Parameter(tied, fit_prior(tied, s)) for tied, s in zip(by_parameter, own, strict=True)]


def elastic_prior(
    parameters: list[Parameter], each_alone: list[StationaryPrior], in_time: StationaryPrior
) -> ElasticPrior:
    """With the variances of `each_alone`, and the correlation in time of `in_time`."""
    departures = np.nan_to_num([each.departures() for each in parameters])
    departures /= np.linalg.norm(departures, axis=1, keepdims=True) + 1e-30
    correlation = (1 - _LEAST_OWN_VARIANCE) * departures @ departures.T
    np.fill_diagonal(correlation, 1.0)
    sd = np.sqrt([max(each.variance, 1e-10) for each in each_alone])
    assumed = np.mean([assumed_shares(log) for log in parameters[0].logs], axis=0)
    between = np.outer(sd, sd) * correlation + np.diag(assumed * _LAYERING_ABOUT_TREND**2)
    return ElasticPrior(between, in_time.correlation, in_time.range)
