"""Post-stack SEG-Y.

segyio opens the file and gives its layout. Blocks of traces are then read as one structured
array, because segyio holds the GIL while it reads and misreads unnormalised IBM floats.
"""

import os
import struct
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from seisinv.config.files import Axis, Segy
from seisinv.core.arrays import Array, Indices, Mask
from seisinv.errors import InputError, printable
from seisinv.io.files import label
from seisinv.io.traces import Cut, TraceFile, as_slice, line_keys, windows

FILE_HEADER, TEXT_HEADER, TRACE_HEADER = 3600, 3200, 240
_IBM = 1
_READABLE = {_IBM, 2, 3, 5, 6, 8, 9, 10, 11, 12, 16}
_IBM_SCALES = np.outer([1, -1], 16.0 ** (np.arange(128) - 70)).ravel()
"""What a 24-bit fraction is multiplied by, for each first byte of an IBM float."""

Order = Literal["<", ">"]


def header_type(order: Order, size: int, **fields: tuple[int, str]) -> np.dtype[np.void]:
    """A record of `size` bytes with fields at the standard's 1-based byte numbers."""
    return np.dtype(
        {
            "names": list(fields),
            "offsets": [byte - 1 for byte, _ in fields.values()],
            "formats": [order + kind for _, kind in fields.values()],
            "itemsize": size,
        }
    )


TIME_FIELDS = {
    "kind": (29, "i2"),
    "delay": (109, "i2"),
    "samples": (115, "u2"),
    "interval": (117, "u2"),
    "time_scalar": (215, "i2"),
}


def _byte_order(head: bytes) -> Order | None:
    """The sample format code is a small number in only one byte order."""
    if len(head) < FILE_HEADER:
        return None
    if head[3224] == 0 and 1 <= head[3225] <= 16:
        return ">"
    return "<" if head[3225] == 0 and 1 <= head[3224] <= 16 else None


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(FILE_HEADER)


def is_segy(path: Path) -> bool:
    if path.suffix.lower() in (".sgy", ".segy"):
        return True
    if not path.is_file():
        return False
    head = _head(path)
    # Unassigned bytes of the binary header are zero, which no text encoding gives four of.
    return _byte_order(head) is not None and b"\0\0\0\0" in head[TEXT_HEADER:]


@dataclass(frozen=True)
class SegyStore:
    """Where the traces lie in a file. Every read maps the file anew, in whichever process."""

    path: Path
    order: Order
    offset: int
    samples: int
    sample_type: str
    is_ibm: bool
    in_feet: bool

    @property
    def record(self) -> np.dtype[np.void]:
        return np.dtype(
            [("header", "u1", (TRACE_HEADER,)), ("samples", self.sample_type, (self.samples,))]
        )

    def records(self, start: int, stop: int, record: np.dtype[np.void]) -> NDArray[np.void]:
        offset = self.offset + start * record.itemsize
        if self.path.stat().st_size < self.offset + stop * record.itemsize:
            raise InputError(f"{label(self.path)} was cut short during the run. Run again.")
        return np.asarray(np.memmap(self.path, record, "r", offset, (stop - start,)))

    def _span(self, rows: Indices) -> tuple[NDArray[np.void], Indices]:
        start = int(rows.min())
        return self.records(start, int(rows.max()) + 1, self.record), rows - start

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        return partial(self._read, rows, first, width)

    def _read(self, rows: Indices, first: Indices, width: int) -> Array:
        records, rows = self._span(rows)
        raw = windows(records["samples"], rows, first, width)
        if not self.is_ibm:
            with np.errstate(invalid="ignore"):
                return raw.astype(np.float64)
        words = raw.astype(np.int32)
        values = _IBM_SCALES.take(words >> 24, mode="wrap")
        words &= 0xFFFFFF
        values *= words
        return values

    def headers(self, rows: Indices) -> NDArray[np.uint8]:
        """The traces' headers as they are stored, (traces, 240)."""
        records, rows = self._span(rows)
        return records["header"][as_slice(rows)]


def _layout(path: Path) -> tuple[SegyStore, int, int, str]:
    """The store, the trace count, the binary header's interval and the sample format's name."""
    try:
        import segyio
    except ImportError:
        raise InputError(
            f"Reading {label(path)} needs segyio, which is not installed: it has no build for "
            "Python 3.15 or later. Install seisinv under Python 3.11 to 3.14."
        ) from None

    name, head = label(path), _head(path)
    order = _byte_order(head)
    if order is None:
        cause = "is too short" if len(head) < FILE_HEADER else "has no sample format at byte 3225"
        raise InputError(f"{name} is not SEG-Y, or is truncated: it {cause}. Check the file.")

    def short(byte: int) -> int:
        return struct.unpack_from(f"{order}h", head, byte - 1)[0]

    unsupported = {
        f"sample format {short(3225)}": short(3225) not in _READABLE,
        "an unstated number of extended text headers": short(3505) < 0,
        "the additional trace headers of revision 2": head[3500] == 2 and any(head[3506:3510]),
        "a binary header with no sample count": short(3221) == 0,
    }
    for feature, is_used in unsupported.items():
        if is_used:
            raise InputError(
                f"{name} uses {feature}, which seisinv does not read. "
                "Export it again as SEG-Y revision 1, with IEEE or IBM floats."
            )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            file = segyio.open(
                os.fsencode(path).decode(),
                ignore_geometry=True,
                endian={">": "big", "<": "little"}[order],
            )
    except UnicodeError:
        raise InputError(
            f"{name}: segyio opens only paths that are valid UTF-8. Rename it."
        ) from None
    except (RuntimeError, OSError, IndexError, ValueError) as error:
        raise InputError(
            f"{name} is truncated, or its traces differ in length: its size is no whole number of "
            f"traces ({printable(error)}). Copy or export it again."
        ) from None
    with file:
        is_ibm = short(3225) == _IBM
        store = SegyStore(
            path=path.absolute(),
            order=order,
            offset=FILE_HEADER + TEXT_HEADER * file.ext_headers,
            samples=len(file.samples),
            sample_type=np.dtype("i4" if is_ibm else file.dtype).newbyteorder(order).str,
            is_ibm=is_ibm,
            in_feet=short(3255) == 2,
        )
        if store.offset + file.tracecount * store.record.itemsize != path.stat().st_size:
            raise InputError(f"{name}: its headers do not match its size. Export it again.")
        return store, file.tracecount, short(3217) % 2**16, str(file.format)


def _scan(store: SegyStore, count: int, where: Segy) -> dict[str, NDArray[Any]]:
    """Header fields of all traces. One that never changes takes no memory."""
    record = header_type(
        store.order,
        store.record.itemsize,
        inline=(where.inline_byte, "i4"),
        crossline=(where.crossline_byte, "i4"),
        x=(where.x_byte, "i4"),
        y=(where.y_byte, "i4"),
        cdp=(21, "i4"),
        offset=(37, "i4"),
        scalar=(71, "i2"),
        source_x=(73, "i4"),
        source_y=(77, "i4"),
        units=(89, "i2"),
        **TIME_FIELDS,
    )
    first = store.records(0, 1, record).copy()
    fields = {name: np.broadcast_to(first[name], count) for name in record.names or ()}
    mapped = max(1, 2**26 // record.itemsize)
    for start in range(0, count, mapped):
        records = store.records(start, min(start + mapped, count), record)
        for at in range(0, len(records), 4096):
            for name, known in fields.items():
                values = records[name][at : at + 4096]
                if not known.flags.writeable:
                    if (values == known[0]).all():
                        continue
                    fields[name] = known.astype(known.dtype.newbyteorder("="))
                fields[name][start + at : start + at + len(values)] = values
    return fields


def _scaled(values: NDArray[Any], scalar: NDArray[Any]) -> Array:
    """A negative scalar divides, a positive one multiplies, and 0 means 1."""
    if not scalar.flags.writeable:
        scalar = scalar[:1]
    size = np.maximum(np.abs(scalar.astype(float)), 1)
    return values * np.where(scalar > 0, size, 1) / np.where(scalar < 0, size, 1)


def _interval(name: str, in_file: int, in_traces: NDArray[Any], axis: Axis) -> float:
    stated = sorted(
        {in_file, int(in_traces.max()), *in_traces[in_traces != in_file][:99].tolist()} - {0}
    )
    if len(stated) == 1:
        return stated[0] / 1000
    if axis.step_ms is not None:
        return axis.step_ms
    found = " and ".join(f"{value / 1000:g} ms" for value in stated[:3])
    cause = f"disagree on the sample interval ({found})" if stated else "give no sample interval"
    raise InputError(f"{name}: the headers {cause}. State it with --set axis.step_ms=VALUE.")


def _repeats(keys: Indices) -> bool:
    return not (keys[1:] > keys[:-1]).all() and len(np.unique(keys)) < len(keys)


def _positions(
    name: str, fields: dict[str, NDArray[Any]], live: Mask, where: Segy
) -> tuple[Indices | None, Indices | None, str]:
    """Inline, crossline, and where they were found. A line with only CDPs becomes inline 1."""
    inline, crossline, cdp = (fields[key] for key in ("inline", "crossline", "cdp"))
    numbered = (inline != 0) | (crossline != 0)
    if numbered.any() and not _repeats(line_keys(inline, crossline)[live & numbered]):
        return inline, crossline, f"bytes {where.inline_byte} and {where.crossline_byte}"
    if cdp.any() and not _repeats(cdp[live]):
        return np.ones(len(cdp), np.int32), cdp, "CDP at byte 21, as crossline"
    offsets = fields["offset"][live]
    if len(offsets) and (offsets != offsets[0]).any():
        raise InputError(
            f"{name} holds pre-stack gathers, not post-stack traces: it has several offsets at one "
            "position. Stack it first."
        )
    if numbered.any():
        raise InputError(
            f"{name}: several traces have the same inline and crossline at bytes "
            f"{where.inline_byte} and {where.crossline_byte}. If it holds gathers, stack it; if "
            "the numbers are elsewhere, use --set segy.inline_byte=N --set segy.crossline_byte=N."
        )
    return None, None, "none found; see segy.inline_byte"


def open_segy(path: Path, where: Segy, axis: Axis) -> TraceFile:
    """Read the headers of every trace, and none of the samples."""
    name = label(path)
    store, count, interval, sample_format = _layout(path)
    fields = _scan(store, count, where)
    dead = fields["kind"] == 2
    live = ~dead if not dead.all() else dead
    inline, crossline, found_at = _positions(name, fields, live, where)
    # Before revision 1 the time scalar's bytes were free, so only its legal values count.
    time_scalar = fields["time_scalar"]
    legal = np.isin(np.abs(time_scalar), (10, 100, 1000, 10000))
    start = _scaled(fields["delay"], time_scalar * legal) if legal.any() else fields["delay"] * 1.0
    start[~live] = start[live.argmax()]
    x = y = None
    for prefix in ("source_", ""):
        if fields[f"{prefix}x"].any() or fields[f"{prefix}y"].any():
            x, y = fields[f"{prefix}x"], fields[f"{prefix}y"]
    return TraceFile(
        name=printable(path.stem),
        source=name,
        path=path,
        store=store,
        count=count,
        samples=store.samples,
        start_ms=np.broadcast_to(start[0], count) if (start == start[0]).all() else start,
        step_ms=_interval(name, interval, fields["interval"][live], axis),
        inline=inline if inline is None else inline.astype(np.int32, copy=False),
        crossline=crossline if crossline is None else crossline.astype(np.int32, copy=False),
        x=x if x is None else _scaled(x, fields["scalar"]),
        y=y if y is None else _scaled(y, fields["scalar"]),
        metres_per_unit=None if 2 <= fields["units"][0] <= 4 else 0.3048 if store.in_feet else 1.0,
        marked_dead=dead,
        facts={
            "format": f"SEG-Y, {sample_format}, {'big' if store.order == '>' else 'little'}-endian",
            "line_numbers": found_at,
        },
    )
