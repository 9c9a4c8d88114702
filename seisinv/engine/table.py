"""A row of numbers for each trace, which one pass leaves for the next."""

import tempfile
import weakref
from pathlib import Path

import numpy as np

from seisinv.core.arrays import Array, Indices

_IN_MEMORY_BYTES = 100_000_000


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
        # Written out, so that a full disk is an error here and not a crash in a mapped page.
        zeros = bytes(2**22)
        for _ in range(-(-4 * traces * width // len(zeros))):
            self._file.write(zeros)
        self._file.flush()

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
