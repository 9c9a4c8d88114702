"""What wells say of the traces around them.

At a well the thickness is known, and so is the background: it is the trace less the logged zone.
Neighbours share that background in part, so that part is taken off them.
"""

from dataclasses import dataclass

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.zones.states import StateModel
from seisinv.learning.lateral import background_correlation
from seisinv.learning.sample import read_residuals
from seisinv.model.learned import Lateral
from seisinv.model.model import Model
from seisinv.model.scoring import Scoring
from seisinv.model.zones import WellZone
from seisinv.survey.lattice import Lattice
from seisinv.survey.layout import Survey

_UNSHARED = 0.03
"""Of a well's background. It keeps close wells that disagree from swinging the map."""


@dataclass(frozen=True)
class WellTrace:
    well: WellZone
    states: Array
    """Probabilities whose mean is the logged thickness."""
    background: Array
    support: float
    """The trace's log-likelihood of the logged zone, less that of no zone."""


def well_traces(model: Model, survey: Survey, scoring: Scoring) -> list[WellTrace]:
    """Of the wells whose traces are live. Of several at one trace, the first counts."""
    zones = scoring.zones
    found: dict[tuple[int, int], WellTrace] = {}
    assert isinstance(zones, StateModel)
    for well in model.wells:
        residual = scoring.centred(read_residuals(model, survey, well.part, np.array([well.row])))
        if not np.isfinite(residual).all():
            continue
        states = _logged_states(zones, well.thickness_ms / scoring.edges.step, well.class_number)
        evidence = zones.likelihood.evidence(residual)
        p, logs = (
            zones.probabilities(evidence, states[:, None]),
            zones.log_likelihood(evidence)[:, 0],
        )
        own = zones.classes[well.class_number].likelihood
        responses = np.tensordot(own.contrast.mean, own.basis.responses, 1)
        zone = zones.grid.at_edges(p[zones.grid.zones]).T @ responses
        support = float(logs[states.argmax()] - logs[0])
        trace = WellTrace(well, states, (residual - zone)[0], support)
        found.setdefault((well.part, well.row), trace)
    return list(found.values())


def _logged_states(zones: StateModel, thickness: float, class_number: int) -> Array:
    """The two states on either side of a thickness in edges share it."""
    own = np.flatnonzero(np.isin(zones.class_numbers, (-1, class_number)))
    place = np.interp(thickness, zones.thicknesses[own], np.arange(len(own)))
    states = np.zeros(len(zones.thicknesses), np.float32)
    states[own] = np.maximum(1 - np.abs(np.arange(len(own)) - place), 0)
    return states


@dataclass(frozen=True)
class Kriging:
    """The share of each well's background that a trace is expected to have."""

    lattices: list[Lattice]
    lateral: Lateral
    wells: list[WellZone]

    def __call__(self, part: int, rows: Indices) -> Array:
        """(rows, wells)."""
        lattice, shares = self.lattices[part], np.zeros((len(rows), len(self.wells)))
        own = [number for number, well in enumerate(self.wells) if well.part == part]
        at_wells = np.array([self.wells[number].row for number in own], np.intp)

        def correlation(some: Indices) -> Array:
            here, there = (
                np.divmod(lattice.cells[each], lattice.shape[1]) for each in (some, at_wells)
            )
            apart = (np.subtract.outer(a, b) * 1.0 for a, b in zip(here, there, strict=True))
            return background_correlation(lattice, self.lateral, *apart)

        if own:
            among = correlation(at_wells)
            shares[:, own] = correlation(rows) @ np.linalg.inv(among + _UNSHARED * np.eye(len(own)))
        return shares
