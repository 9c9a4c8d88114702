"""Figures for each command, in one style."""

from collections.abc import Callable, Iterator

from seisinv.present.figures import model, profiles, survey, wells, zones
from seisinv.present.figures.style import Picture, styled
from seisinv.results import Result

_DRAWERS: dict[str, Callable[[Result], Iterator[Picture]]] = {
    "posterior": profiles.posterior,
    "simulate": profiles.simulate,
    "zones": zones.zones,
    "decide": zones.decide,
    "scale": model.scale,
    "svd": model.svd,
    "check": model.check,
    "calibrate": wells.calibrate,
    "info": survey.info,
}


def draw(result: Result) -> Iterator[Picture]:
    """One at a time, so that each can be saved and let go."""
    with styled():
        if result.section is not None and result.command != "info":
            yield from survey.survey(result)
        yield from _DRAWERS[result.command](result)
