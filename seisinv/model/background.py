"""The prior mean, from settings."""

import numpy as np

from seisinv.config.schema import Settings
from seisinv.config.values import Source
from seisinv.core.arrays import Array
from seisinv.errors import InputError
from seisinv.io.arrays import as_table, describe
from seisinv.io.inputs import milliseconds_per_unit
from seisinv.io.segy import is_segy, open_segy
from seisinv.io.text_traces import arrange
from seisinv.model.axis import ProfileAxis
from seisinv.survey.background import Background, CubeMean, CurveMean, SharedMean, require_logarithm
from seisinv.survey.layout import Survey


def background(settings: Settings, axis: ProfileAxis, survey: Survey | None) -> Background:
    """The prior mean, on the model's samples."""
    source, in_ms = settings.prior.mean or Source(0.0), axis.step_ms is not None
    name = describe(source, "prior.mean")
    offsets = (np.arange(axis.size) - axis.margin) * float(axis.step)
    if source.path and is_segy(source.path):
        cube = open_segy(source.path, settings.segy, settings.axis)
        if survey is None or (not in_ms and cube.samples != axis.size):
            raise InputError(
                f"{name} is a cube of {cube.samples} samples a trace. It needs traces to match, "
                f"and with a matrix operator {axis.size} samples. Give a single profile instead."
            )
        cube_mean = CubeMean(cube, offsets if in_ms else None, axis.window)
        for part in survey.parts:
            if (cube_mean.matching_rows(part.file, np.arange(part.file.count)) < 0).all():
                raise InputError(
                    f"{name} has none of the inlines and crosslines of {part.file.source}. "
                    "Give a background of the same survey."
                )
        return cube_mean

    positions, values = _profile(source, settings, axis, survey)
    if in_ms:
        require_logarithm(values, name)
    if positions is None:
        return SharedMean(np.pad(values, (axis.size - len(values)) // 2, "edge"))
    curve = CurveMean(positions, values, offsets, axis.window)
    if (
        survey
        and survey.frame.follows_horizon
        and in_ms
        and not settings.prior.mean_follows_horizon
    ):
        origins = np.concatenate([part.origin_ms(slice(None)) for part in survey.parts])
        if np.isnan(curve.at(np.unique(origins))).all() and len(origins) > 1:
            raise _not_covered(
                name, positions, origins.min(), origins.max() + offsets[axis.window][-1]
            )
        return curve
    window = axis.positions(axis.start_ms)
    shared = curve.at(window[:1] * 1.0)[0]
    if np.isnan(shared).any():
        raise _not_covered(name, positions, window[0], window[-1])
    return SharedMean(shared)


def _not_covered(name: str, positions: Array, first: float, last: float) -> InputError:
    return InputError(
        f"{name} runs from {positions[0]:g} to {positions[-1]:g}, which does not cover the window, "
        f"{first:g} to {last:g}. Extend it, or set window.from and window.to inside it."
    )


def _profile(
    source: Source, settings: Settings, axis: ProfileAxis, survey: Survey | None
) -> tuple[Array | None, Array]:
    """Positions, where the values do not simply follow the window, and values."""
    if isinstance(source.value, float):
        return None, np.full(axis.size, source.value)
    table = as_table(source, "prior.mean", settings.text.decimal).axis_first()
    if table.values.shape[1] == 2 and len(table.values) > 1:
        positions, values = table.rectangular().finite().T
        steps = np.diff(positions)
        if (steps <= 0).any():
            raise InputError(
                f"{table.source}, line {table.lines[(steps <= 0).argmax() + 1]}: the positions "
                "must rise. Sort the rows, and remove repeated ones."
            )
        if axis.step_ms is None:
            return positions, values
        unit = settings.axis.time_unit
        return positions * milliseconds_per_unit(table, steps.max(), unit, "axis.time_unit"), values
    profiles = arrange(table, axis.samples, None).values
    if profiles.shape in [(1, axis.samples), (1, axis.size)]:
        return None, profiles[0]
    file = survey.parts[0].file if survey and axis.step_ms else None
    if file and file.start_ms is not None and profiles.shape == (1, file.samples):
        return file.start_ms[0] + np.arange(file.samples) * axis.step, profiles[0]
    raise InputError(
        f"{table.source} has {profiles.size} values, but the profile has {axis.samples}. "
        "Give one value for each sample, or two columns: position and value."
    )
