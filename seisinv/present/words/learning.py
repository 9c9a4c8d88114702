"""What `calibrate` learned from the survey, in sentences."""

import numpy as np

from seisinv.model.learned import Learned
from seisinv.results.learning import BlindWell, SurveyLesson


def findings(lesson: SurveyLesson) -> list[str]:
    if lesson.withheld:
        return [f"This model will give no maps. {lesson.withheld}"]
    lines = [_learned(lesson.learned)] if lesson.learned else []
    return [*lines, *map(_blind, lesson.wells)]


def _learned(learned: Learned) -> str:
    lesson = learned.lesson
    assert lesson.thickness is not None
    found = f"a zone at {1 - lesson.p_no_zone:.0%} of traces"
    if lesson.p_no_zone < 0.98:
        found += f", typically {lesson.thickness.mean:.0f} ms thick"
        if len(lesson.contrasts) == len(lesson.contrasts[0].mean) == 1:
            found += f", with a contrast of {lesson.contrasts[0].mean[0]:.3f}"
    return (
        f"From {learned.traces:,} traces, worth {learned.independent_traces:,.0f} independent "
        f"ones, the survey shows {found}. The layering changes over about "
        f"{np.max(learned.lateral.range_m):,.0f} m."
    )


def _blind(blind: BlindWell) -> str:
    thickness = blind.well.thickness_ms
    logged = f"found {thickness:.1f} ms" if thickness else "is dry"
    return (
        f"{blind.well.name} {logged}; without its log, the map would have {blind.expected:.1f} ms "
        f"there (80% interval {blind.q10:.1f} to {blind.q90:.1f})."
    )
