"""Settings of the wells and their tie."""

from typing import Annotated, Literal

from msgspec import Meta

from seisinv.config.values import Line, NonNegative, Number, Position, Section, Source


class Well(Section, frozen=True):
    las: Source
    time_depth: Source | None = None
    inline: Line | None = None
    crossline: Line | None = None
    trace: Annotated[int, Meta(ge=1)] | None = None
    x: Position | None = None
    y: Position | None = None
    """Of the wellhead, in the seismic's coordinates."""
    zone: tuple[Position, Position] | Literal["none"] | None = None
    """In ms of seismic time, or "none" for a dry well."""
    zone_depth: tuple[Position, Position] | None = None
    tops: Source | None = None
    zone_tops: tuple[str, str] | None = None
    """The names, in `tops`, of the zone's top and base."""
    zone_class: str | None = None
    """Such as oil or brine. `calibrate` makes a class for each name."""
    contact_depth: Position | Literal["none"] | None = None
    """A fluid contact lies inside the zone at this depth of the LAS file, with `zone_class` above
    it. By default `calibrate` looks for one in a class that pays, and with `none` it does not."""
    sonic: str | None = None
    density: str | None = None
    time: str | None = None
    shear: str | None = None
    deviation: Source | None = None
    kb_m: Annotated[float, Meta(ge=-500, le=6000)] | None = None
    water_depth_m: Annotated[float, Meta(ge=0, le=11_000)] | None = None
    replacement_velocity: Annotated[float, Meta(ge=300, le=8000)] | None = None
    anchor: tuple[Position, Position] | None = None
    """A depth of the logs, and its two-way time in ms."""
    logged_zone_ms: tuple[Position, Position] | None = None
    """In seismic time, after the tie. `calibrate` writes this and all that follows."""
    logged_contact_ms: Position | None = None
    """`calibrate` writes the time of a contact inside the zone, as it does `logged_zone_ms`."""
    logged_contrast: Number | None = None
    logged_contrast_error: NonNegative | None = None
    logged_velocity: NonNegative | None = None

    @property
    def is_dry(self) -> bool:
        return self.zone == "none"

    @property
    def zone_times(self) -> tuple[float, float] | None:
        """The zone, if it is stated in ms."""
        return None if isinstance(self.zone, str) else self.zone


class Calibration(Section, frozen=True):
    wells: Annotated[tuple[Well, ...], Meta(max_length=50)] = ()
    window: tuple[Position, Position] | None = None
    max_shift_ms: Annotated[float, Meta(ge=0, le=500)] | None = None
    stretch: bool = True
    polarity: Literal["normal", "reverse"] | None = None
    force: bool = False
    gain_sd: NonNegative | None = None
    """Of the wavelet's gain, as a share of it. `calibrate` writes this and the next."""
    phase_sd_deg: NonNegative | None = None
    background_checksum: int | None = None
    """Of a `prior.mean` that `calibrate` made, so that a later run knows it from the user's."""
