"""The seismic at the wells, which `calibrate` keeps so that a later change in it is noticed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seisinv.config.schema import Settings
from seisinv.config.wells import Well
from seisinv.core.arrays import Array
from seisinv.io.traces import TraceFile
from seisinv.model.model import Model
from seisinv.model.operators import WaveletOperator
from seisinv.survey.layout import Status, Survey

_KEPT_SAMPLES = 24
_SAME_TRACE = 0.8
"""The correlation above which a trace is the one that a well was tied to."""


class Place(NamedTuple):
    part: int
    row: int


def _place_key(well: Well) -> str:
    return f"trace {well.trace}" if well.inline is None else f"{well.inline} {well.crossline}"


def place_of(well: Well, survey: Survey) -> Place | None:
    """The live trace at a well, if the survey has one."""
    for number, part in enumerate(survey.unselected):
        file, rows = part.file, np.empty(0, int)
        if well.inline is not None and file.lines is not None:
            rows = np.flatnonzero(
                (file.lines[0] == well.inline) & (file.lines[1] == well.crossline)
            )
        elif well.trace is not None and len(survey.unselected) == 1 and well.trace <= file.count:
            rows = np.array([well.trace - 1])
        for row in rows[part.status[rows] == Status.OK].tolist():
            return Place(number, row)
    return None


class Kept(NamedTuple):
    """One stack at a well, as `survey.well_traces` holds it."""

    key: str
    stack: int
    peak: float
    """Of the wavelet. Samples are kept over it, so that a matching change of its gain cancels."""

    def read(self, file: TraceFile, row: int, first: int, count: int) -> Array:
        values = file.store.cut(np.array([row]), np.array([first]), count)()
        return values.reshape(file.stacks, count)[self.stack] / self.peak


def _kept_stacks(model: Model, well: Well) -> list[Kept]:
    """Give the first stack under the well's place alone, and then each of several by its angle."""
    if not isinstance(model.operator, WaveletOperator):
        return []
    place, taps, angles = _place_key(well), model.operator.taps, model.operator.angles
    kept = [Kept(place, 0, float(max(taps.ravel(), key=abs)))]
    for stack, angle in enumerate(angles if len(angles) > 1 else ()):
        kept.append(Kept(f"{place} at {angle:g}", stack, float(max(taps[stack], key=abs))))
    return kept


def gains_at(
    model: Model, well: Well, file: TraceFile, row: int, traces: dict[str, list[float]]
) -> dict[int, float]:
    """Give each kept stack's gain against what was kept, or 0 if the two are not alike."""
    gains = {}
    for kept in _kept_stacks(model, well):
        if not (numbers := traces.get(kept.key)):
            continue
        starts, step = file.times("a well")
        first, before = round((numbers[0] - starts[row]) / step), np.array(numbers[1:])
        gains[kept.stack] = 0.0
        if 0 <= first <= file.samples - len(before):
            now = kept.read(file, row, first, len(before))
            if abs(now @ before) > _SAME_TRACE * np.linalg.norm(now) * np.linalg.norm(before):
                gains[kept.stack] = float(now @ before / (before @ before))
    return gains


def with_worst_gain(model: Model, at_wells: list[dict[int, float]]) -> Model:
    """Take each stack's median gain over the wells, and keep the one that is furthest from 1."""
    gains = {
        stack: float(np.median([each[stack] for each in at_wells if stack in each]))
        for stack in set().union(*at_wells)
    }
    if not gains:
        return replace(model, well_gain=None)
    worst = max(gains, key=lambda stack: abs(np.log(max(gains[stack], 1e-9))))
    angle = model.operator.angles[worst] if len(gains) > 1 else None
    return replace(model, well_gain=gains[worst], well_gain_angle=angle)


def well_traces(model: Model, survey: Survey, settings: Settings) -> dict[str, list[float]]:
    """For `survey.well_traces`: a time, and the samples from there, around each well's zone."""
    traces = {}
    for well in settings.calibration.wells:
        if (place := place_of(well, survey)) is None:
            continue
        part, count = survey.unselected[place.part], min(_KEPT_SAMPLES, survey.frame.samples)
        starts, step = part.file.times("a well")
        middle = part.first[place.row] + survey.frame.samples / 2
        if zone := well.zone_times or well.logged_zone_ms:
            middle = (np.mean(zone) - starts[place.row]) / step
        first = int(np.clip(middle - count / 2, 0, part.file.samples - count))
        start, stacks = float(starts[place.row] + first * step), _kept_stacks(model, well)
        for kept in stacks[1:] or stacks:
            values = kept.read(part.file, place.row, first, count)
            traces[kept.key] = [start, *(float(f"{each:.3g}") for each in values)]
    return traces
