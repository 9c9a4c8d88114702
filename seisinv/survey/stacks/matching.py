"""Which trace of each angle stack lies at each position."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Indices
from seisinv.errors import InputError
from seisinv.io.traces import TraceFile, line_keys

Keys = NDArray[Any]
"""A value for each trace, which is the same for one position in every stack."""


class Matched(NamedTuple):
    file: TraceFile
    """The first stack, with the positions that it lacks after its own."""
    rows: list[Indices]
    """Each stack's trace at each position, or −1."""


def match(files: Sequence[TraceFile]) -> Matched:
    """By line numbers, or else coordinates, or else the names of columns, or else their order."""
    joined, keys = files[0], _keys(files)
    known, rows = keys[0], [np.arange(joined.count)]
    for file, own in zip(files[1:], keys[1:], strict=True):
        if np.array_equal(own, known):
            rows.append(np.arange(file.count))
            continue
        found = _find(known, own, file)
        if (found[: files[0].count] < 0).all():
            raise InputError(
                f"The stacks have no traces in common: {files[0].source} {_extent(files[0])}, and "
                f"{file.source} {_extent(file)}. Give stacks of one survey, numbered alike."
            )
        live = np.arange(file.count)[file.live_rows]
        new = live[_find(own[live], known, joined) < 0]
        joined, known = _extended(joined, file, new), np.concatenate([known, own[new]])
        rows.append(np.concatenate([found, new]))
    return Matched(
        joined, [np.pad(own, (0, joined.count - len(own)), constant_values=-1) for own in rows]
    )


def _find(wanted: Keys, keys: Keys, file: TraceFile) -> Indices:
    """The file's trace with each wanted key, or −1. A live trace goes before a dead one."""
    dead = np.zeros(file.count, bool) if file.marked_dead is None else file.marked_dead
    order = np.lexsort((dead, keys))
    at = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    return np.where(keys[at] == wanted, at, -1)


def _by_lines(file: TraceFile) -> Keys | None:
    return None if file.lines is None else line_keys(*file.lines)


def _by_coordinates(file: TraceFile) -> Keys | None:
    if file.x is None or file.y is None:
        return None
    keys = np.round(file.x, 1) + 1j * np.round(file.y, 1)
    live = keys[file.live_rows]
    return keys if len(np.unique(live)) == len(live) else None


def _keys(files: Sequence[TraceFile]) -> list[Keys]:
    for way in (_by_lines, _by_coordinates):
        keys = [each for each in map(way, files) if each is not None]
        if len(keys) == len(files):
            return keys
    names = {frozenset(file.names or ()) for file in files}
    if len(names) == 1 and {file.count for file in files} == {len(names.pop())}:
        return [np.array(file.names) for file in files]
    if len({line_keys(*file.lines).tobytes() for file in files if file.lines}) > 1:
        unplaced = next(file for file in files if file.lines is None)
        raise InputError(
            f"{unplaced.source} has no line numbers, and the other stacks differ in theirs, so "
            "they cannot be matched. Give every stack its inlines and crosslines."
        )
    for file in files:
        if file.count != files[0].count:
            raise InputError(
                f"{files[0].source} has {files[0].count:,} traces and {file.source} has "
                f"{file.count:,}. Stacks without line numbers are matched in order, so give each "
                "the same traces, or say where the numbers are with --set segy.inline_byte=N."
            )
    return [np.arange(file.count) for file in files]


def _extended(file: TraceFile, other: TraceFile, rows: Indices) -> TraceFile:
    """With the places of some traces of another file after its own."""
    longer: dict[str, Any] = {}
    for name in ("inline", "crossline", "x", "y", "marked_dead"):
        own, added = getattr(file, name), getattr(other, name)
        if own is not None:
            added = np.zeros(len(rows), own.dtype) if added is None else added[rows]
            longer[name] = np.concatenate([own, added])
    return replace(file, count=file.count + len(rows), **longer)


def _extent(file: TraceFile) -> str:
    values = {"inlines": file.inline, "crosslines": file.crossline}
    spans = [
        f"{name} {each[file.live_rows].min():.10g} to {each[file.live_rows].max():.10g}"
        for name, each in (values if file.lines else {"x": file.x, "y": file.y}).items()
        if each is not None
    ]
    return f"has {', '.join(spans)}"
