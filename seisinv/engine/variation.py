"""How the traces of each input vary in strength, from a sample of them."""

from dataclasses import replace

import numpy as np

from seisinv.core.arrays import squared_norms
from seisinv.core.checks import survey_dispersion
from seisinv.core.scale import InverseGamma
from seisinv.io.segy.store import spread_rows
from seisinv.model.model import Model
from seisinv.model.operators import WaveletOperator
from seisinv.survey.blocks import blocks_of
from seisinv.survey.layout import Part, Status, Survey

_FEWEST, _SAMPLED = 20, 200


def dispersions(model: Model, survey: Survey) -> list[InverseGamma | None]:
    """Give that of the misfit with no zone in each input. No selection has a say in it."""
    return [_dispersion(model, survey, part) for part in survey.unselected]


def _dispersion(model: Model, survey: Survey, part: Part) -> InverseGamma | None:
    if not isinstance(model.operator, WaveletOperator) or part.file.count < _FEWEST:
        return None
    some = part.subset(spread_rows(part.status == Status.OK, _SAMPLED))
    misfits: list[float] = []
    powers: list[float] = []
    linear = model.linear
    for block in blocks_of(replace(survey, attached={}), some, model.mean, _SAMPLED):
        if batch := block.load()[0]:
            residuals, gaps = model.residuals(batch), model.gaps(batch)
            degrees = linear.rank - (0 if gaps is None else gaps.count)
            misfits.extend(squared_norms(linear.whiten(residuals)) / degrees)
            powers.extend(linear.loudness(residuals))
    if len(misfits) < _FEWEST:
        return None
    return survey_dispersion(np.array(misfits), np.array(powers), linear.rank)
