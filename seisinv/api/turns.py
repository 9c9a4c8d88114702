"""The value of a setting at which a verdict turns, by bisection."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from seisinv.errors import ConfigError, ModelError
from seisinv.results.varied import Label, Outcome, Turn

_RELATIVE_WIDTH = 1e-6
_MOST_STEPS = 40
_MOST_TURNS = 4
"""Between two neighbouring values."""

VerdictsAt = Callable[[float], list[str]]
"""Runs with one value, and gives the verdict on each trace."""


class _Point(NamedTuple):
    value: float
    verdict: str


def find_turns(outcomes: list[Outcome], verdicts_at: VerdictsAt) -> list[Turn]:
    """Search between each two neighbouring numbers whose verdicts on a trace differ."""
    numeric = {each.value: each.records for each in outcomes if isinstance(each.value, int | float)}
    turns: list[Turn] = []
    for low, high in pairwise(sorted(numeric)):
        for index, (one, other) in enumerate(zip(numeric[low], numeric[high], strict=True)):
            if one["verdict"] and other["verdict"]:
                ends = _Point(low, one["verdict"]), _Point(high, other["verdict"])
                turns += _between(*ends, one["trace"], index, verdicts_at)
    return turns


def _between(
    low: _Point, end: _Point, trace: Label, index: int, verdicts_at: VerdictsAt
) -> Iterator[Turn]:
    """A third verdict may lie between two, so the search goes on from each turn that it finds."""
    for _ in range(_MOST_TURNS):
        if low.verdict == end.verdict:
            return
        low, high = _narrowed(low, end, lambda value: verdicts_at(value)[index])
        middle = float(f"{(low.value + high.value) / 2:.6g}")
        yield Turn(trace, middle, low.verdict, high.verdict, (low.value, high.value))
        low = high


def _narrowed(
    low: _Point, high: _Point, verdict_at: Callable[[float], str]
) -> tuple[_Point, _Point]:
    """It stops early at a value that the model refuses, such as a contrast of 0."""
    for _ in range(_MOST_STEPS):
        if high.value - low.value <= _RELATIVE_WIDTH * max(abs(low.value), abs(high.value)):
            break
        # Off centre, since the middle of two round numbers is apt to be a refused one.
        value = low.value + 0.49 * (high.value - low.value)
        try:
            middle = _Point(value, verdict_at(value))
        except (ConfigError, ModelError):
            break
        low, high = (middle, high) if middle.verdict == low.verdict else (low, middle)
    return low, high
