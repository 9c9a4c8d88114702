"""The ground that a survey's traces stand for. A dead trace counts as an absent one does."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seisinv.survey.lattice import Lattice
from seisinv.survey.layout import Part, Status
from seisinv.survey.windows import Windows

_VALUES_TOGETHER = 500_000


class Coverage(NamedTuple):
    recorded: Lattice
    """Without the dead traces. It says whether the rest are close enough to cover an area."""
    usable: Lattice
    """Without those that have no window, too. It gives the bins that each trace stands for."""

    @classmethod
    def of(cls, part: Part, samples: int) -> "Coverage":
        """Read the selected traces' windows once, since few headers mark a dead trace."""
        placed = np.flatnonzero(part.status == Status.OK)
        is_dead = np.zeros(len(part.rows), bool)
        size = max(1, _VALUES_TOGETHER // (samples * part.file.stacks))
        for start in range(0, len(placed), size):
            some = placed[start : start + size]
            windows = Windows.of(replace(part.subset(some), is_aligned=False), samples, None)
            is_dead[some] = windows.load(skip_constant=False).status != Status.OK
        recorded = part.lattice.without(part.rows[is_dead])
        return cls(recorded, recorded.without(part.rows[part.status != Status.OK]))
