"""Settings of the profile's prior."""

from seisinv.config.values import NonNegative, Section, Source


class Prior(Section, frozen=True):
    mean: Source | None = None
    variance: NonNegative | None = None
    correlation: str = "exponential"
    range: NonNegative | None = None
    mean_variance: NonNegative = 0.0
    covariance: Source | None = None
    mean_follows_horizon: bool = False
    relative: bool = False
