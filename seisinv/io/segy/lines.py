"""Each trace's inline and crossline, and telling gathers from stacks."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.config.files import Segy
from seisinv.core.arrays import Indices, Mask
from seisinv.errors import InputError
from seisinv.io.segy.fields import Pair
from seisinv.io.segy.store import SegyStore, distinct, spread_rows
from seisinv.io.traces import line_keys, line_step

_STACKED, _COMMON_SOURCE, _COMMON_RECEIVER = 4, 5, 6
"""Sorting codes."""


class Numbering(NamedTuple):
    inline: Indices
    crossline: Indices
    padding: Mask
    """The traces that were left without numbers."""
    by_cdp: bool


def find_numbering(
    store: SegyStore, fields: dict[str, NDArray[Any]], live: Mask
) -> Numbering | None:
    """Numbers that tell all live traces apart. A line with only CDPs becomes inline 1."""
    inline, crossline, cdp = (
        fields[name].astype(np.int32, copy=False) for name in ("inline", "crossline", "cdp")
    )
    padding = _padding(store, inline, crossline, live)
    if padding is not None:
        return Numbering(inline, crossline, padding, by_cdp=False)
    padding = _padding(store, np.zeros_like(cdp), cdp, live)
    if padding is not None:
        return Numbering(np.ones_like(cdp), cdp, padding, by_cdp=True)
    return None


def _padding(store: SegyStore, inline: Indices, crossline: Indices, live: Mask) -> Mask | None:
    """The live traces whose numbers are blank. `None` if these fields do not number the rest."""
    blank = live & (inline == 0) & (crossline == 0)
    numbered = live & ~blank
    keys = line_keys(inline, crossline)[numbered]
    if not len(keys) or _repeats(keys):
        return None
    if not blank.any():
        return blank
    if blank.sum() > len(keys) and _have_samples(store, spread_rows(blank, 50)).any():
        return None
    # In a survey that counts from zero, one trace is rightly at inline 0 and crossline 0.
    inline, crossline = np.abs(inline[numbered]), np.abs(crossline[numbered])
    along_inline = (inline == 0) & (crossline == line_step(crossline))
    along_crossline = (crossline == 0) & (inline == line_step(inline))
    if (along_inline | along_crossline).any():
        rows = np.flatnonzero(blank)
        blank[rows[_have_samples(store, rows)][:1]] = False
    return blank


def _have_samples(store: SegyStore, rows: Indices) -> Mask:
    return np.any(store.raw(rows).view(np.uint8), axis=1)


def _repeats(keys: Indices) -> bool:
    return not (keys[1:] > keys[:-1]).all() and len(np.unique(keys)) < len(keys)


def evidence_of_gathers(
    fields: dict[str, NDArray[Any]], live: Mask, numbering: Numbering | None, sorting: int
) -> str | None:
    """Offsets that differ are not enough, since a stack often keeps some."""
    offsets, shots = distinct(fields["offset"], live), distinct(fields["shot"], live)
    if len(offsets) < 2:
        return None
    if numbering is None:
        return "no line or CDP numbers tell its traces apart"
    if sorting in (_COMMON_SOURCE, _COMMON_RECEIVER):
        return f"its sorting code, {sorting}, is that of a shot or receiver gather"
    if not numbering.by_cdp or sorting == _STACKED:
        return None
    if len(shots) == 1 and shots[0]:
        return f"all its traces are of field record {shots[0]}"
    inline, crossline = fields["inline"][live], fields["crossline"][live]
    if inline.all() and crossline.all() and 2 * len(offsets) <= len(inline):
        return "its inlines and crosslines repeat"
    return None


def require_distinct_lines(
    name: str, fields: dict[str, NDArray[Any]], live: Mask, settings: Segy
) -> None:
    """Of a stack for which no numbering was found."""
    if fields["inline"][live].any() or fields["crossline"][live].any():
        raise InputError(
            f"{name}: several traces have the same inline and crossline at "
            f"{Pair(settings.inline_byte, settings.crossline_byte)}. If it holds gathers, stack "
            "it, or use --angles and say where they are with --set segy.angle_byte=N; if the "
            "numbers are elsewhere, use --set segy.inline_byte=N --set segy.crossline_byte=N."
        )
