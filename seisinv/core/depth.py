"""From two-way time to metres."""

from typing import TypeVar

from seisinv.core.arrays import Array

_Times = TypeVar("_Times", Array, float)


def to_metres(time_ms: _Times, velocity: _Times | float) -> _Times:
    """Give the thickness that takes this two-way time at a velocity in m/s.

    >>> to_metres(20.0, 3000.0)
    30.0
    """
    return time_ms * velocity / 2000
