"""Well logs as ln impedance at the seismic's resolution, and the prior that they suggest."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, optimize

from seisinv.core.arrays import Array, Mask
from seisinv.core.covariance import correlation_matrix
from seisinv.core.gaussian import factorise

FINE = 8
"""Points a sample on the grid that a log is filtered on."""

_SPIKE = 0.25
"""A reading this far in the logarithm from its neighbours' median is the tool's, not the rock's."""

_KINDS = ("exponential", "matern32", "matern52")
"""A Gaussian correlation is left out: it would rule out thin beds, and no rock does."""

_GARDNER = (np.log(310.0), 0.25)
"""ln density = a + b ln velocity, in SI units."""


def despiked(log_values: Array, width: int) -> Array:
    """With runs shorter than half of `width` readings taken out, if they are spikes."""
    known = np.isfinite(log_values)
    values = log_values[known]
    median = ndimage.median_filter(values, width, mode="mirror")
    result = log_values.copy()
    result[known] = np.where(np.abs(values - median) > _SPIKE, median, values)
    return result


def log_impedance(log_velocity: Array, log_density: Array | None) -> Array:
    """Where density is missing it follows Gardner's relation, tied to the readings nearby."""
    gardner = _GARDNER[0] + _GARDNER[1] * log_velocity
    departure = np.full(len(gardner), np.nan) if log_density is None else log_density - gardner
    known = np.flatnonzero(np.isfinite(departure))
    if not len(known):
        return log_velocity + gardner
    nearby = np.interp(np.arange(len(gardner)), known, ndimage.median_filter(departure[known], 21))
    return log_velocity + gardner + np.where(np.isfinite(departure), departure, nearby)


@dataclass(frozen=True)
class TimeLog:
    """A log with nothing above the seismic's Nyquist frequency. Times are in samples."""

    times: Array
    values: Array
    measured: Mask
    """False in gaps, where the values are interpolated."""

    @classmethod
    def from_readings(cls, times: Array, values: Array) -> "TimeLog":
        """Average the readings within each fine cell, then filter: nothing is aliased."""
        known = np.isfinite(values) & np.isfinite(times)
        times, values = times[known], values[known]
        edges = np.arange(np.floor(times[0] * FINE), np.ceil(times[-1] * FINE) + 2) / FINE
        knots = np.union1d(times, edges)
        heights = np.interp(knots, times, values)
        area = np.append(0, np.cumsum(np.diff(knots) * (heights[1:] + heights[:-1]) / 2))
        cells = np.diff(area[np.searchsorted(knots, edges)]) * FINE
        lags = np.arange(-8 * FINE, 8 * FINE + 1) / FINE
        kernel = np.sinc(0.85 * lags) * np.kaiser(len(lags), 5)
        centres = edges[:-1] + 0.5 / FINE
        after = np.clip(np.searchsorted(times, centres), 1, len(times) - 1)
        measured = times[after] - times[after - 1] < 3
        return cls(
            centres, ndimage.convolve1d(cells, kernel / kernel.sum(), mode="reflect"), measured
        )

    def at(self, times: Array) -> Array:
        """Held at its end values beyond the ends."""
        return np.interp(times, self.times, self.values)

    def covers(self, times: Array) -> Mask:
        return np.interp(times, self.times, self.measured * 1.0, left=0, right=0) > 0.5

    def moved(self, shift: float) -> "TimeLog":
        return TimeLog(self.times + shift, self.values, self.measured)


def smoothed(values: Array, sd: float) -> Array:
    return ndimage.gaussian_filter1d(values, sd, mode="reflect")


def stationary_fit(departures: list[Array]) -> tuple[float, str, float]:
    """Variance, correlation and range in samples of logs less their background. NaN is a gap.

    They are fitted to the autocorrelation as far as its first zero. Maximum likelihood would
    follow the shortest lags, which the anti-alias filter sets and not the rock.
    """
    lags = min(40, *(len(each) // 3 for each in departures))
    products, counts = np.zeros(lags), np.zeros(lags)
    for each in departures:
        values, known = np.nan_to_num(each), np.isfinite(each) * 1.0
        products += np.correlate(values, values, "full")[len(each) - 1 :][:lags]
        counts += np.correlate(known, known, "full")[len(each) - 1 :][:lags]
    variance = products[0] / counts[0]
    observed = products / np.maximum(counts, 1) / (variance or 1)
    reach = max(3, int((observed > 0).argmin()) or lags)

    def error(log_range: float, kind: str) -> float:
        model = correlation_matrix(kind, reach, np.exp(log_range))[0]
        return float(((model - observed[:reach]) ** 2).sum())

    fits = {kind: optimize.minimize_scalar(error, bounds=(0, 6), args=(kind,)) for kind in _KINDS}
    kind = min(fits, key=lambda each: fits[each].fun)
    return float(variance), kind, float(np.exp(fits[kind].x))


def zone_contrast(departure: Array, inside: Array, covariance: Array) -> tuple[float, float]:
    """The generalised least-squares contrast of a zone, and its standard error."""
    whitener = factorise(covariance)[0]
    design = whitener @ np.column_stack([inside, np.ones(len(inside))])
    inverse = np.linalg.pinv(design.T @ design)
    return float((inverse @ design.T @ whitener @ departure)[0]), float(np.sqrt(inverse[0, 0]))
