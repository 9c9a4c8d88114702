"""Narrow wide ranges to where a survey's zones lie, by a first look at a sample of its traces.

Candidates grow as the square of the ranges, and nearly all of them have no weight at any trace.
"""

from dataclasses import replace

import numpy as np

from seisinv.core.arrays import Mask
from seisinv.core.zones.posterior import ZonePosterior
from seisinv.core.zones.quantiles import quantiles
from seisinv.learning.problem import ZoneProblem, well_top
from seisinv.learning.sample import Sample
from seisinv.model.axis import Span
from seisinv.model.zones import ZoneSearch
from seisinv.survey.layout import Survey

_WIDE_GRID, _SAMPLED_TRACES = 8000, 2000
_CLEAR_ODDS, _FEWEST_CLEAR = 1000, 20
"""Tops are narrowed only if so many sampled traces favour a zone by this Bayes factor."""

_MARGIN_PERIODS, _MARGIN_SHARE = 1.5, 0.5
"""Beyond what the sample shows, the search reaches so many periods and this share of its relief,
or of its thickness."""

_NEGLIGIBLE = 5e-4
"""The share of the prior over thickness that may be left out."""


def narrowed(problem: ZoneProblem, survey: Survey) -> ZoneProblem:
    """Leave out the thicknesses, and if zones are clear the tops, that nothing speaks for.

    What is left is a grid like any other: a trace that piles on its edge gets no answer.
    """
    model, grid = problem.model, problem.grid
    if not model.learns or len(grid) <= _WIDE_GRID:
        return problem
    sample, scoring = Sample.of(model, survey, _SAMPLED_TRACES), problem.scoring()
    if not len(sample):
        return problem
    zones, step = scoring.zones, problem.edges.step
    found = zones.posterior(zones.likelihood.evidence(scoring.centred(sample.residuals)))
    (medians,) = quantiles(found.thickness, grid.thicknesses, (0.5,))
    is_clear = found.log_bayes_factor > np.log(_CLEAR_ODDS)
    seen = [*(step * medians[is_clear]), *(well.thickness_ms for well in model.wells), 0.0]
    needed = (1 + _MARGIN_SHARE) * max(seen) + _MARGIN_PERIODS * problem.operator.period_ms
    (expected,) = quantiles(zones.prior.thickness[:, None], grid.thicknesses, (1 - _NEGLIGIBLE,))
    search = replace(problem.search, thickest=float(max(needed, step * (expected[0] + 1))))
    if is_clear.sum() >= _FEWEST_CLEAR:
        search = _within(search, _tops(problem, survey, found, is_clear), needed)
    if len(search.grid(problem.edges)) == len(grid):
        return problem
    return replace(ZoneProblem.of(replace(model, search=search), survey), edges=problem.edges)


def _tops(problem: ZoneProblem, survey: Survey, found: ZonePosterior, is_clear: Mask) -> Span:
    """Span the tops of the clear zones, of the wells and of the horizon, with a margin."""
    (edges,) = quantiles(found.top[:, is_clear], problem.grid.tops, (0.5,))
    known = [problem.likely_top_ms, *(well_top(well, survey) for well in problem.model.wells)]
    tops = np.append(
        problem.edges.top(edges, problem.model.axis.start_ms),
        [each for each in known if each is not None],
    )
    margin = _MARGIN_PERIODS * problem.operator.period_ms + _MARGIN_SHARE / 2 * np.ptp(tops)
    return Span(float(tops.min() - margin), float(tops.max() + margin))


def _within(search: ZoneSearch, tops: Span, thickness: float) -> ZoneSearch:
    top = Span(max(search.top.low, tops.low), min(search.top.high, tops.high))
    base = Span(max(search.base.low, top.low), min(search.base.high, top.high + thickness))
    return replace(search, top=top, base=base)
