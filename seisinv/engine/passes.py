"""One pass over a survey: each block is loaded, solved, and handed to some sinks."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Mask
from seisinv.engine.execution import Execution, map_blocks
from seisinv.engine.job import Answer
from seisinv.io.records import Columns
from seisinv.survey.blocks import Batch, Block
from seisinv.survey.layout import Status

BLOCK_VALUES = 3_400_000
_BLOCK_TRACES = (30, 10_500)
"""Not powers of two: rows that long would all compete for the same lines of the cache."""

_STATUS_WORDS = np.array([status.word for status in Status], object)


def block_size(values_per_trace: int) -> int:
    """Large enough for fast matrix products, small enough for flat memory and steady progress."""
    return int(np.clip(BLOCK_VALUES // values_per_trace, *_BLOCK_TRACES))


@dataclass(frozen=True)
class Solved:
    """A block with its answer."""

    block: Block
    status: NDArray[np.uint8]
    answer: Answer

    @cached_property
    def live(self) -> Mask:
        return self.status == Status.OK

    @cached_property
    def columns(self) -> Columns:
        """A record for each of the block's traces, live or not."""
        fields = {name: _spread(values, self.live) for name, values in self.answer.fields.items()}
        return {**self.block.identity, "status": _STATUS_WORDS[self.status], **fields}


class Sink(Protocol):
    """Where answers go. It has two halves, so that the slow one can run on the workers."""

    @property
    def prepare(self) -> Callable[[Solved], Any]:
        """Runs beside the solver, in any thread or process, and so must not use the sink."""

    def take(self, prepared: Any) -> None:
        """Runs in the caller's thread, in the order of the blocks."""


@dataclass(frozen=True)
class _Task:
    solve: Callable[[Batch], Answer]
    skips_constant: bool
    preparations: list[Callable[[Solved], Any]]

    def __call__(self, block: Block) -> tuple[int, list[Any]]:
        batch, status = block.load(self.skips_constant)
        solved = Solved(block, status, self.solve(batch))
        return len(status), [prepare(solved) for prepare in self.preparations]


def run_pass(
    solve: Callable[[Batch], Answer],
    blocks: Iterable[Block],
    sinks: Sequence[Sink],
    execution: Execution,
    skips_constant: bool = False,
) -> None:
    """`solve` gets every block, even one with no live trace, whose empty fields are still due."""
    task = _Task(solve, skips_constant, [sink.prepare for sink in sinks])
    with closing(map_blocks(task, blocks, execution)) as outputs:
        for traces, prepared in outputs:
            for sink, each in zip(sinks, prepared, strict=True):
                sink.take(each)
            execution.advance(traces)


def _spread(values: NDArray[Any], live: Mask) -> NDArray[Any]:
    """Values of the live traces, among empty ones for the rest."""
    if live.all():
        return values
    if values.dtype.kind in "fO":
        spread = np.full(len(live), np.nan if values.dtype.kind == "f" else None, values.dtype)
    else:
        spread = np.ma.masked_array(np.zeros(len(live), values.dtype), mask=True)
    spread[live] = values
    return spread
