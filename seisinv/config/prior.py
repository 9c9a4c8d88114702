"""Settings of the profile's prior."""

from typing import Annotated, Literal

from msgspec import Meta

from seisinv.config.values import NonNegative, Position, Positive, Section, Source

PlacesIn = Literal["xy", "lines", "trace"]


class Prior(Section, frozen=True):
    mean: Source | None = None
    variance: NonNegative | None = None
    correlation: str = "exponential"
    range: NonNegative | None = None
    mean_variance: NonNegative = 0.0
    covariance: Source | None = None
    mean_follows_horizon: bool = False
    relative: bool = False
    horizons: Annotated[tuple[Source, ...], Meta(max_length=20)] = ()
    """The mean is stretched between these, and `window.horizon` if it follows that."""
    horizon_names: tuple[str, ...] = ()
    horizon_times: tuple[Position, ...] = ()
    """Where each horizon lies on the time axis of `mean`."""
    places: tuple[tuple[Position, Position], ...] = ()
    """Where each column of values in `mean` holds."""
    places_in: PlacesIn = "xy"
    lateral_variance: NonNegative = 0.0
    lateral_range: Positive | None = None
