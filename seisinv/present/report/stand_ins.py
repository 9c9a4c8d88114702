"""Telling the project's synthetic stand-ins from other data, by their values."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from seisinv.config.values import Source
from seisinv.errors import SeisinvError
from seisinv.io.arrays import as_table
from seisinv.io.runs.fingerprint import State
from seisinv.present.report.runs import Run

_STAND_INS = {
    "an operator made from a Ricker wavelet": (2.0473, 2.4566),
    "no zone": (3.9904, 0.4510),
    "a zone from sample 42 to 57": (7.2147, 10.7524),
    "a zone from sample 49 to 52": (4.3589, 5.3767),
}
"""What each holds, and its `_signature`."""


@dataclass
class Origins:
    """The files that some runs read."""

    stand_ins: dict[Path, str] = field(default_factory=dict)
    """What each of them holds."""
    others: list[Path] = field(default_factory=list)
    unchecked: list[Path] = field(default_factory=list)
    """Moved or changed since a run read them."""


def _signature(path: Path) -> tuple[float, float]:
    """The values' length, and one projection of them. Neither depends on the file's format."""
    values = as_table(Source(path), path.name, None, many_columns=True).values.ravel()
    return float(np.linalg.norm(values)), float(values @ np.cos(np.arange(len(values)) ** 2))


def _content(path: Path) -> str | None:
    """What a file holds, if it is a stand-in."""
    try:
        signature = _signature(path)
    except SeisinvError:
        return None
    for content, known in _STAND_INS.items():
        if np.allclose(signature, known, rtol=0, atol=0.005):
            return content
    return None


def origins(runs: list[Run]) -> Origins:
    found = Origins()
    for path, as_read in dict.fromkeys(file for run in runs for file in run.files_read):
        if not path.is_file() or as_read.state_of(path) is State.CHANGED:
            found.unchecked.append(path)
        elif content := _content(path):
            found.stand_ins[path] = content
        else:
            found.others.append(path)
    return found
