"""The two passes that give each trace its probabilities of states: score all, then couple."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.core.lateral.coupling import Coupling
from seisinv.core.zones.states import StateModel
from seisinv.engine.execution import Execution, map_blocks
from seisinv.engine.job import Answer
from seisinv.engine.passes import Solved, block_size, run_pass
from seisinv.engine.table import Tables, TraceTable
from seisinv.learning.lateral import coupling_for
from seisinv.learning.tiles import Tile, tiles
from seisinv.learning.wells import Kriging, WellTrace
from seisinv.model.learned import Lateral
from seisinv.model.model import Model
from seisinv.model.scoring import STATES, Scoring, scoring_values
from seisinv.survey.blocks import Batch, blocks_of
from seisinv.survey.layout import Survey

_WELL_SHARES = "well shares"


@dataclass(frozen=True)
class Score:
    """The first pass: the log-likelihood of each state, or with no coupling its probability."""

    model: Model
    scoring: Scoring
    well_backgrounds: Array | None
    is_coupled: bool

    def __call__(self, batch: Batch) -> Answer:
        zones = self.scoring.zones
        assert isinstance(zones, StateModel)
        centred = self.scoring.centred(self.model.linear.residuals(batch.values, batch.prior_mean))
        if self.well_backgrounds is not None:
            centred -= batch.attached[_WELL_SHARES] @ self.well_backgrounds
        logs = zones.log_likelihood(self.scoring.observe(centred, batch.muted).evidence)
        if not self.is_coupled:
            return Answer({STATES: zones.alone(logs).T})
        # Every trace pays for an unlikely top. A chain would otherwise pay once for all of them.
        logs += zones.log_room
        return Answer({STATES: (logs - logs.max(axis=0)).T})


class Rows(NamedTuple):
    part: int
    rows: Indices
    values: Array


class IntoTables:
    """A sink for the one field of an answer."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    @staticmethod
    def prepare(solved: Solved) -> Rows:
        (values,) = solved.answer.fields.values()
        rows = solved.block.rows[solved.live]
        return Rows(solved.block.destination.part, rows, np.ascontiguousarray(values, np.float32))

    def take(self, prepared: Rows) -> None:
        self._tables[prepared.part][prepared.rows] = prepared.values


@dataclass(frozen=True)
class TileWork:
    """The second pass, on one tile."""

    part: int
    tile: Tile
    coupling: Coupling
    log_likelihood: Array
    log_prior: Array
    known: dict[int, Array]

    def __call__(self) -> Rows:
        states = self.coupling(self.log_likelihood, self.log_prior, self.known)
        return Rows(self.part, self.tile.traces[self.tile.core], states[self.tile.core])


@dataclass(frozen=True)
class Neighbours:
    """Those of a survey whose windows follow the picks exactly."""

    model: Model
    survey: Survey
    scoring: Scoring
    lateral: Lateral | None
    """`None` if the traces are not coupled."""
    wells: list[WellTrace]
    folder: Path | None = None

    @property
    def zones(self) -> StateModel:
        assert isinstance(self.scoring.zones, StateModel)
        return self.scoring.zones

    def states(self, execution: Execution) -> Tables:
        """For the selected traces. Their neighbours are scored too, selected or not."""
        selected = [part.rows for part in self.survey.parts]
        if self.lateral is None:
            alone = self.scored(selected, execution)
            for each in self.wells:
                alone[each.well.part][np.array([each.well.row])] = each.states
            return alone
        by_part = [self._tiles_with(number, rows) for number, rows in enumerate(selected)]
        return self.coupled(by_part, execution)

    def _tiles_with(self, part: int, rows: Indices) -> list[Tile]:
        whole = self.survey.unselected[part]
        is_wanted = _mask(rows, whole.file.count)
        every = tiles(whole.lattice, len(self.zones.thicknesses))
        return [tile for tile in every if is_wanted[tile.traces[tile.core]].any()]

    def _tables(self) -> Tables:
        width = len(self.zones.thicknesses)
        return Tables(TraceTable(part.file.count, width, self.folder) for part in self.survey.parts)

    def scored(self, rows: list[Indices], execution: Execution) -> Tables:
        survey, backgrounds = replace(self.survey, attached={}), None
        if self.wells and self.lateral is not None:
            lattices = [part.lattice for part in survey.unselected]
            kriging = Kriging(lattices, self.lateral, [each.well for each in self.wells])
            survey = survey.with_attached(_WELL_SHARES, kriging)
            backgrounds = np.array([each.background for each in self.wells])
        score = Score(self.model, self.scoring, backgrounds, self.lateral is not None)
        size = block_size(scoring_values(self.model, self.scoring))
        parts = [part.subset(some) for part, some in zip(survey.unselected, rows, strict=True)]
        blocks = (each for part in parts for each in blocks_of(survey, part, self.model.mean, size))
        tables = self._tables()
        run_pass(score, blocks, [IntoTables(tables)], execution.counting(sum(map(len, rows))))
        return tables

    def coupled(self, by_part: list[list[Tile]], execution: Execution) -> Tables:
        needed: list[Indices] = []
        for part, some in zip(self.survey.unselected, by_part, strict=True):
            traces = np.concatenate([np.empty(0, int), *(tile.traces.ravel() for tile in some)])
            needed.append(np.flatnonzero(_mask(traces[traces >= 0], part.file.count)))
        scores, states = self.scored(needed, execution), self._tables()
        for found in map_blocks(TileWork.__call__, self._work(by_part, scores), execution):
            states[found.part][found.rows] = found.values
        return states

    def _work(self, by_part: list[list[Tile]], scores: Tables) -> Iterator[TileWork]:
        assert self.lateral is not None
        for number, part in enumerate(self.survey.unselected):
            coupling = coupling_for(part.lattice, self.lateral, self.scoring)
            for tile in by_part[number]:
                logs = scores[number][np.maximum(tile.traces, 0)]
                logs[tile.traces < 0] = 0
                known = {
                    cell: each.states
                    for each in self.wells
                    if each.well.part == number
                    for cell in np.flatnonzero(tile.traces == each.well.row).tolist()
                }
                yield TileWork(number, tile, coupling, logs, self.zones.log_prior[:, 0], known)


def _mask(rows: Indices, count: int) -> Mask:
    mask = np.zeros(count, bool)
    mask[rows] = True
    return mask
