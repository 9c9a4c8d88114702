"""Settings that say how files are read, and where the window lies."""

from typing import Literal

from msgspec import field

from seisinv.config.values import HeaderByte, Interval, Position, Section, Source, TimeUnit

LengthUnit = Literal["m", "ft"]
FloatFormat = Literal["ibm", "ieee"]
CoordinateFormat = Literal["integer", "ibm", "ieee"]


class Axis(Section, frozen=True):
    start_ms: Position | None = None
    step_ms: Interval | None = None
    time_unit: TimeUnit | None = None


class Window(Section, frozen=True):
    start: Position | None = field(default=None, name="from")
    end: Position | None = field(default=None, name="to")
    horizon: Source | None = None
    horizon_name: str | None = None
    horizon_columns: list[Literal["inline", "crossline", "x", "y", "z", "skip"]] | None = None
    horizon_unit: TimeUnit | None = None
    align_stacks: bool = True


class Text(Section, frozen=True):
    layout: Literal["columns", "rows", "wrapped", "lines"] | None = None
    decimal: Literal["point", "comma"] | None = None
    numbered_header: bool | None = None


class Segy(Section, frozen=True):
    inline_byte: HeaderByte = 189
    crossline_byte: HeaderByte = 193
    x_byte: HeaderByte = 181
    y_byte: HeaderByte = 185
    angle_byte: HeaderByte = 37
    angle_scale: Interval = 1.0
    coordinate_unit: LengthUnit | None = None
    coordinate_format: CoordinateFormat | None = None
    sample_format: FloatFormat | None = None
    domain: Literal["time"] | None = None
    stacked: bool = False
