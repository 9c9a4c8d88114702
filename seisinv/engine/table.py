"""A row of numbers for each trace, which one pass leaves for the next."""

import os
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from seisinv.core.arrays import Array, Indices

_IN_MEMORY_BYTES = 100_000_000


def _reserve(file: BinaryIO, size: int) -> None:
    """So that a full disk is an error here, and not a crash in a mapped page."""
    with suppress(AttributeError, OSError):  # Not every system or disk can do it at once.
        os.posix_fallocate(file.fileno(), 0, size)
        return
    zeros = bytes(2**22)
    for _ in range(-(-size // len(zeros))):
        file.write(zeros)
    file.flush()


class TraceTable:
    """Rows are zero until they are set. A large table lives in a nameless file."""

    def __init__(self, traces: int, width: int, folder: Path | None, share: float = 1) -> None:
        """`share` is this table's, of the memory for one."""
        self._shape, self._file = (traces, width), None
        if 4 * traces * width <= share * _IN_MEMORY_BYTES:
            self._values = np.zeros(self._shape, np.float32)
            return
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        _reserve(self._file, 4 * traces * width)

    def _rows(self) -> Array:
        """A file is mapped anew each time, so that its pages do not stay with the process."""
        if self._file is None:
            return self._values
        return np.asarray(np.memmap(self._file, np.float32, "r+", shape=self._shape))

    def __getitem__(self, rows: Indices) -> Array:
        return self._rows().take(rows, axis=0)

    def __setitem__(self, rows: Indices, values: Array) -> None:
        self._rows()[rows] = values


class Tables(list[TraceTable]):
    """One for each input: an attachment for a later pass."""

    def __call__(self, part: int, rows: Indices) -> Array:
        return self[part][rows]
