"""Cubes out, as bytes to append to a file: big-endian IEEE SEG-Y, or `.npy`."""

import io
import struct
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.config.version import __version__
from seisinv.core.arrays import Array, Indices, Mask
from seisinv.errors import OutputError
from seisinv.io.segy.coordinates import coordinate_values
from seisinv.io.segy.fields import (
    COORDINATES,
    FILE_HEADER,
    LINES,
    STANDARD,
    TEXT_HEADER,
    TIME_SCALARS,
    TRACE_HEADER,
    Field,
    Order,
    header_type,
    scaled,
)
from seisinv.io.segy.layout import IEEE, UNIT_CODES
from seisinv.io.segy.store import Placement, SegyStore

_LIVE, _DEAD = 1, 2
_TIMES = Field(95, "10i2")
"""Uphole times, statics, lags, the delay and the mute: all that the time scalar covers."""
_ENDS = Field(73, "4i4")
"""The x and y of source and receiver, which share the coordinates' scalar."""
_FOUR_BYTE_FIELDS = [*range(1, 29, 4), *range(37, 69, 4), *range(73, 89, 4), *range(181, 201, 4)]
_FOUR_BYTE_FIELDS += [205, 225]
_LAST_NUMBER = 232
"""The bytes of a trace header after this one are unassigned, or text."""


class CubeAxis(NamedTuple):
    """The one time axis of all traces in a cube."""

    start_ms: float
    step_ms: float
    samples: int


def segy_file_header(axis: CubeAxis, description: str, source: SegyStore | None = None) -> bytes:
    """The text and binary headers for results from `source`, or for a survey in metres.

    The file is of revision 1, unless its interval is no whole number of µs. That takes revision 2.
    """
    interval_us = axis.step_ms * 1000
    if axis.samples > 65_535 or not 1 <= round(interval_us) <= 65_535:
        raise OutputError(
            f"SEG-Y cannot hold {axis.samples} samples at {axis.step_ms:g} ms. "
            "Use a shorter window, or check axis.step_ms."
        )
    placement = source.placement if source else Placement(unit="m")
    revision = 1 if abs(interval_us - round(interval_us)) < 1e-6 else 2
    values = {
        3213: 1,  # traces in an ensemble
        3217: round(interval_us),
        3221: axis.samples,
        3225: IEEE,
        3227: 1,  # fold
        3229: 4,  # stacked
        3255: UNIT_CODES[placement.unit] if placement.unit else 0,
        3501: revision << 8,
        3503: 1,  # traces of one length
    }
    head = bytearray(FILE_HEADER)
    head[:TEXT_HEADER] = _text_header(axis, description, placement, revision)
    for byte, value in values.items():
        struct.pack_into(">H", head, byte - 1, value)
    if revision == 2:
        struct.pack_into(">d", head, 3273 - 1, interval_us)
        struct.pack_into(">I", head, 3297 - 1, 0x01020304)  # shows the byte order
    return bytes(head)


def _text_header(axis: CubeAxis, description: str, placement: Placement, revision: int) -> bytes:
    lines = [
        f"seisinv {__version__}: {description}",
        f"First sample {axis.start_ms:g} ms, interval {axis.step_ms:g} ms, {axis.samples} samples",
        "Samples with no result are zero; traces with none are marked dead",
        f"Inline and crossline at {LINES}; x and y at {COORDINATES}",
    ]
    if placement.reference_system:
        lines += ["From the text header of the input:", *placement.reference_system]
    lines = [*lines, *[""] * 38][:38]
    lines += ["SEG Y REV1" if revision == 1 else "SEG-Y_REV2.0", "END TEXTUAL HEADER"]
    text = "".join(f"C{number:2} {line}"[:80].ljust(80) for number, line in enumerate(lines, 1))
    return text.encode("cp037", "replace")


def _view(headers: NDArray[np.uint8], field: Field, order: Order = ">") -> NDArray[Any]:
    """One field of headers that are (traces, 240) and contiguous."""
    return headers.view(header_type(order, TRACE_HEADER, field=field))["field"][:, 0]


@cache
def _big_endian_order() -> list[int]:
    """The order of a little-endian trace header's bytes that makes it big-endian."""
    order: list[int] = []
    while len(order) < _LAST_NUMBER:
        size = 4 if len(order) + 1 in _FOUR_BYTE_FIELDS else 2
        order += reversed(range(len(order), len(order) + size))
    return [*order, *range(_LAST_NUMBER, TRACE_HEADER)]


def trace_headers(source: SegyStore, rows: Indices) -> NDArray[np.uint8]:
    """The input's own headers, big-endian and with their places at the standard bytes.

    They are (traces, 240). Line numbers and coordinates that were not found or trusted are zero.
    """
    at, given = source.placement, source.headers(rows)
    is_in_place = at.lines == LINES and at.coordinates == COORDINATES
    if is_in_place and at.coordinate_format == "integer" and source.order == ">":
        return given
    given = np.ascontiguousarray(given)
    headers = given.copy() if source.order == ">" else given.take(_big_endian_order(), axis=1)

    def word(byte: int) -> NDArray[Any]:
        return _view(given, Field(byte), source.order)

    # These need not line up with the standard's fields, by which the rest were turned.
    for byte in (*(at.lines or ()), *(at.coordinates or ())):
        _view(headers, Field(byte))[:] = word(byte)
    for name in {"scalar", "units", "time_scalar"}.intersection(at.displaced):
        _view(headers, STANDARD[name])[:] = 0

    places: dict[int, Any] = dict.fromkeys((*LINES, *COORDINATES), 0)
    if at.by_cdp:
        places |= zip(LINES, (1, word(STANDARD["cdp"].byte)), strict=True)
    elif at.lines:
        places |= zip(LINES, map(word, at.lines), strict=True)
    if at.coordinates:
        words = np.array([word(byte) for byte in at.coordinates])
        if at.coordinate_format != "integer":
            words = _as_integers(words, at, headers)
        places |= zip(COORDINATES, words, strict=True)
    for byte, values in places.items():
        _view(headers, Field(byte))[:] = values
    return headers


def without_offsets(headers: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """`trace_headers` from gathers, as those of a stack."""
    headers = headers.copy()
    _view(headers, STANDARD["offset"])[:] = 0
    return headers


def _as_integers(words: NDArray[Any], at: Placement, headers: NDArray[np.uint8]) -> NDArray[Any]:
    """Float coordinates, (2, traces), under a scalar that is put into `headers`."""
    points = coordinate_values(words, np.ones(1), at.coordinate_format)
    points[~(np.abs(points) < 2e8)] = 0  # Only in dead traces.
    divisor = np.where(np.abs(points).max(axis=0) < 2e7, 100, 10)
    _view(headers, STANDARD["scalar"])[:] = -divisor
    _view(headers, _ENDS)[:] = 0
    return np.round(points * divisor)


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
    fields = records.view(_written_fields(records.itemsize))
    _set_start(fields, axis.start_ms)
    fields["samples"] = axis.samples
    fields["interval"] = round(axis.step_ms * 1000)
    fields["kind"] = np.where(live, _LIVE, _DEAD)
    fields["weight"] = 0
    return records.view(np.uint8)


@cache
def _written_fields(trace_size: int) -> np.dtype[np.void]:
    return header_type(">", trace_size, **STANDARD, times=_TIMES)


def _set_start(fields: NDArray[np.void], start_ms: float) -> None:
    """Set the delay. Where that takes another time scalar, the header's other times follow it."""
    given = fields["time_scalar"].astype(np.int16)
    scalars = np.unique(given) if given.any() else given[:1]
    for stored in scalars.tolist():
        rows = given == stored if len(scalars) > 1 else slice(None)
        old = stored if stored in TIME_SCALARS else 0
        new = _scalar_for(start_ms, old)
        if new != old:
            times = np.round(scaled(scaled(fields["times"][rows], old), -new))
            fields["times"][rows] = np.where(np.abs(times) < 2**15, times, 0)
        if new != stored:
            fields["time_scalar"][rows] = new
        fields["delay"][rows] = round(_delay(start_ms, new))


def _delay(start_ms: float, scalar: int) -> float:
    return start_ms * -scalar if scalar < 0 else start_ms / max(scalar, 1)


def _scalar_for(start_ms: float, preferred: int) -> int:
    """A time scalar under which the start is a whole 16-bit number."""
    for scalar in (preferred, 1, -10, -100, -1000, 10, 100):
        delay = _delay(start_ms, scalar)
        if abs(delay - round(delay)) < 1e-6 and abs(delay) < 2**15:
            return scalar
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
