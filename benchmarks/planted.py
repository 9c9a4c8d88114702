"""A channel of known thickness added to a real line, so that background and noise are real."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from seisinv.config.schema import Settings
from seisinv.io.inputs import open_traces

STEP_MS = 4.0
CONTRAST = -0.2
LINES = {"Penobscot": "penobscot/penobscot_xl1155.sgy", "F3": "f3/export_inline362.ascii"}


class Planted(NamedTuple):
    traces: np.ndarray
    config: dict
    thickness: np.ndarray


def read_line(path):
    file = open_traces(path, Settings(), None)
    rows = np.arange(file.count)
    return file.store.cut(rows, np.zeros_like(rows), file.samples)()


def along_dip(traces, time_ms):
    """A smooth horizon through `time_ms`, from the lag between traces a few apart."""
    times, lags = STEP_MS * np.arange(traces.shape[1]), np.linspace(-8, 8, 65)
    near, horizon = np.arange(-100, 100.0, STEP_MS), [time_ms]
    for one, other in zip(traces[:-4:4], traces[4::4], strict=False):
        here = np.interp(horizon[-1] + near, times, one)
        matches = [here @ np.interp(horizon[-1] + near + lag, times, other) for lag in lags]
        horizon.append(horizon[-1] + lags[np.argmax(matches)])
    picks = np.interp(np.arange(len(traces)), 4 * np.arange(len(horizon)), horizon)
    return ndimage.gaussian_filter1d(picks - np.median(picks) + time_ms, 10, mode="nearest")


def own_wavelet(windows):
    """Zero phase with a peak of 1 and the windows' mean spectrum, every ms from −100 to 100."""
    spectra = np.abs(np.fft.rfft(windows * np.hanning(windows.shape[1]), 512))
    lags = np.arange(-100, 101)
    amplitudes = np.fft.irfft(np.sqrt((spectra**2).mean(axis=0)), 2048)[lags]
    taper = np.hanning(len(lags))
    amplitudes = (amplitudes - amplitudes @ taper / taper.sum()) * taper
    return lags, amplitudes / amplitudes.max()


def plant(traces, time_ms, thickest_ms=44.0, brightness=3.0, centre=0.5):
    """A lone edge of the sand peaks at `brightness` times the line's rms around it."""
    times, horizon = STEP_MS * np.arange(traces.shape[1]), along_dip(traces, time_ms)
    first = np.round((horizon - 200) / STEP_MS).astype(int)
    windows = np.take_along_axis(traces, first[:, None] + np.arange(100), axis=1)
    lags, amplitudes = own_wavelet(windows)
    gain = brightness * windows.std() / abs(CONTRAST / 2)
    along = np.linspace(0, 1, len(traces))
    thickness = thickest_ms * np.maximum(1 - ((along - centre) / 0.27) ** 2, 0)
    below_top = times - (horizon + 3 * np.sin(9 * along))[:, None]
    echoes = np.interp(below_top, lags, amplitudes, 0, 0)
    echoes -= np.interp(below_top - thickness[:, None], lags, amplitudes, 0, 0)
    picks = np.column_stack([np.arange(len(traces)) + 1, horizon])
    # The variances are rough, as a user with no well would have them.
    config = {
        "wavelet": {"file": np.column_stack([lags, gain * amplitudes])},
        "axis": {"start_ms": 0, "step_ms": STEP_MS},
        "window": {"horizon": picks, "from": -120, "to": 160},
        "prior": {"variance": (CONTRAST / brightness) ** 2 / 2, "range": 24},
        "noise": {"variance": 0.1 * windows.var()},
        "zones": {"top": [-24, 24], "base": [-16, 80], "contrast": CONTRAST, "contrast_sd": 0.04},
        "decision": {"break_even": 16},
    }
    return Planted(traces + gain * CONTRAST / 2 * echoes, config, thickness)
