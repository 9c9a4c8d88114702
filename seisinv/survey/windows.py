"""Reading the windows of some traces, and finding which of them are usable."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Indices, Mask, squared_norms
from seisinv.io.segy.store import SegyStore
from seisinv.io.stores import Cut, Store
from seisinv.survey.alignment import MARGIN, Alignment
from seisinv.survey.layout import Part, Status
from seisinv.survey.mutes import muted_ends
from seisinv.survey.stacks.joining import Stack, StackStore

_RINGING = 3
"""Samples beside a mute that interpolation spoils."""


class Loaded(NamedTuple):
    values: Array
    muted: Indices | None
    status: NDArray[np.uint8]


class Windows(NamedTuple):
    read: Cut
    needed: range | None
    stacks: int
    alignment: Alignment | None = None
    """With a row for each stack of each trace."""

    @classmethod
    def of(
        cls, part: Part, samples: int, needed: range | None, is_single: bool = False
    ) -> "Windows":
        """With `is_single`, samples that the file holds in single precision stay so."""
        file = part.file
        store = _keeping_single(file.store) if is_single else file.store
        if not len(part.rows):
            return cls(partial(np.empty, (0, file.stacks * samples)), None, file.stacks)
        if not part.is_aligned or part.past_first is None:
            return cls(store.cut(part.rows, part.first, samples), needed, file.stacks)
        width = min(samples + 2 * MARGIN, file.samples)
        start = np.clip(part.first - MARGIN, 0, file.samples - width)
        before = np.repeat(part.first - start, file.stacks)
        alignment = Alignment(samples, before, np.repeat(part.past_first, file.stacks))
        return cls(store.cut(part.rows, start, width), needed, file.stacks, alignment)

    def load(self, skip_constant: bool) -> Loaded:
        """A trace is usable if it is so in every stack."""
        read = self.read()
        traces = len(read)
        values = padded = read.reshape(traces * self.stacks, read.shape[1] // self.stacks)
        if self.alignment:
            padded = self.alignment.with_margins(values)
            values = padded[:, MARGIN:-MARGIN]
        status = np.zeros(traces, np.uint8)
        with np.errstate(invalid="ignore"):  # Single precision keeps a file's signalling NaNs.
            muted = None if self.needed is None else muted_ends(values)
        if muted is not None and self.needed is not None:
            muted = muted.reshape(traces, self.stacks, 2).max(axis=1)
            if self.alignment:
                muted[muted > 0] += _RINGING
            first, stop = muted[:, 0], values.shape[1] - muted[:, 1]
            reaches_in = (first > self.needed.start) | (stop < self.needed.stop)
            status[reaches_in | (stop <= first)] = Status.MUTED
        with np.errstate(over="ignore", invalid="ignore"):
            energy = squared_norms(values).astype(float)
            # Squares can leave the range of single precision where the samples do not.
            doubtful = (energy == 0) | np.isinf(energy)
            energy[doubtful] = squared_norms(values[doubtful].astype(float))
            if skip_constant:
                status[self._in_any(np.ptp(values, axis=1) == 0)] = Status.CONSTANT
            status[self._in_any(energy == 0)] = Status.DEAD
            status[self._in_any(~(energy < 1e100))] = Status.NON_FINITE
            if self.alignment:
                values = self.alignment.shifted(padded)
        return Loaded(values.reshape(traces, self.stacks * values.shape[1]), muted, status)

    def _in_any(self, holds: Mask) -> Mask:
        """For each trace, from a value for each of its stacks."""
        return np.any(holds.reshape(-1, self.stacks), axis=1)


def _keeping_single(store: Store) -> Store:
    if isinstance(store, StackStore):
        return StackStore(tuple(map(_keeping_single, store.stacks)))
    if isinstance(store, Stack):
        return replace(store, store=_keeping_single(store.store))
    return replace(store, keeps_single=True) if isinstance(store, SegyStore) else store
