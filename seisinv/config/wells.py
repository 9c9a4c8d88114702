"""Settings of the wells and their tie."""

from typing import Annotated, Literal

from msgspec import Meta

from seisinv.config.values import Line, Position, Section, Source


class Well(Section, frozen=True):
    las: Source
    time_depth: Source | None = None
    inline: Line | None = None
    crossline: Line | None = None
    trace: Annotated[int, Meta(ge=1)] | None = None
    zone: tuple[Position, Position] | None = None
    zone_depth: tuple[Position, Position] | None = None
    sonic: str | None = None
    density: str | None = None
    time: str | None = None


class Calibration(Section, frozen=True):
    wells: Annotated[tuple[Well, ...], Meta(max_length=50)] = ()
    window: tuple[Position, Position] | None = None
    max_shift_ms: Annotated[float, Meta(ge=0, le=500)] = 40.0
    polarity: Literal["normal", "reverse"] | None = None
    force: bool = False
