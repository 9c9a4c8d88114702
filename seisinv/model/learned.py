"""What a survey has taught, in ms and metres."""

from dataclasses import dataclass

from seisinv.core.learning.parameters import FittedParameters
from seisinv.core.zones.type_log import Architecture


@dataclass(frozen=True)
class Lateral:
    """Pairs are from row to row of the lattice, and from column to column."""

    range_m: tuple[float, float]
    """Of the background: the integral of its correlation along a line."""
    correlation: float
    """Of the backgrounds of adjacent traces."""
    slope_ms_per_m: tuple[float, float]
    """The usual change in thickness, where there is a zone."""


@dataclass(frozen=True)
class Learned:
    key: str
    """Of the traces and the model that it was learned from."""
    traces: int
    independent_traces: float
    architecture: Architecture | None
    """That of the type log, or `None` for the bare box."""
    parameters: FittedParameters
    """With the moments in ms."""
    lateral: Lateral
    thickness_sd_ms: float
    """The usual sd of the thickness at one trace alone."""
    fault: str | None
    """Why the model does not describe the survey as a whole, if it does not."""
