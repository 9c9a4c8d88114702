"""Cubes out, as bytes to append to a file: big-endian IEEE SEG-Y, or `.npy`."""

import io
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv import __version__
from seisinv.core.arrays import Array, Indices, Mask
from seisinv.errors import OutputError
from seisinv.io.segy import (
    FILE_HEADER,
    TEXT_HEADER,
    TIME_FIELDS,
    TRACE_HEADER,
    SegyStore,
    header_type,
)


@dataclass(frozen=True)
class CubeAxis:
    """The one time axis of all traces in a cube."""

    start_ms: float
    step_ms: float
    samples: int


def segy_file_header(axis: CubeAxis, description: str, source: SegyStore | None = None) -> bytes:
    """The text and binary headers of a revision 1 file, for results from `source`."""
    if axis.samples > 65_535 or not 1 <= round(axis.step_ms * 1000) <= 65_535:
        raise OutputError(
            f"SEG-Y cannot hold {axis.samples} samples at {axis.step_ms:g} ms. "
            "Use a shorter window, or check axis.step_ms."
        )
    lines = [
        f"seisinv {__version__}: {description}",
        f"First sample {axis.start_ms:g} ms, interval {axis.step_ms:g} ms, {axis.samples} samples",
        "Samples with no result are zero; traces with none are marked dead",
        *[""] * 35,
        "SEG Y REV1",
        "END TEXTUAL HEADER",
    ]
    text = "".join(f"C{number:2} {line}"[:80].ljust(80) for number, line in enumerate(lines, 1))
    values = {
        3217: round(axis.step_ms * 1000),
        3221: axis.samples,
        3225: 5,  # IEEE floats
        3229: 4,  # stacked
        3255: 2 if source and source.in_feet else 1,
        3501: 0x0100,  # revision
        3503: 1,  # traces of one length
    }
    binary = np.zeros(FILE_HEADER // 2, ">u2")
    binary[[byte // 2 for byte in values]] = list(values.values())
    return text.encode("cp037", "replace") + binary.tobytes()[TEXT_HEADER:]


@cache
def _swapped_bytes() -> list[int]:
    """The order of a little-endian trace header's bytes that makes it big-endian."""
    import segyio

    starts = sorted({*segyio.tracefield.keys.values(), TRACE_HEADER + 1})
    return [byte - 1 for a, b in pairwise(starts) for byte in range(b - 1, a - 1, -1)]


def trace_headers(source: SegyStore, rows: Indices) -> NDArray[np.uint8]:
    """The input's own headers, as a written file holds them, (traces, 240)."""
    headers = source.headers(rows)
    return headers if source.order == ">" else headers[:, _swapped_bytes()]


def segy_traces(
    headers: NDArray[np.uint8], values: Array, live: Mask, axis: CubeAxis
) -> NDArray[Any]:
    """Traces under `trace_headers`, with the new time axis and dead marks."""
    records = np.empty(
        len(values), [("header", "u1", (TRACE_HEADER,)), ("samples", ">f4", (axis.samples,))]
    )
    records["header"] = headers
    with np.errstate(over="ignore"):
        records["samples"] = values
    fields = records.view(header_type(">", records.itemsize, **TIME_FIELDS))
    delay, scalar = _delay(axis.start_ms)
    fields["delay"], fields["samples"] = delay, axis.samples
    fields["interval"] = round(axis.step_ms * 1000)
    fields["time_scalar"][(fields["time_scalar"] != 0) | (scalar != 1)] = scalar
    fields["kind"][~live] = 2
    return records.view(np.uint8)


def _delay(start_ms: float) -> tuple[int, int]:
    """The start as a 16-bit number and the scalar that restores it."""
    for scalar in (1, -10, -100, -1000, 10, 100):
        delay = start_ms * -scalar if scalar < 0 else start_ms / scalar
        if abs(delay - round(delay)) < 1e-6 and abs(delay) < 2**15:
            return round(delay), scalar
    raise OutputError(
        f"SEG-Y headers cannot hold a first sample at {start_ms:g} ms. "
        "Move window.from so that the window starts on a whole millisecond."
    )


def npy_header(traces: int, samples: int) -> bytes:
    """What precedes `traces` rows of float64."""
    buffer = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        buffer, {"descr": np.dtype(float).str, "fortran_order": False, "shape": (traces, samples)}
    )
    return buffer.getvalue()
