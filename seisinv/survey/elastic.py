"""A prior mean of several parameters."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.io.stores import Cut
from seisinv.io.traces import TraceFile
from seisinv.survey.background import Background, SharedMean


@dataclass(frozen=True)
class JoinedMean(Background):
    """One parameter after another."""

    parameters: tuple[Background, ...]

    @property
    def size(self) -> int:
        return sum(each.size for each in self.parameters)

    def cut(self, file: TraceFile, rows: Indices, origin_ms: Array) -> Cut:
        return partial(_joined, [each.cut(file, rows, origin_ms) for each in self.parameters])

    def level_variance(self, file: TraceFile, rows: Indices) -> Array:
        """Of ln impedance."""
        return self.parameters[0].level_variance(file, rows)


def joined_mean(parameters: list[Background]) -> Background:
    shared = [each.values for each in parameters if isinstance(each, SharedMean)]
    if len(shared) == len(parameters):
        return SharedMean(np.concatenate(shared))
    return JoinedMean(tuple(parameters))


def _joined(reads: list[Cut]) -> Array:
    return np.hstack(np.broadcast_arrays(*(read() for read in reads)))
