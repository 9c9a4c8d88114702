"""A file or array of traces, described without holding its samples."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.errors import ConfigError
from seisinv.io.segy.store import SegyStore
from seisinv.io.stores import Store

MAP_SIZED = 100_000
"""Line numbers, times and attributes are smaller than this; UTM coordinates are not."""


def line_keys(inline: Indices, crossline: Indices) -> Indices:
    """One sortable number for each pair of line numbers."""
    return inline.astype(np.int64) * 2**32 + crossline


class LineIndex:
    """Finds rows by inline and crossline."""

    def __init__(self, inline: Indices, crossline: Indices) -> None:
        keys = line_keys(inline, crossline)
        self.order = np.argsort(keys, kind="stable")
        self.keys = keys[self.order]

    def find(self, inline: Indices, crossline: Indices) -> Indices:
        """The row of each pair, or −1."""
        wanted = line_keys(inline, crossline)
        at = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        return np.where(self.keys[at] == wanted, self.order[at], -1)


class Headers(NamedTuple):
    """The SEG-Y trace headers that results are written under."""

    store: SegyStore
    of_gathers: Indices | None = None
    """One trace of each gather, where the file holds gathers."""

    def rows(self, positions: Indices) -> Indices:
        """Of the positions that have a header: those that only a later stack holds have none."""
        if self.of_gathers is not None:
            return self.of_gathers[positions]
        return positions[positions < self.store.count]


@dataclass(frozen=True)
class TraceFile:
    """What is known of each trace before its samples are read."""

    name: str
    source: str
    """How messages name the file."""
    path: Path | None
    store: Store
    count: int
    samples: int
    start_ms: Array | None = None
    """The time of each trace's first sample."""
    step_ms: float | None = None
    names: list[str] | None = None
    inline: Indices | None = None
    crossline: Indices | None = None
    x: Array | None = None
    y: Array | None = None
    metres_per_unit: float | None = 1.0
    """Of the coordinates; `None` if they are angles, or the headers disagree on their unit."""
    marked_dead: Mask | None = None
    """Dead, dummy, auxiliary and padding traces. Their headers say nothing of the geometry."""
    angles: tuple[float, ...] | None = None
    """Of each stack, in degrees. A window then holds `width` samples of each, one after another."""
    states_times: bool = False
    """Whether the times come from the file itself, and not from the settings."""
    segy: Headers | None = None
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def stacks(self) -> int:
        return len(self.angles) if self.angles else 1

    @property
    def lines(self) -> tuple[Indices, Indices] | None:
        if self.inline is None or self.crossline is None:
            return None
        return self.inline, self.crossline

    @property
    def live_rows(self) -> slice | Mask:
        """The traces whose headers count: all of them, if none is live."""
        dead = self.marked_dead
        return slice(None) if dead is None or dead.all() else ~dead

    def times(self, purpose: str) -> tuple[Array, float]:
        """Each trace's start and the interval, which `purpose` cannot do without."""
        if self.start_ms is None or self.step_ms is None:
            raise ConfigError(
                f"{self.source} carries no times, which {purpose} needs. "
                "State them with --set axis.step_ms=VALUE --set axis.start_ms=VALUE."
            )
        return self.start_ms, self.step_ms

    @cached_property
    def lines_to_map(self) -> Array | None:
        """`M` with `(x, y) = (inline, crossline, 1) M`, if the traces form a 3-D lattice."""
        if self.lines is None or self.x is None or self.y is None:
            return None
        placed = (self.x != 0) | (self.y != 0)
        if self.marked_dead is not None:
            placed &= ~self.marked_dead
        if not placed.any():
            return None
        rows = np.random.default_rng(0).choice(np.flatnonzero(placed), size=2000)
        design = np.column_stack([*(line[rows] for line in self.lines), np.ones(len(rows))])
        points = np.column_stack([self.x[rows], self.y[rows]])
        matrix, _, rank, _ = np.linalg.lstsq(design, points, rcond=None)
        if rank < 3:
            return None
        cell = np.sqrt(abs(np.linalg.det(matrix[:2])))
        return matrix if np.abs(design @ matrix - points).max() < 0.5 * cell else None


def line_step(numbers: Indices) -> int:
    """The increment between line numbers."""
    steps = np.diff(numbers.astype(np.int64))
    return int(np.gcd.reduce(steps[steps != 0], initial=0)) or 1
