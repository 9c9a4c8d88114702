"""Shapes of sand. Places are (u, v) in the unit square: along crosslines and along inlines."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array


class Shape(NamedTuple):
    """In ms."""

    thickness: Array
    throw: Array | float = 0.0
    """What faults add to the time of the top."""


Body = Callable[[Array, Array, Array], Shape]
"""From u, v and eight uniform numbers that make each seed's body its own."""


def _turned(u: Array, v: Array, turns: float) -> tuple[Array, Array]:
    """Coordinates about the survey's centre, along and across a direction."""
    cos, sin = np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)
    return cos * (u - 0.5) + sin * (v - 0.5), cos * (v - 0.5) - sin * (u - 0.5)


def lobe(u: Array, v: Array, dice: Array) -> Shape:
    along, across = _turned(u + 0.2 * (dice[0] - 0.5), v + 0.2 * (dice[1] - 0.5), dice[2])
    rim = 1 + 0.12 * np.sin(5 * np.arctan2(across, along) + 6 * dice[3])
    radius = np.hypot(along / (0.3 + 0.12 * dice[4]), across / (0.2 + 0.1 * dice[5]))
    outward = radius * (1 + (rim - 1) * np.minimum(radius, 1))
    return Shape((36 + 14 * dice[6]) * np.maximum(1 - outward**2, 0))


def channels(u: Array, v: Array, dice: Array) -> Shape:
    along, across = _turned(u, v, dice[0])

    def channel(centre: float, width: float, bend: float, thickest: float) -> Array:
        axis = centre + 0.09 * np.sin((7 + 4 * bend) * along + 20 * bend)
        swell = 0.85 + 0.15 * np.cos(5 * along + 9 * bend)
        return thickest * swell * np.maximum(1 - ((across - axis) / width) ** 2, 0)

    wide = channel(-0.17, 0.09 + 0.05 * dice[1], dice[2], 36 + 12 * dice[3])
    narrow = channel(0.2, 0.05 + 0.03 * dice[4], dice[5], 20 + 12 * dice[6])
    return Shape(np.maximum(wide, narrow))


def sheet(u: Array, v: Array, dice: Array) -> Shape:
    """It pinches out one way, and a growth fault cuts it the other way."""
    along, across = _turned(u, v, dice[0])
    wedge = np.clip((along + 0.25 + 0.05 * np.sin(9 * across + 6 * dice[1])) / 0.6, 0, 1)
    is_down = across + 0.3 * (dice[2] - 0.5) > 0.4 * (dice[3] - 0.5) * along
    growth = np.where(is_down, 1.0, 0.4 + 0.2 * dice[4])
    return Shape((36 + 12 * dice[5]) * wedge * growth, is_down * (12 + 14 * dice[6]))


def blanket(u: Array, v: Array, dice: Array) -> Shape:
    swell = np.sin(5 * u + 6 * dice[0]) + np.sin(6 * v + 6 * dice[1])
    return Shape(16 + 16 * dice[2] + (0.5 + 2 * dice[3]) * swell)


def none(u: Array, v: Array, dice: Array) -> Shape:
    return Shape(np.zeros_like(u))


BODIES: dict[str, Body] = {body.__name__: body for body in (lobe, channels, sheet, blanket, none)}
