"""One well inverted by seisinv and by PyLops: fitted on the whole window, and on halves."""

import warnings

import numpy as np
from pylops.avo.poststack import PoststackInversion
from scipy import ndimage

import seisinv
from benchmarks.tie_wells import STEP
from seisinv.core import wavelet
from seisinv.core.arrays import rms

Z80 = 1.2816
LAGS = np.arange(-25.0, 26)


def pylops_errors(trace, log, background, truth, fitted):
    """With the Ricker, phase, gain and damping that are best for the `fitted` samples."""
    reflections = np.gradient(log) / 2

    def fit(peak_hz):
        pair = np.array([wavelet.ricker(LAGS, 1000 / peak_hz / STEP, a) for a in (0, np.pi / 2)])
        design = np.array([np.convolve(reflections, each)[25:-25] for each in pair]).T[fitted]
        weights = np.linalg.lstsq(design, trace[fitted], rcond=None)[0]
        return rms(design @ weights - trace[fitted]), weights @ pair

    taps = min(map(fit, np.geomspace(8, 60, 40)), key=lambda each: each[0])[1]
    scale = np.abs(taps).max()
    with warnings.catch_warnings(action="ignore"):
        results = [
            PoststackInversion(
                trace / scale, taps / scale / 2, m0=background, explicit=True, epsI=damping
            )[0]
            for damping in np.geomspace(1e-3, 30, 14)
        ]
    return min(results, key=lambda each: rms((each - log)[fitted])) - truth


def filled(tie):
    """The tied log, straight across its gaps."""
    known = np.isfinite(tie["log_impedance"])
    return np.interp(tie["position"], tie["position"][known], tie["log_impedance"][known])


def with_pylops(tie, background, truth):
    log, upper = filled(tie), np.arange(len(truth)) < len(truth) // 2
    log += np.mean(truth - log)
    whole, from_lower, from_upper = (
        pylops_errors(tie["seismic"], log, background, truth, part)
        for part in (upper | ~upper, ~upper, upper)
    )
    return {
        "background": rms(background - truth),
        "peer_whole": rms(whole),
        "peer_crossed": rms(np.where(upper, from_lower, from_upper)),
    }


def compare(seismic, well, times, truth, background=None):
    """Errors of each method: fitted on the whole window, and on the other half of it.

    Each half has a run of `calibrate` to itself. PyLops gets the log where the whole tie puts it.
    """
    window, upper = {"from": times[0], "to": times[-1]}, np.arange(len(times)) < len(times) // 2
    if background is None:
        background = ndimage.gaussian_filter1d(truth, 40 / STEP)
    config = {"prior": {"mean": np.column_stack([times, background])}}

    def inverted(part):
        bounds = times[part][[0, -1]].tolist()
        fit = seisinv.calibrate(seismic, config, wells=[well], window=bounds, force=True)
        profile = seisinv.posterior(seismic, fit.settings, set={"window": window}).tables["profile"]
        return fit, np.array([profile["mean"] - truth, profile["sd"]])

    everything = np.ones(len(times), bool)
    fit, whole = inverted(everything)
    crossed = np.where(upper, inverted(~upper)[1], inverted(upper)[1])
    return fit.record | {
        **with_pylops(fit.tables["tie"], background, truth),
        "whole": rms(whole[0]),
        "crossed": rms(crossed[0]),
        "covered": np.mean(np.abs(crossed[0]) < Z80 * crossed[1]),
    }
