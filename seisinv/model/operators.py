"""The forward operator, from a matrix file or a wavelet."""

import math
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from seisinv import limits
from seisinv.config.schema import Settings, Wavelet
from seisinv.config.values import Source
from seisinv.core import wavelet
from seisinv.core.arrays import Array
from seisinv.errors import ConfigError, InputError
from seisinv.io.arrays import describe, read_matrix
from seisinv.io.files import STANDARD_INPUT, label, locate
from seisinv.io.wavelets import read_wavelet

DEFAULT_OPERATOR = "A.txt"


def default_operator(traces: list[Path]) -> Path | None:
    """`A.txt` beside the traces, else in the current folder or in `data/`."""
    beside = [path.parent / DEFAULT_OPERATOR for path in traces if path != STANDARD_INPUT]
    found = list(dict.fromkeys(path for path in beside if path.is_file()))
    for other in found[1:]:
        if other.read_bytes() != found[0].read_bytes():
            raise InputError(
                f"The traces lie beside different operators, {label(found[0])} and {label(other)}. "
                "Run them separately, or choose one with --operator."
            )
    fallback = locate(Path(DEFAULT_OPERATOR))
    return found[0] if found else fallback if fallback.is_file() else None


def with_operator(settings: Settings, traces: list[Path]) -> Settings:
    """Settings that name an operator or a wavelet."""
    if settings.operator is not None or settings.wavelet is not None:
        return settings
    path = default_operator(traces)
    if path is None:
        raise ConfigError(
            f"No operator or wavelet is given, and there is no {DEFAULT_OPERATOR} beside the "
            "traces, here or in data/. Use --operator FILE, or a config with a wavelet: `seisinv "
            "calibrate` makes one."
        )
    return replace(settings, operator=Source(path))


def read_operator(source: Source, settings: Settings) -> Array:
    operator = read_matrix(source, "operator", settings.text.decimal)
    size = np.abs(operator)
    rows, columns = (
        np.abs(operator.sum(axis)).max() / (size.sum(axis).max() or 1) for axis in (1, 0)
    )
    # A constant profile reflects nothing, so a seismic operator's rows sum to zero.
    if settings.check.operator_orientation and len(operator) > 8 and columns < 1e-4 and rows > 1e-2:
        raise InputError(
            f"{describe(source, 'operator')} looks transposed: its columns sum to zero and its "
            "rows do not, the reverse of a seismic operator. Save it with a row for each data "
            "sample or, if it is right, use --set check.operator_orientation=false."
        )
    return operator


def wavelet_taps(settings: Wavelet, step_ms: float, samples: int, decimal: str | None) -> Array:
    """The wavelet at the lags from reflections to samples."""

    def lags(reach: float) -> Array:
        size = samples + 2 * math.ceil(reach)
        remedy = "Check that the wavelet is in Hz and ms, and shorten it or the window."
        limits.require_within(size, limits.MODEL_SAMPLES, "Samples in window and wavelet", remedy)
        return wavelet.reflection_lags(math.ceil(reach))

    if settings.gain == 0:
        raise ConfigError("wavelet.gain is 0, so the data would say nothing. Give the real gain.")
    phase = math.radians(settings.phase_deg)
    if settings.file is not None:
        sampled = read_wavelet(settings.file, settings, decimal)
        given = sampled.times_ms / step_ms
        limits.require_within(
            len(given), 4 * limits.SAMPLES, "Samples in the wavelet", "Shorten it."
        )
        matrix = wavelet.resampling_matrix(lags(np.abs(given).max() + 0.5), given, phase)
        return settings.gain * matrix @ sampled.amplitudes
    if settings.ricker_hz is None:
        raise ConfigError("The wavelet needs wavelet.ricker_hz or wavelet.file. Give one of them.")
    period = 1000 / settings.ricker_hz / step_ms
    if period < 2.5:
        raise ConfigError(
            f"wavelet.ricker_hz is {settings.ricker_hz:g}, too high for samples {step_ms:g} ms "
            f"apart, whose Nyquist frequency is {500 / step_ms:g} Hz. Correct one of them."
        )
    return settings.gain * wavelet.ricker(lags(wavelet.RICKER_PERIODS * period), period, phase)
