"""Settings of what is learned from a survey, and of a prospect on it."""

from typing import Annotated

from msgspec import Meta

from seisinv import limits
from seisinv.config.values import NonNegative, Number, Position, Positive, Section, Source

Probability = Annotated[float, Meta(ge=0, le=1)]


class Survey(Section, frozen=True):
    learn: bool = True
    """Learn the model from a line or cube, wherever zones are scored."""
    couple: bool = True
    """Let neighbouring traces and wells inform each other's zone."""
    well_traces: dict[str, list[Number]] | None = None
    """The seismic at each well, as `calibrate` tied it."""
    well_names: list[str] | None = None
    """As their LAS files give them."""
    well_logs: list[Source] | None = None
    """Time and ln impedance in each well, as `calibrate` tied it, for figures."""


class Learned(Section, frozen=True):
    """Written by a run, and used again while the traces and the other settings stay the same."""

    key: str
    traces: Annotated[int, Meta(ge=1)]
    independent_traces: Positive
    contrast: list[list[Number]]
    contrast_covariance: list[list[list[Number]]]
    p_no_zone: Probability
    class_shares: list[Probability]
    top_ms: tuple[Position, NonNegative]
    thickness_ms: tuple[Position, NonNegative]
    misfit: tuple[Positive, Positive]
    range_m: tuple[Positive, Positive]
    neighbour_correlation: Probability
    slope_ms_per_m: tuple[NonNegative, NonNegative]
    layering: Source
    covariance: Source
    fault: str | None = None


class Prospect(Section, frozen=True):
    polygon: Source | None = None
    """Rows of x and y. Volumes and sites lie inside it."""
    contact_ms: Position | None = None
    """Only rock above this time counts."""
    minimum_volume_m3: NonNegative | None = None
    """The volume that counts as a success."""
    sites: Annotated[int, Meta(ge=0, le=100)] = 5
    """How many drilling sites to rank."""
    site_spacing_m: NonNegative = 500.0
    """The least distance between two sites."""
    width_m: Positive | None = None
    """What a 2D line stands for, across it."""
    realisations: Annotated[int, Meta(ge=0, le=limits.REALISATIONS)] = 3
    """How many seeded maps of top and thickness to write."""
