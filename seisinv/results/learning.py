"""What `calibrate` learns from a survey, beyond its wells."""

from dataclasses import dataclass

from seisinv.model.learned import Learned
from seisinv.model.zones import WellZone
from seisinv.results.base import Arrays


@dataclass(frozen=True)
class BlindWell:
    """The thickness at a well, in ms, as the seismic and the other wells predict it."""

    well: WellZone
    expected: float
    q10: float
    q90: float


@dataclass(frozen=True)
class SurveyLesson:
    learned: Learned | None
    """`None` if there are too few traces, or learning is off."""
    withheld: str | None
    """Why this model will give no maps, if it will not."""
    wells: list[BlindWell]
    arrays: Arrays
