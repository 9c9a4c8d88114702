"""Missing samples at the ends of windows, integrated out.

With a gap filled by its mean given the rest, `S⁻¹r` is zero in the gap and that of the shorter
trace elsewhere. So the posterior mean and the misfit are exact, with no new model.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg

from seisinv.core.arrays import Array, Indices, Mask
from seisinv.core.gaussian import DataModel, factorise


class _Nest(NamedTuple):
    """Traces whose gaps are each a leading part of one list of samples.

    A leading part of a Cholesky factor is the factor of that part, so one factor serves them all.
    """

    traces: Indices
    samples: Indices
    root: Array
    """`R`, with `RᵀR` the covariance of the samples given the rest."""
    log_scales: Array
    """Each row of `R` has one, and they add up to the logarithm of its determinant."""
    counts: Mask
    """The rows of `R` that belong to each trace's gap, (traces, rows)."""


class Gaps:
    def __init__(self, model: DataModel, ends: Indices, stacks: int = 1) -> None:
        """`ends` counts the missing samples at the start and the end of each trace's stacks."""
        self._model, self._ends, self._stacks = model, ends, stacks
        self.count = stacks * ends.sum(axis=1)

    @cached_property
    def _nests(self) -> list[_Nest]:
        """The traces, grouped by their last gap. A singular model groups them by both."""
        muted = np.flatnonzero(self.count)
        shared = self._ends[muted] if len(self._model.null_space) else self._ends[muted, 1:]
        kinds, numbers = np.unique(shared, axis=0, return_inverse=True)
        return [self._nest(muted[numbers.ravel() == number]) for number in range(len(kinds))]

    def _nest(self, traces: Indices) -> _Nest:
        length, (first, last) = self._model.samples // self._stacks, self._ends[traces].max(axis=0)
        rest = max(length - last, 0)
        times = np.r_[rest:length, : min(first, rest)]
        samples = (times[:, None] + length * np.arange(self._stacks)).ravel()
        precision = self._model.precision[np.ix_(samples, samples)]
        if len(self._model.null_space):
            root, _, log_determinant = factorise(precision)
            log_scales = np.full(len(root), -log_determinant / 2 / max(len(root), 1))
        else:
            root = linalg.lapack.dtrtri(linalg.cholesky(precision, lower=True), lower=True)[0]
            log_scales = np.log(np.diag(root))
        counts = np.arange(len(root)) < self.count[traces, None]
        return _Nest(traces, samples, root, log_scales, counts)

    def filled(self, residuals: Array) -> Array:
        filled = residuals.copy()
        for nest in self._nests:
            pull = residuals[nest.traces] @ self._model.precision[nest.samples].T
            filled[np.ix_(nest.traces, nest.samples)] -= (
                pull @ nest.root.T * nest.counts
            ) @ nest.root
        return filled

    def log_evidence_change(self) -> Array:
        """Give what turns a filled trace's log density into that of its recorded samples."""
        change = self.count * np.log(2 * np.pi) / 2
        for nest in self._nests:
            change[nest.traces] += nest.counts @ nest.log_scales
        return change

    def added_variance(self, loading: Array) -> Array:
        """Give the variance that the gaps add to `whitened @ loading`, (traces, columns)."""
        added = np.zeros((len(self._ends), loading.shape[1]))
        for nest in self._nests:
            gain = self._model.whitener[:, nest.samples].T @ loading
            added[nest.traces] = nest.counts @ (nest.root @ gain) ** 2
        return added
