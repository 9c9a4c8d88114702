"""The run that a folder already holds, and how it makes way for the next."""

import filecmp
import itertools
from pathlib import Path
from typing import NamedTuple

from seisinv.io.files import in_threads
from seisinv.io.runs.fingerprint import State
from seisinv.io.runs.manifest import MANIFEST, read_manifest

CONFIG, REPORT = "config.yaml", "report.html"
REPORT_MARK = '<meta name="generator" content="seisinv">'


class Move(NamedTuple):
    source: Path
    target: Path


def is_our_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return REPORT_MARK.encode() in file.read(400)


class EarlierRun:
    """It has no files if no run finished in the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, read_manifest(folder)
        self.names = [MANIFEST, *self.manifest.files] if self.manifest else []
        if self.manifest and is_our_report(folder / REPORT):
            self.names.append(REPORT)  # It would describe results that are gone.

    @property
    def succeeded(self) -> bool:
        """A failure saves no config."""
        return CONFIG in self.names

    def departures(self, new: Path, discarded: Path) -> list[Move]:
        """A file is discarded if it is unchanged, or is in `new` too. Any other gets a new name."""
        names, moves = [name for name in self.names if (self.folder / name).is_file()], []
        for name, state in zip(names, in_threads(self._state, names), strict=True):
            file = self.folder / name
            if state is State.SAME or _are_equal(file, new / name):
                moves.append(Move(file, discarded / name))
            else:
                mark = "edited" if state is State.CHANGED else "earlier"
                moves.append(Move(file, _free_name(file, mark)))
        return moves

    def _state(self, name: str) -> State:
        assert self.manifest is not None
        file = self.folder / name
        if name == MANIFEST:
            return State.SAME
        if name in self.manifest.fingerprints:
            return self.manifest.fingerprints[name].state_of(file)
        if name == CONFIG:  # The one file that format 1 can vouch for.
            is_same = file.read_bytes() == self.manifest.settings.encode()
            return State.SAME if is_same else State.CHANGED
        return State.UNKNOWN


def _are_equal(one: Path, other: Path) -> bool:
    return other.is_file() and filecmp.cmp(one, other, shallow=False)


def _free_name(file: Path, mark: str) -> Path:
    names = (file.with_stem(f"{file.stem}.{mark}-{number}") for number in itertools.count(1))
    return next(path for path in names if not (path.exists() or path.is_symlink()))
