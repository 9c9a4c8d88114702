"""The one place where settings become a model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from seisinv import limits
from seisinv.config import schema
from seisinv.config.schema import Settings, require_all, required, with_exercise_defaults
from seisinv.config.values import Source
from seisinv.core.arrays import Array
from seisinv.core.covariance import CORRELATIONS, checked_covariance
from seisinv.core.scale import InverseGamma
from seisinv.errors import ConfigError, InputError, printable
from seisinv.io.arrays import describe, read_matrix
from seisinv.model.axis import ProfileAxis
from seisinv.model.background import background
from seisinv.model.elastic_settings import (
    elastic_background,
    is_elastic,
    noise_between_stacks,
    parameter_covariance,
    require_one_each,
    vs_vp_of,
)
from seisinv.model.inputs import Inputs, matrix_and_survey, open_survey
from seisinv.model.model import Model
from seisinv.model.operators import (
    MatrixOperator,
    Operator,
    Ricker,
    SampledWavelet,
    Wavelet,
    WaveletOperator,
)
from seisinv.model.priors import (
    ElasticPrior,
    MatrixNoise,
    MatrixPrior,
    Noise,
    Prior,
    StackNoise,
    StationaryNoise,
    StationaryPrior,
)
from seisinv.model.survey_settings import with_survey
from seisinv.model.zone_settings import build_classes, build_search, checked_velocity
from seisinv.survey.layout import Frame, Survey, frame_between

ZONE_KEYS = ("zones.top", "zones.base", "zones.contrast")


class Problem(NamedTuple):
    model: Model
    survey: Survey | None
    settings: Settings
    """With every default filled in."""


def open_problem(inputs: Inputs, settings: Settings, needs: Sequence[str] = ()) -> Problem:
    """Open the inputs, place the windows and build the model. `needs` are a command's own keys."""
    operator: Operator
    has_three_parameters = is_elastic(settings)
    if settings.wavelet is None:
        settings = with_exercise_defaults(settings)
        matrix, survey = matrix_and_survey(inputs, settings)
        operator = MatrixOperator(matrix)
    else:
        require_all(settings, ["prior.variance", "prior.range", "noise.variance", *needs])
        survey = open_survey(inputs, settings, None)
        frame = survey.frame if survey else _frame_without_traces(settings)
        assert frame.step_ms is not None
        angles = _angles(settings, survey) if has_three_parameters else ()
        wavelets = _wavelets(settings.wavelet, len(angles) or 1, settings.text.decimal)
        operator = WaveletOperator(wavelets, frame.samples, frame.start_ms, frame.step_ms, angles)
    model = build_model(settings, operator, survey, needs)
    if survey is None or settings.wavelet is None:
        return Problem(model, survey, settings)
    if "zones.top" in needs:
        model = with_survey(model, settings)
    # With a wavelet, a run of zeros is a mute or padding. No sample is needed in particular.
    return Problem(model, replace(survey, needed=range(survey.frame.samples, 0)), settings)


def build_model(
    settings: Settings, operator: Operator, survey: Survey | None, needs: Sequence[str] = ()
) -> Model:
    axis, zones = operator.axis, settings.zones
    if zones.velocity is not None and axis.step_ms is None:
        raise ConfigError("zones.velocity needs times, and so a wavelet. Remove it.")
    if isinstance(operator, WaveletOperator) and operator.angles:
        mean = elastic_background(settings, axis, survey)
        operator = replace(operator, vs_vp=settings.elastic.vs_vp or vs_vp_of(mean, axis, survey))
    else:
        mean = background(settings, axis, survey)
    return Model(
        operator,
        mean,
        _prior(settings, axis),
        _noise(settings, operator),
        mean_variance=settings.prior.mean_variance,
        is_relative=settings.prior.relative,
        scale=scale_prior(settings) if settings.scale.integrate else None,
        classes=build_classes(zones, operator.parameters),
        search=build_search(zones, axis, is_needed="zones.top" in needs),
        velocity=checked_velocity(settings),
    )


def _frame_without_traces(settings: Settings) -> Frame:
    step = required(settings.axis.step_ms, "axis.step_ms")
    window = settings.window
    bounds = required(window.start, "window.from"), required(window.end, "window.to")
    frame = frame_between(
        window, step, 0.0 if window.horizon else settings.axis.start_ms or 0.0, bounds
    )
    limits.require_within(frame.samples, limits.SAMPLES, "Samples in a window", "Shorten it.")
    return frame


def _angles(settings: Settings, survey: Survey | None) -> tuple[float, ...]:
    """With no gathers to show which angles a range holds, it stands for its middle."""
    stacked = survey.parts[0].file.angles if survey else None
    return stacked or tuple(float(np.mean(each)) for each in settings.angles or ())


def _wavelets(shared: schema.Wavelet, stacks: int, decimal: str | None) -> tuple[Wavelet, ...]:
    if shared.by_angle is None:
        return (build_wavelet(shared, decimal),) * stacks
    require_one_each(len(shared.by_angle), stacks, "wavelet.by_angle")
    wavelets = []
    for own in shared.by_angle:
        if own.file is not None and own.ricker_hz is not None:
            raise ConfigError("An entry of wavelet.by_angle has both ricker_hz and file. Keep one.")
        shape = shared if own.file is None and own.ricker_hz is None else own
        gain, phase = shared.gain * own.gain, shared.phase_deg + own.phase_deg
        wavelets.append(build_wavelet(structs.replace(shape, gain=gain, phase_deg=phase), decimal))
    return tuple(wavelets)


def build_wavelet(settings: schema.OneWavelet, decimal: str | None) -> Wavelet:
    if settings.gain == 0:
        raise ConfigError("wavelet.gain is 0, so the data would say nothing. Give the real gain.")
    if settings.file is not None:
        from seisinv.io.wavelets import read_wavelet

        read = read_wavelet(settings.file, schema.Wavelet(**structs.asdict(settings)), decimal)
        what = "Samples in the wavelet"
        limits.require_within(len(read.times_ms), 4 * limits.SAMPLES, what, "Shorten it.")
        return SampledWavelet(read.times_ms, read.amplitudes, settings.phase_deg, settings.gain)
    if settings.ricker_hz is None:
        raise ConfigError("The wavelet needs wavelet.ricker_hz or wavelet.file. Give one of them.")
    return Ricker(settings.ricker_hz, settings.phase_deg, settings.gain)


def _covariance_file(source: Source, key: str, sizes: set[int], decimal: str | None) -> Array:
    matrix, name = read_matrix(source, key, decimal), describe(source, key)
    if matrix.shape not in [(size, size) for size in sizes]:
        raise InputError(
            f"{name} is {matrix.shape[0]} × {matrix.shape[1]}, but the model needs "
            f"{min(sizes)} × {min(sizes)}. Give a matrix of that size."
        )
    return checked_covariance(matrix, name)


def correlation_kind(settings: Settings) -> str:
    given = settings.prior.correlation.lower()
    kind = "matern32" if given == "matern" else given
    if kind not in CORRELATIONS:
        raise ConfigError(
            f"prior.correlation is {printable(kind)!r}. Choose one of {', '.join(CORRELATIONS)}."
        )
    return kind


def _prior(settings: Settings, axis: ProfileAxis) -> Prior:
    prior, decimal = settings.prior, settings.text.decimal
    if prior.covariance is not None:
        sizes = {axis.samples, axis.size}
        return MatrixPrior(_covariance_file(prior.covariance, "prior.covariance", sizes, decimal))
    reach = axis.require_length(required(prior.range, "prior.range"), "prior.range")
    if settings.elastic.sd is not None:
        between = parameter_covariance(settings.elastic)
        return ElasticPrior(between, correlation_kind(settings), reach)
    variance = required(prior.variance, "prior.variance")
    return StationaryPrior(variance, correlation_kind(settings), reach)


def _noise(settings: Settings, operator: Operator) -> Noise:
    noise, decimal = settings.noise, settings.text.decimal
    if noise.covariance is not None:
        sizes = {operator.stacks * operator.data_samples}
        return MatrixNoise(_covariance_file(noise.covariance, "noise.covariance", sizes, decimal))
    step_ms, fitted_at = operator.axis.step_ms, noise.autoregression_step_ms
    if noise.autoregression and step_ms and fitted_at and not np.isclose(step_ms, fitted_at):
        raise ConfigError(
            f"noise.autoregression was fitted to samples {fitted_at:g} ms apart, but these are "
            f"{step_ms:g} ms apart. Run `seisinv calibrate` on this seismic."
        )
    colour = tuple(noise.autoregression or ())
    if operator.angles:
        return StackNoise(noise_between_stacks(settings, operator.stacks), colour)
    return StationaryNoise(required(noise.variance, "noise.variance"), colour)


def scale_prior(settings: Settings) -> InverseGamma:
    return InverseGamma(settings.scale.prior_shape, settings.scale.prior_scale)
