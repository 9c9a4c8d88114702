"""Predict each well from a map that was learned and made without it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from seisinv.core.zones.quantiles import smooth_quantiles
from seisinv.engine.execution import Execution, map_blocks
from seisinv.engine.threads import cores
from seisinv.learning.ensemble import Ensemble
from seisinv.learning.problem import ZoneProblem
from seisinv.learning.wells import well_traces
from seisinv.model.learned import BlindWell, Member
from seisinv.model.zones import WellZone

_MOST_FOLDS = 4

Relearn = Callable[[ZoneProblem, Execution], tuple[Member, ...]]


def blind_wells(
    ensemble: Ensemble, relearn: Relearn | None, execution: Execution
) -> Iterator[BlindWell]:
    """Leave the wells out in up to four groups, and learn again from the start for each."""
    wells = [each.well for each in ensemble.wells]
    folds = [wells[fold::_MOST_FOLDS] for fold in range(min(len(wells), _MOST_FOLDS))]
    each_fold = Execution(max((execution.workers or cores()) // max(len(folds), 1), 1))
    for found in map_blocks(partial(_without, ensemble, relearn, each_fold), folds, execution):
        yield from found


def _without(
    ensemble: Ensemble, relearn: Relearn | None, execution: Execution, left_out: list[WellZone]
) -> list[BlindWell]:
    """Predict some wells. The only one with a zone stays in learning, and is just not pinned."""
    problem, places = ensemble.problem, {(each.part, each.row) for each in left_out}
    others = tuple(each for each in problem.model.wells if (each.part, each.row) not in places)
    without = replace(
        ensemble, wells=[w for w in ensemble.wells if (w.well.part, w.well.row) not in places]
    )
    is_blind = any(each.thickness_ms for each in others)
    if is_blind and relearn is not None:
        fewer = ZoneProblem.of(replace(problem.model, wells=others), ensemble.survey)
        fewer = replace(fewer, edges=problem.edges, crop=problem.crop)
        members = relearn(fewer, execution)
        fewer = replace(fewer, architecture=members[0].architecture)
        pins = well_traces(fewer, ensemble.survey)
        without = replace(ensemble, problem=fewer, members=members, wells=pins)
    return [_predicted(without, each, is_blind, execution) for each in left_out]


def _predicted(
    ensemble: Ensemble, well: WellZone, is_blind: bool, execution: Execution
) -> BlindWell:
    """Summarise the thickness at a well, with no zone as 0, as the log of a dry well has it."""
    states = ensemble.states_at(well.part, well.row, execution)
    values, step = ensemble.problem.grid.thicknesses, ensemble.problem.edges.step
    thickness = states[1:].reshape(-1, len(values)).sum(axis=0)
    levels = np.clip((np.array([0.1, 0.9]) - states[0]) / max(1 - states[0], 1e-9), 0, 1)
    ends = smooth_quantiles(
        thickness[:, None] / max(thickness.sum(), 1e-30), values, levels.tolist()
    )
    low, high = (step * np.ravel(ends) * (levels > 0)).tolist()
    expected = float(step * thickness @ values)
    return BlindWell(well.number, well.name, well.thickness_ms, low, expected, high, is_blind)
