"""Finding and reading the file of a matrix operator."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from seisinv.config.schema import Settings
from seisinv.config.values import Source
from seisinv.core.arrays import Array
from seisinv.errors import ConfigError, InputError
from seisinv.io.arrays import describe, read_matrix
from seisinv.io.files import STANDARD_INPUT, label, locate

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
    if settings.calibration.wells:
        raise ConfigError(
            "The config has wells but no wavelet: it has not been calibrated, or its calibration "
            "gave no model. Use the config that `seisinv calibrate` writes once the wells tie."
        )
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
    if settings.check.operator_orientation and _looks_transposed(operator):
        raise InputError(
            f"{describe(source, 'operator')} looks transposed: its columns sum to zero and its "
            "rows do not, the reverse of a seismic operator. Save it with a row for each data "
            "sample or, if it is right, use --set check.operator_orientation=false."
        )
    return operator


def _looks_transposed(operator: Array) -> bool:
    """A constant profile reflects nothing, so a seismic operator's rows sum to zero.

    Rounding spoils the sums of rows and columns alike, so each is judged against the other.
    """
    rows, columns = (np.abs(operator.sum(axis)).max() for axis in (1, 0))
    largest = np.abs(operator).sum(axis=1).max()
    return len(operator) > 8 and rows > 0.01 * largest and columns < 0.1 * rows
