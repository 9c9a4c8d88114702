"""The last step of `calibrate`: learn from the survey, and predict each well without it."""

from dataclasses import replace

import numpy as np

from seisinv.commands.zone_totals import why_no_maps
from seisinv.core.arrays import Array
from seisinv.core.zones.posterior import smooth_quantiles
from seisinv.engine.execution import Execution
from seisinv.engine.run import Context
from seisinv.learning.mapping import is_survey, needing_zone
from seisinv.learning.neighbours import Neighbours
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
    neighbours = found.neighbours
    learned = found.learned if model.learns else None
    return SurveyLesson(
        learned,
        why_no_maps(neighbours.scoring),
        [_blind(neighbours, each) for each in neighbours.wells],
        _shown(found) if learned else {},
    )


def _blind(neighbours: Neighbours, left_out: WellTrace) -> BlindWell:
    """The map at a well, made with the other wells alone."""
    well, zones, step = left_out.well, neighbours.zones, neighbours.scoring.edges.step
    others = replace(neighbours, wells=[each for each in neighbours.wells if each is not left_out])
    here, lattice = np.array([well.row]), neighbours.survey.unselected[well.part].lattice
    if others.lateral is None:
        rows = [here[: int(number == well.part)] for number in range(len(others.survey.parts))]
        tables = others.scored(rows, Execution())
    else:
        row, column = divmod(int(lattice.cells[well.row]), lattice.shape[1])
        tile = around(lattice, slice(row, row + 1), slice(column, column + 1))
        tiles = [[tile] if n == well.part else [] for n in range(len(others.survey.parts))]
        tables = others.coupled(tiles, Execution())
    states = tables[well.part][here][0].astype(float)
    thickness = states[1:].reshape(len(zones.classes), -1).sum(axis=0)
    # With no zone as thickness 0, as the log of a dry well has it.
    levels = [np.clip((each - states[0]) / max(1 - states[0], 1e-9), 0, 1) for each in (0.1, 0.9)]
    given = thickness[:, None] / max(thickness.sum(), 1e-30)
    ends = smooth_quantiles(given, zones.grid.thicknesses, tuple(levels))
    low, high = (
        float(end[0] * step) if level else 0.0 for end, level in zip(ends, levels, strict=True)
    )
    return BlindWell(well, float(states @ zones.thicknesses * step), low, high)


def _shown(found: Study) -> Arrays:
    """The model before and after, for a figure. Of several stacks, the first."""
    setting, start, scoring = found.setting, found.start, found.neighbours.scoring
    crop, axis, grid = setting.crop, setting.model.axis, start.basis.grid
    count, after = crop.stop - crop.start, found.neighbours.zones
    assert scoring.layering is not None

    def sd(covariance: Array) -> Array:
        return np.sqrt(np.diag(covariance))[:count]

    return {
        "time": axis.start_ms + axis.step * np.arange(crop.start, crop.stop),
        "layering": scoring.layering[:count],
        "sd_before": sd(start.covariance),
        "sd": sd(after.likelihood.model.data_covariance),
        "top": setting.edges.top(grid.tops, axis.start_ms),
        "top_before": start.prior.top / setting.edges.step,
        "top_after": after.prior.top / setting.edges.step,
        "thickness": grid.thicknesses * setting.edges.step,
        "thickness_before": start.prior.thickness / setting.edges.step,
        "thickness_after": after.prior.thickness / setting.edges.step,
        "contrast_before": np.array([each.mean for each in start.contrasts]),
    }
