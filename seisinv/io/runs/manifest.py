"""`run.json`, the record of a finished run."""

import os
from pathlib import Path
from typing import Any

import msgspec

from seisinv.config.version import FORMAT_VERSION, __version__
from seisinv.errors import OutputError, printable
from seisinv.io.files import label
from seisinv.io.runs.fingerprint import Fingerprint

MANIFEST = "run.json"


class Manifest(msgspec.Struct, kw_only=True):
    """What a finished run wrote, and what it found. Format 1 lacks some fields, which are empty."""

    product: str
    format: int = FORMAT_VERSION
    version: str = __version__
    command: str = ""
    command_line: list[str] = []
    """The words that were typed, from `seisinv` on. A run from Python has none."""
    folder: str = ""
    """Where the run was written, which shows whether it has moved."""
    inputs: list[str] = []
    files: list[str] = []
    fingerprints: dict[str, Fingerprint] = {}
    settings: str = ""
    """The resolved config, as it was written."""
    title: str | None = None
    note: str | None = None
    findings: list[str] = []
    warnings: list[str] = []
    digest: dict[str, Any] = {}
    figures: dict[str, str] = {}
    """The caption of each figure's file."""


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
    if manifest.folder:
        manifest.inputs = [_moved_along(name, manifest.folder, folder) for name in manifest.inputs]
    return manifest


def _moved_along(name: str, written_in: str, folder: Path) -> str:
    """Where an input is now, if it has moved with the run."""
    if not Path(name).is_absolute():
        return name
    moved = folder / relative_path(Path(name), Path(written_in))
    return printable(moved.resolve()) if moved.exists() else name


def relative_path(file: Path, folder: Path) -> str:
    """The way from a folder to a file. There is none between two drives."""
    try:
        return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return str(file.resolve())
