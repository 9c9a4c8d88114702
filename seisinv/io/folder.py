"""The output folder: a run appears in it whole or not at all, and replaces only its own files."""

import itertools
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO

import msgspec

from seisinv import __version__
from seisinv.config.version import FORMAT_VERSION
from seisinv.errors import OutputError, printable
from seisinv.io.files import label

MANIFEST, CONFIG, SUMMARY, REPORT = "run.json", "config.yaml", "summary.csv", "report.html"
REPORT_MARK = '<meta name="generator" content="seisinv">'
_STAGING = ".seisinv-unfinished-"


class Manifest(msgspec.Struct, kw_only=True):
    """`run.json`: what a finished run wrote, and what it found."""

    product: str
    format: int = FORMAT_VERSION
    version: str = __version__
    command: str = ""
    command_line: list[str] = []
    """The words that were typed, from `seisinv` on. A run from Python has none."""
    inputs: list[str] = []
    files: list[str] = []
    settings: str = ""
    """The resolved config, as it was written."""
    title: str | None = None
    note: str | None = None
    findings: list[str] = []
    warnings: list[str] = []
    digest: dict[str, Any] = {}
    figures: dict[str, str] = {}
    """The caption of each figure's file."""


def is_our_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return REPORT_MARK.encode() in file.read(400)


def read_manifest(folder: Path) -> Manifest | None:
    """The manifest, if a run of seisinv finished in this folder."""
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    if manifest.product != "seisinv":
        return None
    if manifest.format > FORMAT_VERSION:
        raise OutputError(f"{label(folder)} was written by a later seisinv. Upgrade seisinv.")
    manifest.files = [name for name in manifest.files if Path(name).name == name != ".."]
    return manifest


class OutputFolder:
    """Files are written to a hidden folder, and moved into place together by `commit`."""

    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        self.path = path
        earlier = read_manifest(path)
        self._earlier = [MANIFEST, *earlier.files] if earlier else []
        if is_our_report(path / REPORT):
            self._earlier.append(REPORT)  # It would describe results that are gone.
        self._earlier_config = earlier.settings.encode() if earlier else b""
        self._open: dict[str, BinaryIO] = {}
        self._names: list[str] = []
        owned = {path.resolve() / name for name in self._earlier}
        for file in inputs:
            if {file.resolve(), file.parent.resolve() / file.name} & owned:
                raise OutputError(
                    f"{label(file)} is an input, and belongs to the run in {label(path)} that this "
                    "one would replace. Choose another folder with --out."
                )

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
        shutil.rmtree(self.staging, ignore_errors=True)
        if error is None:
            return
        for folder in self._created:
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError) and (
            error.filename is None or str(error.filename).startswith(str(self.path))
        ):
            raise OutputError(
                f"Writing to {label(self.path)} failed: {printable(error.strerror or error)}. "
                "Earlier results there are unchanged. Free some space, or use --out."
            ) from None

    def _require_free(self, name: str) -> None:
        target = self.path / name
        is_ours = name in self._earlier and not target.is_dir()
        if (target.exists() or target.is_symlink()) and not is_ours:
            raise OutputError(
                f"{label(target)} exists, and no run of seisinv wrote it. "
                "Move it, or choose another folder with --out."
            )

    def new_file(self, name: str) -> Path:
        """Where to write a file that will appear under this name."""
        self._require_free(name)
        self._names.append(name)
        return self.staging / name

    def has(self, name: str) -> bool:
        return name in self._names

    def append(self, name: str, content: Any) -> None:
        """Add bytes, or an array's bytes, to a file."""
        if name not in self._open:
            self._open[name] = self.new_file(name).open("wb")
        self._open[name].write(content)

    def commit(self, manifest: Manifest) -> None:
        """Swap the earlier run's files for this one's, and swap back if anything fails."""
        for file in self._open.values():
            file.close()
        manifest.files = self._names
        (self.staging / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        retired = Path(tempfile.mkdtemp(dir=self.staging))
        # The old manifest leaves first and the new one arrives last: no mixture looks finished.
        moves = [
            (self.path / name, self._keepsake(name) or retired / name)
            for name in self._earlier
            if (self.path / name).is_file()
        ]
        moves += [(self.staging / name, self.path / name) for name in [*self._names, MANIFEST]]
        begun = []
        try:
            for source, target in moves:
                begun.append((source, target))
                source.rename(target)
        except BaseException:
            for source, target in reversed(begun):
                if not source.exists() and target.exists():
                    target.rename(source)
            raise
        for abandoned in self.path.glob(f"{_STAGING}*"):
            shutil.rmtree(abandoned, ignore_errors=True)

    def _keepsake(self, name: str) -> Path | None:
        """A free name to keep the config under, if the user has edited it."""
        if name != CONFIG or (self.path / name).read_bytes() == self._earlier_config:
            return None
        names = (self.path / f"config.edited-{number}.yaml" for number in itertools.count(1))
        return next(path for path in names if not path.exists())
