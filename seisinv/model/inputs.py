"""Opening the traces that a model is for."""

from collections.abc import Sequence
from pathlib import Path

from numpy.typing import ArrayLike

from seisinv.config.schema import Settings
from seisinv.core.arrays import Array
from seisinv.errors import ConfigError, InputError
from seisinv.io.arrays import describe, is_npy
from seisinv.io.inputs import open_traces
from seisinv.io.traces import TraceFile
from seisinv.model.operator_file import read_operator
from seisinv.survey.layout import Survey, lay_out

Inputs = Sequence[Path | ArrayLike | TraceFile]
"""As the user gave them, or as `open_files` gave them to an earlier step of the same run."""


def open_files(inputs: Inputs, settings: Settings, samples: int | None) -> list[TraceFile]:
    """A file for each input or, with `angles`, one that holds all the stacks."""
    given = [each for each in inputs if not isinstance(each, TraceFile)]
    if not given:
        return [each for each in inputs if isinstance(each, TraceFile)]
    if settings.angles:
        from seisinv.survey.stacks.opening import open_stacks

        return [open_stacks(given, settings, samples)]
    return [open_traces(each, settings, samples) for each in given]


def open_survey(inputs: Inputs, settings: Settings, samples: int | None) -> Survey | None:
    files = open_files(inputs, settings, samples)
    for file in files:
        is_sideways = file.samples != samples and (file.samples == 1 or file.count == samples)
        if is_sideways and file.count > 1 and (file.path is None or is_npy(file.path)):
            raise InputError(
                f"{file.source} has shape ({file.count}, {file.samples}), but a trace is a row, "
                "not a column. Transpose it, as with traces.T."
            )
        if samples is not None and file.samples != samples:
            assert settings.operator is not None
            gaps = file.facts.get("empty_lines")
            hint = f" Line {gaps[0]} is empty: is a value missing there?" if gaps else ""
            raise InputError(
                f"{file.source} has {file.samples} samples a trace, but "
                f"{describe(settings.operator, 'operator')} has {samples} rows.{hint} Give the "
                "operator that belongs to these traces, or a config with a wavelet."
            )
    return lay_out(files, settings) if files else None


def matrix_and_survey(inputs: Inputs, settings: Settings) -> tuple[Array, Survey | None]:
    assert settings.operator is not None
    operator, window = read_operator(settings.operator, settings), settings.window
    is_windowed = window.start is not None or window.end is not None
    survey = open_survey(inputs, settings, None if is_windowed else len(operator))
    if survey and survey.frame.samples != len(operator):
        raise ConfigError(
            f"The window holds {survey.frame.samples} samples, but the operator has "
            f"{len(operator)} rows. Change window.from or window.to."
        )
    return operator, survey
