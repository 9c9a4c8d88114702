"""Every setting, with its type and bounds. `None` is a value that the user has not given."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from seisinv import limits
from seisinv.config.elastic import Correlation, Elastic
from seisinv.config.files import Axis, Segy, Text, Window
from seisinv.config.prior import Prior
from seisinv.config.survey import Learned, Prospect, Survey
from seisinv.config.values import (
    Interval,
    Line,
    NonNegative,
    Number,
    Position,
    Positive,
    Section,
    Source,
    TimeUnit,
)
from seisinv.config.wells import Calibration
from seisinv.errors import ConfigError

Angle = Annotated[float, Meta(ge=0, le=60)]
# Not a tuple: msgspec crashes on one in a union with a bounded number.
AngleRange = Annotated[list[Angle], Meta(min_length=2, max_length=2)]
Cube = Literal["sd", "impedance", "residual", "in-zone"]


class OneWavelet(Section, frozen=True):
    ricker_hz: Interval | None = None
    file: Source | None = None
    phase_deg: Position = 0.0
    gain: Number = 1.0
    step_ms: Interval | None = None
    zero_sample: Position | None = None
    time_unit: TimeUnit | None = None


class Wavelet(OneWavelet, frozen=True):
    by_angle: Annotated[tuple[OneWavelet, ...], Meta(min_length=1, max_length=12)] | None = None
    """Each has the shared shape unless it names its own. Gains multiply, and phases add."""


class Noise(Section, frozen=True):
    variance: NonNegative | None = None
    covariance: Source | None = None
    autoregression: Annotated[list[Position], Meta(max_length=100)] | None = None
    autoregression_step_ms: Interval | None = None
    variance_by_angle: Annotated[list[NonNegative], Meta(min_length=1, max_length=12)] | None = None
    angle_correlation: Annotated[float, Meta(gt=-1, lt=1)] | list[list[Correlation]] | None = None
    """Of neighbouring stacks, or of every pair."""


Contrast = Number | Annotated[list[Number], Meta(min_length=3, max_length=3)]
Spread = NonNegative | Annotated[list[NonNegative], Meta(min_length=3, max_length=3)]


class Thickness(Section, frozen=True):
    mean: NonNegative
    sd: Positive


class ZoneClass(Section, frozen=True):
    contrast: Contrast | None = None
    contrast_sd: Spread = 0.0
    pays: bool | None = None
    found_by: Literal["wells", "gassmann"] | None = None
    """`calibrate` writes this, and finds such a contrast again. One without it stays."""
    from_class: str | None = None
    """The class whose rock `calibrate` fills with this one's fluid, if no well found this one."""
    fluid_gpa: Annotated[float, Meta(ge=1e-4, le=10)] | None = None
    fluid_density: Annotated[float, Meta(ge=2, le=2000)] | None = None
    porosity: Annotated[float, Meta(ge=0.005, le=0.7)] | None = None
    mineral_gpa: Annotated[float, Meta(ge=5, le=200)] | None = None


class Zones(Section, frozen=True):
    top: tuple[Position, Position] | None = None
    base: tuple[Position, Position] | None = None
    contrast: Contrast | None = None
    contrast_sd: Spread = 0.0
    classes: Annotated[dict[str, ZoneClass], Meta(max_length=6)] | None = None
    """Named classes of zone, each with contrast, contrast_sd and pays."""
    prior: Literal["half-zero", "uniform"] | Annotated[float, Meta(ge=0, le=1)] = "half-zero"
    thickness: Thickness | tuple[NonNegative, NonNegative] | None = None
    """A prior for the thickness: [least, most], or {mean: M, sd: S}."""
    velocity: Annotated[float, Meta(ge=100, le=20_000)] | None = None
    velocity_sd: Annotated[float, Meta(ge=0, le=5_000)] | None = None
    """In m/s. By default, 5% of the velocity."""


class Decision(Section, frozen=True):
    break_even: NonNegative | None = None
    break_even_m: NonNegative | None = None


class Scale(Section, frozen=True):
    prior_shape: Annotated[float, Meta(ge=1e-9, le=1e9)] = 2.5
    prior_scale: Positive = 1.5
    integrate: bool = False
    zone: tuple[Position, Position] | None = None


class Exceedance(Section, frozen=True):
    threshold: Number | None = None
    draws: Annotated[int, Meta(ge=1, le=limits.DRAWS)] = 1000
    zones: bool = False


class Posterior(Section, frozen=True):
    zones: bool = False
    cubes: tuple[Cube, ...] = ()
    realisations: Annotated[int, Meta(ge=0, le=limits.REALISATIONS)] = 0


class Check(Section, frozen=True):
    permutations: Annotated[int, Meta(ge=1, le=limits.DRAWS)] = 10_000
    operator_orientation: bool = True


class Select(Section, frozen=True):
    trace: Annotated[int, Meta(ge=1)] | None = None
    inline: tuple[Line, Line] | None = None
    crossline: tuple[Line, Line] | None = None


class Settings(Section, frozen=True):
    """A whole config. docs/reference.md describes each key."""

    title: str | None = None
    note: str | None = None
    operator: Source | None = None
    wavelet: Wavelet | None = None
    angles: Annotated[list[Angle | AngleRange], Meta(min_length=1, max_length=12)] | None = None
    """One for each input, in degrees; or the ranges to stack from one file of gathers."""
    axis: Axis = Axis()
    window: Window = Window()
    prior: Prior = Prior()
    elastic: Elastic = Elastic()
    noise: Noise = Noise()
    zones: Zones = Zones()
    decision: Decision = Decision()
    scale: Scale = Scale()
    exceedance: Exceedance = Exceedance()
    posterior: Posterior = Posterior()
    check: Check = Check()
    select: Select = Select()
    text: Text = Text()
    segy: Segy = Segy()
    calibration: Calibration = Calibration()
    survey: Survey = Survey()
    prospect: Prospect = Prospect()
    learned: Learned | None = None
    seed: Annotated[int, Meta(ge=0)] = 0
    vary: dict[str, list[Any]] | None = None
    run: dict[str, Any] | None = None
    """What wrote a saved config. It changes no result."""


ALTERNATIVES = [
    ("operator", "wavelet"),
    ("wavelet.ricker_hz", "wavelet.file"),
    ("prior.covariance", "prior.variance"),
    ("prior.covariance", "prior.range"),
    ("prior.covariance", "elastic.sd"),
    ("prior.variance", "elastic.sd"),
    ("prior.mean", "elastic.mean"),
    ("noise.covariance", "noise.variance"),
    ("noise.covariance", "noise.variance_by_angle"),
    ("noise.covariance", "noise.angle_correlation"),
    ("noise.variance", "noise.variance_by_angle"),
    ("noise.covariance", "noise.autoregression"),
    ("zones.contrast", "zones.classes"),
    ("decision.break_even", "decision.break_even_m"),
]
"""Pairs of keys that say the same thing in two ways. An option for one replaces the other."""

_S = TypeVar("_S", bound=Section)
_T = TypeVar("_T")


def _filled(section: _S, unless: object = None, **defaults: Any) -> _S:
    missing = {key: value for key, value in defaults.items() if getattr(section, key) is None}
    return replace(section, **missing) if unless is None else section


def with_exercise_defaults(settings: Settings) -> Settings:
    """The exercise's magnitudes, which are defaults only with a matrix operator."""
    prior, noise, decision = settings.prior, settings.noise, settings.decision
    zones = _filled(settings.zones, top=(30.0, 60.0), base=(40.0, 70.0))
    return replace(
        settings,
        prior=_filled(prior, prior.covariance, variance=1.0, range=20.0),
        noise=_filled(noise, noise.covariance, variance=0.04),
        zones=_filled(zones, zones.classes, contrast=-5.0),
        decision=_filled(decision, decision.break_even_m, break_even=10.0),
        exceedance=_filled(settings.exceedance, threshold=-1.0),
    )


def _missing(keys: list[str]) -> ConfigError:
    return ConfigError(
        f"{', '.join(keys)} {'are' if keys[1:] else 'is'} missing. The exercise's values are no "
        f"defaults for a wavelet: use the config, or an option such as --set {keys[0]}=VALUE."
    )


def required(value: _T | None, key: str) -> _T:
    """A value that has no default with a wavelet."""
    if value is None:
        raise _missing([key])
    return value


def require_all(settings: Settings, keys: Iterable[str]) -> None:
    """Name at once every key that is given neither itself nor by its alternative."""

    def is_given(key: str) -> bool:
        same = {key, *(each for pair in ALTERNATIVES if key in pair for each in pair)}
        return any(attrgetter(each)(settings) is not None for each in same)

    if missing := [key for key in keys if not is_given(key)]:
        raise _missing(missing)
