"""Well logs as ln impedance at the seismic's resolution, and the prior that they suggest."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, optimize

from seisinv.calibration.noise import lag_products
from seisinv.core.arrays import Array, Mask
from seisinv.core.covariance import CORRELATIONS
from seisinv.model.priors import StationaryPrior

FINE = 8
"""Points a sample on the grid that a log is filtered on."""

_CUTOFF = 0.425
"""Of the anti-alias filter, in cycles a sample."""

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
    return log_velocity + (gardner if log_density is None else along_trend(log_density, gardner))


def along_trend(readings: Array, trend: Array) -> Array:
    """Where readings are missing they run parallel to the trend, from those nearby."""
    departure = readings - trend
    known = np.flatnonzero(np.isfinite(departure))
    if not len(known):
        return trend
    nearby = np.interp(np.arange(len(trend)), known, ndimage.median_filter(departure[known], 21))
    return trend + np.where(np.isfinite(departure), departure, nearby)


def reading_times(
    depths: Array, velocity: Array | None, known_depths: Array, known_times: Array
) -> Array:
    """The time of each vertical depth. The sonic shares it out between the known ones, and carries
    it on beyond them; with no sonic it is NaN there.
    """
    if velocity is None:
        return np.interp(depths, known_depths, known_times, np.nan, np.nan)
    is_deepest = depths >= np.maximum.accumulate(depths)  # A flat hole may climb again.
    knots, read = np.union1d(depths, known_depths), np.isfinite(velocity) & is_deepest
    elapsed = _integral(knots, np.interp(knots, depths[read], 2000 / velocity[read]))
    clock, at_known = np.interp(depths, knots, elapsed), np.interp(known_depths, knots, elapsed)
    times = clock + np.interp(clock, at_known, known_times - at_known)
    return np.where(is_deepest, times, np.nan)


def _integral(knots: Array, heights: Array) -> Array:
    return np.append(0, np.cumsum(np.diff(knots) * (heights[1:] + heights[:-1]) / 2))


@dataclass(frozen=True)
class TimeLog:
    """A log with nothing above the Nyquist frequency of samples `step` apart. Times are in ms."""

    times: Array
    values: Array
    measured: Mask
    """False in gaps, where the values are interpolated."""
    step: float

    @classmethod
    def from_readings(cls, times: Array, values: Array, step: float) -> "TimeLog":
        """Average the readings within each fine cell, then filter: nothing is aliased."""
        known = np.isfinite(values) & np.isfinite(times)
        times, values, cell = times[known], values[known], step / FINE
        edges = np.arange(np.floor(times[0] / cell), np.ceil(times[-1] / cell) + 2) * cell
        knots = np.union1d(times, edges)
        area = _integral(knots, np.interp(knots, times, values))
        cells = np.diff(area[np.searchsorted(knots, edges)]) / cell
        lags = np.arange(-8 * FINE, 8 * FINE + 1) / FINE
        kernel = np.sinc(2 * _CUTOFF * lags) * np.kaiser(len(lags), 5)
        centres = edges[:-1] + cell / 2
        after = np.clip(np.searchsorted(times, centres), 1, len(times) - 1)
        measured = times[after] - times[after - 1] < 3 * step
        filtered = ndimage.convolve1d(cells, kernel / kernel.sum(), mode="reflect")
        return cls(centres, filtered, measured, step)

    def at(self, times: Array) -> Array:
        """Held at its end values beyond the ends."""
        return np.interp(times, self.times, self.values)

    def slope(self, times: Array) -> Array:
        """For each ms."""
        cell = self.step / FINE
        return (self.at(times + cell) - self.at(times - cell)) / (2 * cell)

    def covers(self, times: Array) -> Mask:
        return np.interp(times, self.times, self.measured * 1.0, left=0, right=0) > 0.5


def smoothed(values: Array, sd: float) -> Array:
    return ndimage.gaussian_filter1d(values, sd, mode="reflect")


def stationary_fit(
    departures: list[Array], step: float, smoothing_ms: float = 0.0
) -> StationaryPrior:
    """Variance, correlation and range of logs less their background. NaN is a gap.

    They are fitted to the autocorrelation as far as its first zero. Maximum likelihood would
    follow the shortest lags, which the anti-alias filter sets and not the rock.

    A background that is the log itself, smoothed, has taken up slow variation which is unknown
    anywhere else. With its sd, `smoothing_ms`, the fit is of the rock before either filter.
    """
    lags = min(40, *(len(each) // 3 for each in departures))
    products = sum(lag_products(np.nan_to_num(each), lags) for each in departures)
    counts = sum(lag_products(np.isfinite(each) * 1.0, lags) for each in departures)
    by_lag = np.asarray(products / np.maximum(counts, 1))
    observed = by_lag / (by_lag[0] or 1)
    reach = max(3, int((observed > 0).argmin()) or lags)
    length, smoothing_sd = 4096, smoothing_ms / step
    frequencies, passed = np.fft.rfftfreq(length), np.ones(length // 2 + 1)
    if smoothing_sd:
        left_by_smoothing = np.expm1(-2 * (np.pi * smoothing_sd * frequencies) ** 2)
        passed = (frequencies < _CUTOFF) * left_by_smoothing**2

    def filtered(log_range: float, kind: str) -> Array:
        distance = np.abs(np.fft.fftfreq(length)) * length / np.exp(log_range)
        return np.fft.irfft(np.fft.rfft(CORRELATIONS[kind](distance)) * passed)[:reach]

    def error(log_range: float, kind: str) -> float:
        model = filtered(log_range, kind)
        return float(((model / model[0] - observed[:reach]) ** 2).sum())

    # The smoothing hides any range much longer than itself.
    bounds = (0, np.log(1 + 3 * smoothing_sd) if smoothing_sd else 6)
    fits = {kind: optimize.minimize_scalar(error, bounds=bounds, args=(kind,)) for kind in _KINDS}
    kind = min(fits, key=lambda each: fits[each].fun)
    variance = float(by_lag[0] / filtered(fits[kind].x, kind)[0])
    return StationaryPrior(variance, kind, float(np.exp(fits[kind].x)) * step)
