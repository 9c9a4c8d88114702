"""The text and binary headers of a SEG-Y file, and from them where its traces lie."""

import re
import struct
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from seisinv.config.files import LengthUnit
from seisinv.errors import InputError
from seisinv.io.files import label
from seisinv.io.segy.fields import FILE_HEADER, STANDARD, TEXT_HEADER, TRACE_HEADER, Order
from seisinv.io.segy.store import SegyStore
from seisinv.io.segy.text import text_lines


class SampleFormat(NamedTuple):
    name: str
    stored_as: str


IBM, IEEE = 1, 5
SAMPLE_FORMATS = {
    IBM: SampleFormat("4-byte IBM float", "i4"),
    2: SampleFormat("4-byte signed integer", "i4"),
    3: SampleFormat("2-byte signed integer", "i2"),
    IEEE: SampleFormat("4-byte IEEE float", "f4"),
    6: SampleFormat("8-byte IEEE float", "f8"),
    8: SampleFormat("1-byte signed char", "i1"),
    9: SampleFormat("8-byte signed integer", "i8"),
    10: SampleFormat("4-byte unsigned integer", "u4"),
    11: SampleFormat("2-byte unsigned integer", "u2"),
    12: SampleFormat("8-byte unsigned integer", "u8"),
    16: SampleFormat("1-byte unsigned char", "u1"),
}
UNIT_CODES: dict[LengthUnit, int] = {"m": 1, "ft": 2}


class FileHeader(NamedTuple):
    """The first 3600 bytes."""

    content: bytes
    order: Order

    def _number(self, byte: int, kind: str = "h") -> Any:
        return struct.unpack_from(self.order + kind, self.content, byte - 1)[0]

    def _of_revision_2(self, byte: int, kind: str) -> Any:
        """0 in an earlier revision, which leaves these bytes free."""
        return self._number(byte, kind) if self.revision == 2 else 0

    @property
    def revision(self) -> int:
        """0 also where the bytes hold anything else, as they may before revision 1."""
        major, minor = self.content[3500:3502]
        if self.order == "<" and major == 0:  # Written as one two-byte number.
            major = minor
        return major if major <= 2 else 0

    @property
    def text(self) -> list[str]:
        return text_lines(self.content[:TEXT_HEADER])

    @property
    def interval_us(self) -> float:
        exact = self._of_revision_2(3273, "d")
        return exact if 1e-3 <= exact <= 1e9 else self._number(3217, "H")

    @property
    def samples(self) -> int:
        return self._of_revision_2(3269, "I") or self._number(3221, "H")

    @property
    def format_code(self) -> int:
        return self._number(3225)

    @property
    def sorting(self) -> int:
        return self._number(3229)

    @property
    def unit(self) -> LengthUnit | None:
        return next((unit for unit, code in UNIT_CODES.items() if code == self._number(3255)), None)

    @property
    def fixed_length(self) -> bool:
        return self._number(3503) == 1

    @property
    def overrules_traces(self) -> bool:
        """Whether revision 2 makes this header's interval the only one that counts."""
        is_extended = self.interval_us != self._number(3217, "H")
        return self.revision == 2 and self.interval_us > 0 and (self.fixed_length or is_extended)

    @property
    def extended_headers(self) -> int:
        """−1 if they run up to an EndText stanza."""
        return self._number(3505)

    @property
    def has_more_trace_headers(self) -> bool:
        """Revision 2.0 counts them in four bytes, and revision 2.1 in two."""
        return bool(self._of_revision_2(3507, "h" if self.content[3501] == 1 else "i"))

    @property
    def traces(self) -> int:
        return self._of_revision_2(3513, "Q")

    @property
    def first_trace(self) -> int:
        return self._of_revision_2(3521, "Q")

    @property
    def trailers(self) -> int:
        """−1 if their number is not stated."""
        return self._of_revision_2(3529, "i")


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(FILE_HEADER)


def _byte_order(head: bytes) -> Order | None:
    """The sample format code is a small number in only one byte order."""
    if len(head) < FILE_HEADER:
        return None
    if head[3224] == 0 and 1 <= head[3225] <= 16:
        return ">"
    return "<" if head[3225] == 0 and 1 <= head[3224] <= 16 else None


def is_segy(path: Path) -> bool:
    if path.suffix.lower() in (".sgy", ".segy"):
        return True
    if not path.is_file():
        return False
    head = _head(path)
    # Unassigned bytes of the binary header are zero, which no text encoding gives four of.
    return _byte_order(head) is not None and b"\0\0\0\0" in head[TEXT_HEADER:]


def read_file_header(path: Path) -> FileHeader:
    """Of a file whose layout can be read."""
    head = _head(path)
    order = _byte_order(head)
    if order is None:
        cause = "is too short" if len(head) < FILE_HEADER else "has no sample format at byte 3225"
        raise InputError(
            f"{label(path)} is not SEG-Y, or is truncated: it {cause}. Check the file."
        )
    header = FileHeader(head, order)
    if header.format_code not in SAMPLE_FORMATS:
        raise _unsupported(path, f"sample format {header.format_code}")
    if header.has_more_trace_headers:
        raise _unsupported(path, "the additional trace headers of revision 2")
    return header


def _unsupported(path: Path, feature: str) -> InputError:
    return InputError(
        f"{label(path)} uses {feature}, which seisinv does not read. "
        "Export it again as SEG-Y revision 1, with IEEE or IBM floats."
    )


def locate_traces(path: Path, header: FileHeader, format_code: int) -> SegyStore:
    """The layout under which the file holds a whole number of traces."""
    sample_type = np.dtype(header.order + SAMPLE_FORMATS[format_code].stored_as)
    size = path.stat().st_size
    with path.open("rb") as file:
        offset = _first_trace(file, header, size)
        if offset is None:
            raise _unsupported(path, "an unstated number of extended text headers with no EndText")
        lengths = [header.samples, _samples_stated_at(file, offset, header.order)]
    room = size - offset - TEXT_HEADER * max(header.trailers, 0)
    for samples in filter(None, lengths):
        trace_size = TRACE_HEADER + samples * sample_type.itemsize
        count, left_over = divmod(room, trace_size)
        if header.trailers < 0 < header.traces <= count:
            count, left_over = header.traces, 0
        if count >= max(header.traces, 1) and not left_over:
            is_ibm = format_code == IBM
            return SegyStore(
                path.absolute(), header.order, offset, count, samples, sample_type.str, is_ibm
            )
    if room > TRACE_HEADER and not any(lengths):
        raise InputError(
            f"{label(path)} states no number of samples, at byte 3221 or at byte 115 of its first "
            "trace. Export it again."
        )
    raise InputError(
        f"{label(path)} is truncated, or its traces differ in length: its {size:,} bytes do not "
        f"hold whole traces of {lengths[0] or lengths[1]} samples, as many as its headers state. "
        "Copy or export it again."
    )


def _samples_stated_at(file: BinaryIO, offset: int, order: Order) -> int:
    """By the trace header at `offset`, or 0 past the end of the file."""
    file.seek(offset + STANDARD["samples"].byte - 1)
    return struct.unpack(f"{order}H", file.read(2).ljust(2, b"\0"))[0]


def _first_trace(file: BinaryIO, header: FileHeader, size: int) -> int | None:
    """Its offset, past any extended text headers."""
    if FILE_HEADER <= header.first_trace < size:
        return header.first_trace
    stated = FILE_HEADER + TEXT_HEADER * header.extended_headers
    if header.revision == 0:
        # The count's bytes are free in revision 0, yet some programs write a true count there.
        starts_at_once = _samples_stated_at(file, FILE_HEADER, header.order) == header.samples
        if starts_at_once or header.extended_headers < -1 or stated >= size:
            return FILE_HEADER
    if header.extended_headers >= 0:
        return stated
    file.seek(FILE_HEADER)
    while block := file.read(TEXT_HEADER):
        if re.match(r"(?i)\(\(\s*SEG\s*:\s*EndText", "".join(text_lines(block[:80]))):
            return file.tell()
    return None
