"""Angle stacks as one file of traces, whose window holds that of each stack in turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.errors import InputError
from seisinv.io.segy.store import spread_rows
from seisinv.io.stores import Cut, Store
from seisinv.io.traces import TraceFile
from seisinv.survey.stacks.matching import match
from seisinv.survey.stacks.shifts import ShiftedStore, measure_shift

_TOLERANCE = 1e-6
"""In samples: times this close are the same."""
_SAMPLED_VALUES, _FEWEST_SAMPLED = 40_000, 24
"""The samples of each stack, and the fewest traces, in which a shift is measured."""


@dataclass(frozen=True)
class Stack:
    """One angle's traces, by the rows and samples that all stacks share."""

    store: Store
    rows: Indices
    """Its own trace at each position. Where it has none, any will do: the position is not read."""
    lead: Indices
    """Its own samples before the first shared one, at each position."""

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        return self.store.cut(self.rows[rows], first + self.lead[rows], width)


@dataclass(frozen=True)
class StackStore:
    stacks: tuple[Store, ...]

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        return partial(_side_by_side, [each.cut(rows, first, width) for each in self.stacks])


def _side_by_side(reads: list[Cut]) -> Array:
    return np.hstack([read() for read in reads])


def join_stacks(files: Sequence[TraceFile], align: bool) -> TraceFile:
    """The first stack's traces in their order, and then the positions that only others have.

    A position counts as dead if any stack lacks it, or is dead there.
    """
    _require_one_interval(files)
    joined, rows = match(files)
    absent = np.any([own < 0 for own in rows], axis=0)
    rows = [np.maximum(own, 0) for own in rows]
    dead = absent.copy()
    for file, own in zip(files, rows, strict=True):
        if file.marked_dead is not None:
            dead |= file.marked_dead[own]
    if dead.all():
        raise InputError(
            f"No position is live in all of {_listed(files)}. Leave out the stack that is dead."
        )
    starts, leads = _shared_starts(files, rows, ~dead)
    samples = min(file.samples - int(lead.max()) for file, lead in zip(files, leads, strict=True))
    if samples < 1:
        spans = "; ".join(f"{file.source}: {_span(file)}" for file in files)
        raise InputError(f"The stacks share no time ({spans}). Check their delays.")
    stacks = list(map(Stack, (file.store for file in files), rows, leads))
    facts = joined.facts | {"unmatched_traces": int(absent[joined.live_rows].sum())}
    if align and joined.step_ms and len(stacks) > 1:
        shifts = _shifts(stacks, ~dead, samples, joined.step_ms)
        facts["stack_shifts_ms"] = [round(shift * joined.step_ms, 2) for shift in shifts]
        stacks = [
            replace(stack, store=ShiftedStore(stack.store, file.samples, shift)) if shift else stack
            for stack, file, shift in zip(stacks, files, shifts, strict=True)
        ]
    return replace(
        joined,
        store=StackStore(tuple(stacks)),
        samples=samples,
        start_ms=starts,
        marked_dead=dead,
        angles=tuple(angle for file in files for angle in file.angles or ()),
        facts=facts,
    )


def _shifts(stacks: list[Stack], live: Mask, samples: int, step_ms: float) -> list[float]:
    """Of each stack against the first, in samples. No selection or window has a say in them."""
    rows = spread_rows(live, max(_SAMPLED_VALUES // samples, _FEWEST_SAMPLED))
    first, *others = (stack.cut(rows, np.zeros_like(rows), samples)() for stack in stacks)
    return [0.0, *(measure_shift(first, other, step_ms) for other in others)]


def _listed(files: Sequence[TraceFile]) -> str:
    return ", ".join(file.source for file in files)


def _span(file: TraceFile) -> str:
    starts, step = file.times("matching stacks")
    return f"{starts.min():g} to {starts.max() + (file.samples - 1) * step:g} ms"


def _sampling(file: TraceFile) -> str:
    interval = "with no times" if file.step_ms is None else f"every {file.step_ms:g} ms"
    return f"{file.samples} samples {interval}"


def _require_one_interval(files: Sequence[TraceFile]) -> None:
    first = files[0]
    for file in files[1:]:
        # Only times that the files themselves state can show which end of a trace was cut.
        can_be_cut = first.states_times and file.states_times
        if file.step_ms != first.step_ms or (file.samples != first.samples and not can_be_cut):
            raise InputError(
                f"The stacks disagree in sampling: {first.source} has {_sampling(first)}, but "
                f"{file.source} has {_sampling(file)}. Resample them to one time axis."
            )


def _shared_starts(
    files: Sequence[TraceFile], rows: list[Indices], live: Mask
) -> tuple[Array | None, list[Indices]]:
    """The latest start among the stacks at each position, and each one's samples before it."""
    step = files[0].step_ms
    if step is None:
        return None, [np.broadcast_to(np.int32(0), len(live))] * len(files)
    starts = [file.times("matching stacks")[0] for file in files]
    if any(np.ptp(each) for each in starts):
        usable = np.where(live, np.arange(len(live)), live.argmax())
        starts = [each[own[usable]] for each, own in zip(starts, rows, strict=True)]
    else:
        starts = [each[:1] for each in starts]
    latest, leads = np.max(starts, axis=0), []
    for file, own in zip(files, starts, strict=True):
        lag = (own - starts[0]) / step
        between = np.abs(lag - np.round(lag)) > _TOLERANCE
        if between.any():
            at = between.argmax()
            raise InputError(
                f"The stacks disagree in sampling: {files[0].source} starts at {starts[0][at]:g} "
                f"ms and {file.source} at {own[at]:g} ms, which is no whole number of {step:g} ms "
                "samples apart. Resample them to one time axis."
            )
        leads.append(np.broadcast_to(np.round((latest - own) / step).astype(np.int32), len(live)))
    return np.broadcast_to(latest, len(live)), leads
