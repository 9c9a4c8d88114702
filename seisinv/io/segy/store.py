"""Reading samples and trace headers, once it is known where they lie."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.config.files import CoordinateFormat, LengthUnit
from seisinv.core.arrays import Array, Indices, Mask
from seisinv.errors import InputError
from seisinv.io.files import in_threads, label
from seisinv.io.segy import floats
from seisinv.io.segy.fields import STANDARD, TRACE_HEADER, Field, Order, Pair, header_type
from seisinv.io.stores import Cut, as_slice, windows

_SCANNED_BYTES = 2**24
"""The headers in so much of a file stay in the processor's cache while their fields are copied."""


@dataclass(frozen=True)
class Placement:
    """How a file's headers place its traces: what a file made from it must carry over."""

    lines: Pair | None = None
    by_cdp: bool = False
    """Whether the file is a line that has only CDP numbers."""
    coordinates: Pair | None = None
    coordinate_format: CoordinateFormat = "integer"
    unit: LengthUnit | None = None
    reference_system: tuple[str, ...] = ()
    """Lines of the text header."""
    displaced: tuple[str, ...] = ()
    """The standard fields whose bytes hold line numbers or coordinates instead."""

    @property
    def where_numbered(self) -> str:
        if self.by_cdp:
            return "CDP at byte 21, as crossline"
        return str(self.lines or "none found; see segy.inline_byte")


@dataclass(frozen=True)
class SegyStore:
    """Where the traces lie in a file. Every read maps the file anew, in whichever process."""

    path: Path
    order: Order
    offset: int
    count: int
    samples: int
    sample_type: str
    is_ibm: bool
    is_weighted: bool = False
    """Whether each trace is to be multiplied by 2⁻ᴺ, with N from its header."""
    placement: Placement = Placement()
    keeps_single: bool = False
    """Whether four-byte IEEE floats are given as they are, and not in double precision."""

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
        if self.is_ibm:
            return floats.decode(raw, "ibm")
        is_single = self.keeps_single and self.sample_type.endswith("f4") and not self.is_weighted
        with np.errstate(invalid="ignore"):
            values: Array = raw.astype(np.float32 if is_single else np.float64)
        if self.is_weighted:
            fields = header_type(self.order, records.itemsize, weight=STANDARD["weight"])
            values *= 0.5 ** records.view(fields)["weight"][rows, None]
        return values

    def raw(self, rows: Indices) -> NDArray[Any]:
        """The traces' samples as they are stored, (traces, samples)."""
        records, rows = self._span(rows)
        return records["samples"][as_slice(rows)]

    def headers(self, rows: Indices) -> NDArray[np.uint8]:
        """The traces' headers as they are stored, (traces, 240)."""
        records, rows = self._span(rows)
        return records["header"][as_slice(rows)]

    def scan(self, wanted: dict[str, Field]) -> dict[str, NDArray[Any]]:
        """Header fields of all traces. One that never changes is read-only and takes no memory."""
        record = header_type(self.order, self.record.itemsize, **wanted)
        step = max(1, _SCANNED_BYTES // record.itemsize)
        spans = [(start, min(start + step, self.count)) for start in range(0, self.count, step)]
        pieces = in_threads(lambda span: _fields_of(self.records(*span, record)), spans)
        return {name: _joined([each[name] for each in pieces], self.count) for name in wanted}


def _fields_of(records: NDArray[np.void]) -> dict[str, NDArray[Any]]:
    """Copy every field out of some headers. One that never changes takes no memory."""
    fields = {}
    for name in records.dtype.names or ():
        values = records[name].astype(records[name].dtype.newbyteorder("="))
        is_same = (values == values[0]).all()
        fields[name] = np.broadcast_to(values[0], len(values)) if is_same else values
    return fields


def _joined(pieces: list[NDArray[Any]], count: int) -> NDArray[Any]:
    first = pieces[0][0]
    if any(each.flags.writeable or each[0] != first for each in pieces):
        return np.concatenate(pieces)
    return np.broadcast_to(first, count)


def compact(field: NDArray[Any]) -> NDArray[Any]:
    """A scanned field, as one value to broadcast if it never changes."""
    return field if field.flags.writeable else field[:1]


def distinct(field: NDArray[Any], among: Mask) -> list[int]:
    """The values that a scanned field takes among some traces, rising."""
    return np.unique(field[among] if field.flags.writeable else field[:1]).tolist()


def spread_rows(among: Mask, count: int) -> Indices:
    """At most `count` of some traces, from all over the file."""
    rows = np.flatnonzero(among)
    return rows[:: 1 + len(rows) // (count + 1)]
