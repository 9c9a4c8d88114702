"""Is a tie real, and are its intervals honest? Judged against chance, and on held-out halves."""

from dataclasses import dataclass

import numpy as np

from seisinv.calibration.tie import TieData, TieSearch
from seisinv.calibration.wavelet_estimation import WaveletEstimate, estimate_wavelet
from seisinv.core.arrays import Array
from seisinv.core.covariance import correlation_matrix
from seisinv.core.gaussian import LinearModel
from seisinv.core.wavelet import impedance_operator

_SURROGATES = 400


@dataclass(frozen=True)
class Inversion:
    """A well's trace under one wavelet and noise. Each field has a value for each sample."""

    synthetic: Array
    mean: Array
    sd: Array


@dataclass(frozen=True)
class Verdict:
    correlation: float
    """The best that the search over shift, period and phase finds."""
    chance: float
    """What the same search reaches for one unrelated trace in a hundred."""
    holdout_correlation: float
    holdout_chance: float
    """What the held-out synthetic reaches for one unrelated trace in twenty."""
    shift_at_limit: bool
    """If the true shift lies beyond the search, a false phase makes up for it."""

    @property
    def ties(self) -> bool:
        beats_chance = (
            self.correlation > self.chance and self.holdout_correlation > self.holdout_chance
        )
        return beats_chance and not self.shift_at_limit


def invert_at_wells(
    estimate: WaveletEstimate,
    wells: list[TieData],
    means: list[Array],
    prior: tuple[float, str, float],
) -> list[Inversion]:
    """`prior` is variance, correlation and range. The logs give only the synthetics."""
    half, inversions = len(estimate.taps) // 2, []
    for well, shift, mean in zip(wells, estimate.tie.shifts, means, strict=True):
        samples = len(well.trace)
        model = LinearModel(
            impedance_operator(estimate.taps, samples),
            prior[0] * correlation_matrix(prior[1], samples + 2 * half, prior[2]),
            estimate.noise.covariance(np.ones(samples, bool)),
        )
        posterior = model.condition(well.trace[None], np.pad(mean, half, "edge"))
        synthetic = well.reflections(shift, half) @ estimate.taps
        inversions.append(
            Inversion(synthetic, posterior.mean[0, half:-half], posterior.sd[half:-half])
        )
    return inversions


def hold_out(
    search: TieSearch, wells: list[TieData], means: list[Array], prior: tuple[float, str, float]
) -> list[Inversion]:
    """Each half of each window, with shift, wavelet and noise from the other halves alone."""
    uppers = [np.cumsum(well.used) <= well.used.sum() // 2 for well in wells]
    from_upper, from_lower = (
        invert_at_wells(
            estimate_wavelet(
                search, [w.only(u == side) for w, u in zip(wells, uppers, strict=True)]
            ),
            wells,
            means,
            prior,
        )
        for side in (True, False)
    )
    return [
        Inversion(*(np.where(upper, vars(b)[name], values) for name, values in vars(a).items()))
        for upper, a, b in zip(uppers, from_upper, from_lower, strict=True)
    ]


def judge(
    search: TieSearch, index: int, well: TieData, shift: float, held_out: Inversion, seed: int
) -> Verdict:
    """Compare with traces that have the real one's spectrum and random phases."""
    spectrum = np.fft.rfft(well.trace - well.trace.mean())
    turns = np.exp(2j * np.pi * np.random.default_rng(seed).random((_SURROGATES, len(spectrum))))
    traces = np.vstack([well.trace, np.fft.irfft(spectrum * turns, len(well.trace))])
    searched = search.best_correlations(index, traces, well.used)
    predicted = np.corrcoef(held_out.synthetic[well.used], traces[:, well.used])[0, 1:]
    chance = np.quantile(searched[1:], 0.99), np.quantile(predicted[1:], 0.95)
    at_limit = abs(shift) > 0.995 * search.max_shift > 0
    return Verdict(
        float(searched[0]), float(chance[0]), float(predicted[0]), float(chance[1]), at_limit
    )
