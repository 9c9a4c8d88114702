"""Each trace's x and y, and their unit. Coordinates that are in doubt are left out."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.config.files import CoordinateFormat, LengthUnit, Segy
from seisinv.core.arrays import Array, Mask
from seisinv.errors import InputError
from seisinv.io.segy import floats, text
from seisinv.io.segy.fields import COORDINATES, LINES, SOURCE_COORDINATES, Pair, scaled
from seisinv.io.segy.layout import FileHeader
from seisinv.io.segy.store import compact, distinct, spread_rows
from seisinv.io.traces import MAP_SIZED

_METRES: dict[LengthUnit | None, float] = {"m": 1.0, "ft": 0.3048, None: 1.0}
_LARGEST = 1e8
"""No map has coordinates beyond this, in metres or feet."""
_FULL_CIRCLE = {2: 1_296_000, 3: 360, 4: 3_600_000}
"""For the codes of byte 89 that mean angles: seconds, degrees, and DDDMMSS."""


class Coordinates(NamedTuple):
    found_at: str
    """Their bytes, or why there are none."""
    pair: Pair | None = None
    format: CoordinateFormat = "integer"
    x: Array | None = None
    y: Array | None = None


class Unit(NamedTuple):
    stated: LengthUnit | None
    metres: float | None
    """`None` if the coordinates are angles, or the headers disagree."""


def coordinate_values(
    words: NDArray[Any], scalar: NDArray[Any], number_format: CoordinateFormat
) -> Array:
    """The scalar is for integers: a float holds its own fraction."""
    if number_format == "integer":
        return scaled(words, scalar)
    return np.nan_to_num(floats.decode(words, number_format), nan=_LARGEST)


def find_coordinates(
    name: str, fields: dict[str, NDArray[Any]], live: Mask, settings: Segy
) -> Coordinates:
    """From the bytes that the settings give or, failing those, from the source's."""
    rows = spread_rows(live, 2000)
    lines = np.array([fields["inline"][rows], fields["crossline"][rows]], np.int64)
    candidates = [
        (Pair(settings.x_byte, settings.y_byte), fields["x"], fields["y"]),
        (SOURCE_COORDINATES, fields["source_x"], fields["source_y"]),
    ]
    why_none = "none found; see segy.x_byte"
    for pair, x, y in candidates:
        words = np.array([x[rows], y[rows]], np.int64)
        if not words.any() or np.array_equal(words, lines):
            continue
        if pair == COORDINATES and Pair(settings.inline_byte, settings.crossline_byte) == LINES:
            _require_not_exchanged(name, lines, words)
        number_format = settings.coordinate_format or _evident_format(words, fields["scalar"][rows])
        if number_format is not None:
            scalar = compact(fields["scalar"])
            x, y = (coordinate_values(each, scalar, number_format) for each in (x, y))
            if _largest(x, live) < _LARGEST and _largest(y, live) < _LARGEST:
                return Coordinates(f"{pair}, {number_format}", pair, number_format, x, y)
        why_none = f"none: {pair} hold no plain coordinates; see segy.coordinate_format"
    return Coordinates(why_none)


def _largest(values: Array, live: Mask) -> float:
    among = values if live.all() else values[live]
    return max(among.max(), -among.min())


def _require_not_exchanged(name: str, lines: NDArray[Any], words: NDArray[Any]) -> None:
    if np.abs(words).max() < MAP_SIZED <= np.abs(lines).max(axis=1).min():
        raise InputError(
            f"{name}: {LINES} should hold line numbers but look like coordinates ({lines[0, 0]}, "
            f"{lines[1, 0]}), and {COORDINATES} the reverse. Say where each is, as with "
            "--set segy.inline_byte=181 --set segy.crossline_byte=185 --set segy.x_byte=189 "
            "--set segy.y_byte=193."
        )


def _evident_format(words: NDArray[Any], scalar: NDArray[Any]) -> CoordinateFormat | None:
    """The standard asks for integers, but some programs write floats."""
    words = words[words != 0]
    sizes = np.abs(floats.decode(words, "ieee"))
    if not ((sizes >= 1) & (sizes < _LARGEST)).all():
        return "integer"
    # Read as integers these are all near 10⁹, which only a scalar could bring onto a map.
    if (np.abs(scalar) > 1).any():
        return None
    if np.abs(floats.decode(words, "ibm")).max() >= _LARGEST:
        return "ieee"
    # Either kind of float fits. IBM's gives UTM-sized numbers where IEEE's gives a local grid.
    return None


def find_unit(
    header: FileHeader, fields: dict[str, NDArray[Any]], live: Mask, at: Coordinates, settings: Segy
) -> Unit:
    """The setting wins over the headers. Metres are assumed if nothing states a unit."""
    if settings.coordinate_unit is not None:
        return Unit(settings.coordinate_unit, _METRES[settings.coordinate_unit])
    circle = _FULL_CIRCLE.get(distinct(fields["units"], live)[-1])
    # Some programs write the code of an angle above coordinates far too large to be one.
    if circle and all(each is None or _largest(each, live) <= circle for each in (at.x, at.y)):
        return Unit(None, None)
    in_text = text.coordinate_unit(header.text)
    if header.unit and in_text and header.unit != in_text:
        return Unit(None, None)
    stated = header.unit or in_text
    return Unit(stated, _METRES[stated])
