"""What every command returns: a record for each trace, with tables and cubes where they apply."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.config.schema import Settings
from seisinv.core.arrays import Array
from seisinv.io.records import Columns, Record, joined, length, rows
from seisinv.survey.layout import Lattice


class RecordStore:
    """Blocks of records. With a folder, all but the first go to a nameless file in it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._blocks: list[Columns] = []
        self._offsets: list[int] = []
        self._file = tempfile.TemporaryFile(dir=folder) if folder else None  # noqa: SIM115
        if self._file:
            weakref.finalize(self, self._file.raw.close)
        self.count = 0

    def append(self, columns: Columns) -> None:
        self.count += length(columns)
        if self._file is None or not self._blocks:
            self._blocks.append(columns)
        else:
            self._offsets.append(self._file.seek(0, 2))
            self._file.write(pickle.dumps(columns, protocol=5))
            self._file.flush()

    def __iter__(self) -> Iterator[Columns]:
        yield from self._blocks
        for offset in self._offsets:
            assert self._file is not None
            self._file.seek(offset)
            yield pickle.load(self._file)


@dataclass
class Detail:
    """The tables of one trace, and the further arrays that its figures show."""

    tables: dict[str, Columns] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    record: Record = field(default_factory=dict)


@dataclass(frozen=True)
class Section:
    """One line of a survey. Panels are (traces, samples) on one axis, and NaN where empty."""

    title: str
    along_label: str
    along: NDArray[Any]
    start: float
    step: float
    panels: dict[str, Array]
    fields: Columns


@dataclass(repr=False)
class Result:
    """The outcome of a command.

    `result["misfit"]` is one field for all traces. Iterating gives a plain dict for each trace,
    and `result.record` that of the only one.
    """

    command: str
    settings: Settings
    """With every default filled in."""
    store: RecordStore
    unit: str = "samples"
    """Of positions and lengths: "samples" or "ms"."""
    details: list[Detail] = field(default_factory=list)
    """One for each live trace, in a run on a few."""
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    """What all traces share, such as covariances."""
    cubes: dict[str, Array] = field(default_factory=dict)
    """(traces, samples). A large run with an output folder writes them there instead."""
    digest: dict[str, Any] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)
    """The answer, in plain sentences."""
    warnings: list[str] = field(default_factory=list)
    folder: Path | None = None
    figures: dict[str, Any] = field(default_factory=dict)
    """matplotlib figures by name, if asked for without an output folder."""
    config_text: str | None = None
    """Stands in for the saved settings: a commented config, or empty where none is due."""
    section: Section | None = None
    lattice: Lattice | None = None

    @classmethod
    def of(cls, command: str, settings: Settings, columns: Columns, **more: Any) -> "Result":
        """A result whose records are all at hand."""
        store = RecordStore()
        store.append(columns)
        return cls(command, settings, store, **more)

    def __len__(self) -> int:
        return self.store.count

    def __iter__(self) -> Iterator[Record]:
        return (row for block in self.store for row in rows(block))

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.fields:
            raise KeyError(f"No field {name!r}. The fields are {', '.join(self.fields)}.")
        return joined([{name: block[name]} for block in self.store])[name]

    @property
    def fields(self) -> list[str]:
        return list(next(iter(self.store)))

    @property
    def record(self) -> Record:
        if len(self) != 1:
            raise ValueError(f"This result has {len(self)} records. Iterate, or index by field.")
        return next(iter(self))

    @cached_property
    def tables(self) -> dict[str, Columns]:
        """The tables of all detailed traces, each with a `trace` column."""
        parts: dict[str, list[Columns]] = {}
        for detail in self.details:
            for name, table in detail.tables.items():
                trace = np.full(length(table), detail.record["trace"], object)
                parts.setdefault(name, []).append({"trace": trace, **table})
        return {name: joined(blocks) for name, blocks in parts.items()}

    def __repr__(self) -> str:
        head = f"<seisinv {self.command}: {len(self):,} record{'s' * (len(self) != 1)}>"
        return "\n".join([head, *self.findings, *self.warnings])
