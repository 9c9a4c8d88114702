"""What all results of `calibrate` share."""

from dataclasses import dataclass

from seisinv.results.base import Result
from seisinv.results.learning import SurveyLesson


@dataclass(repr=False, eq=False, kw_only=True)
class Calibration(Result):
    command = "calibrate"
    has_model: bool = True
    """If not, the settings are as they were given, and no config is saved."""
    lesson: SurveyLesson | None = None
