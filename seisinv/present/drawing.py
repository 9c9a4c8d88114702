"""A result's figures as files, from a process that need not be the one that made the result."""

import copy
from dataclasses import replace
from typing import NamedTuple

from seisinv.helper import side_by_side
from seisinv.results.base import Held, Result
from seisinv.results.inversion import Inversion, SvdResult


class Png(NamedTuple):
    name: str
    caption: str
    content: bytes


def pngs(result: Result) -> list[Png]:
    from seisinv.present import figures

    with figures.style.styled():
        return side_by_side(picture.png for picture in figures.draw(result))


def as_shown(result: Result) -> Result:
    """With only what figures show: no cubes, no factorised matrices, and no way to the traces."""
    if not isinstance(result, Inversion):
        return result
    shown = copy.copy(result)
    details = result.details if result.is_shown_by_trace else []
    arrays = result.arrays if result.is_shown_by_trace or isinstance(result, SvdResult) else {}
    shown.extras, shown.model = Held(details, arrays), replace(result.model)
    return shown
