"""The finished runs in a folder, and what each has saved."""

import base64
import csv
import os
import shlex
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from seisinv.config.parsing import parse_yaml
from seisinv.errors import printable
from seisinv.io.records import Columns, Record
from seisinv.io.runs.fingerprint import Fingerprint
from seisinv.io.runs.folder import CONFIG, MANIFEST, SUMMARY, Manifest, read_manifest
from seisinv.present.numbers import number
from seisinv.results.base import is_few

_SHOWN_RECORDS = 60
_SHOWN_DIRECTIONS = 10


@dataclass(frozen=True)
class Figure:
    png: str
    """In base64."""
    caption: str


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    name: str
    """The folder's path below that of the report."""
    manifest: Manifest

    @property
    def input_names(self) -> str:
        return ", ".join(Path(name).name for name in self.manifest.inputs)

    @property
    def command_line(self) -> str | None:
        """As it was typed, or else from the saved config. Arrays in memory have none."""
        manifest = self.manifest
        if manifest.command_line:
            return shlex.join(manifest.command_line)
        if "array" in manifest.inputs or "run.command" not in self.settings:
            return None
        config = printable((self.folder / CONFIG).resolve())
        return shlex.join(["seisinv", manifest.command, *manifest.inputs, "-c", config])

    @cached_property
    def _config(self) -> dict[str, Any]:
        return parse_yaml(self.manifest.settings, self.name) or {}

    @cached_property
    def settings(self) -> dict[str, Any]:
        """By dotted key."""
        return by_dotted_key(self._config)

    @property
    def files_read(self) -> list[tuple[Path, Fingerprint]]:
        """The inputs and the files that the settings name, each as it was at the time."""
        found = []
        for name, used in self._config.get("run", {}).get("files", {}).items():
            path = (self.folder / name).resolve()
            if not path.exists():
                path = Path(used.get("was_at", path))
            found.append((path, msgspec.convert(used, Fingerprint)))
        return found

    def figures(self, kind: str = "") -> list[Figure]:
        """Those whose file name begins with `kind`."""
        return [
            Figure(base64.b64encode((self.folder / name).read_bytes()).decode(), caption)
            for name, caption in self.manifest.figures.items()
            if name.startswith(kind) and self.has(name)
        ]

    def has(self, file: str) -> bool:
        return file in self.manifest.files and (self.folder / file).is_file()

    def rows(self, file: str, count: int | None = None, trace: str | None = None) -> list[Record]:
        """The first rows of a saved table, if it is there. The traces' names stay text."""
        if not self.has(file):
            return []
        with (self.folder / file).open(encoding="utf-8", errors="replace", newline="") as lines:
            return [
                {name: cell if name == "trace" else _value(cell) for name, cell in row.items()}
                for row in islice(csv.DictReader(lines), count)
                if trace is None or row["trace"] == trace
            ]

    @cached_property
    def records(self) -> list[Record]:
        """All of them, or none if they are too many to show."""
        rows = self.rows(SUMMARY, _SHOWN_RECORDS + 1)
        return rows if len(rows) <= _SHOWN_RECORDS else []

    def columns(self, file: str, trace: str) -> Columns:
        """One trace's part of a saved table."""
        rows = self.rows(file, trace=trace)
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}

    @property
    def tables(self) -> list[list[list[str]]]:
        """The records with a row for each field, or their ranges; then the top of `svd.csv`."""
        digest = self.manifest.digest
        if "fields" in digest and not is_few(digest.get("traces", 0)):
            ranges = (
                [name, *map(number, each.values())] for name, each in digest["fields"].items()
            )
            return [[["field", "min", "mean", "max"], *ranges]]
        fields = zip(*_readable(self.records), strict=False)
        filled = [list(row) for row in fields if set(row[1:]) - {"", "ok"}]
        tables = [filled, _readable(self.rows("svd.csv", _SHOWN_DIRECTIONS))]
        return [table for table in tables if table]


def by_dotted_key(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        name = f"{prefix}{key}"
        flat |= by_dotted_key(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat


def _value(cell: Any) -> Any:
    for kind in (float,) if "." in str(cell) else (int, float):
        try:
            return kind(cell)
        except (TypeError, ValueError):
            continue
    return {"true": True, "false": False, "": None}.get(str(cell), cell)


def _readable(rows: list[Record]) -> list[list[str]]:
    """A heading, and the rows rounded for reading."""
    cells = [[number(value) for value in row.values()] for row in rows]
    return [list(rows[0]), *cells] if rows else []


def find_runs(folder: Path) -> list[Run]:
    """At any depth, in the order of their folders' names."""
    runs = []
    for parent, children, files in os.walk(folder):
        children[:] = sorted(name for name in children if not name.startswith("."))
        path = Path(parent)
        if MANIFEST in files and (manifest := read_manifest(path)):
            name = folder.resolve().name if path == folder else path.relative_to(folder)
            runs.append(Run(path, printable(name), manifest))
    return runs
