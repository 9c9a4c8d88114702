"""The wavelet as the unknown of the linear-Gaussian model, with the well's reflections as operator.

Its prior is a Ricker of free gain, alone or with a smooth, tapered departure. The evidence weighs
the departure's size, length and smoothness, and picks the plain Ricker where the well cannot
support more.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import special

from seisinv.calibration.noise import Noise, fit_noise, lag_products
from seisinv.calibration.tie import RickerTie, TieData, TieSearch
from seisinv.core import wavelet
from seisinv.core.arrays import Array, rms, squared_norms
from seisinv.core.gaussian import LinearModel, factorise, square_root

_SIZES = (0.04, 0.08, 0.16, 0.32)
"""Of the departure, against the Ricker's peak."""
_LENGTHS = (0.8, 1.2, 1.7, 2.5)
_SMOOTHNESS = (0.08, 0.14, 0.25)
"""Half-lengths and correlation lengths, in dominant periods."""
_ROUNDS = 3
_ODDS_OF_DEPARTURE = 9
"""No real wavelet is quite a Ricker, so one that the well can resolve is believed more readily."""
_FEWEST_RESOLVED = 2.5
"""With fewer independent numbers than this, the well sees little but the gain."""
_NOISE_MEMORY = 0.75
"""The order of the noise's autoregression, in dominant periods; at least 6."""


@dataclass(frozen=True)
class WaveletEstimate:
    """Amplitudes are at whole lags from −half-length to half-length."""

    tie: RickerTie
    is_free: bool
    log_evidence: float
    resolved: float
    """How many independent numbers about the wavelet the wells determine."""
    lags: Array
    mean: Array
    sd: Array
    taps: Array
    """The mean at the lags of reflections."""
    noise: Noise

    @property
    def gain(self) -> float:
        """Of the tie's Ricker, where it comes closest to the wavelet."""
        ricker = wavelet.ricker(self.lags, self.tie.period, self.tie.phase)
        return float(self.mean @ ricker / (ricker @ ricker))


def estimate_wavelet(search: TieSearch, wells: list[TieData]) -> WaveletEstimate:
    """Fit wavelet and noise in turn. Each kind of wavelet is judged with its own noise."""
    noise = Noise(float(np.mean([rms(well.trace[well.used]) ** 2 for well in wells])), np.empty(0))
    for _ in range(_ROUNDS):
        tie = search.fit(wells, [factorise(noise.covariance(well.used))[0] for well in wells])
        plain = _given_noise(search, wells, tie, noise, is_free=False)
        noise = plain.noise
    for _ in range(_ROUNDS):
        free = _given_noise(search, wells, tie, noise, is_free=True)
        noise = free.noise
    odds = _ODDS_OF_DEPARTURE if free.resolved >= _FEWEST_RESOLVED else 1
    return free if free.log_evidence + np.log(odds) > plain.log_evidence else plain


def _given_noise(
    search: TieSearch, wells: list[TieData], tie: RickerTie, noise: Noise, is_free: bool
) -> WaveletEstimate:
    half = search.half_length
    lags = np.arange(-half, half + 1.0)
    to_taps = wavelet.resampling_matrix(wavelet.reflection_lags(half), lags)
    tables, whitened, log_determinant = [], [], 0.0
    for well, shift in zip(wells, tie.shifts, strict=True):
        whitener, _, own_determinant = factorise(noise.covariance(well.used))
        tables.append(np.column_stack([well.reflections(shift, half) @ to_taps, well.trace]))
        whitened.append(whitener @ tables[-1][well.used])
        log_determinant += own_determinant
    # A rotation of the whitened data leaves about one row for each unknown, and the same evidence.
    reduced = np.asarray(np.linalg.qr(np.vstack(whitened), mode="r"))
    operator, data = reduced[:, :-1], reduced[None, :, -1]
    ricker = wavelet.ricker(lags, tie.period, tie.phase)
    gain = data[0] @ operator @ ricker / squared_norms(operator @ ricker)

    departures: list[Array] = [np.zeros((len(lags), len(lags)))]
    if is_free:
        shapes = [
            _departure(lags / search.period, *each) for each in product(_LENGTHS, _SMOOTHNESS)
        ]
        departures = [size**2 * shape for shape in shapes for size in _SIZES]
    evidences, posteriors = [], []
    for departure in departures:
        model = LinearModel(
            operator, gain**2 * (np.outer(ricker, ricker) + departure), np.eye(len(operator))
        )
        evidences.append(model.log_evidence(squared_norms(model.whiten(data)))[0])
        posteriors.append(model.condition(data, np.zeros(len(lags))))
    weights, means = special.softmax(evidences), np.vstack([each.mean for each in posteriors])
    mean = weights @ means
    covariance = (means - mean).T * weights @ (means - mean)
    covariance += np.tensordot(weights, [each.covariance for each in posteriors], 1)
    return WaveletEstimate(
        tie=tie,
        is_free=is_free,
        log_evidence=special.logsumexp(evidences, b=1 / len(evidences)) - log_determinant / 2,
        resolved=float(np.trace(operator @ covariance @ operator.T)),
        lags=lags,
        mean=mean,
        sd=np.sqrt(np.maximum(np.diag(covariance), 0.0)),
        taps=to_taps @ mean,
        noise=_residual_noise(wells, tables, mean, covariance, search.period),
    )


def _residual_noise(
    wells: list[TieData], tables: list[Array], mean: Array, covariance: Array, period: float
) -> Noise:
    """What the wavelet's uncertainty does to a trace is noise too, to anyone who uses its mean."""
    samples = sum(int(well.used.sum()) for well in wells)
    order = int(np.clip(round(_NOISE_MEMORY * period), 6, max(6, samples // 8)))
    errors = np.column_stack(
        [np.append(-mean, 1), np.pad(square_root(covariance), ((0, 1), (0, 0)))]
    )
    products = np.zeros(order + 1)
    for well, table in zip(wells, tables, strict=True):
        products += lag_products(table @ errors * well.used[:, None], order)
        products[0] += 1e-6 * squared_norms(well.trace[well.used])  # Even a perfect tie has noise.
    return fit_noise(products / samples)


def _departure(lags: Array, length: float, smoothness: float) -> Array:
    """A smooth, tapered covariance of wavelets that sum to zero, as recorded seismic does."""
    taper = np.cos(np.pi / 2 * np.minimum(np.abs(lags) / length, 1)) ** 2
    shape = np.outer(taper, taper) * np.exp(-0.5 * ((lags[:, None] - lags) / smoothness) ** 2)
    total = shape.sum(axis=1)
    return shape - np.outer(total, total) / total.sum()


def constant_phase(lags: Array, amplitudes: Array) -> float:
    """The rotation of a zero-phase wavelet that comes closest to this one."""
    frequencies = np.linspace(0, 0.5, 129)[1:]
    spectrum = np.exp(-2j * np.pi * np.outer(frequencies, lags)) @ amplitudes
    return float(np.angle((spectrum * np.abs(spectrum)).sum()))
