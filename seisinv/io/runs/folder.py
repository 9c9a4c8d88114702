"""The output folder: a run appears in it whole or not at all, and nothing there is lost.

A run replaces only unchanged files of the same command, and only when it succeeds.
"""

import copy
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO

import msgspec

from seisinv.errors import OutputError, printable
from seisinv.io.files import in_threads, label
from seisinv.io.runs.earlier import CONFIG, REPORT, REPORT_MARK, EarlierRun, Move, is_our_report
from seisinv.io.runs.fingerprint import Fingerprint
from seisinv.io.runs.manifest import MANIFEST, Manifest, read_manifest

__all__ = [
    "CONFIG",
    "MANIFEST",
    "REPORT",
    "REPORT_MARK",
    "SUMMARY",
    "Manifest",
    "OutputFolder",
    "is_our_report",
    "read_manifest",
]

SUMMARY = "summary.csv"
FAILED = "failed"
"""The subfolder for a failure that may not replace a success."""

_STAGING = ".seisinv-unfinished-"


class OutputFolder:
    """Files are written to a hidden folder, and moved into place together by `commit`."""

    def __init__(self, path: Path, command: str, inputs: Iterable[Path]) -> None:
        self._command, self._inputs = command, list(inputs)
        self._open: dict[str, BinaryIO] = {}
        self._names: list[str] = []
        self._prefix = ""
        self._aim_at(path)

    def _aim_at(self, path: Path) -> None:
        self.path, self._earlier = path, EarlierRun(path)
        if (file := self._input_among(self._earlier)) is not None:
            raise OutputError(
                f"{label(file)} is an input, and belongs to the run in {label(path)} that this "
                "one would replace. Choose another folder with --out."
            )
        manifest = self._earlier.manifest
        if manifest and manifest.command != self._command:
            raise OutputError(
                f"{label(path)} holds the results of `{printable(manifest.command)}`, and a run "
                "replaces only those of the same command. Choose another folder with --out, such "
                f"as {label(path / self._command)}."
            )

    def _input_among(self, run: EarlierRun) -> Path | None:
        owned = {run.folder.resolve() / name for name in run.names}
        for file in self._inputs:
            if {file.resolve(), file.parent.resolve() / file.name} & owned:
                return file
        return None

    def __enter__(self) -> "OutputFolder":
        self._created = [each for each in (self.path, *self.path.parents) if not each.exists()]
        for name in (MANIFEST, CONFIG, SUMMARY):
            self._require_free(name)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self.staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=self.path))
        except OSError as error:
            raise OutputError(
                f"Cannot write to the folder {label(self.path)}: {error.strerror}. "
                "Choose another with --out."
            ) from None
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for file in self._open.values():
            with suppress(OSError):
                file.close()
        was_cleared = not self.staging.exists()
        shutil.rmtree(self.staging, ignore_errors=True)
        if error is None:
            return
        for folder in self._created:
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError | OutputError) and (
            was_cleared or read_manifest(self.path) != self._earlier.manifest
        ):
            raise OutputError(
                f"Another run finished in {label(self.path)} while this one was working, or the "
                "folder was removed, so this one is not saved. Give each run its own --out."
            ) from None
        if isinstance(error, OSError) and (
            error.filename is None or str(error.filename).startswith(str(self.path))
        ):
            raise OutputError(
                f"Writing to {label(self.path)} failed: {printable(error.strerror or error)}. "
                "Earlier results there are unchanged. Free some space, or use --out."
            ) from None

    def _require_free(self, name: str) -> None:
        target = self.path / name
        is_ours = name in self._earlier.names and not target.is_dir()
        if (target.exists() or target.is_symlink()) and not is_ours:
            raise OutputError(
                f"{label(target)} exists, and no run of seisinv wrote it. "
                "Move it, or choose another folder with --out."
            )

    def part(self, prefix: str) -> "OutputFolder":
        """The same folder for one of several runs, whose names get a prefix.

        Its summary is dropped: the caller writes one for them all.
        """
        part = copy.copy(self)
        part._prefix = prefix
        return part

    def full_name(self, name: str) -> str:
        return self._prefix + name

    def new_file(self, name: str) -> Path:
        """Where to write a file that will appear under this name."""
        name = self.full_name(name)
        self._require_free(name)
        self._names.append(name)
        return self.staging / name

    def has(self, name: str) -> bool:
        return self.full_name(name) in self._names

    def append(self, name: str, content: Any) -> None:
        """Add bytes, or an array's bytes, to a file."""
        if self._prefix and name == SUMMARY:
            return
        full_name = self.full_name(name)
        if full_name not in self._open:
            self._open[full_name] = self.new_file(name).open("wb")
        self._open[full_name].write(content)

    def close_files(self) -> None:
        """Nothing more can be added to those written so far."""
        for file in self._open.values():
            file.close()

    def spare_success(self) -> bool:
        """Send this run, a failure, to a subfolder if it would replace one that succeeded."""
        if not self._earlier.succeeded:
            return False
        self._aim_at(self.path / FAILED)
        if not self.path.exists():
            self.path.mkdir()
            self._created.append(self.path)
        return True

    def commit(self, manifest: Manifest) -> list[Path]:
        """Swap the earlier run's files for this one's. Gives the new names of those it kept."""
        self.close_files()
        for name in [*self._names, MANIFEST]:
            self._require_free(name)
        manifest.folder, manifest.files = printable(self.path.resolve()), self._names
        found = in_threads(Fingerprint.of, [self.staging / name for name in self._names])
        manifest.fingerprints = dict(zip(self._names, found, strict=True))
        (self.staging / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        replaced = [self._earlier, *self._earlier_failure()]
        leaving = [
            move
            for run in replaced
            for move in run.departures(self.staging, Path(tempfile.mkdtemp(dir=self.staging)))
        ]
        arriving = [Move(self.staging / name, self.path / name) for name in self._names]
        # The old manifest leaves first and the new one arrives last: no mixture looks finished.
        _move_all([*leaving, *arriving, Move(self.staging / MANIFEST, self.path / MANIFEST)])
        with suppress(OSError):
            in_threads(Path.unlink, self.staging.glob("*/*"))
        for abandoned in self.path.glob(f"{_STAGING}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        for failure in replaced[1:]:
            with suppress(OSError):
                failure.folder.rmdir()
        return [move.target for move in leaving if move.target.parent == move.source.parent]

    def _earlier_failure(self) -> list[EarlierRun]:
        """The run in the subfolder for failures, if it is one that this run supersedes."""
        run = EarlierRun(self.path / FAILED)
        if run.manifest is None or run.manifest.command != self._command:
            return []
        return [] if run.succeeded or self._input_among(run) else [run]


def _move_all(moves: list[Move]) -> None:
    """All of them or, if anything fails, none."""
    begun = []
    try:
        for move in moves:
            begun.append(move)
            move.source.rename(move.target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists() and target.exists():
                target.rename(source)
        raise
