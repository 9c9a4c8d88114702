"""From settings and traces to the factorised model that every command works on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from seisinv import limits
from seisinv.config.schema import Settings, require_all, required, with_exercise_defaults
from seisinv.core.arrays import Array
from seisinv.core.gaussian import LinearModel
from seisinv.core.grid import ZoneGrid
from seisinv.core.likelihood import ZoneLikelihood
from seisinv.core.scale import InverseGamma
from seisinv.core.wavelet import impedance_operator
from seisinv.core.zones import ZoneModel
from seisinv.errors import ConfigError, InputError
from seisinv.io.arrays import describe
from seisinv.io.inputs import open_traces
from seisinv.model import priors
from seisinv.model.axis import BASE, TOP, ProfileAxis
from seisinv.model.operators import read_operator, wavelet_taps
from seisinv.survey.background import Background
from seisinv.survey.layout import Frame, Survey, frame_between, lay_out

Inputs = Sequence[Path | ArrayLike]

ZONE_KEYS = ("zones.top", "zones.base", "zones.contrast")

_SMALL_MODEL = 600
_NO_ZONE_PRIORS = {"half-zero": 0.5, "uniform": 0.0}


@dataclass(frozen=True)
class Problem:
    """All that does not depend on the traces' values. It is sent to workers as it is."""

    settings: Settings
    axis: ProfileAxis
    response: Array
    """The operator, or a wavelet's taps."""

    @property
    def data_samples(self) -> int:
        return len(self.response) if self.response.ndim == 2 else self.axis.samples

    @cached_property
    def model(self) -> LinearModel:
        """Factorised on first use, so that a job can refuse its own settings before that."""
        prior = priors.prior_covariance(self.settings, self.axis)
        noise = priors.noise_covariance(self.settings, self.data_samples, self.axis.step_ms)
        if self.response.ndim == 2:
            return LinearModel(self.response, prior, noise)
        return LinearModel(impedance_operator(self.response, self.data_samples), prior, noise)

    @property
    def scale_prior(self) -> InverseGamma:
        return InverseGamma(self.settings.scale.prior_shape, self.settings.scale.prior_scale)

    def grid(self) -> ZoneGrid:
        zones = self.settings.zones
        tops = self.axis.indices(required(zones.top, "zones.top"), TOP, "zones.top")
        bases = self.axis.indices(required(zones.base, "zones.base"), BASE, "zones.base")
        size = ZoneGrid.size(tops, bases)
        if not size:
            raise ConfigError(
                "The zone grid is empty: all of zones.base lies above zones.top. "
                "Let the bases reach below the shallowest top."
            )
        remedy = "Narrow zones.top and zones.base, or follow a horizon."
        limits.require_within(size, limits.CANDIDATES, "Candidate zones", remedy)
        return ZoneGrid(tops, bases)

    def likelihood(self, grid: ZoneGrid, integrate_scale: bool) -> ZoneLikelihood:
        zones = self.settings.zones
        contrast = required(zones.contrast, "zones.contrast")
        if contrast == 0 and zones.contrast_sd == 0:
            raise ConfigError(
                "zones.contrast and zones.contrast_sd are both 0, so a zone would leave no trace "
                "in the data. Give the zone a contrast."
            )
        scale = self.scale_prior if integrate_scale else None
        return ZoneLikelihood(self.model, grid, contrast, zones.contrast_sd, scale)

    def zone_model(self, integrate_scale: bool) -> ZoneModel:
        prior = self.settings.zones.prior
        p_no_zone = _NO_ZONE_PRIORS[prior] if isinstance(prior, str) else prior
        return ZoneModel(self.likelihood(self.grid(), integrate_scale), p_no_zone)


@dataclass(frozen=True)
class Setup:
    problem: Problem
    survey: Survey | None
    background: Background


@contextmanager
def set_up(inputs: Inputs, settings: Settings, needs: Sequence[str] = ()) -> Iterator[Setup]:
    """Open the inputs and place the windows. `needs` are the keys that the command adds.

    A small model is kept off BLAS's threads: once woken they spin, on cores that the blocks need.
    """
    if settings.wavelet is None:
        settings = with_exercise_defaults(settings)
        response, survey = matrix_and_survey(inputs, settings)
        axis = ProfileAxis(response.shape[1])
    else:
        require_all(settings, ["prior.variance", "prior.range", "noise.variance", *needs])
        survey = open_survey(inputs, settings, None)
        frame = survey.frame if survey else _frame_without_traces(settings)
        assert frame.step_ms is not None
        response = wavelet_taps(
            settings.wavelet, frame.step_ms, frame.samples, settings.text.decimal
        )
        axis = ProfileAxis(frame.samples, len(response) // 2, frame.start_ms, frame.step_ms)
    with threadpool_limits(1 if max(axis.size, len(response)) < _SMALL_MODEL else None):
        yield Setup(
            Problem(settings, axis, response), survey, priors.background(settings, axis, survey)
        )


def open_survey(inputs: Inputs, settings: Settings, samples: int | None) -> Survey | None:
    files = [open_traces(each, settings, samples) for each in inputs]
    for file in files:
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


def _frame_without_traces(settings: Settings) -> Frame:
    step = required(settings.axis.step_ms, "axis.step_ms")
    window = settings.window
    bounds = required(window.start, "window.from"), required(window.end, "window.to")
    frame = frame_between(
        window, step, 0.0 if window.horizon else settings.axis.start_ms or 0.0, bounds
    )
    limits.require_within(frame.samples, limits.SAMPLES, "Samples in a window", "Shorten it.")
    return frame
