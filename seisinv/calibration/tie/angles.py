"""From the tie of the nearest stack to a wavelet for each angle, and noise between the angles.

Each well keeps its one warp. A stack's wavelet is the tied one with a gain, a stretch and a turn
of its own. They are fitted together: what the stacks share of the noise then cancels, and it is
the differences between stacks that tell the fluid.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import linalg

from seisinv.calibration.noise import fit_noise, lag_products
from seisinv.calibration.priors.elastic import Parameter
from seisinv.calibration.tie.judging import WellTie
from seisinv.core.arrays import Array, Indices, Mask
from seisinv.core.elastic import reflection_weights
from seisinv.core.gaussian import factorise
from seisinv.core.wavelet import reflection_lags
from seisinv.errors import InputError
from seisinv.io.stores import Cut, Store
from seisinv.io.traces import TraceFile
from seisinv.model.operators import Ricker, Wavelet
from seisinv.model.priors import StackNoise, StationaryNoise

GAIN, STRETCH, TURN = range(3)
"""What changes a wavelet: a factor, the logarithm of one, and degrees."""

_ROUNDS = 6
_STRETCH_SD, _TURN_SD = 0.12, 10.0
"""Between stacks that are 30° apart."""
_ALREADY_TIED = 0.05
"""The share of those variances that is left to the nearest stack."""
_MOST_STRETCH = 0.4
_LEAST_OWN_NOISE = 0.01
"""A share of each stack's noise, so that no difference of stacks is taken to be free of it."""


@dataclass(frozen=True)
class _OneStack:
    store: Store
    number: int

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        columns = slice(self.number * width, (self.number + 1) * width)
        return partial(_columns, self.store.cut(rows, first, width), columns)


def _columns(read: Cut, columns: slice) -> Array:
    return read()[:, columns]


def one_stack(file: TraceFile, number: int) -> TraceFile:
    return replace(file, store=_OneStack(file.store, number), angles=None)


def nearest_stack(file: TraceFile) -> TraceFile:
    """The one that is tied. Post-stack data are their own."""
    return one_stack(file, int(np.argmin(file.angles))) if file.angles else file


@dataclass(frozen=True)
class AngleWell:
    """The stacks along a well, in its tie's window."""

    traces: Array
    """(stacks, samples), and 0 where nothing was recorded."""
    used: Mask
    vs_vp: float
    reflections: Array
    """What turns each stack's taps into its synthetic, (stacks, samples, taps)."""

    def synthetics(self, taps: Array) -> Array:
        return np.einsum("snt,st->sn", self.reflections, taps)

    def residuals(self, taps: Array) -> Array:
        return (self.traces - self.synthetics(taps)) * self.used


@dataclass(frozen=True)
class AngleTie:
    angles: tuple[float, ...]
    wavelets: tuple[Wavelet, ...]
    changes: Array
    """To the tied wavelet, (stacks, 3)."""
    taps: Array
    noise: StackNoise
    wells: list[AngleWell]


def _changed(wavelet: Wavelet, change: Array) -> Wavelet:
    gain, phase = wavelet.gain * float(change[GAIN]), wavelet.phase_deg + float(change[TURN])
    stretch = float(np.exp(change[STRETCH]))
    if isinstance(wavelet, Ricker):
        return Ricker(wavelet.peak_hz / stretch, phase, gain)
    return replace(wavelet, times_ms=wavelet.times_ms * stretch, phase_deg=phase, gain=gain)


def _angle_well(
    file: TraceFile, found: WellTie, parameters: list[Parameter], index: int, half: int
) -> AngleWell:
    assert file.angles is not None
    data, tied = found.wells[index].data, found.wells[index].log
    paths = (replace(tied.site.path, file=one_stack(file, n)) for n in range(len(file.angles)))
    traces = np.array([path.seismic(data.times, tied.warp) for path in paths])
    is_recorded = np.isfinite(traces)
    used = data.used & is_recorded.all(axis=0)
    for angle, trace, recorded in zip(file.angles, traces, is_recorded, strict=True):
        if (recorded & data.used).sum() < data.used.sum() / 2 or not np.any(trace[used]):
            raise InputError(
                f"The stack at {angle:g}° is dead or muted at {tied.site.timed.logs.source} over "
                f"most of the tie, {data.times[0]:g} to {data.times[-1]:g} ms. Give a deeper "
                "--window, or leave that stack out."
            )
    vp, vs, _ = (each.prior.backgrounds[index][each.logs[index].window] for each in parameters)
    vs_vp = float(np.exp(np.mean(vs - vp)))
    each_alone = [
        replace(data, log=each.logs[index].site.log).reflections(tied.warp, half)
        for each in parameters
    ]
    reflections = np.tensordot(2 * reflection_weights(file.angles, vs_vp), each_alone, 1)
    return AngleWell(np.nan_to_num(traces), used, vs_vp, reflections)


def tie_angles(file: TraceFile, found: WellTie, parameters: list[Parameter]) -> AngleTie:
    """By Gauss-Newton steps, with the noise fitted again after each."""
    assert file.angles is not None
    tied, step, stacks = found.wavelet.model, found.wells[0].data.step, len(file.angles)
    half = int(np.ceil(1.2 * tied.half_length(step)))
    wells = [_angle_well(file, found, parameters, n, half) for n in range(len(found.wells))]
    counted = [well for well, weight in zip(wells, found.tie.weights, strict=True) if weight]
    shortest = max(np.log(2.53 / found.tie.shape.period), -_MOST_STRETCH)

    def taps_of(changes: Array) -> Array:
        return np.array([_changed(tied, each).at(reflection_lags(half), step) for each in changes])

    changes = np.tile([1.0, 0.0, 0.0], (stacks, 1))
    changes[:, GAIN] = _gains(counted, taps_of(changes))
    precision, order = _prior_precision(file.angles), len(found.tie.noise.autoregression)
    for _ in range(_ROUNDS):
        taps = taps_of(changes)
        slopes = [(taps_of(changes + each) - taps) / each.max() for each in 1e-4 * np.eye(3)]
        products, matches = _equations(counted, taps, slopes, _noise(counted, taps, order))
        scaled = np.sqrt(np.diag(products + precision))
        system = (products + precision) / scaled / scaled[:, None]
        move = np.linalg.solve(system, (matches - precision @ changes.T.ravel()) / scaled) / scaled
        changes += move.reshape(3, stacks).T
        changes[:, STRETCH] = np.clip(changes[:, STRETCH], shortest, _MOST_STRETCH)
    taps, nearest = taps_of(changes), np.argmin(file.angles)
    noise = _noise(counted, taps, order)
    # The tie's own noise includes what its wavelet's doubt does to a trace.
    doubt = max(1.0, found.tie.noise.variance / noise.between[nearest, nearest])
    wavelets = tuple(_changed(tied, each) for each in changes)
    noise = replace(noise, between=doubt * noise.between)
    return AngleTie(file.angles, wavelets, changes, taps, noise, wells)


def _gains(wells: list[AngleWell], taps: Array) -> Array:
    traces = np.hstack([well.traces[:, well.used] for well in wells])
    synthetics = np.hstack([well.synthetics(taps)[:, well.used] for well in wells])
    return (traces * synthetics).sum(axis=1) / (synthetics**2).sum(axis=1)


def _prior_precision(angles: tuple[float, ...]) -> Array:
    """Any gain. Stretch and phase wander as the angle grows."""
    beyond = (np.array(angles) - min(angles)) / 30
    wander = _ALREADY_TIED + np.minimum.outer(beyond, beyond) + 1e-4 * np.eye(len(beyond))
    inverse = np.linalg.inv(wander)
    return linalg.block_diag(0 * inverse, inverse / _STRETCH_SD**2, inverse / _TURN_SD**2)


def _equations(
    wells: list[AngleWell], taps: Array, slopes: list[Array], noise: StackNoise
) -> tuple[Array, Array]:
    """`XᵀN⁻¹X` and `XᵀN⁻¹r`. The unknowns are all gains, then all stretches, then all turns."""
    between, stacks = np.linalg.inv(noise.between), len(taps)
    products, matches = np.zeros((3 * stacks, 3 * stacks)), np.zeros(3 * stacks)
    for well in wells:
        in_time = StationaryNoise(1.0, noise.autoregression).covariance(len(well.used))
        whitener = factorise(in_time[well.used][:, well.used]).whitener
        columns = np.vstack([well.synthetics(each) for each in slopes])[:, well.used] @ whitener.T
        residuals = between @ well.residuals(taps)[:, well.used] @ whitener.T
        products += np.tile(between, (3, 3)) * (columns @ columns.T)
        matches += (columns * np.tile(residuals, (3, 1))).sum(axis=1)
    return products, matches


def _noise(wells: list[AngleWell], taps: Array, order: int) -> StackNoise:
    """The colour is that of the stacks' independent combinations, so that small ones count too."""
    residuals = [well.residuals(taps) for well in wells]
    samples = sum(int(well.used.sum()) for well in wells)
    between = np.sum([each @ each.T for each in residuals], axis=0) / samples
    power = np.sum([np.square(well.traces[:, well.used]).sum(axis=1) for well in wells], axis=0)
    between += np.diag(_LEAST_OWN_NOISE * np.diag(between) + 1e-6 * power / samples)
    whitener = np.linalg.inv(np.linalg.cholesky(between))
    by_lag = np.sum([lag_products((whitener @ each).T, order) for each in residuals], axis=0)
    return StackNoise(between, fit_noise(by_lag + 1e-12 * np.eye(order + 1)[0]).autoregression)
