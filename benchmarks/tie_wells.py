"""Wells whose true tie is known, written as the files that a user would have."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage, signal

from benchmarks.common import CROSSLINES, write_cube
from seisinv.calibration.wells.logs import TimeLog
from seisinv.calibration.wells.times import read_well
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.core import wavelet
from seisinv.io.wells.logs import read_logs

STEP = 4.0
FINE = 0.25
"""The earth's own sampling, in ms."""
LEVEL = np.log(3000 * 2300)


def write_las(path, curves):
    """`curves` maps headings such as `DT.us/m` to readings."""
    names = "".join(f"{name} :\n" for name in curves)
    heading = f"~Version\nVERS. 2.0 :\nWRAP. NO :\n~Well\nNULL. -999.25 :\n~Curve\n{names}~ASCII"
    np.savetxt(path, np.column_stack(list(curves.values())), "%.4f", header=heading, comments="")
    return path


def ricker(phase_deg=0.0, peak_hz=30.0):
    lags = np.arange(-150, 150 + FINE, FINE)
    return wavelet.ricker(lags, 1000 / peak_hz, np.radians(phase_deg))


def band_pass(low_hz, high_hz, phase_deg, tilt=0.0, lag=0.0):
    """A Butterworth band, whose amplitude also falls by `exp(−tilt)` across it: no Ricker.

    `lag` is the phase in radians that an uncorrected low-cut filter leaves at its corner.
    """
    frequencies = np.fft.rfftfreq(8192, FINE / 1000)[1:]
    amplitude = 1 / (1 + (low_hz / frequencies) ** 4) / (1 + (frequencies / high_hz) ** 8)
    phase = np.radians(phase_deg) + 2 * lag / (1 + (frequencies / low_hz) ** 2)
    spectrum = amplitude * np.exp(1j * phase - tilt * frequencies / high_hz)
    values = np.fft.irfft(np.append(0, spectrum))[np.arange(-600, 601)] * np.hanning(1201)
    return values / np.abs(signal.hilbert(values)).max()


def layers(rng, count, sd=0.08):
    """ln impedance in beds of 8 ms on average."""
    beds = np.cumsum(rng.random(count) < FINE / 8)
    return rng.normal(0, sd, beds[-1] + 1)[beds]


def drift(rng, times, window, size_ms):
    """A smooth error of the well's time, of mean 0 and range `size_ms` within the window."""
    wander = ndimage.gaussian_filter1d(rng.standard_normal(len(times) // 16 + 1), 25, mode="wrap")
    slopes = np.interp(times, times[::16], wander[: len(times[::16])])
    shifts = np.cumsum(rng.choice([-1, 1]) + 0.8 * (slopes - slopes.mean()) / slopes.std())
    inside = (times >= window[0]) & (times <= window[1])
    return (shifts - shifts[inside].mean()) * size_ms / np.ptp(shifts[inside])


def response(log, times, taps, axis):
    """The trace at the times `axis`, of ln impedance at the fine `times`."""
    return np.interp(axis, times, signal.fftconvolve(np.gradient(log) / 2, taps, "same"))


@dataclass(frozen=True)
class MadeWell:
    trace: Path
    las: Path
    times: np.ndarray
    truth: np.ndarray
    """ln impedance at the trace's samples, without what they cannot hold."""
    shifts: np.ndarray
    """How much later the log belongs, at the trace's samples."""


def logs_of(log, times, shifts):
    """Curves for a LAS file, whose own times are early by `shifts`."""
    velocity, density = 3000 * np.exp(0.7 * log), 2.3 * np.exp(0.3 * log)
    depth = 1000 + np.cumsum(velocity * FINE / 2000)
    return {
        "DEPT.m": depth,
        "DT.us/m": 1e6 / velocity,
        "RHOB.g/cm3": density,
        "TWT.ms": times - shifts,
    }


def made_well(folder, name, log, times, shifts, taps, axis, noise):
    """`noise` is in units of the signal's sd."""
    trace = response(log, times, taps, axis)
    np.savetxt(folder / f"trace{name}.txt", np.column_stack([axis, trace + noise * trace.std()]))
    las = write_las(folder / f"well{name}.las", logs_of(log, times, shifts))
    truth = TimeLog.from_readings(times, log + LEVEL, STEP).at(axis)
    return MadeWell(folder / f"trace{name}.txt", las, axis, truth, np.interp(axis, times, shifts))


def synthetic_well(folder, gain=1e4, shift_ms=0.0, phase_deg=0.0, noise=0.2, seed=0, drift_ms=0.0):
    """Random beds under a 30 Hz Ricker and white noise, from 1000 to 2000 ms."""
    rng, times, axis = (
        np.random.default_rng(seed),
        np.arange(800, 2200, FINE),
        np.arange(1000, 2000, STEP),
    )
    log, white = layers(rng, len(times)), noise * rng.standard_normal(len(axis))
    shifts = shift_ms + drift(rng, times, axis[[0, -1]], drift_ms)
    return made_well(folder, seed, log, times, shifts, gain * ricker(phase_deg), axis, white)


def fading_wavelet(times, fall):
    """Gain and peak frequency. From 1000 to 2400 ms the gain falls `fall` times."""
    share = float(fall) ** ((1000 - np.asarray(times)) / 1400)
    return 1e4 * share, 32 * share**0.4


def fading_well(folder, seed, fall, noise=0.4):
    """Random beds with 10 ms of drift, under `fading_wavelet` and steady noise in its band."""
    rng, times, axis = (
        np.random.default_rng(seed),
        np.arange(800, 2600, FINE),
        np.arange(1000, 2400, STEP),
    )
    log, shifts = layers(rng, len(times)), drift(rng, times, axis[[0, -1]], 10)
    gains, peaks = fading_wavelet(axis[:, None], fall)
    trace = gains * wavelet.ricker((axis[:, None] - times) * peaks / 1000, 1) @ np.gradient(log) / 2
    trace += noise * trace.std() * band_noise(rng, 1, len(axis))[0]
    made = made_well(folder, seed, log, times, shifts, ricker(), axis, 0)
    np.savetxt(made.trace, np.column_stack([axis, trace]))
    return made


def real_log(path):
    """ln impedance about its mean, every `FINE` ms of the sonic's time."""
    logs = read_logs(path)
    top = logs.depth_m[np.isfinite(logs.velocity)][0] / logs.metres_per_unit
    timed = read_well(Well(Source(path), anchor=(top, 1000.0)), None)
    impedance = timed.log_impedance()
    known = np.isfinite(impedance)
    log = TimeLog.from_readings(timed.times_ms[known], impedance[known], 4 * FINE)
    values = log.at(np.arange(log.times[0], log.times[-1], FINE))
    return values - values.mean()


def drifting_well(folder, rng, log, noises, length_ms, phase_deg, drift_ms=20.0, lag=0.0):
    """A stretch of `log` under a band-pass wavelet, with a stretch of one of `noises` added."""
    count = min(len(log), int((length_ms + 200) / FINE))
    first = rng.integers(len(log) - count + 1)
    log, times = log[first : first + count], 900 + FINE * np.arange(count)
    margin = min(100, STEP * round((count * FINE - length_ms) / 2 / STEP))
    axis = np.arange(900 + margin, 900 + margin + length_ms, STEP)
    shifts = rng.uniform(-15, 15) + drift(rng, times, axis[[0, -1]], drift_ms)
    taps = 1e4 * band_pass(
        rng.uniform(5, 14), rng.uniform(40, 65), phase_deg, rng.uniform(0, 1.5), lag
    )
    start = rng.integers(noises.shape[1] - len(axis) + 1)
    noise = noises[rng.integers(len(noises)), start : start + len(axis)]
    noise = rng.uniform(0.3, 0.7) * (noise - noise.mean()) / noise.std()
    return made_well(folder, "", log, times, shifts, taps, axis, noise)


def band_noise(rng, count=50, samples=400):
    """Noise in about the band of the signal, with a little white noise."""
    white = rng.standard_normal((2, count, samples))
    band = signal.sosfiltfilt(
        signal.butter(2, (8, 55), "band", fs=1000 / STEP, output="sos"), white[0]
    )
    return band / band.std() + 0.15 * white[1]


@dataclass(frozen=True)
class MadeField:
    """A strip of a cube, three inlines wide, whose earth changes from west to east."""

    cube: Path
    horizons: list[Path]
    picks: np.ndarray
    """Of both horizons at each crossline."""
    times: np.ndarray
    logs: np.ndarray
    """ln impedance at each crossline and fine time."""

    def truth(self, crossline, axis):
        return TimeLog.from_readings(self.times, self.logs[crossline - 1] + LEVEL, STEP).at(axis)

    def well(self, crossline, shift_ms=0.0):
        curves = logs_of(self.logs[crossline - 1, 400:-400], self.times[400:-400], shift_ms)
        las = write_las(self.cube.with_name(f"at{crossline}.las"), curves)
        return {"las": las, "inline": 2, "crossline": crossline}

    def leaning_well(self, crossline, inclination_deg):
        """Straight to the east from the rig floor, 30 m above sea level; with shots in TVDSS."""
        angle, times, columns = np.radians(inclination_deg), self.times[400:-400], []
        down, log = np.full(len(times), 200.0), np.zeros(len(times))
        for n in range(len(times)):
            columns.append(crossline - 1 + round(down[n - 1] * np.tan(angle) / 25))
            log[n] = self.logs[columns[-1], 400 + n]
            down[n] = down[n - 1] + 3000 * np.exp(0.7 * log[n]) * FINE / 2000
        curves = logs_of(log, times, 0) | {"DEPT.m": down / np.cos(angle)}
        del curves["TWT.ms"]
        las, shots, path = (self.cube.with_name(f"leaning.{end}") for end in ("las", "td", "dev"))
        np.savetxt(shots, np.column_stack([down - 30, times])[::200], header="TVDSS TWT")
        np.savetxt(path, [[0, inclination_deg, 90], [5000, inclination_deg, 90]])
        well = {"las": write_las(las, curves), "time_depth": shots, "deviation": path, "kb_m": 30}
        return well | {"inline": 2, "crossline": crossline}, times, np.array(columns) + 1, curves


def made_field(folder, seed=0, lateral_sd=0.05):
    """Beds that thicken between two horizons, a step at each, a sand under the first, and a level
    that wanders over about 2 km.
    """
    rng, times = np.random.default_rng(seed), np.arange(0, 1000, FINE)
    east = np.linspace(0, 1, CROSSLINES)
    top = 350 + 50 * np.sin(9 * east + rng.uniform(0, 6))
    picks = np.array([top, top + 200 + 70 * np.cos(5 * east + rng.uniform(0, 6))])
    flat = np.arange(-300, 1300, FINE)
    beds = layers(rng, len(flat), 0.05) + 0.3 * (flat > 550) - 0.25 * ((flat > 350) & (flat < 382))
    slow = ndimage.gaussian_filter(rng.standard_normal((CROSSLINES, 40)), (40, 4), mode="wrap")
    logs = np.empty((CROSSLINES, len(times)))
    for column, (upper, lower) in enumerate(picks.T):
        at = np.interp(times, [upper - 600, upper, lower, lower + 700], [-250, 350, 550, 1250])
        level = np.interp(at, flat[::160], slow[column]) * lateral_sd / slow.std()
        logs[column] = np.interp(at, flat, beds) + level
    taps = 1e4 * band_pass(9, 55, 20, 0.7)
    clean = signal.fftconvolve(np.gradient(logs, axis=1) / 2, taps[None], "same", 1)[:, ::16]
    traces = np.tile(clean, (3, 1)) + 0.3 * clean.std() * band_noise(rng, 3 * CROSSLINES, 250)
    cube = write_cube(folder / "field.sgy", len(traces), lambda *_: traces)
    horizons = [folder / "top.dat", folder / "base.dat"]
    lines = np.indices((3, CROSSLINES)).reshape(2, -1) + 1
    for path, each in zip(horizons, picks, strict=True):
        np.savetxt(
            path, np.vstack([lines, np.tile(each, 3)]).T, "%g", header="inline crossline twt"
        )
    return MadeField(cube, horizons, picks, times, logs)
