"""The last step of `calibrate`: learn from the survey, and predict each well without it."""

from dataclasses import replace

import numpy as np

from seisinv.commands.zone_totals import why_no_maps
from seisinv.core.arrays import Array
from seisinv.core.learning.parameters import FittedParameters
from seisinv.core.zones.quantiles import smooth_quantiles
from seisinv.engine.execution import Execution
from seisinv.engine.run import Context
from seisinv.learning.mapping import is_survey, needing_zone
from seisinv.learning.problem import ZoneProblem
from seisinv.learning.smoother import LateralSmoother
from seisinv.learning.study import Study, study
from seisinv.learning.tiles import around
from seisinv.learning.wells import WellTrace
from seisinv.model.model import Model
from seisinv.results.base import Arrays
from seisinv.results.learning import BlindWell, SurveyLesson
from seisinv.survey.layout import Survey


def learn(model: Model, survey: Survey, context: Context) -> SurveyLesson | None:
    if not is_survey(model, survey):
        return None
    found = study(model, needing_zone(model, survey), context)
    smoother = found.smoother
    learned = found.learned if model.learns else None
    return SurveyLesson(
        learned,
        why_no_maps(smoother.scoring),
        [_blind(smoother, each) for each in smoother.wells],
        _shown(found) if learned else {},
    )


def _blind(smoother: LateralSmoother, left_out: WellTrace) -> BlindWell:
    """Map the thickness at a well with the other wells alone. Learning has still seen it."""
    well, zones, step = left_out.well, smoother.scoring.zones, smoother.scoring.edges.step
    others = replace(smoother, wells=[each for each in smoother.wells if each is not left_out])
    here, lattice = np.array([well.row]), smoother.survey.unselected[well.part].lattice
    if others.lateral is None:
        rows = [here[: int(number == well.part)] for number in range(len(others.survey.parts))]
        tables = others.scored(rows, Execution())
    else:
        row, column = divmod(int(lattice.cells[well.row]), lattice.shape[1])
        tile = around(lattice, slice(row, row + 1), slice(column, column + 1))
        tiles = [[tile] if n == well.part else [] for n in range(len(others.survey.parts))]
        tables = others.coupled(tiles, Execution())
    states = tables[well.part][here][0, : len(zones.thicknesses)].astype(float)
    thickness = states[1:].reshape(len(zones.likelihoods), -1).sum(axis=0)
    # With no zone as thickness 0, as the log of a dry well has it.
    levels = [np.clip((each - states[0]) / max(1 - states[0], 1e-9), 0, 1) for each in (0.1, 0.9)]
    given = thickness[:, None] / max(thickness.sum(), 1e-30)
    ends = smooth_quantiles(given, zones.grid.thicknesses, tuple(levels))
    low, high = (
        float(end[0] * step) if level else 0.0 for end, level in zip(ends, levels, strict=True)
    )
    return BlindWell(well, float(states @ zones.thicknesses * step), low, high)


def _shown(found: Study) -> Arrays:
    """Gather the model before and after learning, for a figure. Of several stacks, the first."""
    problem, start, scoring = found.problem, found.problem.initial, found.smoother.scoring
    crop, axis, grid = problem.crop, problem.model.axis, problem.grid
    count, after = crop.stop - crop.start, scoring.zones
    assert scoring.layering is not None and found.learned is not None

    def sd(covariance: Array) -> Array:
        return np.sqrt(np.diag(covariance))[:count]

    return {
        "time": axis.start_ms + axis.step * np.arange(crop.start, crop.stop),
        "layering": scoring.layering[:count],
        "sd_before": sd(start.covariance),
        "sd": sd(after.likelihood.model.data_covariance),
        "top": problem.edges.top(grid.tops, axis.start_ms),
        "top_before": start.prior.top / problem.edges.step,
        "top_after": after.prior.top / problem.edges.step,
        "thickness": grid.thicknesses * problem.edges.step,
        "thickness_before": start.prior.thickness / problem.edges.step,
        "thickness_after": after.prior.thickness / problem.edges.step,
    } | _type_log(problem, found.learned.parameters)


def _type_log(problem: ZoneProblem, fitted: FittedParameters) -> Arrays:
    """Give ln impedance around the thickest well's zone: as logged, and as learned."""
    wells = [each for each in problem.model.wells if each.log is not None]
    if not wells:
        return {}
    well, initial = max(wells, key=lambda each: each.thickness_ms), problem.initial
    assert well.log is not None
    signs, reach = np.array(problem.model.impedance.signs), 2 * problem.operator.period_ms
    bounds = np.arange(-reach, well.thickness_ms + reach, 0.5)
    depths, learned = bounds[1:] - 0.25, problem.boxes(well, fitted.contrasts, bounds) @ signs
    if initial.type_log is not None:
        shares = initial.type_log.operator.cells.shares(np.array([well.thickness_ms]), bounds)[0]
        learned += shares @ (signs @ initial.cell_values(fitted).reshape(len(signs), -1))
    logged = np.interp(depths, well.log[:, 0], well.log[:, 1], left=np.nan, right=np.nan)
    return {
        "depth": depths,
        "logged": logged,
        "type_log": learned + np.nanmean(logged - learned),
        "zone": np.array([0, well.thickness_ms]),
    }
