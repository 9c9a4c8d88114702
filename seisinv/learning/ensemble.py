"""Map a survey with every member of an ensemble, and mix their posteriors.

The lead model scores every trace. The members score the nodes, and what their mixture changes
there is interpolated to the traces between.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.lateral.mixing import SCORE_KNOTS, Change, scores_in_mixture, shifted
from seisinv.core.tuning import TUNING
from seisinv.core.zones.type_log import Architecture
from seisinv.engine.execution import Execution, map_blocks
from seisinv.engine.table import Tables, TraceTable
from seisinv.learning.lateral import couplings_for, spacing_m
from seisinv.learning.nodes import Nodes, Patch
from seisinv.learning.problem import ZoneProblem
from seisinv.learning.smoother import state_messages
from seisinv.learning.tiles import Tile
from seisinv.learning.wells import Kriging, WellTrace, backgrounds, pinned
from seisinv.model.learned import Lateral, Member
from seisinv.model.scoring import Scoring
from seisinv.survey.layout import Survey

_WIDEST_FRINGE = 8.0
"""In nodes."""


class Differences(NamedTuple):
    """How the ensemble differs from the lead, at the nodes of one input."""

    nodes: Nodes
    states: TraceTable
    """The lead's probabilities of states, and what the mixture takes from them and adds."""
    scores: TraceTable
    """What is added to each of a member's `SCORE_KNOTS` to give its score in the mixture.
    It is empty unless joint draws were asked for."""


@dataclass(frozen=True)
class Ensemble:
    problem: ZoneProblem
    survey: Survey
    members: tuple[Member, ...]
    lateral: Lateral | None
    """`None` if the traces are not coupled."""
    wells: list[WellTrace]
    widening_ms: float = 0.0
    """The further error in thickness that the wells' misses call for."""

    @cached_property
    def _problems(self) -> dict[Architecture | None, ZoneProblem]:
        kinds = {each.architecture for each in self.members}
        others = {each: replace(self.problem, architecture=each) for each in kinds}
        return others | {self.problem.architecture: self.problem}

    def nodes(self, part: int) -> Nodes:
        return Nodes(part, self.survey.unselected[part].lattice)

    def _patch(self, nodes: Nodes, tile: Tile, through: list[int]) -> Patch:
        wells = [each.well.row for each in self.wells if each.well.part == nodes.part]
        return nodes.read(self.problem.model, self.survey, tile, wells + through)

    def _mapped(self, nodes: Nodes, patch: Patch, scoring: Scoring) -> Array:
        """Give the probabilities of states at a patch's nodes, (rows, columns, states)."""
        zones, residuals = scoring.zones, patch.residuals
        if kriging := Kriging.of(self.survey, self.lateral, self.wells):
            shares = kriging(nodes.part, patch.traces[patch.is_live])
            residuals = residuals - shares @ backgrounds(scoring, self.wells)
        evidence = zones.likelihood.evidence(scoring.centred(residuals))
        found = np.zeros((*patch.traces.shape, len(zones.thicknesses)), np.float32)
        if self.lateral is None:
            found[patch.is_live] = zones.states_alone(evidence).T
            return found
        found[patch.is_live] = state_messages(zones, zones.state_likelihood(evidence)).T
        coupling = couplings_for(nodes.lattice, self.lateral, scoring, nodes.stride)[0]
        known = pinned(self.wells, nodes.part, patch.traces)
        return coupling(found, zones.log_prior[:, 0], known)

    def _of_member(self, nodes: Nodes, patch: Patch, member: Member) -> Array:
        """Map with one member, and give it its draw of the level and the outline."""
        problem = self._problems[member.architecture]
        scoring = problem.scoring(member.parameters, member.wavelet_error)
        states = self._mapped(nodes, patch, scoring)
        if self.lateral is not None:
            log_odds = TUNING.usual_outline + TUNING.outline_sd * member.size
            states[..., 0] *= np.exp(-log_odds * self._nearness(nodes, patch, member, states))
        states = states[patch.is_live]
        states /= states.sum(axis=1, keepdims=True)
        zones, shift = scoring.zones, member.size * self._level_sd_ms(member) / scoring.edges.step
        return states @ shifted(zones.thicknesses, zones.class_numbers, zones.prior.states, shift)

    def _nearness(self, nodes: Nodes, patch: Patch, member: Member, states: Array) -> Array:
        """Give 1 in a body and at its edge, falling to 0 where it must have pinched out.

        A survey-wide prior makes thin zones rare, yet beside a body they are the rule. The data
        cannot say how far that goes, since a thin zone looks like none.
        """
        from scipy import ndimage

        assert self.lateral is not None
        slopes = nodes.stride * spacing_m(nodes.lattice) * self.lateral.slope_ms_per_m
        widths = np.maximum(member.thickness_sd_ms / (slopes + 1e-9), 2 / nodes.stride)
        widths = np.minimum(TUNING.outline_reach * widths, _WIDEST_FRINGE)
        zone, total = (
            ndimage.gaussian_filter(each, widths, output=np.float32)
            for each in (patch.is_live & (states[..., 0] < 0.5), patch.is_live)
        )
        return np.minimum(2 * zone / np.maximum(total, 1e-9), 1)

    def _level_sd_ms(self, member: Member) -> float:
        """Give the error in thickness that all traces share, which learning again does not show.

        If the floor follows the base, the seismic shows only changes in thickness, and the wells'
        own traces set its level.
        """
        share = TUNING.level
        if member.architecture and member.architecture.is_draped:
            share = TUNING.draped_level / np.sqrt(max(len(self.problem.model.wells), 1))
        return float(np.hypot(share * member.thickness_sd_ms, self.widening_ms))

    def _of_members(self, nodes: Nodes, patch: Patch, execution: Execution) -> Array:
        """Give each member's probabilities, (members, live nodes, states)."""
        each = partial(self._of_member, nodes, patch)
        return np.array(list(map_blocks(each, self.members, execution)))

    def states_at(self, part: int, row: int, execution: Execution) -> Array:
        """Give the mixture's probabilities of states at one live trace."""
        nodes = self.nodes(part)
        patch = self._patch(nodes, nodes.tile_around(row), [row])
        states = self._of_members(nodes, patch, execution).mean(axis=0, dtype=float)
        return states[patch.traces[patch.is_live] == row][0]

    def differences(
        self, part: int, lead: Scoring, folder: Path | None, execution: Execution, is_joint: bool
    ) -> Differences:
        """Compare the members with the lead, at the nodes around an input's selected traces.

        Only joint draws need the members' scores.
        """
        nodes, count = self.nodes(part), len(lead.zones.thicknesses)
        widths = 3 * count, len(self.members) * len(SCORE_KNOTS) * is_joint
        states, scores = (TraceTable(nodes.count, 1 + each, folder) for each in widths)
        by_pay = np.argsort(lead.pay_of_states, stable=True)
        tiles = nodes.tiles_for(self.survey.parts[part].rows, widths[0])
        for number, tile in enumerate(tiles):
            done = (part + number / len(tiles)) / len(self.survey.parts)
            execution.report(done, len(self.survey))
            patch = self._patch(nodes, tile, [])
            if not (kept := tile.core & patch.is_live).any():
                continue
            each = self._of_members(nodes, patch, execution.local())[:, kept[patch.is_live]]
            change = Change.between(self._mapped(nodes, patch, lead)[kept], each.mean(axis=0))
            is_known = np.ones((kept.sum(), 1))
            states[tile.traces[kept]] = np.hstack([is_known, *change])
            if is_joint:
                offsets = scores_in_mixture(each[..., by_pay]) - SCORE_KNOTS
                scores[tile.traces[kept]] = np.hstack([is_known, *offsets])
        return Differences(nodes, states, scores)


@dataclass(frozen=True)
class MixedMessages:
    """An attachment: the lead's messages, with the ensemble's probabilities of states."""

    lead: Tables
    differences: list[Differences]
    kriging: Kriging | None
    wells: list[WellTrace]
    classes: Indices
    """The class of each state."""

    def __call__(self, part: int, rows: Indices) -> Array:
        messages, (nodes, table, _) = self.lead(part, rows), self.differences[part]
        change = Change(*np.hsplit(nodes.interpolated(table, nodes.lattice.cells[rows]), 3))
        share = np.ones(len(rows)) if self.kriging is None else self.kriging.unexplained(part, rows)
        share[list(pinned(self.wells, part, rows))] = 0
        states = messages[:, : change.before.shape[1]]
        states += share[:, None].astype(np.float32) * (
            change.applied_to(states, self.classes) - states
        )
        return messages
