"""The two passes that give each trace its neighbours' messages: score all, then couple."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.core.lateral.coupling import Coupling
from seisinv.core.zones.likelihood import Evidence
from seisinv.core.zones.posterior import LocalLikelihood, ZoneModel
from seisinv.engine.execution import Execution, map_blocks
from seisinv.engine.job import Answer
from seisinv.engine.passes import Solved, block_size, run_pass
from seisinv.engine.table import Tables, TraceTable
from seisinv.learning.lateral import couplings_for
from seisinv.learning.tiles import Tile, tiles
from seisinv.learning.wells import Kriging, WellTrace, backgrounds, pinned
from seisinv.model.learned import Lateral
from seisinv.model.scoring import MESSAGES, Scoring
from seisinv.survey.blocks import Batch, blocks_of
from seisinv.survey.layout import Survey

_WELL_SHARES = "well shares"


def local_likelihood(zones: ZoneModel, evidence: Evidence) -> LocalLikelihood:
    """Give what traces tell their neighbours, by state and by top, each with a maximum of 0."""
    states, top = zones.local_likelihood(evidence)
    return LocalLikelihood(state_messages(zones, states), top - top.max(axis=0))


def state_messages(zones: ZoneModel, states: Array) -> Array:
    """Turn the log-likelihoods of states into what traces tell their neighbours of them."""
    # Every trace pays for an unlikely top. A chain would otherwise pay once for all of them.
    room = zones.prior.room(zones.grid)
    log_room = np.log(np.minimum(2 * room / room.max(), 1))
    states[1:] += np.tile(log_room, len(zones.likelihoods))[:, None]
    return states - states.max(axis=0)


@dataclass(frozen=True)
class Score:
    """The first pass: each trace's own log-likelihoods or, with no coupling, its final messages."""

    scoring: Scoring
    well_backgrounds: Array | None
    is_coupled: bool

    def __call__(self, batch: Batch) -> Answer:
        zones, residuals = self.scoring.zones, self.scoring.model.residuals(batch)
        if self.well_backgrounds is not None:
            residuals = residuals - batch.attached[_WELL_SHARES] @ self.well_backgrounds
        evidence = self.scoring.observe(batch, residuals).evidence
        if not self.is_coupled:
            any_top = np.ones((len(zones.grid.tops), len(batch)))
            return Answer({MESSAGES: np.vstack([zones.states_alone(evidence), any_top]).T})
        return Answer({MESSAGES: np.vstack(local_likelihood(zones, evidence)).T})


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
    of_states: Coupling
    of_tops: Coupling
    log_likelihood: Array
    log_prior: Array
    known: dict[int, Array]

    def __call__(self) -> Rows:
        by_state, by_top = np.split(self.log_likelihood, [len(self.log_prior)], axis=2)
        core = self.tile.core
        states = self.of_states(by_state, self.log_prior, self.known)[core]
        tops = self.of_tops.messages(by_top, {})
        tops[np.unravel_index(np.array(list(self.known), int), core.shape)] = 0
        tops = np.exp(tops[core] - tops[core].max(axis=1, keepdims=True))
        return Rows(self.part, self.tile.traces[core], np.hstack([states, tops]))


@dataclass(frozen=True)
class LateralSmoother:
    """Combine each trace's zone likelihood with its neighbours' and the wells'."""

    survey: Survey
    """Its windows follow the picks exactly."""
    scoring: Scoring
    lateral: Lateral | None
    """`None` if the traces are not coupled."""
    wells: list[WellTrace]
    folder: Path | None = None

    @property
    def _width(self) -> int:
        return len(self.scoring.zones.thicknesses) + len(self.scoring.zones.grid.tops)

    def messages(self, execution: Execution) -> Tables:
        """Give the selected traces' messages. Their neighbours are scored too, selected or not."""
        selected = [part.rows for part in self.survey.parts]
        if self.lateral is None:
            alone = self._scored(selected, execution)
            for each in self.wells:
                alone[each.well.part][np.array([each.well.row])] = np.vstack(each.label).T
            return alone
        by_part = [self._tiles_with(number, rows) for number, rows in enumerate(selected)]
        return self._coupled(by_part, execution)

    def _tiles_with(self, part: int, rows: Indices) -> list[Tile]:
        whole = self.survey.unselected[part]
        is_wanted = _mask(rows, whole.file.count)
        every = tiles(whole.lattice.traces, self._width)
        return [tile for tile in every if is_wanted[tile.traces[tile.core]].any()]

    def _tables(self) -> Tables:
        return Tables(TraceTable(p.file.count, self._width, self.folder) for p in self.survey.parts)

    @cached_property
    def kriging(self) -> Kriging | None:
        return Kriging.of(self.survey, self.lateral, self.wells)

    def _scored(self, rows: list[Indices], execution: Execution) -> Tables:
        survey, at_wells = replace(self.survey, attached={}), None
        if self.kriging is not None:
            survey = survey.with_attached(_WELL_SHARES, self.kriging)
            at_wells = backgrounds(self.scoring, self.wells)
        score = Score(self.scoring, at_wells, self.lateral is not None)
        size, mean = block_size(self.scoring.values_per_trace), self.scoring.model.mean
        parts = [part.subset(some) for part, some in zip(survey.unselected, rows, strict=True)]
        blocks = (each for part in parts for each in blocks_of(survey, part, mean, size))
        tables = self._tables()
        run_pass(score, blocks, [IntoTables(tables)], execution.counting(sum(map(len, rows))))
        return tables

    def _coupled(self, by_part: list[list[Tile]], execution: Execution) -> Tables:
        needed: list[Indices] = []
        for part, some in zip(self.survey.unselected, by_part, strict=True):
            traces = np.concatenate([np.empty(0, int), *(tile.traces.ravel() for tile in some)])
            needed.append(np.flatnonzero(_mask(traces[traces >= 0], part.file.count)))
        scores, states = self._scored(needed, execution), self._tables()
        for found in map_blocks(TileWork.__call__, self._work(by_part, scores), execution):
            states[found.part][found.rows] = found.values
        return states

    def _work(self, by_part: list[list[Tile]], scores: Tables) -> Iterator[TileWork]:
        assert self.lateral is not None
        for number, part in enumerate(self.survey.unselected):
            couplings = couplings_for(part.lattice, self.lateral, self.scoring)
            for tile in by_part[number]:
                logs = scores[number][np.maximum(tile.traces, 0)]
                logs[tile.traces < 0] = 0
                known = pinned(self.wells, number, tile.traces)
                log_prior = self.scoring.zones.log_prior[:, 0]
                yield TileWork(number, tile, *couplings, logs, log_prior, known)


def _mask(rows: Indices, count: int) -> Mask:
    mask = np.zeros(count, bool)
    mask[rows] = True
    return mask
