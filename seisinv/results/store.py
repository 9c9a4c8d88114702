"""The records of a run, a block at a time."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seisinv.io.records import Columns, Record, from_rows, length


class RecordStore:
    """Blocks of records. With a folder, all but the first go to a nameless file in it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._blocks: list[Columns] = []
        self._offsets: list[int] = []
        self._file = tempfile.TemporaryFile(dir=folder) if folder else None  # noqa: SIM115
        if self._file:
            weakref.finalize(self, self._file.raw.close)
        self.count = 0

    @classmethod
    def of(cls, *records: Record) -> "RecordStore":
        store = cls()
        store.append(from_rows(records))
        return store

    def append(self, columns: Columns) -> None:
        self.count += length(columns)
        if self._file is None or not self._blocks:
            self._blocks.append(columns)
        else:
            self._offsets.append(self._file.seek(0, 2))
            pickle.dump(columns, self._file, protocol=5)
            self._file.flush()

    def __getstate__(self) -> dict[str, Any]:
        """A copy holds all of its blocks in memory."""
        return {**vars(self), "_blocks": list(self), "_offsets": [], "_file": None}

    def __iter__(self) -> Iterator[Columns]:
        yield from self._blocks
        for offset in self._offsets:
            assert self._file is not None
            self._file.seek(offset)
            yield pickle.load(self._file)
