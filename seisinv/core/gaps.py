"""Missing samples at the ends of windows, integrated out.

With a gap filled by its mean given the rest, `S⁻¹r` is zero in the gap and that of the shorter
trace elsewhere. So the posterior mean and the misfit are exact, with no new factorisation.
"""

from collections.abc import Iterator

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.gaussian import DataModel


class Gaps:
    def __init__(self, model: DataModel, ends: Indices, stacks: int = 1) -> None:
        """`ends` counts the missing samples at the start and the end of each trace's stacks."""
        self._model, self._ends, self._stacks = model, ends, stacks
        self.count = stacks * ends.sum(axis=1)

    def _patterns(self) -> Iterator[tuple[Indices, Indices, Array]]:
        """The traces that share a gap, its samples, and the precision among them."""
        samples = np.tile(np.arange(self._model.samples // self._stacks), self._stacks)
        patterns, numbers = np.unique(self._ends, axis=0, return_inverse=True)
        for number, (first, last) in enumerate(patterns):
            gap = np.flatnonzero((samples < first) | (samples > samples[-1] - last))
            if len(gap):
                traces = np.flatnonzero(numbers.ravel() == number)
                yield traces, gap, self._model.precision[np.ix_(gap, gap)]

    def _solved(self, precision: Array, values: Array) -> Array:
        if len(self._model.null_space):
            return np.linalg.lstsq(precision, values)[0]
        return np.linalg.solve(precision, values)

    def filled(self, residuals: Array) -> Array:
        filled = residuals.copy()
        for traces, gap, precision in self._patterns():
            pull = self._model.precision[gap] @ residuals[traces].T
            filled[np.ix_(traces, gap)] -= self._solved(precision, pull).T
        return filled

    def log_evidence_change(self) -> Array:
        """From the density of a filled trace to that of its recorded samples."""
        change = np.zeros(len(self._ends))
        for traces, gap, precision in self._patterns():
            change[traces] = (len(gap) * np.log(2 * np.pi) - np.linalg.slogdet(precision)[1]) / 2
        return change

    def added_variance(self, loading: Array) -> Array:
        """What the missing samples would have taught of `whitened @ loading`, (traces, columns)."""
        added = np.zeros((len(self._ends), loading.shape[1]))
        for traces, gap, precision in self._patterns():
            gain = self._model.whitener[:, gap].T @ loading
            added[traces] = (gain * self._solved(precision, gain)).sum(axis=0)
        return added
