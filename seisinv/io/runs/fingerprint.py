"""Telling whether a file has changed, at a cost that does not grow with a cube."""

import zlib
from enum import Enum, auto
from pathlib import Path

import msgspec

SMALL_FILE_BYTES = 2**24
"""A file up to this size is read whole."""

_PIECES, _PIECE_BYTES = 256, 2**12


class State(Enum):
    SAME = auto()
    CHANGED = auto()
    UNKNOWN = auto()


class Fingerprint(msgspec.Struct, frozen=True, omit_defaults=True):
    size: int
    crc: int
    """Of a small file, or of pieces from all over a large one."""
    modified_ns: int | None = None
    """Of a large file, for which it vouches for the bytes between the pieces."""

    @classmethod
    def of(cls, path: Path) -> "Fingerprint":
        status = path.stat()
        if status.st_size <= SMALL_FILE_BYTES:
            return cls(status.st_size, zlib.crc32(path.read_bytes()))
        crc, last = 0, status.st_size - _PIECE_BYTES
        with path.open("rb", buffering=0) as file:
            for piece in range(_PIECES + 1):
                file.seek(last * piece // _PIECES)
                crc = zlib.crc32(file.read(_PIECE_BYTES), crc)
        return cls(status.st_size, crc, status.st_mtime_ns)

    def state_of(self, path: Path) -> State:
        """A large file with a new date may have been copied, or edited between the pieces."""
        now = Fingerprint.of(path)
        if (now.size, now.crc) != (self.size, self.crc):
            return State.CHANGED
        return State.SAME if now.modified_ns == self.modified_ns else State.UNKNOWN
